"""AMD GPUs: the kernel's KFD topology, or rocminfo where there is none, joined with the cards on the bus."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from torchrig.errors import Finding
from torchrig.machine import bus, ids, problems
from torchrig.machine import recording as names
from torchrig.machine.bus import Card
from torchrig.machine.model import Gpu
from torchrig.machine.recording import Recording

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


@dataclass(frozen=True)
class _Node:
    """One GPU as ROCm counts them: a whole device, or one partition of it."""

    gpu: Gpu
    unique_id: str
    domain: int | None
    location: int | None  # Bus, device and function. A partition's number stands in the function's three bits.
    render_node: str | None = None
    posing_as: str | None = None

    def same_device(self, first: _Node) -> bool:
        same_id = bool(self.unique_id) and self.unique_id == first.unique_id
        if self.location is None or first.location is None:
            return same_id
        same_slot = (self.domain, self.location >> 3) == (first.domain, first.location >> 3)
        return same_slot and (same_id or self.location & 7 != 0)


def find_on_windows(cards: list[Card]) -> tuple[list[Gpu], list[Finding]]:
    faults = [None if card.driven else problems.no_driver(card) for card in cards]
    gpus = [replace(card.gpu, fault=fault.code if fault else None) for card, fault in zip(cards, faults, strict=True)]
    return gpus, [fault for fault in faults if fault]


def find_on_linux(recording: Recording, cards: list[Card]) -> tuple[list[Gpu], list[Finding]]:
    rocminfo = _COLOURS.sub("", recording.text(names.ROCMINFO))
    nodes = _kfd_nodes(recording) or _rocminfo_nodes(rocminfo)
    module = re.search(r"ROCk module version (\S+)", rocminfo)
    driver = recording.text(names.AMDGPU_MODULE) or (module[1] if module else None)
    listed = [(_whole(recording, group), _access(recording, group[0], rocminfo)) for group in _by_device(nodes)]
    listed_archs = {gpu.arch for gpu, _ in listed}
    for card in bus.unlisted(cards, [gpu for gpu, _ in listed]):
        if card.driven is False:
            problem: Finding | None = problems.no_driver(card)
        elif listed or (card.driven and recording.children(names.KFD_NODES)):
            problem = problems.hidden(card.gpu)
        else:
            problem = _access(recording, _Node(card.gpu, "", None, None), rocminfo)
            problem = problem or (None if card.driven else problems.driver_unknown(card.gpu))
        listed.append((card.gpu, problem))

    # Where some GPUs of a kind are in reach, the rest belong to other jobs or containers.
    in_reach = listed_archs & {gpu.arch for gpu, problem in listed if problem is None}
    kept = [(gpu, problem) for gpu, problem in listed if not (_is_hidden(problem) and gpu.arch in in_reach)]
    found = [problem for _, problem in kept if problem]
    if len(kept) < len(listed):
        found.append(problems.others_hidden(len(listed) - len(kept)))
    if not listed and (denied := _denied_by_rocminfo(rocminfo)):
        found.append(denied)
    elif not listed and re.search(r"ROCk module (version \S+ )?is loaded", rocminfo):
        found += map(problems.rocminfo_failed, re.findall(r".*HSA_STATUS_ERROR.*", rocminfo)[:1])
    found += [problems.overridden(f"HSA_OVERRIDE_GFX_VERSION ({n.posing_as})", n.gpu) for n in nodes if n.posing_as]
    gpus = [
        replace(gpu, driver=driver, fault=problem.code if problem and problem.severity == "error" else None)
        for gpu, problem in kept
    ]
    return gpus, found


def _is_hidden(problem: Finding | None) -> bool:
    return problem is not None and problem.code == problems.HIDDEN


def _denied_by_rocminfo(rocminfo: str) -> Finding | None:
    if not re.search(r"/dev/kfd.*Permission denied", rocminfo):
        return None
    group = re.search(r'not member of "([\w-]+)" group', rocminfo)
    return problems.access_denied("/dev/kfd", group[1] if group else "render")


def _access(recording: Recording, node: _Node, rocminfo: str) -> Finding | None:
    if names.DEVICE_NODES not in recording.files or recording.fact("wsl", bool):
        return _denied_by_rocminfo(rocminfo)
    device_nodes = recording.records(names.DEVICE_NODES)
    for path in filter(None, ("/dev/kfd", node.render_node)):
        if path not in device_nodes:
            return problems.hidden(node.gpu, f"{path} does not exist")
        if not device_nodes[path].get("allowed"):
            return problems.access_denied(path, str(device_nodes[path].get("group", "render")))
    return None


def _by_device(nodes: list[_Node]) -> list[list[_Node]]:
    groups: list[list[_Node]] = []
    for node in nodes:
        group = next((group for group in reversed(groups) if node.same_device(group[0])), None)
        if group:
            group.append(node)
        else:
            groups.append([node])
    return groups


def _whole(recording: Recording, group: list[_Node]) -> Gpu:
    first = group[0]
    gpu = replace(first.gpu, partitions=len(group))
    if first.domain is not None and first.location is not None:
        gpu = replace(gpu, pci=f"{first.domain:04x}:{first.location >> 8:02x}:{first.location >> 3 & 31:02x}.0")
    own, shared = bus.sysfs_pools(recording, gpu.pci)
    reported = sum(node.gpu.memory_mib or 0 for node in group)
    gpu = bus.with_pools(gpu, own, shared)
    if gpu.unified and reported:
        # The runtime takes the larger pool, so a size that is not the carve-out is the shared one.
        return replace(gpu, memory_mib=reported, shared_mib=shared or (reported if own and reported > own else None))
    return replace(gpu, memory_mib=gpu.memory_mib or reported or None)


def _properties(text: str) -> dict[str, int]:
    return {name: int(value) for name, value in re.findall(r"(?m)^\s*(\w+)[ \t]+(\d{1,20})\s*$", text)}


def _kfd_nodes(recording: Recording) -> list[_Node]:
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
            _Node(
                replace(gpu, arch=arch, memory_mib=memory, unified=unified),
                str(node.get("unique_id") or ""),
                node.get("domain", 0),
                node.get("location_id"),
                f"/dev/dri/renderD{minor}" if minor else None,
            )
        )
    return nodes


def _rocminfo_nodes(text: str) -> list[_Node]:
    agents = re.split(r"(?m)^\s*Agent \d+\s*$", text)[1:]
    return [_agent(agent) for agent in agents if re.search(r"Device Type:\s*GPU", agent)]


def _agent(text: str) -> _Node:
    def value(label: str, pattern: str = r"\S.*?") -> str:
        match = re.search(rf"(?m)^\s*{label}:[ \t]*({pattern})(\(0x\w+\))?\s*$", text)
        return match[1] if match else ""

    gpu = ids.identify("amd", bus.number(value("Chip ID", r"\d+")) or None)
    # HSA_OVERRIDE_GFX_VERSION changes the name that the runtime reports, but not the chip's id.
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
    return _Node(gpu, unique_id, None, location, posing_as=reported if reported != arch else None)
