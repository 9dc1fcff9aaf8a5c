"""What detection knows about a machine."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any

from torchrig.errors import Finding
from torchrig.target import platform_name


@dataclass(frozen=True)
class Gpu:
    """One PCI device."""

    vendor: str  # "amd", "nvidia", "intel" or "apple".
    arch: str | None
    name: str
    memory_mib: int | None = None
    unified: bool = False


@dataclass(frozen=True)
class Machine:
    os: str  # "linux", "windows" or "macos".
    cpu: str = "x86_64"
    gpus: tuple[Gpu, ...] = ()
    driver: str | None = None
    problems: tuple[Finding, ...] = ()
    slurm: bool = False  # Slurm's commands are here.
    in_job: bool = False

    @property
    def platform(self) -> str:
        return platform_name(self.os, self.cpu)

    @property
    def login_node(self) -> bool:
        return self.slurm and not self.in_job

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
