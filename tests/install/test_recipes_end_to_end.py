"""The shipped recipes with their real locks. The ordinary layer comes from the user's own index."""

import platform
import sys

import pytest

from support import machines
from support.lifecycle import add_damage_repair_and_train
from support.tool import Tool
from support.vendor_index import VendorIndex, stand_in_wheels
from support.wheels import real_torch_wheel
from support.world import run
from torchrig.dist.target import host_platform

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.skipif(host_platform() != "linux-x86_64", reason="these recipes are for x86-64 Linux"),
]


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    """One home for all, so that the ordinary layer is downloaded once."""
    return Tool(tmp_path_factory.mktemp("home"))


def test_with_no_arguments_and_no_gpu_real_torch_trains(tool, tmp_path):
    links = {"PIP_FIND_LINKS": real_torch_wheel().parent}
    arguments = ["--machine", machines.named(tmp_path, "no-gpu"), "--vendor-index", tmp_path]
    done = tool(*arguments, env=links)
    assert "cpu: no GPU was found" in done.stderr
    assert "Proven: torch 2.13.0+cpu trains on the CPU." in done.stdout
    assert done.stdout.splitlines()[-1].strip().startswith("source ")
    again = tool(*arguments, "--json", env=links).json
    assert (again["changed"], again["status"], again["packages"]["transformers"]) == (False, "proven", "5.10.1")
    assert tool.slow_imports(*arguments, env=links) == set()
    assert tool("run", "--", "pip", "check").code == 0
    assert "torch==2.13.0+cpu" in tool("run", "--", "pip", "freeze").stdout

    # The answer above came by the shortcut, which must notice damage too.
    (next((tool.home / "envs/cpu/generations/1").rglob("sympy/abc.py"))).unlink()
    assert tool(*arguments, "--json", env=links).json["changed"] is True


def test_pascal_is_installed_added_to_repaired_and_trains(tool, tmp_path):
    if sys.version_info[:2] > (3, 12):
        pytest.skip("pascal takes Python 3.10 to 3.12")
    stand_in_wheels(tmp_path / "vendor", "pascal", real_torch=True)
    with VendorIndex(tmp_path / "vendor") as index:
        machine = machines.named(tmp_path, "login-node")
        answer = tool("--recipe", "pascal", "--machine", machine, "--vendor-index", index.url, "--json").json
    assert (answer["status"], answer["packages"]["torch"]) == ("unproven", "2.5.1+cu121")
    assert answer["packages"].keys() >= {"triton", "nvidia-cudnn-cu12", "torchvision", "torchaudio"}
    assert answer["smoke"]["losses"][-1] < answer["smoke"]["losses"][0] / 2
    assert "check-cluster" in answer["prove"]
    assert (answer["policy"]["dtype"], answer["policy"]["compile"]) == ("float16", False)
    damaged = ("torch/version.py", "nvidia/cudnn/lib/runtime.bin")
    add_damage_repair_and_train(tool, tool.home / "envs/pascal", tmp_path, *damaged)


def test_mi300_is_installed_added_to_repaired_and_trains(tool, tmp_path):
    """On this Python, for which there is a real torch to relabel."""
    recipe, prefix = tmp_path / "site.yaml", tmp_path / "prefix"
    recipe.write_text('extends: mi300\npython: ">=3.10"\n', encoding="utf-8")
    stand_in_wheels(tmp_path / "vendor", "mi300", real_torch=True)
    with VendorIndex(tmp_path / "vendor", hashes=True) as index:
        options = ["--machine", machines.named(tmp_path, "login-node"), "--vendor-index", index.url, "--without", "all"]
        answer = tool("--recipe", recipe, "--prefix", prefix, *options, "--json").json
    assert (answer["packages"]["torch"], answer["packages"]["transformers"]) == ("2.5.0+rocm6.2", "4.46.3")
    add_damage_repair_and_train(tool, prefix, tmp_path, "torch/lib/libtorch_global_deps.so", "triton/__init__.py")


def test_mi300_gets_a_real_python_3_10_11(tool, tmp_path):
    stand_in_wheels(tmp_path / "vendor", "mi300", python="3.10")
    with VendorIndex(tmp_path / "vendor") as index:
        machine = machines.named(tmp_path, "linux-mi300x")
        answer = tool("--machine", machine, "--vendor-index", index.url, "--without", "all", "--json").json
    assert (answer["recipe"], answer["status"]) == ("mi300", "proven")
    wanted = {"torch": "2.5.0+rocm6.2", "pytorch-triton-rocm": "3.1.0", "transformers": "4.46.3", "sympy": "1.13.1"}
    assert wanted.items() <= answer["packages"].items()
    assert run(answer["python"], "-V").stdout.strip() == "Python 3.10.11"
    tool("verify", "--deep")


def test_strix_halo_on_linux_gets_its_device_packages(tool, tmp_path):
    stand_in_wheels(tmp_path / "vendor", "strix-halo-linux", python=platform.python_version())
    with VendorIndex(tmp_path / "vendor") as index:
        machine = machines.named(tmp_path, "linux-strix-halo")
        answer = tool("--machine", machine, "--vendor-index", index.url, "--json").json
    assert answer["packages"].keys() >= {"rocm", "amd-torch-device-gfx1151", "amd-torchvision-device-gfx1151"}
    tool("verify", "--deep")


def test_a_windows_recipe_is_refused_here_before_anything_is_written(tool, tmp_path):
    arguments = ["--recipe", "strix-halo", "--vendor-index", tmp_path, "--prefix", tmp_path / "prefix", "--json"]
    assert tool(*arguments, code=2).json["error"]["code"] == "other-platform"
    assert not (tmp_path / "prefix").exists()
