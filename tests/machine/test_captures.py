"""Real machines. Captures in a form that the probes do not ask for are rewritten from their figures."""
# ruff: noqa: E501

import json
import re
from collections import Counter

import pytest

from support import machines, needs
from support.machines import kfd, nvidia, pci, registry
from torchrig.base.errors import RigError
from torchrig.machine.detect import detect
from torchrig.plan.choose import choose

AS_CAPTURED = {
    "h100-query-csv": "cuda",
    "rtx2080super-windows-query-csv": "cuda",
    "krackan-gfx1152-kfd-lspci": "radeon",
    "mi210-8gpu-kfd": "instinct",
    "mi300x-4gpu-rocminfo": "mi300",
    "mi300x-8gpu-cpx-kfd": "mi300",
    "radeon780m-phoenix-kfd": "radeon",
    "rx580-sysfs": "cpu",
    "rx7800xt-rocminfo": "radeon",
    "rx9070xt-sysfs": "radeon",
    "nvidia-version-mismatch-smi": "driver-library-mismatch",
}


def card(name, memory, **more):
    return {"name": name, "memory": memory, **more}


def instinct(count, device):
    return [pci(bus, 0x1002, device, pci_class=0x120000) for bus in range(count)]


ARM = {"uname-m.txt": "aarch64\n"}
GTX1070 = {
    "DriverDesc": "NVIDIA GeForce GTX 1070",
    "DriverVersion": "25.21.14.1967",
    "MatchingDeviceId": r"pci\ven_10de&dev_1b81",
    "HardwareInformation.qwMemorySize": 8088 * 2**20,
}
HALO = machines.RADEON_8060S | {"DriverVersion": "32.0.22032.6002"}
VIRTUAL = {"DriverDesc": "GameViewer Virtual Display Adapter", "MatchingDeviceId": r"Root\GameViewerIddDriver"}
VEGA = [{"device": 0x66A0, "target": 90006, "mib": 32752}, {"device": 0x66A1, "target": 90006, "mib": 16368}]
REWRITTEN = {
    "a100-mig-xml": ("cuda118", [nvidia(card("A100", 40960, id=0x20B0, mig="Enabled"), driver="510.47.03")]),
    "gb10-dgx-spark-smi": ("cuda", [nvidia(card("NVIDIA GB10", None, cap="12.1")), ARM]),
    "gh200-smi": ("cuda126", [nvidia(card("NVIDIA GH200 480GB", 97871), driver="550.127.05"), ARM]),
    "gtx1070-windows-dxdiag": ("driver-too-old", [registry(GTX1070, GTX1070)]),
    "gtx1080ti-8gpu-old-driver-smi": ("driver-too-old", [nvidia(*[card("GeForce GTX 108...", 11178)] * 8, driver="390.25")]),
    "gtx1080ti-arc-a580-intel-igpu-lspci": ("pascal", [pci(0, 0x8086, 0x162), pci(1, 0x10DE, 0x1B06), pci(4, 0x8086, 0x56A2)]),
    "gtx1660ti-unnamed-xml": ("driver-too-old", [nvidia(card("Graphics Device", 5912, id=0x2184), driver="418.43")]),
    "gtx960-nvs310-mixed-smi-lspci": ("cuda126", [nvidia(card("GTX 960", 2048, cap="5.2")), pci(1, 0x10DE, 0x1401), pci(2, 0x10DE, 0x107D)]),
    "intel-iris-xe-only-lspci": ("cpu", [pci(0, 0x8086, 0x9A49)]),
    "mi300a-4apu-amd-smi-static": ("mi300", [kfd(*[{"device": 0x74A0, "target": 90402, "mib": 64289}] * 4, driver="6.9.0-rc5+")]),
    "mi325x-8gpu-lspci": ("mi300", instinct(8, 0x74A5)),
    "mi355x-8gpu-rocm-smi": ("instinct", instinct(8, 0x75A3)),
    "mi50-2gpu-cezanne-igpu-rocm-smi": ("vega", [kfd(*VEGA, {"device": 0x1638, "target": 90012})]),
    "no-gpu-bmc-aarch64-lspci": ("cpu", [pci(2, 0x102B, 0x0538), ARM]),
    "p100-xml": ("cuda118", [nvidia(card("Tesla P100-PCIE-16GB", 16384, id=0x15F8), driver="510.47.03")]),
    "p40-8gpu-smi": ("pascal", [nvidia(*[card("Tesla P40", 24576)] * 8, driver="550.127.08")]),
    "rtx2070-gtx750ti-mixed-smi": ("driver-too-old", [nvidia(card("GeForce RTX 2070", 7981), card("GeForce GTX 750 Ti", 2002), driver="450.57")]),
    "rtx3070-wsl2-smi": ("cuda126", [nvidia(card("RTX 3070", 8192, cap="8.6"), driver="531.68")]),
    "rtx3090-xml": ("cuda126", [nvidia(card("NVIDIA GeForce RTX 3090", 24576), driver="525.147.05")]),
    "rtx5090-smi": ("cuda128", [nvidia(machines.RTX5090, driver="570.124.06")]),
    "rx6600xt-windows-wmi-registry": ("radeon-windows", None),
    "strixhalo-linux-lspci": ("strix-halo-linux", [pci(0xC3, 0x1002, 0x1586, pci_class=0x038000), pci(0xC4, 0x1002, 0x1640, pci_class=0x040300)]),
    "strixhalo-windows-hipinfo-trimmed": ("strix-halo", [registry(HALO)]),
    "strixhalo-windows-wmi-collect-env": ("strix-halo", [registry(VIRTUAL, HALO)]),
    "v100-8gpu-smi": ("cuda126", [nvidia(*[card("Tesla V100-SXM2-16GB", 16384, id=0x1DB1)] * 8, driver="550.127.05")]),
}  # fmt: skip


