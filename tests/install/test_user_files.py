"""What users put into a generation is carried along or left in place, and never deleted."""

import os
import sys

import pytest

from support.needs import program
from support.world import World, make_writable, run

pytestmark = pytest.mark.heavy

# Needs no setuptools, so that pip can install the checkout from the stand-in index alone.
BACKEND = """
import os, zipfile
def build_editable(folder, config_settings=None, metadata_directory=None):
    files = {"mine.pth": os.getcwd(), "mine-1.dist-info/METADATA": "Metadata-Version: 2.1\\nName: mine\\nVersion: 1\\n",
        "mine-1.dist-info/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"}
    files["mine-1.dist-info/RECORD"] = "".join(name + ",,\\n" for name in files)
    with zipfile.ZipFile(os.path.join(folder, "mine-1-py3-none-any.whl"), "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return "mine-1-py3-none-any.whl"
build_wheel = build_editable
"""


def put(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def add_twice(world):
    for name in ("one", "two"):
        world.publish(name)
        world("add", name)


def test_a_checkout_that_pip_made_outlives_its_generation(tmp_path):
    repository, git = tmp_path / "repo", program("git")
    put(repository / "pyproject.toml", '[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]\n')
    put(repository / "backend.py", BACKEND)
    put(repository / "mine.py", "STATE = 'cloned'")
    for words in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@example.org", "commit", "-mx"]):
        assert run(git, *words, cwd=repository).code == 0
    with World(tmp_path, real_pip=True) as world:
        world.install()
        first = world.active
        done = world.pip("install", "-e", f"git+{repository.as_uri()}#egg=mine")
        assert done.code == 0, done.output
        put(first.path / "src/mine/mine.py", "STATE = 'edited'")
        add_twice(world)
        done = world("gc", "--all")
        assert f"Your own files stay in {first.path}: src/" in done.stdout
        assert os.listdir(first.path) == ["src"]
        assert world.python("import mine; print(mine.STATE)") == "edited"
        assert world("gc", "--all", "--json").json["deleted"] == []
        assert world("list", "--json").json["generations"][0]["status"] == "your files"


def test_data_settings_programs_and_downloads_come_along(world):
    world.install()
    first = world.active
    for path in ("nltk_data/corpora/words", "etc/jupyter/config.json"):
        put(first.path / path)
    put(first.site_packages / "sympy/weights/model.bin")
    put(first.site_packages / "loose.py", "print('loose')")
    script = put(first.scripts / "my-tool", f"#!{first.python}\nimport sys; print(sys.prefix)")
    script.chmod(0o755)
    add_twice(world)
    assert world("gc", "--all", "--json").json["files_kept"] == []
    assert not first.path.exists()
    for path in (world.active.path / "nltk_data/corpora/words", world.active.path / "etc/jupyter/config.json"):
        assert path.read_text(encoding="utf-8") == "mine"
    assert (world.site / "sympy/weights/model.bin").exists() and world.python("import loose") == "loose"
    if sys.platform != "win32":
        assert run(world.active.scripts / "my-tool").stdout.strip() == str(world.active.path)


def test_what_cannot_come_along_is_named_and_stays(world):
    world.install()
    world.publish("einops")
    world("add", "einops")
    make_writable(world.site)
    staying = [put(world.site / "einops/downloaded.bin"), put(world.site / "torch/notes.txt")]
    said = world("remove", "einops").stderr
    assert "einops/downloaded.bin" in said and "torch/notes.txt" in said
    assert not (world.site / "einops").exists()
    staying.append(put(world.active.path / "later.txt"))
    assert "later.txt" in world("rollback", "1").stderr
    assert world("gc", "--all", "--json").json["files_kept"] == list(map(str, staying))
    assert all(path.exists() for path in staying)


def test_a_file_that_stops_python_from_starting_does_not_stop_repair(world):
    world.install()
    fatal = put(world.site / "fatal.pth", "import os; os._exit(3)\n")
    assert world("verify", "--json", code=1).json["error"]["code"] == "python-broken"
    assert "fatal.pth" in world("repair").stderr
    world("verify")
    assert fatal.exists()
