"""A machine in words."""

from collections import Counter

from torchrig.machine.model import Gpu, Machine


def describe_system(machine: Machine) -> str:
    slurm = "in a Slurm job" if machine.in_job else "Slurm login node" if machine.slurm else ""
    parts = (
        machine.platform + (" (WSL2)" if machine.wsl else ""),
        f"{_size(machine.ram_mib)} of RAM" if machine.ram_mib else "",
        slurm,
        "recorded" if machine.recorded else "",
    )
    return ", ".join(filter(None, parts))


def describe_gpus(machine: Machine) -> list[str]:
    """One line for each kind of GPU."""
    counts = Counter(_describe_gpu(gpu, machine) for gpu in machine.gpus)
    return [line if count == 1 else f"{count} x {line}" for line, count in counts.items()]


def _describe_gpu(gpu: Gpu, machine: Machine) -> str:
    parts = (
        gpu.label,
        _describe_memory(gpu, machine),
        f"in {gpu.partitions} parts" if gpu.partitions > 1 else "",
        f"driver {gpu.driver}" if gpu.driver else "",
        f"unusable ({gpu.fault})" if gpu.fault else "",
    )
    return ", ".join(filter(None, parts))


def _describe_memory(gpu: Gpu, machine: Machine) -> str:
    if not gpu.unified:
        return _size(gpu.memory_mib) if gpu.memory_mib else ""
    pools = []
    if gpu.carve_out_mib:
        pools.append(f"{_size(gpu.carve_out_mib)} firmware carve-out")
    if gpu.shared_mib:
        estimate = ", by Windows' default of half the RAM" if machine.os == "windows" else ""
        pools.append(f"up to {_size(gpu.shared_mib)} shared{estimate}")
    if not pools and gpu.memory_mib:
        pools.append(_size(gpu.memory_mib))
    return f"unified memory ({'; '.join(pools)})" if pools else "unified memory"


def _size(mib: int) -> str:
    return f"{mib / 1024:.1f} GiB"
