"""Which of a machine's GPUs an environment should see, so that device 0 is the one that was planned for."""

from __future__ import annotations

from torchrig.base.errors import Finding
from torchrig.machine.model import Gpu, Machine
from torchrig.plan import fit
from torchrig.recipes.schema import Recipe


def usable_beside(recipe: Recipe, machine: Machine, gpu: Gpu) -> list[Gpu]:
    """The GPUs that the build can use along with `gpu`, that one's kind first. An iGPU never joins a card."""
    usable = [
        other
        for other in machine.gpus
        if other.fault is None
        and other.unified == gpu.unified
        and fit.has_kernels(recipe, other)
        and (other.arch == gpu.arch or not fit.installs_one_arch(recipe))
    ]
    return sorted(usable, key=lambda other: (other.arch, other.name) != (gpu.arch, gpu.name))


def mask(recipe: Recipe, machine: Machine, gpu: Gpu) -> tuple[dict[str, str], list[Finding]]:
    """The variables that select and order the GPUs. None are needed where all are alike."""
    seen = [other for other in machine.gpus if other.vendor == gpu.vendor and other.fault in (None, "mig-no-slices")]
    usable = usable_beside(recipe, machine, gpu)
    if len({(other.arch, other.name) for other in seen}) == 1:
        return {}, []
    if gpu.vendor == "amd":
        numbered = [other for other in seen for _ in range(other.partitions)]
        env = {"HIP_VISIBLE_DEVICES": _positions(usable, numbered)}
    elif any(other.partitions != 1 for other in seen):
        return {}, []  # MIG slices have names of their own, which whoever made them hands out.
    elif all(other.uuid for other in usable) and len({other.uuid for other in seen}) == len(seen):
        env = {"CUDA_VISIBLE_DEVICES": ",".join(str(other.uuid) for other in usable)}
    else:
        env = {"CUDA_DEVICE_ORDER": "PCI_BUS_ID", "CUDA_VISIBLE_DEVICES": _positions(usable, seen)}
    left_out = ", ".join(dict.fromkeys(other.label for other in seen if other not in usable))
    message = f"the {gpu.label} will be device 0" + (f"; the environment hides the {left_out}" if left_out else "")
    hint = f"to choose otherwise, set {list(env)[-1]} yourself"
    if gpu.vendor == "amd" and machine.os == "windows":
        hint += "; Windows does not tell HIP's order, so the integrated GPU is taken to come first"
    return env, [Finding("gpus-mixed", "note", message, hint)]


def _positions(wanted: list[Gpu], numbered: list[Gpu]) -> str:
    return ",".join(str(number) for gpu in wanted for number, other in enumerate(numbered) if other is gpu)
