"""`list`: a prefix's generations."""

import argparse
from typing import Any

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import options
from torchrig.store import prefix
from torchrig.store.cleanup import is_ours
from torchrig.store.generation import Generation

_COLUMNS = ("status", "created", "recipe", "torch", "command")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_prefix(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    place = prefix.find(settings.prefix)
    active = place.active_or_none()
    entries = [{"number": each.number, "active": each == active, **_facts(each)} for each in place.generations()]
    rows = [
        [f"{'*' if entry['active'] else ' '} {entry['number']}", *(str(entry.get(key, ""))[:70] for key in _COLUMNS)]
        for entry in entries
    ]
    data = {"prefix": str(place.path), "active": active.number if active else None, "generations": entries}
    return Result(data, f"{place.path}\n{console.table([['', *_COLUMNS], *rows])}")


def _facts(generation: Generation) -> dict[str, Any]:
    try:
        receipt = generation.receipt()
    except RigError:
        unfinished = "unfinished" if is_ours(generation) else "your files"
        return {"status": "unreadable" if generation.complete else unfinished}
    values = (receipt.status, receipt.created, receipt.recipe_name, receipt.torch, receipt.command)
    return dict(zip(_COLUMNS, values, strict=True))
