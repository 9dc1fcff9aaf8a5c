"""From a recording, live or saved, to a `Machine`."""

import re
from dataclasses import replace
from pathlib import Path

from torchrig.base.errors import Finding
from torchrig.dist.target import platform_name
from torchrig.machine import amd, bus, nvidia, probes, problems
from torchrig.machine import recording as names
from torchrig.machine.model import Gpu, Machine
from torchrig.machine.recording import Recording


def detect(recorded: Path | None = None) -> Machine:
    """This machine, or the one that was saved in a folder."""
    return interpret(gather(recorded))


def gather(recorded: Path | None = None) -> Recording:
    return names.load(recorded) if recorded else probes.record()


def interpret(recording: Recording) -> Machine:
    machine = _system(recording)
    gpus, found = _gpus(recording, machine)
    found += _remarks(recording, machine, gpus, found)
    # A fault on a spare card or an iGPU does not make the machine a broken one.
    if any(gpu.fault is None and gpu.vendor != "intel" and not gpu.integrated for gpu in gpus):
        found = list(map(problems.as_warning, found))
    best = max(gpus, key=lambda gpu: (gpu.fault is None and gpu.vendor != "intel", gpu.rank), default=None)
    driver = best.driver if best else None
    return replace(machine, gpus=tuple(gpus), driver=driver, problems=tuple(dict.fromkeys(found)))


def _system(recording: Recording) -> Machine:
    on_windows = names.WINDOWS_ADAPTERS in recording.files
    os_name = (recording.fact("os", str) or ("windows" if on_windows else "linux")).lower()
    if os_name not in ("linux", "windows", "macos"):
        raise recording.damaged(names.SYSTEM, f"`os` must be linux, windows or macos, not {os_name}")
    cpu = recording.fact("cpu", str) or recording.text(names.UNAME) or "x86_64"
    total = re.search(r"MemTotal:\s*(\d{1,15})", recording.text(names.MEMINFO))
    return Machine(
        os_name,
        platform_name(os_name, cpu).partition("-")[2],
        slurm=bool(recording.fact("slurm", bool)),
        in_job=bool(recording.fact("in_job", bool)),
        wsl=recording.fact("wsl", bool) or "WSL environment detected" in recording.text(names.ROCMINFO),
        kernel=recording.fact("kernel", str),
        ram_mib=int(total[1]) // 1024 if total else recording.fact("ram_mib", int),
        recorded=recording.folder is not None,
    )


def _gpus(recording: Recording, machine: Machine) -> tuple[list[Gpu], list[Finding]]:
    if machine.os == "macos":
        chip = Gpu("apple", "apple", recording.fact("chip", str) or "Apple silicon", unified=True)
        return [bus.with_pools(chip, None, machine.ram_mib)] if machine.cpu == "aarch64" else [], []
    on_windows = machine.os == "windows"
    cards = bus.windows_cards(recording, machine.ram_mib) if on_windows else bus.linux_cards(recording)
    of = {vendor: [card for card in cards if card.gpu.vendor == vendor] for vendor in ("nvidia", "amd", "intel")}
    nvidia_gpus, nvidia_problems = nvidia.find(recording, of["nvidia"], machine.ram_mib)
    amd_gpus, amd_problems = amd.find_on_windows(of["amd"]) if on_windows else amd.find_on_linux(recording, of["amd"])
    return [*nvidia_gpus, *amd_gpus, *(card.gpu for card in of["intel"])], nvidia_problems + amd_problems


def _remarks(recording: Recording, machine: Machine, gpus: list[Gpu], found: list[Finding]) -> list[Finding]:
    remarks = [problems.partitioned(gpu) for gpu in gpus if gpu.partitions > 1]
    radeon = max((gpu for gpu in gpus if gpu.vendor == "amd"), key=lambda gpu: gpu.rank, default=None)
    if radeon and not any(problem.code == "gfx-override" for problem in found):
        overrides = recording.fact("overrides", dict) or {}
        remarks += [problems.overridden(f"{name}={value}", radeon) for name, value in overrides.items() if value]
    if machine.wsl and radeon:
        remarks.append(problems.wsl_rocm())
    if gpus or found:
        return remarks
    if machine.wsl:
        return [problems.wsl_unidentified()]
    if recording.folder and names.SYSTEM not in recording.files:
        read = {name.partition("/")[0] for name in recording.files} - {names.NVIDIA_FAILURE}
        if others := sorted(path.name for path in recording.folder.iterdir() if path.name not in read):
            return [problems.unread(others[:5])]
    return []
