"""Machine folders for `--machine`, written by hand in the form that the probes record.

`machine(folder, nvidia(H100), slurm=True)` returns the folder. `named(folder, "windows-strix-halo")` makes a usual one.
"""

import json
from pathlib import Path

GIB = 2**30
H100 = {"name": "NVIDIA H100 80GB HBM3", "memory": 81559, "cap": "9.0"}
GTX1060 = {"name": "NVIDIA GeForce GTX 1060 6GB", "memory": 6144, "cap": "6.1"}
RTX5090 = {"name": "NVIDIA GeForce RTX 5090", "memory": 32607, "cap": "12.0"}
MI300X = {"device": 0x74A1, "target": 90402, "mib": 196592}
RX7900 = {"device": 0x744C, "target": 110000, "mib": 24560}
RAPHAEL = {"device": 0x164E, "target": 100306, "mib": 65536}
STRIX_HALO = {"device": 0x1586, "target": 110501, "mib": 64000}
RADEON_8060S = {
    "DriverDesc": "AMD Radeon(TM) 8060S Graphics",
    "DriverVersion": "32.0.31041.1004",
    "MatchingDeviceId": r"PCI\VEN_1002&DEV_1586&REV_C1",
    "HardwareInformation.qwMemorySize": 64 * GIB,
}


def nvidia(*cards, driver="580.82.09"):
    """nvidia-smi's query. A card with no "cap" or "id" reads [N/A] there."""
    lines = ["name, uuid, pci.bus_id, pci.device_id, memory.total [MiB], driver_version, mig.mode.current, compute_cap"]
    for number, card in enumerate(cards, 1):
        memory = f"{card['memory']} MiB" if card.get("memory") else "[N/A]"
        device = f"0x{card['id']:04X}10DE" if "id" in card else "[N/A]"
        cells = [card["name"], f"GPU-{number:08x}", f"00000000:{number:02X}:00.0", device, memory, driver]
        lines.append(", ".join([*cells, card.get("mig", "[N/A]"), card.get("cap", "[N/A]")]))
    return {"nvidia-smi-query.csv": "\n".join(lines) + "\n"}


def pci(bus, vendor, device, driver=None, pci_class=0x030000, **attributes):
    """One sysfs device. `driver=""` is a device that no driver holds; None leaves out the file that tells."""
    files = {"vendor": f"0x{vendor:04x}", "device": f"0x{device:04x}", "class": f"0x{pci_class:06x}", **attributes}
    if driver is not None:
        files["uevent"] = f"DRIVER={driver}\n" * bool(driver) + f"PCI_CLASS={pci_class:X}"
    return {f"sys-pci/0000_{bus:02x}_00.0/{name}": f"{text}\n" for name, text in files.items()}


def kfd(*cards, partitions=1, driver=None):
    """A CPU node, then each card's nodes. Card N is on PCI bus 0x10 + N."""
    nodes = [({"cpu_cores_count": 16, "simd_count": 0, "gfx_target_version": 0}, 2**20)]
    for number, card in enumerate(cards):
        for partition in range(partitions):
            properties = {
                "simd_count": 96,
                "gfx_target_version": card["target"],
                "device_id": card["device"],
                "location_id": (0x10 + number) << 8 | partition,
                "drm_render_minor": 127 + len(nodes),
            }
            nodes.append((properties, card.get("mib", 0) // partitions))
    files = {"amdgpu-module-version.txt": f"{driver}\n"} if driver else {}
    for number, (properties, mib) in enumerate(nodes):
        files[f"kfd/topology/nodes/{number}/properties"] = "".join(f"{k} {v}\n" for k, v in properties.items())
        files[f"kfd/topology/nodes/{number}/mem_banks/0/properties"] = f"heap_type 1\nsize_in_bytes {mib * 2**20}\n"
    return files


def device_nodes(*paths, denied=()):
    nodes = {path: {"allowed": path not in denied, "group": "render"} for path in (*paths, *denied)}
    return {"device-nodes.json": json.dumps(nodes)}


def registry(*adapters, present=None):
    """Windows' display class. `present` maps instance ids to their values; None is a device manager that is mute."""
    files = {"windows-adapters.json": json.dumps({f"{number:04}": each for number, each in enumerate(adapters)})}
    return files if present is None else files | {"windows-devices.json": json.dumps(present)}


def machine(folder, *parts, **facts):
    """Write the parts' files. `facts` go into machine.json: os, cpu, slurm, in_job, wsl, kernel, ram_mib."""
    files = {"machine.json": json.dumps({"format": 1, **facts})}
    for part in parts:
        files |= part
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return Path(folder)


USUAL = {
    "no-gpu": ([], {}),
    "login-node": ([], {"slurm": True}),
    "linux-h100": ([nvidia(H100)], {}),
    "linux-gtx1060": ([nvidia(GTX1060)], {}),
    "linux-mi300x": ([kfd(*[MI300X] * 8, driver="6.8.5")], {}),
    "linux-strix-halo": ([kfd(STRIX_HALO)], {"kernel": "6.18.4"}),
    "windows-strix-halo": ([registry(RADEON_8060S)], {"os": "windows", "ram_mib": 65000}),
    "macos-apple": ([], {"os": "macos", "cpu": "arm64", "chip": "Apple M3", "ram_mib": 16384}),
}


def named(parent, name, **facts):
    parts, usual_facts = USUAL[name]
    return machine(Path(parent, name), *parts, **usual_facts | facts)
