"""The format of a thresholds file. It has no place for a limit: one can only be derived from measurements."""

from __future__ import annotations

import datetime
import math
import statistics
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints, field_validator

MIN_SAMPLES = 3
# The same card reports a little more or less with ECC or another driver.
_MEMORY_TOLERANCE = 0.1


def _single_spaced(text: str) -> str:
    return " ".join(text.split())


# A no-break space from a pasted record must not keep it from applying.
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1), AfterValidator(_single_spaced)]


class _RecordPart(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class MeasuredDevice(_RecordPart):
    backend: Text
    arch: Text
    name: Text
    processors: int
    memory_gb: float

    def is_same(self, other: MeasuredDevice) -> bool:
        def kind(hardware: MeasuredDevice) -> tuple[str, str, str, int]:
            return hardware.backend.lower(), hardware.arch.lower(), hardware.name.lower(), hardware.processors

        return kind(self) == kind(other) and math.isclose(self.memory_gb, other.memory_gb, rel_tol=_MEMORY_TOLERANCE)


class Record(_RecordPart):
    metric: Text
    workload: Text
    unit: Text
    better: Literal["higher", "lower"]
    samples: tuple[Annotated[float, Field(gt=0)], ...]
    margin: float = Field(gt=0, lt=1)
    hardware: MeasuredDevice
    versions: dict[str, Text] = Field(min_length=1)
    date: datetime.date

    @field_validator("samples")
    @classmethod
    def _measured(cls, samples: tuple[float, ...]) -> tuple[float, ...]:
        if len(samples) < MIN_SAMPLES:
            raise ValueError(f"a threshold needs at least {MIN_SAMPLES} measurements; `calibrate` takes them")
        return samples

    @property
    def reference(self) -> float:
        return statistics.median(self.samples)

    @property
    def limit(self) -> float:
        return self.reference * (1 - self.margin if self.better == "higher" else 1 + self.margin)

    def admits(self, value: float) -> bool:
        return value >= self.limit if self.better == "higher" else value <= self.limit

    def applies_to(self, metric: str, workload: str, unit: str, hardware: MeasuredDevice) -> bool:
        return (self.metric, self.workload, self.unit) == (metric, workload, unit) and self.hardware.is_same(hardware)


class RecordFile(_RecordPart):
    format: Literal["1"]
    records: tuple[Record, ...]
