"""The guard leaves alone whatever does not write to the vendor layer. These tests use the real pip and uv."""

import ensurepip
import sys
import venv
import zipfile
from pathlib import Path

import pytest

from support.wheels import make_sdist
from support.world import TORCH, World, make_writable, run, vendor_files
from torchrig.dist import distributions
from torchrig.sources.uv import find_binary
from torchrig.store import fingerprint
from torchrig.store.generation import Generation

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    with World(tmp_path_factory.mktemp("bystanders"), prefix_name="my env é", real_pip=True) as world:
        world.publish("plain")
        world.publish("vision-models", "0.1")
        world.publish("vision-models", "1.0", requires=["torchvision>=0.15"])
        world.publish("torchvision", "0.28.0")
        world.installed = world.install()
        yield world


@pytest.fixture
def world(shared):
    before = vendor_files(shared), sorted(shared.site.glob("*.dist-info"))
    yield shared
    assert (vendor_files(shared), sorted(shared.site.glob("*.dist-info"))) == before


def torch_in(folder):
    return [path.name for path in folder.rglob("torch-*.dist-info")]


def test_pip_works_in_the_overlay_of_uv_run(world):
    env = {"UV_DEFAULT_INDEX": world.public_index.url, "UV_CACHE_DIR": world.folder / "uv-cache", "PYTHONPATH": None}
    overlay = [find_binary(), "run", "--no-project", "-p", world.active.python, "--with", "plain"]
    for arguments in (["list"], ["install", "--dry-run", "--no-deps", "torch==2.13.0"]):
        done = run(*overlay, "python", "-m", "pip", *arguments, env=world.tool.environment(env))
        assert done.code == 0 and "torch" in done.stdout, done.output


def test_pip_installs_another_torch_for_another_python(world, tmp_path):
    venv.create(tmp_path, symlinks=sys.platform != "win32")
    done = world.pip("--python", Generation(tmp_path).python, "install", "torch==2.13.0")
    assert done.code == 0, done.output
    assert torch_in(tmp_path)[0] == "torch-2.13.0.dist-info"


@pytest.mark.parametrize("way", ["--prefix={}", "--root={}", "-t{}", "PIP_TARGET"])
def test_pip_installs_another_torch_into_another_folder(world, tmp_path, way):
    options, env = ([], {way: tmp_path}) if way.isupper() else ([way.format(tmp_path)], {})
    done = world.pip("install", *options, "torch==2.13.0", env=env)
    assert done.code == 0, done.output
    assert torch_in(tmp_path) == ["torch-2.13.0.dist-info"]


def test_naming_the_environment_as_the_other_folder_does_not_get_past_the_guard(world):
    for option in (f"--prefix={world.active.path}", f"--target={world.site}", f"--root={world.site.anchor}"):
        done = world.pip("install", option, "torch==2.13.0")
        assert done.code == 1 and "(constraint) torch" in done.output


def test_the_word_install_is_not_taken_for_the_command(world):
    done = world.pip("-q", "help", "install")
    assert done.code == 0 and "--constraint" in done.stdout, done.output


def test_pip_installs_without_build_isolation(world):
    done = world.pip("install", "--dry-run", "--no-build-isolation", "plain")
    assert done.code == 0, done.output


def test_pip_is_guarded_when_a_program_calls_it(world):
    code = "from pip._internal.cli.main import main; exit(main(['install', '--dry-run', 'torch==2.13.0']))"
    done = run(world.active.python, "-c", code, env=world.tool.environment())
    assert done.code == 1 and "(constraint) torch" in done.output


def test_an_older_pip_is_guarded_and_builds_against_the_vendors_torch(world, tmp_path):
    wheel = next(Path(ensurepip.__file__).parent.glob("_bundled/pip-*.whl"), None)
    if wheel is None:
        pytest.skip("this Python brings no pip of its own")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    on_build = f"import torch.version\nassert torch.version.__version__ == {TORCH!r}"
    make_sdist(world.public, "extension", "1.0", build_requires=["torch"], on_build=on_build)
    built = world.pip("install", "--dry-run", "extension", env={"PYTHONPATH": tmp_path})
    assert built.code == 0, built.output
    assert "(constraint) torch" in world.pip("install", "torch==2.13.0", env={"PYTHONPATH": tmp_path}).output


def test_every_file_that_a_vendor_package_lists_can_be_read(world):
    for name in ("torch", "triton"):
        sizes = f"[len(file.read_binary()) == file.locate().stat().st_size for file in files({name!r})]"
        assert world.python(f"from importlib.metadata import files; print(set({sizes}))") == "{True}"


def test_the_first_releases_line_in_record_is_replaced_in_the_next_generation(tmp_path):
    with World(tmp_path) as world:
        world.install()
        make_writable(world.site)
        torch = distributions.installed([world.site])["torch"]
        line = "METADATA/<torchrig keeps this vendor build - run `torchrig repair` and then use `torchrig add`>"
        torch.write_record([(f"{torch.folder.name}/{line}", "", ""), *torch.record_rows()[1:]])
        (torch.folder / distributions.UNINSTALL_STOP).unlink()
        fingerprint.take(torch).write(fingerprint.location(world.active, "torch"))
        old = world.site
        world("add", "pillow")
        assert (old / "torch/version.py").samefile(world.site / "torch/version.py")
        assert line in torch.text("RECORD")
        world.python("from importlib.metadata import files; [file.locate().stat() for file in files('torch')]")
        make_writable(world.site)
        assert distributions.UNINSTALL_STOP in " ".join(world.uv("uninstall", "torch", activated=False).stderr.split())
        world("verify", "--deep")


@pytest.mark.parametrize("tool", ["pip", "uv"])
def test_a_missing_companion_names_add_and_does_not_bring_an_old_release(world, tool):
    done = getattr(world, tool)("install", "vision-models")
    assert done.code != 0, done.output
    (advice,) = [line for line in done.output.splitlines() if "torchrig: torchvision" in line]
    assert " add " in done.output[done.output.index(advice) :] and "Traceback" not in done.output


def test_the_proof_says_when_a_pip_gets_past_the_hook(shared, tmp_path):
    assert "guard" not in shared.installed.stderr
    with World(tmp_path) as world:
        world.publish("pip", "99.0", files={"pip/__init__.py": "", "pip/__main__.py": "raise SystemExit(0)"})
        warned = world.install()
        assert distributions.installed([world.site])["pip"].version == "99.0"
    assert "could not be shown to hold for pip 99.0" in " ".join(warned.stderr.split())
