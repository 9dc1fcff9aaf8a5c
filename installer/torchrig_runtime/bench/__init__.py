"""The bench: `python -m torchrig_runtime.bench` measures the device at its tier's shapes."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from torchrig_runtime.policy import Policy

GROUPS = ("matmul", "bandwidth", "attention", "experts", "paging", "training")


@dataclass(frozen=True)
class Measurement:
    metric: str
    workload: str  # Everything but the hardware that the figure depends on. Thresholds match on it.
    unit: str
    samples: list[float]
    better: Literal["higher", "lower"] = "higher"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Unavailable:
    metric: str
    reason: str


def matmul(policy: Policy) -> Measurement:
    """The square matmul in the policy's dtype, as the full bench measures it."""
    from torchrig_runtime.bench.workloads import Workloads

    return Workloads(policy).square_matmul(policy.dtype)


def describe(policy: Policy) -> dict[str, Any]:
    """The hardware and the versions, as a threshold records them. Nothing in it names a host or a user."""
    import platform

    import torch

    from torchrig_runtime import probe

    on_gpu = policy.device_type == "cuda"
    hardware = {
        "backend": policy.backend,
        "arch": policy.arch or policy.backend,
        "name": policy.name,
        # A MIG slice or a compute partition bears its card's name, with fewer processors.
        "processors": torch.cuda.get_device_properties(policy.device).multi_processor_count
        if on_gpu
        else torch.get_num_threads(),
        "memory_gb": round((probe.hardware(policy.device).memory_mib or 0) / 1024, 1),
    }
    versions = {
        "torch": str(torch.__version__),
        "cuda": torch.version.cuda,
        "hip": torch.version.hip,
        "python": platform.python_version(),
        "os": policy.os,
    }
    return {"hardware": hardware, "versions": {name: value for name, value in versions.items() if value}}
