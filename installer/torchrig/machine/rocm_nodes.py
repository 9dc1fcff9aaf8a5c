"""The GPUs as ROCm counts them, from the kernel's KFD topology or from rocminfo."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from torchrig.machine import bus, ids
from torchrig.machine import recording as names
from torchrig.machine.model import Gpu
from torchrig.machine.recording import Recording


@dataclass(frozen=True)
class RocmNode:
    """A whole device, or one partition of it."""

    gpu: Gpu
    unique_id: str
    domain: int | None
    location: int | None  # Bus, device and function. A partition's number stands in the function's three bits.
    render_node: str | None = None
    posing_as: str | None = None  # The architecture that HSA_OVERRIDE_GFX_VERSION makes the runtime report.

    @property
    def pci(self) -> str | None:
        if self.domain is None or self.location is None:
            return None
        return f"{self.domain:04x}:{self.location >> 8:02x}:{self.location >> 3 & 31:02x}.0"

    def same_device(self, first: RocmNode) -> bool:
        same_id = bool(self.unique_id) and self.unique_id == first.unique_id
        if self.location is None or first.location is None:
            return same_id
        same_slot = (self.domain, self.location >> 3) == (first.domain, first.location >> 3)
        return same_slot and (same_id or self.location & 7 != 0)


def by_device(recording: Recording, rocminfo: str) -> list[list[RocmNode]]:
    """Each device's nodes. KFD is preferred, as no variable changes it; rocminfo lists them in the same order."""
    nodes, agents = _kfd_nodes(recording), _agents(rocminfo)
    if len(nodes) == len(agents):
        nodes = list(map(_completed, nodes, agents))
    groups: list[list[RocmNode]] = []
    for node in nodes or agents:
        if group := next((group for group in reversed(groups) if node.same_device(group[0])), None):
            group.append(node)
        else:
            groups.append([node])
    return groups


def _completed(node: RocmNode, agent: RocmNode) -> RocmNode:
    gpu = replace(node.gpu, memory_mib=node.gpu.memory_mib or agent.gpu.memory_mib)
    return replace(node, gpu=gpu, posing_as=agent.posing_as)


def _properties(text: str) -> dict[str, int]:
    return {name: int(value) for name, value in re.findall(r"(?m)^\s*(\w+)[ \t]+(\d{1,20})\s*$", text)}


def _kfd_nodes(recording: Recording) -> list[RocmNode]:
    nodes = []
    for name in sorted(filter(str.isdecimal, recording.children(names.KFD_NODES)), key=int):
        folder = f"{names.KFD_NODES}/{name}"
        node = _properties(recording.text(f"{folder}/properties"))
        target = node.get("gfx_target_version", 0)
        if not (target or node.get("simd_count")):
            continue  # A CPU.
        gpu = ids.identify("amd", node.get("device_id") or None)
        # Decimal pairs, of which the last two are printed in hexadecimal: 90010 is gfx90a.
        arch = f"gfx{target // 10000}{target // 100 % 100:x}{target % 100:x}" if target else gpu.arch
        banks = (
            _properties(recording.text(f"{folder}/mem_banks/{bank}/properties"))
            for bank in recording.children(f"{folder}/mem_banks")
        )
        memory = sum(bank.get("size_in_bytes", 0) for bank in banks if bank.get("heap_type", 0) <= 2) // 2**20
        unified = gpu.unified or ids.always_unified(arch) or bool(node.get("cpu_cores_count"))
        minor = node.get("drm_render_minor")
        nodes.append(
            RocmNode(
                replace(gpu, arch=arch, memory_mib=memory, unified=unified),
                str(node.get("unique_id") or ""),
                node.get("domain", 0),
                node.get("location_id"),
                f"/dev/dri/renderD{minor}" if minor else None,
            )
        )
    return nodes


def _agents(text: str) -> list[RocmNode]:
    agents = re.split(r"(?m)^\s*Agent \d+\s*$", text)[1:]
    return [_agent(agent) for agent in agents if re.search(r"Device Type:\s*GPU", agent)]


def _agent(text: str) -> RocmNode:
    def value(label: str, pattern: str = r"\S.*?") -> str:
        match = re.search(rf"(?m)^\s*{label}:[^\S\n]*({pattern})(\(0x\w+\))?\s*$", text)
        return match[1] if match else ""

    gpu = ids.identify("amd", bus.number(value("Chip ID", r"\d+")) or None)
    # An override changes the name that the runtime reports, but not the chip's id.
    reported = value("Name", r"gfx[0-9a-f]+") or None
    arch = gpu.arch or reported
    pool = re.search(r"Segment:\s*GLOBAL.*\s+Size:\s*(\d{1,15})", text)
    gpu = replace(
        gpu,
        arch=arch,
        name=value("Marketing Name") or gpu.name,
        memory_mib=int(pool[1]) // 1024 if pool else None,
        unified=gpu.unified or ids.always_unified(arch) or "AGENT_IS_APU" in text,
    )
    unique_id = value("Uuid", r"GPU-[0-9a-fA-F]+")
    location = bus.number(value("BDFID", r"\d+"))
    return RocmNode(gpu, unique_id, None, location, posing_as=reported if reported != arch else None)
