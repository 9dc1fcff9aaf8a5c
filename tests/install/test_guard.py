"""People go on typing `pip install` and `uv pip install`. These tests do, with the real programs."""

import os
import shutil
import sys
from pathlib import Path

import pytest

from support.needs import rig_missing
from support.wheels import make_sdist, make_wheel
from support.world import TORCH, World, make_writable, open_folder, run, vendor_files
from torchrig.sources.uv import find_binary

pytestmark = pytest.mark.heavy
REPLACING = [
    ["install", "needs-new-torch"],
    ["install", "needs-triton"],
    ["install", "-U", "needs-any-torch"],
    ["install", "--force-reinstall", "needs-any-torch"],
    ["install", "--no-deps", "torch==2.13.0"],
]
NOBODY = 65534


def stock(world):
    world.publish("needs-new-torch", requires=["torch>=2.12"])
    world.publish("needs-triton", requires=["triton"])
    world.publish("needs-any-torch", requires=["torch"])
    world.publish(
        "plain", scripts={"plain": "plain:main"}, files={"plain.py": "import sys\ndef main(): print(sys.prefix)"}
    )


@pytest.fixture
def guarded(tmp_path):
    with World(tmp_path, prefix_name="my env é", real_pip=True) as world:
        stock(world)
        world.install()
        yield world


def test_none_of_the_ten_commands_replaces_the_vendor_layer(guarded):
    before = vendor_files(guarded)
    for tool in (guarded.pip, guarded.uv):
        codes = []
        for command in REPLACING:
            codes.append(tool(*command).code)
            assert vendor_files(guarded) == before, command
        assert [code == 0 for code in codes] == [False, True, True, False, False]
        assert guarded.pip("uninstall", "-y", "needs-triton", "needs-any-torch").code == 0
    guarded("verify", "--deep")


def test_the_same_commands_do_replace_it_without_the_guard(guarded):
    """Shows that the test above can fail."""
    (guarded.site / "00-torchrig.pth").unlink()
    make_writable(guarded.site)
    assert guarded.pip("install", "needs-new-torch").code == 0
    assert guarded.versions()["torch"] == "2.13.0"


def test_pip_cannot_be_talked_out_of_the_guard(guarded):
    before = vendor_files(guarded)
    own = guarded.folder / "own.txt"
    own.write_text("numpy<3\n", encoding="utf-8")
    guarded.publish("triton-plus", files={"triton/__init__.py": "BUILD = 'other'\n"})
    wheel = next(guarded.public.glob("torch-2.13.0*"))
    attempts = [
        guarded.pip("install", "needs-new-torch", env={"PIP_CONSTRAINT": own}),
        guarded.pip("install", "-c", own, "needs-new-torch"),
        guarded.pip("--isolated", "install", "-i", guarded.public_index.url, "torch==2.13.0"),
        guarded.pip("install", "--no-deps", "--ignore-installed", wheel),
        guarded.pip("install", "--force-reinstall", "triton"),
        guarded.pip("install", "triton-plus"),
        guarded.pip("uninstall", "-y", "torch"),
    ]
    assert [attempt.code for attempt in attempts] == [1] * len(attempts)
    assert "torchrig add" in attempts[-1].stderr and "Traceback" not in attempts[-1].stderr
    assert vendor_files(guarded) == before
    guarded("verify", "--deep")


def test_a_source_package_installed_by_hand_is_built_against_the_vendors_torch(guarded):
    for name, tool in (("by-pip", guarded.pip), ("by-uv", guarded.uv)):
        on_build = f"import torch.version\nassert torch.version.__version__ == {TORCH!r}"
        make_sdist(guarded.public, name, "1.0", build_requires=["torch"], on_build=on_build)
        done = tool("install", name)
        assert done.code == 0, done.output


@pytest.mark.parametrize("activated", [True, False])
def test_uv_cannot_remove_the_vendor_layer_where_no_constraint_or_permission_binds_it(guarded, activated):
    before = vendor_files(guarded)
    guarded("add", "pillow")  # A generation that is linked from the last has the guard too.
    own = guarded.folder / "own.txt"
    own.write_text("numpy\n", encoding="utf-8")
    commands = [
        ["install", "-c", own, "needs-new-torch"],
        ["install", "-c", own, "--reinstall", "triton"],
        ["install", "-c", own, "--no-deps", "torch==2.13.0"],
        ["uninstall", "triton-rocm"],
        ["sync", own],
    ]
    for command in commands:
        make_writable(guarded.site)
        done = guarded.uv(*command, activated=activated)
        assert done.code == 2 and "torchrig keeps this vendor build" in " ".join(done.stderr.split()), done.output
        assert vendor_files(guarded) == before
    guarded("repair")  # `sync` had removed ordinary packages by then.
    guarded("verify", "--deep")


