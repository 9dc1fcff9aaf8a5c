"""What a plan's additions come to, for a dry run: the real run's resolver, asked beside the active generation."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path

from torchrig.dist.package import ADDED, Package
from torchrig.install import ownership, vendor_layer
from torchrig.install.additions import chosen_files, resolution
from torchrig.install.context import Context
from torchrig.plan.plan import Plan, Resolution
from torchrig.requirements.lines import OWN_NEED, parse
from torchrig.sources.web import Web


def resolved(context: Context, plan: Plan, known: Resolution) -> Resolution:
    receipt, previous, additions = plan.receipt, plan.previous, plan.additions
    assert previous and additions
    packages = []
    with tempfile.TemporaryDirectory(prefix="torchrig-") as folder:
        found = resolution.resolve(context, previous.generation, receipt, additions, Path(folder, "first"))
        if found.companions:
            layer = vendor_layer.companions(context, receipt, found.companions, look_only=True)
            packages = [package for package in layer.packages if package.name not in receipt.versions()]
            needs = [parse(text, OWN_NEED, Path()) for text in layer.requirements]
            additions = replace(additions, lines=[*additions.lines, *needs])
            found = resolution.resolve(context, previous.generation, receipt, additions, Path(folder, "second"))
        packages += [Package(name, version, "ordinary", ADDED) for name, version in resolution.versions(found).items()]
        links = chosen_files.locate(found)
    ownership.refuse_intruders(
        receipt, previous.inspection.intact, chosen_files.contents(links, Web(context.uv.sources))
    )
    from_source = {name for name, link in links.items() if not link.tag}
    from_source |= {name for name, choice in found.chosen.items() if choice.url and name not in links}
    return replace(known, additions=tuple(packages), from_source=frozenset(from_source))
