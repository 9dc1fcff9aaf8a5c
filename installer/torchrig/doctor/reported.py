"""What others have reported of a torch build, and no short run would show."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from torchrig.doctor import knowledge
from torchrig.doctor.case import Case
from torchrig.errors import Finding


def faults(torch: str, archs: Collection[str | None]) -> list[Finding]:
    found = []
    for entry in knowledge.load("reported_faults")["faults"]:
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
