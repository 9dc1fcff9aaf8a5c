"""Whether a build has kernels for a GPU, and runs on its driver."""

from __future__ import annotations

from torchrig.base.errors import Finding
from torchrig.dist.torch_build import version_numbers
from torchrig.machine.model import Gpu, Machine
from torchrig.machine.selection import Needs, limit, older
from torchrig.recipes.schema import Recipe


def needs(recipe: Recipe) -> Needs:
    return Needs(recipe.name, recipe.backend, recipe.hardware.archs, recipe.hardware.min_driver)


def has_kernels(recipe: Recipe, gpu: Gpu) -> bool:
    return needs(recipe).has_kernels(gpu)


def installs_one_arch(recipe: Recipe) -> bool:
    """AMD's index ships each architecture's kernels in packages of their own."""
    return any("{arch}" in extra for extras in recipe.vendor.extras.values() for extra in extras)


def driver_too_old(recipe: Recipe, machine: Machine, gpu: Gpu) -> bool:
    return needs(recipe).driver_too_old(machine, gpu)


def doubts(recipe: Recipe, machine: Machine, gpu: Gpu) -> list[Finding]:
    """Reasons why the build may not run here, none of them certain."""
    hardware, found = recipe.hardware, []
    known_good, newest = limit(hardware.known_good_driver, machine), limit(hardware.newest_driver, machine)
    needed = limit(hardware.min_driver, machine)
    if needed and not (gpu.driver or machine.driver or machine.problem("driver-unknown")):
        message = f"the driver's version is not known, and `{recipe.name}` needs {needed} or later"
        found.append(Finding("driver-unknown", "warning", message, "compare it with what `nvidia-smi` shows"))
    if older(gpu.driver, known_good):
        message = f"driver {gpu.driver} is older than {known_good}, the oldest known to work with `{recipe.name}`"
        found.append(Finding("driver-old", "warning", message, "if the proof fails, update the GPU's driver"))
    if newest and version_numbers(gpu.driver or "")[: newest.count(".") + 1] > version_numbers(newest):
        message = f"driver {gpu.driver} is newer than {newest}, the last series that supports `{recipe.name}`"
        found.append(Finding("driver-new", "warning", message, "if the proof fails, install without --recipe"))
    if not machine.wsl and older(machine.kernel, hardware.known_good_kernel):
        message = f"Linux {machine.kernel} is older than {hardware.known_good_kernel}, which fixes the {gpu.label}"
        hint = "update the kernel, unless your distribution has added AMD's patch"
        found.append(Finding("kernel-old", "warning", message, hint))
    return found
