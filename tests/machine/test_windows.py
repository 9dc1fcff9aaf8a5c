"""The registry probe, on a real Windows Python under wine. Slow, since it queues for the one wine rig."""

import sys

import pytest

from support.machines import GIB

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="wine runs on Linux")]


def test_a_strix_halo_is_found_beside_other_adapters_and_replays_on_linux(tool):
    from support import wine

    with wine.session() as windows:
        windows.add_adapter("0001", "Virtuelle Anzeige für Büros", r"Root\Idd", 0, "1.0")
        windows.add_adapter("0002", "AMD Radeon(TM) 8060S", r"PCI\VEN_1002&DEV_1586", 96 * GIB, "32.0.22032.6002")
        live = windows.tool("detect", "--json", "--save", windows.profile / "saved").json
        replayed = tool("detect", "--json", "--machine", windows.profile / "saved").json
    (gpu,) = live["gpus"]
    assert (live["os"], gpu["arch"], gpu["unified"], gpu["carve_out_mib"]) == ("windows", "gfx1151", True, 96 * 1024)
    assert gpu["shared_mib"] == live["ram_mib"] // 2 > 0
    assert (live["recipe"], [problem["code"] for problem in live["problems"]]) == ("strix-halo", ["driver-old"])
    assert replayed == live | {"recorded": True}
