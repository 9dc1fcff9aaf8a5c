"""An install goes on while the vendor's wheels arrive, and ends as if uv had unpacked them."""

import os
import subprocess
import threading
import time
import zipfile

import pytest

from support.wheels import make_wheel
from support.world import TORCH, TRITON
from torchrig.base.files import remove_tree
from torchrig.dist import distributions

pytestmark = pytest.mark.heavy
DATA = f"torch-{TORCH}.data"


@pytest.mark.skipif((os.cpu_count() or 1) < 2, reason="it takes a spare core")
def test_the_ordinary_layer_and_the_bytecode_are_ready_before_the_last_byte(world):
    world.vendor_torch(TORCH, {"torch/lib/large.so": os.urandom(10**6)})
    world.vendor_index.halfway = threading.Event()
    command = world.tool.command("--recipe", world.recipe, "--prefix", world.prefix.path)
    patterns = ("prefix/generations/1/**/sympy/__pycache__/*.pyc", "home/cache/unpacked/**/torch/__pycache__/*.pyc")
    with subprocess.Popen(command, env=world.tool.environment(), stderr=subprocess.PIPE, text=True) as install:
        give_up = time.monotonic() + 120
        while not (ready := all(any(world.folder.glob(each)) for each in patterns)) and time.monotonic() < give_up:
            time.sleep(0.1)
        world.vendor_index.halfway.set()
        talk = install.communicate()[1]
    assert ready and install.returncode == 0, talk
    assert talk.count("Downloading") == 1 and "\r" not in talk
    (early,) = world.tool.home.glob("cache/unpacked/**/torch/__pycache__/__init__.*")
    assert early.samefile(world.site / "torch/__pycache__" / early.name)


def test_scripts_data_and_shared_files_are_installed_and_recorded(world):
    more = {f"{DATA}/scripts/tool": "#!python\n", f"{DATA}/data/share/notes": "notes", "nvidia/__init__.py": "# torch"}
    world.vendor_torch(TORCH, more)
    make_wheel(world.vendor, "triton-rocm", TRITON, {"triton/__init__.py": "", "nvidia/__init__.py": "# triton"})
    world.install()
    world("verify", "--deep")
    assert len(list(world.tool.home.glob("cache/unpacked/*/*/*.json"))) == 2
    assert (world.active.path / "share/notes").is_file() and (world.active.scripts / "tool").is_file()
    paths = [row[0] for row in distributions.installed([world.site])["torch"].record_rows()]
    assert paths.count("torch/lib/kernels.bin") == 1 and all((world.site / path).is_file() for path in paths)

    remove_tree(world.tool.home / "cache/unpacked")
    world.vendor_index.requests.clear()
    world.tool("install", "--recipe", world.recipe, "--prefix", world.folder / "other")
    assert not world.vendor_index.requests


@pytest.mark.parametrize(
    ("oddity", "code", "installed"),
    [("platlib", 0, True), ("escape", 0, False), ("bzip2", 1, False), ("local name", 1, False)],
)
def test_an_odd_wheel_is_left_to_uv_or_refused(world, oddity, code, installed):
    path = {"platlib": f"{DATA}/platlib/odd.txt", "escape": "../../odd.txt"}.get(oddity, "odd.txt")
    wheel = world.vendor_torch(TORCH)
    with zipfile.ZipFile(wheel, "a") as archive:
        archive.writestr(path, "odd", zipfile.ZIP_BZIP2 if oddity == "bzip2" else zipfile.ZIP_STORED)
    if oddity == "local name":
        wheel.write_bytes(wheel.read_bytes().replace(b"odd.txt", b"odd.pth", 1))
    world.install(code=code)
    assert not list(world.tool.home.glob("cache/unpacked/*/*/files/torch"))
    assert list(world.folder.glob("prefix/generations/**/odd.*")) == ([world.site / "odd.txt"] if installed else [])


def test_metadata_that_differs_from_its_wheel_does_not_decide(world):
    world.vendor_index.metadata = lambda own: own.replace(b"Requires-Dist: triton-rocm", b"Obsoletes-Dist: triton-rocm")
    run = world.install("--json")
    assert "other requirements" in run.stderr and run.json["packages"]["triton-rocm"] == TRITON
