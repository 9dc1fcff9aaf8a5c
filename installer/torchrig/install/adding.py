"""Adding packages to an environment, and showing beforehand what that would change."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path

from torchrig import console
from torchrig.install import build, by_hand, ownership, proving, resolution, screening
from torchrig.install.build import Change
from torchrig.install.changes import sound_donor
from torchrig.install.job import Job
from torchrig.requirements.lines import Line
from torchrig.result import Result


def add(job: Job, lines: Sequence[Line], *, keep_ours: bool, upgrade: bool) -> bool:
    """Returns whether there was anything to do."""
    donor = sound_donor(job)
    receipt = proving.successor(job, donor)
    wanted = screening.screen(job, lines, screening.ours_of(receipt), keep_ours=keep_ours)
    as_recorded = not (donor.inspection.damage or donor.inspection.by_hand)
    if as_recorded and not upgrade and screening.already_met(wanted, receipt):
        return False
    build.build(job, receipt, donor, Change(resolution.Request(wanted, keep_ours, upgrade)))
    return True


def preview(job: Job, lines: Sequence[Line], *, keep_ours: bool, upgrade: bool) -> Result:
    donor = sound_donor(job)
    receipt = proving.successor(job, donor)
    job.tell(*by_hand.take_over(receipt, donor, restore_locked=False, removed=set()))
    request = resolution.Request(
        screening.screen(job, lines, screening.ours_of(receipt), keep_ours=keep_ours), keep_ours, upgrade
    )
    with tempfile.TemporaryDirectory(prefix="torchrig-") as folder:
        resolved = resolution.resolve(job, donor.generation, receipt, request, Path(folder))
        files = {name: dist.record() for name, dist in resolved.staged.items()}
        ownership.refuse_intruders(receipt, donor.inspection.intact, files)
    before = receipt.versions()
    changes = {name: dist.version for name, dist in resolved.staged.items()} | resolved.companions
    rows = [
        [f"  {name}", f"{before[name]} -> {new}" if name in before else new] for name, new in sorted(changes.items())
    ]
    data = {
        "recipe": receipt.recipe_name,
        "status": "planned",
        "python": str(donor.generation.python),
        "packages": before | changes,
        "changes": changes,
        "policy": receipt.policy,
        "findings": [finding.to_json() for finding in job.findings],
    }
    heading = f"Would install, keeping torch {receipt.torch}:\n{console.table(rows)}" if rows else "All of it is there."
    return Result(data, f"{heading}\n\nDry run: the environment is unchanged.")
