"""Faults that others have reported in a torch build, and that take too long to show in a smoke run."""

from collections.abc import Collection
from pathlib import Path

from torchrig.base import yamlfile
from torchrig.base.errors import Finding


def faults(torch: str, archs: Collection[str | None]) -> list[Finding]:
    found = []
    for entry in yamlfile.load_own(Path(__file__).parent / "data/reported_faults.yaml")["faults"]:
        affected = [arch for arch in entry["archs"] if arch in archs]
        if affected and torch == entry["torch"]:
            message = f"a report on torch {torch} with {', '.join(affected)} says that {entry['fault']}"
            found.append(Finding("reported-fault", "warning", message, entry["way_round"], entry["source"]))
    return found