def test_the_line_that_stops_uv_does_not_trouble_other_readers(guarded):
    listing = "import importlib.metadata as m; print(len(m.files('torch')), m.packages_distributions()['torch'])"
    count, owners = guarded.python(listing).split(" ")
    assert int(count) > 3 and owners == "['torch']"
    assert "version.py" in guarded.pip("show", "--files", "torch").stdout
    assert "version.py" in guarded.uv("show", "--files", "torch").stdout


def test_a_wheel_of_another_name_that_uv_writes_over_the_vendors_is_caught_and_mended(guarded):
    before = vendor_files(guarded)
    guarded.publish("triton-plus", files={"triton/__init__.py": "BUILD = 'other'\n"})
    make_writable(guarded.site)
    assert guarded.uv("install", "triton-plus").code == 0
    assert guarded("verify", "--json", code=1).json["error"]["code"] == "vendor-damaged"
    guarded("repair")
    assert vendor_files(guarded) == before
    guarded("verify", "--deep")


def test_what_was_installed_by_hand_survives_or_is_named(guarded):
    world = guarded
    wheel = make_wheel(world.folder / "private", "unpublished", "0.3")
    assert world.pip("install", "plain", wheel, "numpy==1.26.4").code == 0
    wheel.unlink()
    notes = world("verify", "--json").json["findings"]
    assert sorted(note["code"] for note in notes) == ["added-by-hand", "added-by-hand", "changed-by-hand"]

    world("add", "pillow")
    assert {"plain": "1.0", "unpublished": "0.3", "numpy": "1.26.4"}.items() <= world.versions().items()
    script = shutil.which("plain", path=world.active.scripts)
    assert Path(run(script).stdout.strip()) == world.active.path

    (world.site / "torch" / "version.py").write_text("edited", encoding="utf-8")
    world("repair")
    world.vendor_torch("2.13.0+rocm7.14")
    world.write_recipe("2.13.0+rocm7.14")
    world.install()
    assert {"plain": "1.0", "unpublished": "0.3", "pillow": "11.0.0"}.items() <= world.versions().items()
    world("remove", "plain")
    assert "plain" not in world.versions()


def test_repair_names_a_locked_package_that_it_puts_back(guarded):
    assert guarded.pip("install", "numpy==1.26.4").code == 0
    assert "numpy 1.26.4, which was installed by hand, gives way to 2.2.0" in guarded("repair").stderr
    assert guarded.versions()["numpy"] == "2.2.0"


def test_uv_without_activation_is_stopped_for_an_ordinary_user():
    if sys.platform == "win32":
        pytest.skip("Windows folders are not write-protected")
    with open_folder() as folder, World(folder) as world:
        stock(world)
        as_user = {}
        if os.geteuid() == 0:
            # Root ignores permissions, and another user may not reach root's Python.
            if not os.path.exists("/usr/bin/python3"):
                rig_missing("there is no system Python for a second user")
            as_user = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
        world.install()
        uv = shutil.copy(find_binary(), folder)
        if as_user:
            point_at_system_python(world)
            assert run("chown", "-hR", f"{NOBODY}:{NOBODY}", folder).code == 0
        before = vendor_files(world)
        env = {"UV_DEFAULT_INDEX": world.public_index.url, "UV_CACHE_DIR": f"{folder}/cache", "HOME": folder}
        commands = [*REPLACING, ["uninstall", "torch"], ["install", "plain"]]
        codes = [
            run(uv, "pip", *command, "-p", world.active.python, env=env, cwd=folder, **as_user).code
            for command in commands
        ]
        assert vendor_files(world) == before
        assert world.versions()["torch"] == TORCH
        assert [code == 0 for code in codes] == [False, True, False, False, False, False, True]


def point_at_system_python(world):
    version = run("/usr/bin/python3", "-c", "import sys; print(*sys.version_info[:2], sep='.')").stdout.strip()
    library = world.site.parent
    if library.name != f"python{version}":
        library.with_name(f"python{version}").symlink_to(library.name)
    world.active.python.unlink()
    world.active.python.symlink_to("/usr/bin/python3")
    (world.active.path / "pyvenv.cfg").write_text(
        "home = /usr/bin\ninclude-system-site-packages = false\n", encoding="utf-8"
    )
