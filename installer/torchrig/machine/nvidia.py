"""NVIDIA GPUs: nvidia-smi's CSV query, joined with the cards on the bus."""

import csv
import re
from dataclasses import replace

from torchrig.base.errors import Finding
from torchrig.dist.torch_build import version_numbers
from torchrig.machine import bus, ids, problems
from torchrig.machine import recording as names
from torchrig.machine.bus import Card
from torchrig.machine.model import Gpu
from torchrig.machine.recording import Recording
from torchrig_runtime import archs

_COLUMNS = {"name", "uuid", "pci.bus_id", "pci.device_id", "memory.total", "driver_version", "compute_cap"}
# By their letters alone, with the other names that nvidia-smi accepts.
_TITLES = {re.sub("[._]", "", column): column for column in (*_COLUMNS, "index", "mig.mode.current")}
_TITLES |= {"gpuname": "name", "gpuuuid": "uuid", "gpubusid": "pci.bus_id"}
_FAILURE = re.compile(
    r"^(Failed to initialize NVML|NVIDIA-SMI has failed|NVIDIA-SMI couldn't find|No devices were found"
    r"|Unable to determine the device handle|Unable to determine the number of GPUs|Internal NVML error"
    r"|Failed to properly shut down NVML)",
    re.MULTILINE | re.IGNORECASE,
)


def find(recording: Recording, cards: list[Card], ram_mib: int | None) -> tuple[list[Gpu], list[Finding]]:
    found: list[Finding] = []
    listed = _listed(recording)
    failure = _failure(recording, cards)
    absent = bus.unlisted(cards, listed)
    if listed and failure:
        found.append(replace(failure, severity="warning", message="nvidia-smi cannot reach every NVIDIA GPU"))
    elif failure and not cards:
        found.append(failure)
    elif not listed and not failure and names.NVIDIA_QUERY in recording.files:
        found.append(replace(problems.smi_failed("its query lists no GPU"), severity="warning"))
    elif listed and (outside := [card for card in absent if card.holder == "nvidia"]):
        found.append(problems.others_hidden(len(outside)))
        absent = [card for card in absent if card not in outside]

    judged = []
    too_new = version_numbers(archs.facts()["groups"]["dropped_after_580"]["first_driver_without"])
    driver = next((gpu.driver for gpu in listed if gpu.driver), recording.text(names.NVIDIA_MODULE) or None)
    for gpu, card in [*((gpu, None) for gpu in listed), *((card.gpu, card) for card in absent)]:
        gpu = replace(gpu, driver=gpu.driver or driver)
        if gpu.unified and not gpu.memory_mib:  # It has none of its own to report, and CUDA may use all of the RAM.
            gpu = bus.with_pools(gpu, None, ram_mib)
        if problems.dropped_after_580(gpu) and version_numbers(gpu.driver or "") >= too_new:
            problem: Finding | None = problems.driver_too_new(gpu, str(gpu.driver))
        elif card:
            problem = _why_unlisted(recording, replace(card, gpu=gpu), failure, others_listed=bool(listed))
        else:
            problem = None if gpu.partitions else problems.mig_without_slices(gpu)
        judged.append((gpu, problem))
    gpus, faults = problems.attach(judged)
    return gpus, found + faults


def _why_unlisted(recording: Recording, card: Card, failure: Finding | None, *, others_listed: bool) -> Finding | None:
    if card.driven is False or (others_listed and not failure):
        return problems.no_driver(card)
    if failure:
        unseen = card.driven and "no devices were found" in failure.evidence.lower()
        return problems.hidden(card.gpu, failure.evidence) if unseen else failure
    if names.DEVICE_NODES in recording.files and "/dev/nvidiactl" not in recording.json(names.DEVICE_NODES):
        return problems.hidden(card.gpu)
    return None if card.gpu.driver else problems.driver_unknown(card.gpu)


