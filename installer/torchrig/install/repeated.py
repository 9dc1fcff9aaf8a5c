"""Answers a repeated `install` without planning again, when nothing that the plan depends on has changed."""

from __future__ import annotations

import hashlib
import os
import sys
from pathlib import Path

from torchrig import __version__
from torchrig.base import paths
from torchrig.base.errors import RigError
from torchrig.base.files import write_atomic
from torchrig.base.settings import Settings, is_recipe_file
from torchrig.machine.model import Machine
from torchrig.plan.request import Request
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import Receipt
from torchrig.store.verify import inspect


def _record(request: Request, settings: Settings, machine: Machine) -> Path | None:
    """Only shipped recipes qualify: a user's files may include others that no stamp here would see."""
    own_files = any(is_recipe_file(word) for word in (request.recipe or "", *request.with_))
    if own_files or request.adopt or request.lines or request.upgrade or request.check:
        return None
    data = paths.files_under(*(paths.data() / name for name in ("recipes", "envs", "vendor")))
    stamps = [(status.st_size, status.st_mtime_ns) for status in map(os.stat, (*data, *paths.own_sources()))]
    key = repr((request, settings, machine, __version__, sys.version, os.getcwd() if settings.prefix else "", stamps))
    return paths.home() / "cache" / "answered" / hashlib.sha256(key.encode()).hexdigest()[:24]


def _state(prefix: Prefix) -> str:
    receipt = prefix.active().receipt_path
    return f"{receipt.stat().st_mtime_ns} {sorted(os.listdir(prefix.path))!a}\n{prefix.path}"


def remember(request: Request, settings: Settings, machine: Machine, prefix: Prefix, receipt: Receipt) -> None:
    settled = all(state.status == "installed" for state in receipt.components.values())
    settled = settled and (receipt.own_check is None or receipt.own_check.status == "pass")
    own_files = receipt.adopted or is_recipe_file(receipt.asked.recipe or "")
    if settled and not own_files and (record := _record(request, settings, machine)):
        write_atomic(record, _state(prefix))


def recall(request: Request, settings: Settings, machine: Machine) -> tuple[Prefix, Receipt] | None:
    """The prefix that answered this order last time, if it is still the same and still whole."""
    record = _record(request, settings, machine)
    try:
        state = record.read_text(encoding="utf-8") if record else ""
        prefix = Prefix(Path(state.partition("\n")[2]))
        if not state or state != _state(prefix):
            return None
        receipt = prefix.active().receipt()
    except (OSError, RigError):
        return None
    return None if inspect(prefix.active(), receipt).damage else (prefix, receipt)
