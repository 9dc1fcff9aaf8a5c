"""A Windows bundle that was made on Linux, installed under wine."""

import sys

import pytest

if sys.platform != "linux":
    pytest.skip("wine runs on Linux", allow_module_level=True)

from support import wine
from support.needs import RIGS
from support.vendor_index import stand_in_wheels

pytestmark = pytest.mark.slow


def test_strix_halo_installs_from_a_bundle(tool, tmp_path):
    stand_in_wheels(tmp_path / "amd", "strix-halo", "3.12", "windows-x86_64")
    bundle = tmp_path / "halo.bundle"
    packed = tool("bundle", "--recipe", "strix-halo", "--vendor-index", tmp_path / "amd", "-o", bundle, "--json").json
    with wine.session() as windows:
        name, device = "AMD Radeon(TM) 8060S Graphics", r"PCI\VEN_1002&DEV_1586&REV_C1"
        windows.add_adapter("0001", name, device, 64 * 2**30, "32.0.31041.1004")
        windows.env = {"PIP_FIND_LINKS": ""}
        installed = windows.run(RIGS / "wine/python/python.exe", bundle, "--json").json
        assert (installed["status"], installed["packages"]) == ("proven", packed["packages"])
        bundle.unlink()
        (left,) = windows.home.glob("tool/bundled-*")
        windows.run(left / "start/python.exe", left / "install.py", "verify", "--deep")
        again = windows.run(left / "start/python.exe", left / "install.py", "--prefix", installed["prefix"], "--json")
        assert again.json["changed"] is False