def _failure(recording: Recording, cards: list[Card]) -> Finding | None:
    outcome = recording.fact("nvidia_smi", str)
    if outcome == "hung":
        return problems.smi_hung()
    texts = (recording.text(names.NVIDIA_FAILURE), recording.text(names.NVIDIA_QUERY))
    text = next((text for text in texts if _FAILURE.search(text)), None)
    if text is None and outcome != "failed":
        return None
    evidence = "\n".join((text or texts[0]).splitlines()[:8])
    if "version mismatch" in evidence:
        return problems.library_mismatch(evidence)
    # Login nodes often share the compute nodes' image, nvidia-smi included.
    whole_bus_seen = recording.fact("pci_listed", bool) or names.WINDOWS_DEVICES in recording.files
    if whole_bus_seen and not cards and not recording.fact("wsl", bool):
        return problems.smi_left_over()
    return problems.smi_failed(evidence)


def _listed(recording: Recording) -> list[Gpu]:
    text = recording.text(names.NVIDIA_QUERY)
    try:
        rows = _rows(text)
    except (ValueError, csv.Error) as error:
        if _FAILURE.search(text):
            return []
        raise recording.damaged(names.NVIDIA_QUERY, str(error)) from error
    # `nvidia-smi -L` lists each GPU's slices under it.
    sections = re.split(r"(?m)^GPU \d+:", recording.text(names.NVIDIA_LIST))[1:]
    slices = [len(re.findall(r"(?m)^\s+MIG ", section)) for section in sections]
    gpus = [_gpu(row) for row in rows]
    if len(slices) != len(rows):
        return gpus
    in_mig_mode = (row.get("mig.mode.current", "").lower() == "enabled" for row in rows)
    return [
        replace(gpu, partitions=count) if count or enabled else gpu
        for gpu, count, enabled in zip(gpus, slices, in_mig_mode, strict=True)
    ]


def _rows(text: str) -> list[dict[str, str]]:
    """Cells by column name, without units and without placeholders such as [N/A]."""
    header: list[str] = []
    rows = []
    for line_number, line in enumerate(text.splitlines(), 1):
        cells = [cell.strip() for cell in next(csv.reader([line], skipinitialspace=True), [])]
        if not any(cells) or _FAILURE.match(line) or line.startswith(("#", "WARNING")):
            continue
        titles = [_TITLES.get(re.sub(r"\[.*|[^a-z]", "", cell.lower()), "") for cell in cells]
        if _COLUMNS.intersection(titles):
            header = titles
        elif header:
            if len(cells) < len(header) or any(cells[len(header) :]):
                raise ValueError(f"line {line_number} has {len(cells)} cells where the header has {len(header)}")
            pairs = zip(header, cells, strict=False)
            rows.append({title: cell for title, cell in pairs if not re.fullmatch(r"\[.*\]|N/A|ERR!|", cell)})
    if text and not header:
        wanted = "comma-separated header row, as `nvidia-smi --query-gpu=... --format=csv` prints"
        raise ValueError(f"it starts with `{text.splitlines()[0][:80]}` and has no {wanted}")
    # A query that was run in a loop repeats each GPU.
    places = ((row.get("index"), row.get("pci.bus_id")) for row in rows)
    return list({place if any(place) else n: rows[n] for n, place in enumerate(places)}.values())


def _gpu(row: dict[str, str]) -> Gpu:
    both_ids = bus.number(row.get("pci.device_id", ""), 16)
    gpu = ids.identify("nvidia", both_ids and (both_ids >> 16 or both_ids))
    name = row.get("name", gpu.name)
    capability = re.fullmatch(r"(\d{1,2})(?:\.(\d))?", row.get("compute_cap", ""))
    arch = f"sm_{capability[1]}{capability[2] or 0}" if capability else gpu.arch or ids.nvidia_arch_by_name(name)
    memory = re.fullmatch(r"(\d{1,9}(?:\.\d*)?)\s*(?:Mi?B|(G)i?B)?", row.get("memory.total", ""), re.IGNORECASE)
    return replace(
        gpu,
        arch=arch,
        name=name,
        memory_mib=round(float(memory[1]) * (1024 if memory[2] else 1)) if memory else None,
        unified=ids.always_unified(arch),
        driver=row.get("driver_version"),
        pci=bus.address(row.get("pci.bus_id", "")),
        uuid=row.get("uuid"),
    )
