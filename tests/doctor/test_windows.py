"""The Windows checks on a real Windows Python, under wine."""

import sys

import pytest

from support.needs import RIGS
from support.patient import install, torch_files

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="wine runs on Linux")]
CONTROL = r"HKLM\SYSTEM\CurrentControlSet\Control"


def test_the_registry_the_runtime_and_a_cpu_torch_on_strix_halo():
    from support import wine

    page_files = [rf"{CONTROL}\Session Manager\Memory Management", "/f", "/v", "PagingFiles"]
    with wine.session() as windows:
        site = windows.profile / "site"
        install(site, "torch", "2.10.0", torch_files("2.10.0+cpu") | {f"torch/{'d' * 230}.h": ""})
        windows.add_adapter(
            "0001", "AMD Radeon(TM) 8060S Graphics", r"PCI\VEN_1002&DEV_1586", str(2**35), "32.0.31041.1004"
        )
        windows.run("reg", "add", *page_files, "/t", "REG_MULTI_SZ", "/d", r"C:\pagefile.sys 256 512")
        try:
            arguments = ("doctor", "--json", "--python", RIGS / "wine/python/python.exe")
            answer = windows.tool(*arguments, env={"PYTHONPATH": site}, code=1).json
        finally:
            windows.run("reg", "delete", *page_files)
    codes = [finding["code"] for finding in answer["findings"] if finding["severity"] != "note"]
    assert codes == ["cpu-build-on-gpu", "path-too-long", "page-file-small"]
    passed = {check["name"] for check in answer["checks"] if check["status"] == "pass"}
    assert {"runtime-dlls", "torch-import", "disk-space"} <= passed
