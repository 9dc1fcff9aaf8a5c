"""What a PCI id or a product name says about a GPU. The knowledge is in the two CSV files beside this one."""

import csv
import re
from functools import cache
from pathlib import Path

from torchrig.machine.model import Gpu
from torchrig_runtime import archs

VENDORS = {0x1002: "amd", 0x10DE: "nvidia", 0x8086: "intel"}


@cache
def _table(name: str) -> list[dict[str, str]]:
    lines = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    return list(csv.DictReader(line for line in lines if not line.startswith("#")))


def identify(vendor: str, device: int | None) -> Gpu:
    """The GPU as far as its PCI id tells. An id that is not in the table gives no architecture."""
    if device is None:
        return Gpu(vendor, None, f"{vendor.upper()} GPU")
    device_id = f"{device:04x}"
    rows = [row for row in _table("gpu_ids.csv") if row["vendor"] == vendor]
    rows = [row for row in rows if row["first"] <= device_id <= row["last"]]
    if not rows:
        return Gpu(vendor, None, f"{vendor.upper()} device {device_id}", device_id=device_id)
    row = min(rows, key=lambda row: int(row["last"], 16) - int(row["first"], 16))
    return Gpu(vendor, row["arch"] or None, row["name"], unified=row["unified"] == "yes", device_id=device_id)


def always_unified(arch: str | None) -> bool:
    """Whether every known chip of this architecture uses the system's memory."""
    known = {row["unified"] for row in _table("gpu_ids.csv") if row["arch"] == arch}
    return archs.belongs(arch, "jetson") or archs.is_radeon_apu(arch) or known == {"yes"}


def nvidia_arch_by_name(name: str) -> str | None:
    rows = _table("nvidia_names.csv")
    return next((row["arch"] for row in rows if re.search(row["pattern"], name, re.IGNORECASE)), None)