def exported_registry(capture):
    """The registry export, with a removed GTX 960 and the Radeon twice, as the probe would read it."""
    adapters = []
    for section in re.split(r"\n(?=\[)", next(capture.glob("*.reg")).read_text(encoding="utf-16")):
        if re.match(r"\[.*\\\d{4}\]", section):
            values = {name: text.replace("\\\\", "\\") for name, text in re.findall(r'"(\w+)"="(.*)"', section)}
            if size := re.search(r'qwMemorySize"=hex\(b\):(.*)', section):
                size = int.from_bytes(bytes.fromhex(size[1].replace(",", "")), "little")
            adapters.append(values | {"HardwareInformation.qwMemorySize": size})
    present = {r"PCI\VEN_1002&DEV_73FF&SUBSYS_23361458&REV_C1\6": {"Driver": r"{4d36e968}\0006", "Service": "amdwddmg"}}
    return [registry(*adapters, present=present)]


def outcome(machine):
    try:
        return choose(machine, None).recipe.name
    except RigError as refusal:
        return refusal.finding.code


def check(capture, machine):
    expected = json.loads((capture / "expected.json").read_text(encoding="utf-8"))
    # Windows does not tell the pool that ROCm makes of the carve-out and the shared memory.
    sized = not capture.name.startswith("strixhalo-windows")
    wanted = Counter()
    for gpu in expected["gpus"]:
        wanted[gpu["vendor"], gpu["arch"], sized and gpu["memory_mib"], gpu["unified"]] += gpu["count"]
    assert Counter((gpu.vendor, gpu.arch, sized and gpu.memory_mib, gpu.unified) for gpu in machine.gpus) == wanted
    return expected


def test_every_capture_has_a_case():
    assert {path.parent.name for path in needs.shared("captures").glob("*/expected.json")} <= {*AS_CAPTURED, *REWRITTEN}


@pytest.mark.parametrize(("name", "result"), AS_CAPTURED.items())
def test_a_capture_replays_as_it_is(name, result):
    capture = needs.shared("captures", name)
    machine = detect(capture)
    expected = check(capture, machine)
    if name != "mi300x-4gpu-rocminfo":  # Only its rocm-smi output has the driver.
        assert machine.driver == expected["driver"]
    assert outcome(machine) == result


@pytest.mark.parametrize("name", REWRITTEN)
def test_a_capture_in_another_form_gives_its_answer(name, tmp_path):
    capture = needs.shared("captures", name)
    result, parts = REWRITTEN[name]
    facts = {"os": "windows"} if "windows" in name else {"wsl": "wsl2" in name}
    machine = detect(machines.machine(tmp_path, *parts or exported_registry(capture), **facts))
    check(capture, machine)
    assert outcome(machine) == result


def test_cpx_partitions_are_counted_beside_the_devices():
    machine = detect(needs.shared("captures", "mi300x-8gpu-cpx-kfd"))
    assert [gpu.partitions for gpu in machine.gpus] == [8] * 7 + [7]


def test_rocminfo_under_an_override_still_gives_the_real_chip(tmp_path):
    text = needs.shared("captures", "rx7800xt-rocminfo", "rocminfo.txt").read_text(encoding="utf-8")
    machine = detect(machines.machine(tmp_path, {"rocminfo.txt": text.replace("gfx1101", "gfx1100")}))
    assert [gpu.arch for gpu in machine.gpus] == ["gfx1101"]
    assert "gfx1100" in machine.problem("gfx-override").message


def test_a_folder_of_unread_forms_is_not_silently_without_a_gpu():
    choice = choose(detect(needs.shared("captures", "p40-8gpu-smi")), None)
    assert [finding.code for finding in choice.findings] == ["machine-unread"]
