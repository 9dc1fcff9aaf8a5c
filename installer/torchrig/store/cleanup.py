"""Which generations may go, and deleting them."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from torchrig import console, distributions
from torchrig.errors import RigError
from torchrig.files import remove_tree, retry_while_busy, write_atomic
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix

_DAY_SECONDS = 86_400


def is_ours(generation: Generation) -> bool:
    return generation.own_files.is_dir() or generation.complete or not os.listdir(generation.path)


def previous(prefix: Prefix) -> Generation | None:
    """The generation that the active one followed, so never one that a rollback had already left behind."""
    active = prefix.active_or_none()
    numbers = [number for number, _ in prefix.history()] or [each.number for each in prefix.generations()]
    if active:
        numbers = list(takewhile(lambda number: number != active.number, numbers))
    earlier = [each for each in map(prefix.generation, reversed(numbers)) if each.complete]
    return next((each for each in earlier if not (active and _is_stage_of(each, active))), next(iter(earlier), None))


def mark_stages(prefix: Prefix, first_number: int) -> None:
    """An install activates its core before its components. Undoing that install means going back past both."""
    active = prefix.active()
    for generation in map(prefix.generation, range(first_number, active.number)):
        if generation.complete:
            write_atomic(generation.stage_marker, f"{active.number}\n")


def _is_stage_of(generation: Generation, final: Generation) -> bool:
    marker = generation.stage_marker
    return marker.is_file() and marker.read_text(encoding="utf-8").strip() == str(final.number)


def reasons_to_keep(prefix: Prefix, *, now: float, job_days: float, keep_previous: bool) -> dict[int, str]:
    """Why each generation stays. Those that are not listed may be deleted."""
    history = prefix.history()
    retired = {number: when for (number, _), (_, when) in zip(history, history[1:], strict=False)}  # noqa: RUF007
    active = prefix.active()
    running = _processes_by_generation(prefix)
    shared = active.receipt().shared
    # After a rollback the generation that was left is "the previous one" too.
    earlier = [previous(prefix), prefix.generation(history[-2][0]) if len(history) > 1 else None]
    kept = {}
    carried = distributions.installed([active.site_packages]).keys()
    for generation in prefix.generations():
        number = generation.number
        recent = now - retired.get(number, 0) < job_days * _DAY_SECONDS
        if generation == active:
            kept[number] = "it is active"
        elif not is_ours(generation):
            kept[number] = "torchrig did not make it"
        elif keep_previous and generation in earlier:
            kept[number] = "it is the previous one"
        elif number in running:
            kept[number] = f"process {running[number]} is using it"
        elif recent and (shared or generation.used_marker.exists()):  # A shared prefix's users can leave no mark.
            kept[number] = f"a job may still be using it (it was active within {job_days:g} days)"
        elif keep_previous and (stranded := sorted(_installed_since(generation, retired.get(number, now)) - carried)):
            kept[number] = f"{', '.join(stranded)} came into it by hand after the switch (--all deletes it anyway)"
    return kept


def _installed_since(generation: Generation, moment: float) -> set[str]:
    installed = distributions.installed([generation.site_packages])
    return {name for name, dist in installed.items() if dist.folder.stat().st_mtime > moment}


def _processes_by_generation(prefix: Prefix) -> dict[int, int]:
    """A process on this host for each generation that one was started from or has activated."""
    roots = {str(prefix.path / "generations"), os.path.realpath(prefix.path / "generations")}
    pattern = re.compile(b"(?:" + b"|".join(re.escape(os.fsencode(root)) for root in roots) + rb")/(\d+)")
    found: dict[int, int] = {}
    for process in Path("/proc").glob("[0-9]*"):
        for part in ("cmdline", "environ", "maps") if int(process.name) != os.getpid() else ():
            with suppress(OSError):
                found |= {int(number): int(process.name) for number in pattern.findall((process / part).read_bytes())}
    return found


def delete(prefix: Prefix, generation: Generation) -> None:
    """Move it aside first, so that an interrupted deletion leaves no half generation behind."""
    trash = prefix.own_files / "trash"
    trash.mkdir(exist_ok=True)
    aside = trash / f"{generation.number}-{os.urandom(4).hex()}"
    retry_while_busy(lambda: generation.path.rename(aside), generation.path)
    remove_tree(trash)


def delete_unfinished(prefix: Prefix) -> None:
    """Clear away what failed or interrupted runs left. The caller holds the lock."""
    once_active = {number for number, _ in prefix.history()}
    for generation in prefix.generations():
        if generation.complete or generation.number in once_active or generation == prefix.active_or_none():
            continue
        try:
            if is_ours(generation):
                delete(prefix, generation)
        except (OSError, RigError) as error:  # A killed run's child may still be writing; the next run gets it.
            console.log(f"left {generation.path} for later: {error}")
