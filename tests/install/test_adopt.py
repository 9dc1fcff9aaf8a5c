"""--adopt: building on a torch that someone else installed."""

import hashlib
import os
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest

from support import fake_torch, machines
from support.wheels import real_torch_wheel
from support.world import TORCH, World, run, snapshot
from torchrig.base.files import link_or_copy, remove_tree
from torchrig.dist import distributions
from torchrig.dist.target import host_platform
from torchrig.sources.uv import find_binary
from torchrig.store.generation import Generation

pytestmark = pytest.mark.heavy


def their_venv(world, *packages):
    venv = Generation(world.folder / "their venv")
    options = ["--no-config", "--no-cache"]
    assert run(find_binary(), "venv", *options, "--python", sys.executable, venv.path).code == 0
    links = ["--no-index", "-f", world.vendor, "-f", world.public]
    done = run(find_binary(), "pip", "install", *options, "-p", venv.python, *links, *packages)
    assert done.code == 0, done.output
    return venv


def test_adopting_needs_no_network_writes_nothing_there_and_shadows_nothing(tmp_path):
    with World(tmp_path, real_pip=True) as world:
        venv = their_venv(world, f"torch=={TORCH}", "transformers==4.46.3", "numpy", "pip")
        before = snapshot(venv.path)
        done = world("install", "--adopt", venv.python, "--json")
        assert (done.json["packages"]["torch"], done.json["packages"]["transformers"]) == (TORCH, "4.46.3")
        assert "not the shared pin 5.10.1" in done.stderr
        assert not (world.vendor_index.requests or world.public_index.requests)
        assert world("install", "--json").json["changed"] is False

        world.publish("needs-torch", requires=["torch>=2.12", "triton", "sympy"])
        world.publish("by-hand", requires=["torch", "triton"])
        world("add", "needs-torch")
        assert world("run", "--", "pip", "install", "by-hand").code == 0
        for command in (["install", "-U", "torch"], ["install", "--force-reinstall", "by-hand"], ["install", "triton"]):
            world.pip(*command)
            world.uv(*command)
        world.pip("uninstall", "-y", "torch", "numpy")
        for module in ("torch", "triton", "sympy"):
            assert Path(world.python(f"import {module}; print({module}.__file__)")).is_relative_to(venv.path)
        world("verify", "--deep")
        assert snapshot(venv.path) == before


def test_verify_says_when_the_adopted_build_changes_or_disappears(world):
    venv = their_venv(world, f"torch=={TORCH}")
    site_wide = {"TORCHRIG_VENDOR_INDEX": world.vendor}
    assert world("install", "--adopt", venv.path, "--json", env=site_wide).json["packages"]["transformers"] == "5.10.1"
    (venv.site_packages / "torch/lib/kernels.bin").write_text("rebuilt", encoding="utf-8")
    assert "kernels.bin" in world("verify", code=1).stdout
    assert "--adopt" in world("repair", "--json", code=1).json["error"]["hint"]
    world("install", "--adopt", venv.path)
    world("verify")
    remove_tree(venv.path)
    assert f"the adopted torch {TORCH} has disappeared" in world("verify", code=1).stdout


def test_a_source_build_on_pythonpath_is_judged_by_its_files_and_gets_a_transformers_that_fits(world):
    venv, tree = their_venv(world, "numpy"), world.folder / "pytorch"
    for path, text in fake_torch.files("2.5.1+rocm6.2").items():
        (tree / path).parent.mkdir(parents=True, exist_ok=True)
        (tree / path).write_text(text.replace("2.5.1+rocm6.2", "2.5.0a0+gitfc14c65"), encoding="utf-8")
    world.publish("transformers", "5.18.0")
    search = os.pathsep.join([str(tree), str(world.tool.environment()["PYTHONPATH"])])
    packages = world("install", "--adopt", venv.python, "--json", env={"PYTHONPATH": search}).json["packages"]
    assert (packages["torch"], packages["transformers"]) == ("2.5.0a0+gitfc14c65", "5.18.0")
    assert world.active.receipt().backend == "rocm"
    assert Path(world.python("import torch; print(torch.__file__)")).is_relative_to(tree)
    assert not list(tree.rglob("*.pyc"))


def test_what_cannot_be_adopted_is_refused(world, tmp_path):
    venv = their_venv(world, "numpy")
    assert world("install", "--adopt", venv.python, "--json", code=2).json["error"]["code"] == "adopt-no-torch"
    assert "no Python at" in world("install", "--adopt", tmp_path / "nowhere", code=2).stderr
    remove_tree(venv.path)
    venv = their_venv(world, f"torch=={TORCH}")
    nvidia = machines.named(tmp_path, "linux-h100")
    assert "cannot use the" in world("install", "--adopt", venv.python, "--machine", nvidia, code=2).stderr
    assert not world.prefix.path.exists()


def digests(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: hashlib.md5(path.read_bytes()).digest() for path in files}


def fill_with_real_torch(site):
    """This interpreter's torch and transformers, linked in; that spares the test a gigabyte of unpacking."""
    from torchrig.dist import needs
    from torchrig.dist.target import Target

    real_torch_wheel()
    own = Path(sysconfig.get_path("purelib"))
    installed = distributions.installed([own])
    target = Target(host_platform(), "{}.{}.{}".format(*sys.version_info))
    for name in (
        needs.closure(["torch", "transformers", "pip"], installed, target).keys()
        - distributions.installed([site]).keys()
    ):
        for path in installed[name].record():
            if not path.startswith("..") and (own / path).is_file():
                (site / path).parent.mkdir(parents=True, exist_ok=True)
                link_or_copy(own / path, site / path)


def make_conda_environment(folder):
    from torchrig.pythons import conda
    from torchrig.recipes import load

    recipe = replace(load.load("cpu"), python="=={}.{}.*".format(*sys.version_info))
    python = conda.install_python(recipe, None, host_platform(), folder)
    return python, Path(
        run(python, "-B", "-c", "import sysconfig; print(sysconfig.get_path('purelib'))").stdout.strip()
    )


def make_venv(folder):
    assert run(find_binary(), "venv", "--no-config", "--no-cache", "--python", sys.executable, folder).code == 0
    return Generation(folder).python, Generation(folder).site_packages


@pytest.mark.parametrize("make", [make_venv, make_conda_environment])
def test_a_real_torch_trains_and_stays_byte_for_byte_the_same(tool, tmp_path, make):
    theirs = tmp_path / "theirs"
    python, site = make(theirs)
    fill_with_real_torch(site)
    before = digests(theirs)
    answer = tool("--adopt", python, "--prefix", tmp_path / "ours", "--json", env={"PIP_NO_INDEX": "1"}).json
    assert (answer["status"], answer["packages"]["torch"]) == ("proven", "2.13.0+cpu")
    assert answer["smoke"]["losses"][-1] < answer["smoke"]["losses"][0]
    assert {check["name"]: check["status"] for check in answer["smoke"]["checks"]}["transformers"] == "pass"
    assert digests(theirs) == before
