"""Adding packages to an environment, and showing beforehand what that would change."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torchrig import console
from torchrig.install import build, by_hand, chosen_files, ownership, proving, resolution, screening, vendor_layer
from torchrig.install.build import Change
from torchrig.install.changes import sound_donor
from torchrig.install.job import Job
from torchrig.records import to_json
from torchrig.requirements.lines import Line, parse
from torchrig.result import Result
from torchrig.sources.web import Web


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
        resolved = resolution.resolve(job, donor.generation, receipt, request, Path(folder, "first"))
        before, changes = receipt.versions(), {}
        if resolved.companions:
            layer = vendor_layer.companions(job, receipt, resolved.companions, look_only=True)
            changes = {package.name: package.version for package in layer.packages if package.name not in before}
            needs = [parse(text, resolution.OWN_NEED, Path()) for text in layer.requirements]
            request = replace(request, lines=[*request.lines, *needs])
            resolved = resolution.resolve(job, donor.generation, receipt, request, Path(folder, "second"))
        changes |= resolution.versions(resolved)
        links = chosen_files.locate(resolved)
    ownership.refuse_intruders(receipt, donor.inspection.intact, chosen_files.contents(links, Web(job.uv.sources)))
    from_source = {name for name, link in links.items() if not link.tag}
    from_source |= {name for name, choice in resolved.chosen.items() if choice.url and name not in links}
    rows = [
        [f"  {name}", f"{before[name]} -> {new}" if name in before else new, "from source" * (name in from_source)]
        for name, new in sorted(changes.items())
    ]
    data = {
        "recipe": receipt.recipe_name,
        "status": "planned",
        "python": str(donor.generation.python),
        "packages": before | changes,
        "changes": changes,
        "policy": to_json(receipt.policy),
        "findings": [finding.to_json() for finding in job.findings],
    }
    heading = f"Would install, keeping torch {receipt.torch}:\n{console.table(rows)}" if rows else "All of it is there."
    return Result(data, f"{heading}\n\nDry run: the environment is unchanged.")
