"""What detection knows about a machine."""

from dataclasses import asdict, dataclass
from typing import Any

from torchrig.base.errors import Finding
from torchrig.dist.target import platform_name
from torchrig_runtime import archs

_DISPLAY_CARD_MIB = 4096


@dataclass(frozen=True)
class Gpu:
    """One PCI device."""

    vendor: str  # "amd", "nvidia", "intel" or "apple".
    arch: str | None
    name: str
    memory_mib: int | None = None  # Of the whole device; on unified memory, the larger of the two pools below.
    unified: bool = False
    carve_out_mib: int | None = None  # What the firmware sets aside for a unified GPU.
    shared_mib: int | None = None  # What it may borrow from the system's RAM.
    partitions: int = 1  # The compute partitions or MIG slices that programs see in its place.
    driver: str | None = None
    pci: str | None = None  # As in "0000:c4:00.0".
    device_id: str | None = None
    uuid: str | None = None
    fault: str | None = None  # The code of the machine's problem that keeps programs off this GPU.

    @property
    def label(self) -> str:
        return f"{self.name} ({self.arch})" if self.arch else self.name

    @property
    def capability(self) -> int | None:
        """An NVIDIA GPU's compute capability, as in 61."""
        return archs.capability(self.arch) or None

    @property
    def integrated(self) -> bool:
        """Graphics that come with a processor. NVIDIA's unified chips are bought for their GPU, and count as cards."""
        return self.unified and self.vendor != "nvidia"

    @property
    def rank(self) -> tuple[bool, bool, bool, bool, int, int]:
        """Higher is better for training. Type comes before size: an iGPU's shared pool can look the larger."""
        for_display = self.memory_mib is not None and self.memory_mib <= _DISPLAY_CARD_MIB
        return (
            self.vendor != "intel",
            not self.unified,
            not for_display,
            not archs.belongs(self.arch, "no_tensor_cores"),
            self.memory_mib or 0,
            self.capability or 0,
        )


@dataclass(frozen=True)
class Machine:
    os: str  # "linux", "windows" or "macos".
    cpu: str = "x86_64"
    gpus: tuple[Gpu, ...] = ()  # Each vendor's in the order that its runtime numbers them.
    driver: str | None = None  # That of the best GPU.
    problems: tuple[Finding, ...] = ()
    slurm: bool = False  # Slurm's commands are here.
    in_job: bool = False
    wsl: bool = False
    kernel: str | None = None
    ram_mib: int | None = None  # What the OS has, which leaves out a carve-out.
    recorded: bool = False  # Replayed from a folder.

    @property
    def platform(self) -> str:
        return platform_name(self.os, self.cpu)

    @property
    def login_node(self) -> bool:
        return self.slurm and not self.in_job

    @property
    def best_first(self) -> list[Gpu]:
        return sorted(self.gpus, key=lambda gpu: gpu.rank, reverse=True)

    def problem(self, code: str | None) -> Finding | None:
        return next((problem for problem in self.problems if problem.code == code), None)

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
