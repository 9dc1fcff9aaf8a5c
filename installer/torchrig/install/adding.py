"""Adding packages to an environment, and showing beforehand what that would change."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torchrig.base import console
from torchrig.base.records import to_json
from torchrig.base.result import Result
from torchrig.install import build, by_hand, ownership, proving, vendor_layer
from torchrig.install.additions import chosen_files, resolution
from torchrig.install.build import Change
from torchrig.install.changes import sound_donor
from torchrig.install.context import Context
from torchrig.plan import screening
from torchrig.requirements.lines import Line, parse
from torchrig.sources.web import Web


def add(context: Context, lines: Sequence[Line], *, keep_ours: bool, upgrade: bool) -> bool:
    """Returns whether there was anything to do."""
    previous = sound_donor(context)
    receipt = proving.successor(context, previous)
    wanted = screening.screen(context, lines, screening.protected_in(receipt), keep_ours=keep_ours)
    as_recorded = not (previous.inspection.damage or previous.inspection.by_hand)
    if as_recorded and not upgrade and screening.already_met(wanted, receipt):
        return False
    build.build(context, receipt, previous, Change(resolution.Additions(wanted, keep_ours, upgrade)))
    return True


def preview(context: Context, lines: Sequence[Line], *, keep_ours: bool, upgrade: bool) -> Result:
    previous = sound_donor(context)
    receipt = proving.successor(context, previous)
    context.tell(*by_hand.take_over(receipt, previous, restore_locked=False, removed=set()))
    request = resolution.Additions(
        screening.screen(context, lines, screening.protected_in(receipt), keep_ours=keep_ours), keep_ours, upgrade
    )
    with tempfile.TemporaryDirectory(prefix="torchrig-") as folder:
        resolved = resolution.resolve(context, previous.generation, receipt, request, Path(folder, "first"))
        before, changes = receipt.versions(), {}
        if resolved.companions:
            layer = vendor_layer.companions(context, receipt, resolved.companions, look_only=True)
            changes = {package.name: package.version for package in layer.packages if package.name not in before}
            needs = [parse(text, resolution.OWN_NEED, Path()) for text in layer.requirements]
            request = replace(request, lines=[*request.lines, *needs])
            resolved = resolution.resolve(context, previous.generation, receipt, request, Path(folder, "second"))
        changes |= resolution.versions(resolved)
        links = chosen_files.locate(resolved)
    ownership.refuse_intruders(
        receipt, previous.inspection.intact, chosen_files.contents(links, Web(context.uv.sources))
    )
    from_source = {name for name, link in links.items() if not link.tag}
    from_source |= {name for name, choice in resolved.chosen.items() if choice.url and name not in links}
    rows = [
        [f"  {name}", f"{before[name]} -> {new}" if name in before else new, "from source" * (name in from_source)]
        for name, new in sorted(changes.items())
    ]
    data = {
        "recipe": receipt.recipe_name,
        "status": "planned",
        "python": str(previous.generation.python),
        "packages": before | changes,
        "changes": changes,
        "policy": to_json(receipt.policy),
        "findings": [finding.to_json() for finding in context.findings],
    }
    heading = f"Would install, keeping torch {receipt.torch}:\n{console.table(rows)}" if rows else "All of it is there."
    return Result(data, f"{heading}\n\nDry run: the environment is unchanged.")
