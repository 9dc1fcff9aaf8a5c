"""AMD GPUs: those that ROCm counts, joined with the cards on the bus."""

import re
from dataclasses import replace

from torchrig.base.errors import Finding
from torchrig.machine import bus, problems, rocm_nodes
from torchrig.machine import recording as names
from torchrig.machine.bus import Card
from torchrig.machine.model import Gpu
from torchrig.machine.recording import Recording
from torchrig.machine.rocm_nodes import RocmNode

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")


def find_on_windows(cards: list[Card]) -> tuple[list[Gpu], list[Finding]]:
    return problems.attach([(card.gpu, None if card.driven else problems.no_driver(card)) for card in cards])


def find_on_linux(recording: Recording, cards: list[Card]) -> tuple[list[Gpu], list[Finding]]:
    rocminfo = _COLOURS.sub("", recording.text(names.ROCMINFO))
    devices = rocm_nodes.by_device(recording, rocminfo)
    if not (devices or cards):
        return [], _unidentified(rocminfo)
    listed = [(_whole_device(recording, nodes), nodes[0].render_node) for nodes in devices]
    judged = [(gpu, _access(recording, rocminfo, gpu, render_node)) for gpu, render_node in listed]
    # Where some GPUs of a kind are in reach, the rest belong to other jobs or containers.
    in_reach = {gpu.arch for gpu, problem in judged if problem is None}
    for card in bus.unlisted(cards, [gpu for gpu, _ in listed]):
        judged.append((card.gpu, _why_unlisted(recording, rocminfo, card, others_listed=bool(listed))))
    kept = [(gpu, why) for gpu, why in judged if not (why and why.code == problems.HIDDEN and gpu.arch in in_reach)]

    module = re.search(r"ROCk module version (\S+)", rocminfo)
    driver = recording.text(names.AMDGPU_MODULE) or (module[1] if module else None)
    gpus, found = problems.attach([(replace(gpu, driver=driver), problem) for gpu, problem in kept])
    if len(kept) < len(judged):
        found.append(problems.others_hidden(len(judged) - len(kept)))
    posing = (nodes[0] for nodes in devices if nodes[0].posing_as)
    return gpus, found + [problems.overridden(f"HSA_OVERRIDE_GFX_VERSION ({n.posing_as})", n.gpu) for n in posing]


def _whole_device(recording: Recording, nodes: list[RocmNode]) -> Gpu:
    gpu = replace(nodes[0].gpu, partitions=len(nodes), pci=nodes[0].pci)
    own, shared = bus.sysfs_pools(recording, gpu.pci)
    reported = sum(node.gpu.memory_mib or 0 for node in nodes)
    # Only on an APU does the runtime take the shared pool, which tells one that is newer than the table of ids.
    gpu = bus.with_pools(replace(gpu, unified=gpu.unified or reported == shared != own), own, shared)
    if gpu.unified and reported:
        # It takes the larger pool, so a size above the carve-out is the shared one.
        return replace(gpu, memory_mib=reported, shared_mib=shared or (reported if own and reported > own else None))
    return replace(gpu, memory_mib=gpu.memory_mib or reported or None)


def _why_unlisted(recording: Recording, rocminfo: str, card: Card, *, others_listed: bool) -> Finding | None:
    if card.driven is False or (card.driven is None and "ROCk module is NOT loaded" in rocminfo):
        return problems.no_driver(card)
    if others_listed or (card.driven and recording.children(names.KFD_NODES)):
        return problems.hidden(card.gpu)
    return _access(recording, rocminfo, card.gpu) or (None if card.driven else problems.driver_unknown(card.gpu))


def _access(recording: Recording, rocminfo: str, gpu: Gpu, render_node: str | None = None) -> Finding | None:
    if names.DEVICE_NODES not in recording.files or recording.fact("wsl", bool):
        return _denied(rocminfo)
    device_nodes = recording.records(names.DEVICE_NODES)
    for path in filter(None, ("/dev/kfd", render_node)):
        if path not in device_nodes:
            return problems.hidden(gpu, f"{path} does not exist")
        if not device_nodes[path].get("allowed"):
            return problems.access_denied(path, str(device_nodes[path].get("group", "render")))
    return None


def _denied(rocminfo: str) -> Finding | None:
    if not re.search(r"/dev/kfd.*Permission denied", rocminfo):
        return None
    group = re.search(r'not member of "([\w-]+)" group', rocminfo)
    return problems.access_denied("/dev/kfd", group[1] if group else "render")


def _unidentified(rocminfo: str) -> list[Finding]:
    """rocminfo's signs of a GPU that it could not list."""
    if denied := _denied(rocminfo):
        return [denied]
    failure = re.search(r".*HSA_STATUS_ERROR.*", rocminfo)
    loaded = re.search(r"ROCk module (version \S+ )?is loaded", rocminfo)
    return [problems.rocminfo_failed(failure[0])] if failure and loaded else []
