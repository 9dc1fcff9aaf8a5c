"""The bench: `python -m torchrig_runtime.bench` measures the device at its tier's shapes."""

from dataclasses import dataclass
from typing import Literal

GROUPS = ("matmul", "bandwidth", "attention", "experts", "paging", "training")


@dataclass(frozen=True)
class Measurement:
    metric: str
    workload: str  # Everything but the hardware that the figure depends on. Thresholds match on it.
    unit: str
    samples: list[float]
    better: Literal["higher", "lower"] = "higher"


@dataclass(frozen=True)
class Unavailable:
    metric: str
    reason: str
