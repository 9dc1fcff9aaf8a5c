"""The GPUs that the OS sees, whether or not a compute driver runs them: sysfs on Linux, the registry on Windows."""

import re
from dataclasses import dataclass, replace
from typing import Any

from torchrig.dist.torch_build import version_numbers
from torchrig.machine import ids
from torchrig.machine import recording as names
from torchrig.machine.model import Gpu
from torchrig.machine.recording import Recording

_MIB = 2**20
_COMPUTE_DRIVERS = {"nvidia": "nvidia", "amd": "amdgpu"}
_WINDOWS_ID = re.compile(r"VEN_([0-9A-F]{4})&DEV_([0-9A-F]{4})", re.IGNORECASE)


@dataclass(frozen=True)
class Card:
    gpu: Gpu
    driven: bool | None  # Whether the vendor's compute driver holds it; None where the recording does not tell.
    holder: str = ""  # What holds or stops it instead, such as "nouveau".


def number(text: str, base: int = 10) -> int | None:
    try:
        return int(text, base)
    except ValueError:
        return None


def address(text: str) -> str | None:
    """One spelling for nvidia-smi's 00000000:0C:00.0 and a machine folder's 0000_0c_00.0."""
    match = re.fullmatch(r"(?:([0-9a-f]+)[:_])?([0-9a-f]{2})[:_]([0-9a-f]{2}\.[0-7])", text.strip().lower())
    return f"{int(match[1] or '0', 16):04x}:{match[2]}:{match[3]}" if match else None


def with_pools(gpu: Gpu, own_mib: int | None, shared_mib: int | None) -> Gpu:
    if not gpu.unified:
        return replace(gpu, memory_mib=own_mib or None)
    larger = max(own_mib or 0, shared_mib or 0)
    return replace(gpu, memory_mib=larger or None, carve_out_mib=own_mib, shared_mib=shared_mib)


def sysfs_pools(recording: Recording, pci: str | None) -> tuple[int | None, int | None]:
    """amdgpu's VRAM and GTT sizes for one device, in MiB."""
    folder = next((name for name in recording.children(names.PCI) if pci and address(name) == pci), None)
    vram, gtt = (number(recording.text(f"{names.PCI}/{folder}/mem_info_{pool}_total")) for pool in ("vram", "gtt"))
    return vram and vram // _MIB, gtt and gtt // _MIB


def linux_cards(recording: Recording) -> list[Card]:
    return [card for folder in recording.children(names.PCI) if (card := _linux_card(recording, folder))]


def _linux_card(recording: Recording, folder: str) -> Card | None:
    def read(name: str) -> str:
        return recording.text(f"{names.PCI}/{folder}/{name}")

    uevent = dict(re.findall(r"(\w+)=(\S*)", read("uevent")))
    vendor_id, _, device_id = uevent.get("PCI_ID", "").partition(":")
    under_amdgpu = bool(read("mem_info_vram_total"))  # No other driver has that file.
    vendor = ids.VENDORS.get(number(read("vendor") or vendor_id, 16) or 0, "amd" if under_amdgpu else None)
    if vendor is None:
        return None
    gpu = ids.identify(vendor, number(read("device") or device_id, 16))
    holder = uevent.get("DRIVER", "")
    driven = holder == _COMPUTE_DRIVERS.get(vendor)
    pci_class = number(read("class") or uevent.get("PCI_CLASS", ""), 16)
    if pci_class is None:
        # A card's further functions are its audio and USB controllers.
        is_gpu = driven or under_amdgpu or (gpu.arch is not None and not re.search(r"\.[1-7]$", folder))
    else:
        # Instinct cards are "processing accelerators"; so are Intel's NPUs, which are not GPUs.
        base_class = pci_class >> (16 if pci_class > 0xFFFF else 8)
        is_gpu = base_class == 0x03 or (base_class == 0x12 and vendor != "intel")
    if not is_gpu:
        return None
    gpu = replace(gpu, pci=address(folder), name=read("product_name") or gpu.name)
    gpu = with_pools(gpu, *sysfs_pools(recording, gpu.pci))
    return Card(gpu, driven if uevent else None, holder)


def chip_of(windows_id: object) -> str:
    """The `VEN_1002&DEV_1586` in a device's or a driver's id; empty if it names no PCI device."""
    match = _WINDOWS_ID.search(str(windows_id))
    return match[0].upper() if match else ""


def windows_cards(recording: Recording, ram_mib: int | None) -> list[Card]:
    """The registry remembers removed cards and repeats present ones, so the device manager's list is preferred."""
    adapters = recording.records(names.WINDOWS_ADAPTERS)
    by_age = sorted(adapters.values(), key=lambda adapter: version_numbers(str(adapter.get("DriverVersion"))))
    newest = {chip_of(adapter.get("MatchingDeviceId")): adapter for adapter in by_age}

    def adapter_of(instance: str, device: dict[str, Any]) -> dict[str, Any]:
        if "Driver" in device or device.get("Problem"):
            return adapters.get(str(device.get("Driver")).rpartition("\\")[2], {})
        return newest.get(chip_of(instance), {})

    listed = names.WINDOWS_DEVICES in recording.files
    devices = recording.records(names.WINDOWS_DEVICES) if listed else {chip: {} for chip in newest}
    found = [(instance, adapter_of(instance, device), device) for instance, device in devices.items()]
    cards = [card for entry in found if (card := _windows_card(*entry, ram_mib))]
    # HIP numbers an integrated GPU before a card.
    return sorted(cards, key=lambda card: not card.gpu.unified)


def _windows_card(instance: str, adapter: dict[str, Any], device: dict[str, Any], ram_mib: int | None) -> Card | None:
    match = _WINDOWS_ID.search(instance)
    if not match or (vendor := ids.VENDORS.get(int(match[1], 16))) is None:
        return None  # A remote, virtual or management display.
    gpu = ids.identify(vendor, int(match[2], 16))
    if str(device.get("Service")).lower() == "basicdisplay":
        return Card(gpu, False, "Microsoft's basic display driver")
    if not adapter:
        return Card(gpu, False)
    version = str(adapter.get("DriverVersion", ""))
    if vendor == "nvidia" and (digits := re.fullmatch(r"\d+\.\d+\.\d*(\d)\.(\d{1,4})", version)):
        own_number = digits[1] + digits[2].zfill(4)  # 25.21.14.1967 is NVIDIA's 419.67.
        version = f"{own_number[:3]}.{own_number[3:]}"
    gpu = replace(gpu, name=str(adapter.get("DriverDesc") or gpu.name), driver=version or None)
    size = number(str(adapter.get("HardwareInformation.qwMemorySize")))
    # Unless the driver is told otherwise, Windows lends a GPU half of the RAM.
    gpu = with_pools(gpu, size and size // _MIB, ram_mib and ram_mib // 2)
    if problem := device.get("Problem"):
        return Card(gpu, False, f"Device Manager's error code {problem}")
    return Card(gpu, True)


def unlisted(cards: list[Card], listed: list[Gpu]) -> list[Card]:
    """The cards that a compute runtime did not list. Paired by address, else by id, else by architecture."""
    left = list(cards)
    unpaired = list(listed)
    for key in ("pci", "device_id", "arch", "vendor"):
        for gpu in list(unpaired):
            rivals = (card for card in left if key == "pci" or not (gpu.pci and card.gpu.pci))
            twin = next((card for card in rivals if getattr(gpu, key) == getattr(card.gpu, key) is not None), None)
            if twin:
                left.remove(twin)
                unpaired.remove(gpu)
    return left
