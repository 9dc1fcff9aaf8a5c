"""What others have reported of a torch build, and no short run would show."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from torchrig.base import data_files
from torchrig.base.errors import Finding
from torchrig.doctor.case import Case


def faults(torch: str, archs: Collection[str | None]) -> list[Finding]:
    found = []
    for entry in data_files.load(Path(__file__).parent / "data/reported_faults.yaml")["faults"]:
        affected = [arch for arch in entry["archs"] if arch in archs]
        if affected and torch == entry["torch"]:
            message = f"a report on torch {torch} with {', '.join(affected)} says that {entry['fault']}"
            found.append(Finding("reported-fault", "warning", message, entry["way_round"], entry["source"]))
    return found


def check(case: Case) -> Iterator[Finding]:
    """A fault that others have reported of this torch on this GPU."""
    receipt = case.environment.receipt
    archs = [receipt.arch if receipt else None, *(gpu.arch for gpu in case.build_gpus)]
    for finding in faults(case.build.version, archs):
        yield replace(finding, severity="note")
