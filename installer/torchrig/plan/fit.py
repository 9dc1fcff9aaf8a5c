"""Whether a build has kernels for a GPU, and runs on its driver."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from torchrig.errors import Finding
from torchrig.machine.model import JETSON_ARCHS, Gpu, Machine, version_numbers

if TYPE_CHECKING:
    from torchrig.recipes.schema import Recipe

VENDOR_OF_BACKEND = {"cuda": "nvidia", "rocm": "amd", "mps": "apple"}


def serves(archs: Iterable[str], arch: str | None) -> bool:
    """Whether code for `archs` runs on a GPU. Takes a recipe's list, or `torch.cuda.get_arch_list()`."""
    return arch is not None and any(_runs_on(built.partition(":")[0], arch) for built in archs)


def _runs_on(built: str, arch: str) -> bool:
    code, gpu = re.fullmatch(r"(sm|compute)_(\d+)([af]?)", built), re.fullmatch(r"sm_(\d+)", arch)
    if not (code and gpu):
        return built == arch
    needs, has = int(code[2]), int(gpu[1])
    if code[3] == "a" or arch in JETSON_ARCHS:
        return needs == has
    # PTX is compiled again for any later GPU; machine code runs on later minors of its own major.
    return needs <= has and ((code[1] == "compute" and not code[3]) or needs // 10 == has // 10)


def has_kernels(recipe: Recipe, gpu: Gpu) -> bool:
    return gpu.vendor == VENDOR_OF_BACKEND.get(recipe.backend) and serves(recipe.hardware.archs, gpu.arch)


def installs_one_arch(recipe: Recipe) -> bool:
    """AMD's index ships each architecture's kernels in packages of their own."""
    return any("{arch}" in extra for extras in recipe.vendor.extras.values() for extra in extras)


def best_gpu(machine: Machine, backend: str) -> Gpu | None:
    """The GPU that a build for this backend should train on, a working one before a faulty one."""
    gpus = (gpu for gpu in machine.gpus if gpu.vendor == VENDOR_OF_BACKEND.get(backend))
    return max(gpus, key=lambda gpu: (gpu.fault is None, gpu.rank), default=None)


def limit(limits: Mapping[Any, str], machine: Machine) -> str | None:
    """The entry of a by-OS table for this machine's driver, which under WSL2 is the Windows one."""
    return limits.get("windows" if machine.wsl else machine.os)


def _older(version: str | None, than: str | None) -> bool:
    have, need = version_numbers(version or ""), version_numbers(than or "")
    return bool(have) and have + (0,) * len(need) < need


def driver_too_old(recipe: Recipe, machine: Machine, gpu: Gpu) -> bool:
    return _older(gpu.driver or machine.driver, limit(recipe.hardware.min_driver, machine))


def doubts(recipe: Recipe, machine: Machine, gpu: Gpu) -> list[Finding]:
    """Reasons why the build may not run here, none of them certain."""
    hardware, found = recipe.hardware, []
    known_good, newest = limit(hardware.known_good_driver, machine), limit(hardware.newest_driver, machine)
    needed = limit(hardware.min_driver, machine)
    if needed and not (gpu.driver or machine.driver or machine.problem("driver-unknown")):
        message = f"the driver's version is not known, and `{recipe.name}` needs {needed} or later"
        found.append(Finding("driver-unknown", "warning", message, "compare it with what `nvidia-smi` shows"))
    if _older(gpu.driver, known_good):
        message = f"driver {gpu.driver} is older than {known_good}, the oldest known to work with `{recipe.name}`"
        found.append(Finding("driver-old", "warning", message, "if the proof fails, update the GPU's driver"))
    if newest and version_numbers(gpu.driver or "")[: newest.count(".") + 1] > version_numbers(newest):
        message = f"driver {gpu.driver} is newer than {newest}, the last series that supports `{recipe.name}`"
        found.append(Finding("driver-new", "warning", message, "if the proof fails, install without --recipe"))
    if not machine.wsl and _older(machine.kernel, hardware.known_good_kernel):
        message = f"Linux {machine.kernel} is older than {hardware.known_good_kernel}, which fixes the {gpu.label}"
        hint = "update the kernel, unless your distribution has added AMD's patch"
        found.append(Finding("kernel-old", "warning", message, hint))
    return found
