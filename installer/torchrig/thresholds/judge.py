"""Comparing a measurement with the record for the same hardware and workload."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

from torchrig.thresholds.record import MeasuredDevice, Record


@dataclass(frozen=True)
class Verdict:
    metric: str
    workload: str
    unit: str
    better: str
    samples: list[float]
    value: float  # The median.
    spread: float  # The samples' range, as a share of the median.
    status: Literal["pass", "fail", "not measured"] = "not measured"
    reference: float | None = None
    limit: float | None = None
    recorded: str | None = None  # When, and with which torch.

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def line(self) -> str:
        found = f"{self.metric} {figure(self.value)} {self.unit}"
        if self.reference is None:
            return f"{found}: not measured on this hardware before"
        return f"{found} (reference {figure(self.reference)}, limit {figure(self.limit)}): {self.status}"


def figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"


def judge(measurement: Mapping[str, Any], hardware: Mapping[str, Any], records: Sequence[Record]) -> Verdict:
    """The first record that applies decides. With none, the measurement neither passes nor fails."""
    metric, workload, unit, samples = (measurement[key] for key in ("metric", "workload", "unit", "samples"))
    value = statistics.median(samples)
    spread = (max(samples) - min(samples)) / value if value else 0.0
    found = (metric, workload, unit, measurement["better"], samples, value, spread)
    device = MeasuredDevice(**hardware)
    record = next((record for record in records if record.applies_to(metric, workload, unit, device)), None)
    if record is None:
        return Verdict(*found)
    recorded = f"{record.date} with torch {record.versions.get('torch', 'unknown')}"
    return Verdict(*found, "pass" if record.admits(value) else "fail", record.reference, record.limit, recorded)
