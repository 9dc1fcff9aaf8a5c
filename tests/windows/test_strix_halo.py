"""`strix-halo` under wine, with the real Windows torch packed as AMD packs its own. It trains on the CPU."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("wine runs on Linux", allow_module_level=True)

from support import wine
from support.lifecycle import add_damage_repair_and_train
from support.needs import RIGS
from support.vendor_index import VendorIndex, stand_in_wheels
from support.wheels import without

pytestmark = pytest.mark.slow  # Under wine it takes about eight minutes.


def test_it_is_installed_added_to_repaired_and_trains(tmp_path):
    with wine.session() as windows, VendorIndex(tmp_path / "amd") as index:
        # Four in five of its files are C++ headers, which training never reads and wine takes minutes to unpack.
        (torch,) = (RIGS / "wine/wheels").glob("torch-*")
        without(torch, "torch/include/", tmp_path)
        stand_in_wheels(index.folder, "strix-halo", "3.12", "windows-x86_64", real_torch=tmp_path / torch.name)
        prefix = windows.profile / "rig"
        answer = windows.tool("--recipe", "strix-halo", "--vendor-index", index.url, "--prefix", prefix, "--json").json
        assert (answer["status"], answer["packages"]["torch"]) == ("unproven", "2.13.0+rocm10.0.0")
        assert "path-has-space" in [finding["code"] for finding in answer["findings"]]
        damaged = ("torchvision/ops.py", "torch/.kpack/gfx1151.kpack", "_rocm_sdk_libraries/lib/runtime.bin")
        add_damage_repair_and_train(windows.tool, prefix, windows.profile, *damaged)
