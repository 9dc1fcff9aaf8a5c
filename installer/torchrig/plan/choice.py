"""The answer to "which recipe, for which GPU, and why"."""

from __future__ import annotations

from dataclasses import dataclass, field

from torchrig.base.errors import Finding
from torchrig.machine.model import Gpu
from torchrig.recipes.schema import Recipe


@dataclass(frozen=True)
class Choice:
    recipe: Recipe
    reason: str
    platform: str  # The machine's if the recipe has it, else the recipe's first: a dry run plans on any OS.
    arch: str | None  # What to install kernels for: the served GPU's, else the recipe's first.
    gpu: Gpu | None  # The GPU that the proof must run on. None: the checks run on the CPU.
    device_env: dict[str, str] = field(default_factory=dict)  # Hides the GPUs that the build cannot use.
    findings: tuple[Finding, ...] = ()
