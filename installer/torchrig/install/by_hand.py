"""What users installed with pip or uv themselves: carried into the next generation, or named before it is dropped."""

from __future__ import annotations

import json
import os
from pathlib import Path

from torchrig.base.errors import Finding
from torchrig.base.files import copy_file
from torchrig.base.hints import tool_command
from torchrig.dist import distributions
from torchrig.dist.distributions import Distribution
from torchrig.dist.package import BY_HAND, Package
from torchrig.install import user_files
from torchrig.install.context import Previous
from torchrig.install.draft import Draft, link_files
from torchrig.store.receipt import Receipt


def origin(distribution: Distribution) -> str:
    """The line that installs a package again, where `name==version` would not."""
    if not (text := distribution.text("direct_url.json")):
        return ""
    direct = json.loads(text)
    url = direct["url"]
    if vcs := direct.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    if subdirectory := direct.get("subdirectory"):
        url += f"#subdirectory={subdirectory}"
    return f"-e {url}" if direct.get("dir_info", {}).get("editable") else f"{distribution.name} @ {url}"


def take_over(receipt: Receipt, previous: Previous, *, restore_locked: bool, removed: set[str]) -> list[Finding]:
    """Put the donor's hand-installed packages into a new receipt. The findings name those that stay behind."""
    packages = {package.name: package for package in receipt.packages if package.source != BY_HAND}
    same_build = previous.receipt.same_build(receipt)
    findings = []
    for name, dist in previous.inspection.by_hand.items():
        if name in removed:
            continue
        ours = packages.get(name)
        pinned = receipt.recipe.packages.get(name, "").startswith("==")
        if ours and (restore_locked or pinned or ours.layer != "ordinary"):
            if ours.version != dist.version or origin(dist) != ours.requirement:
                message = f"{name} {dist.version}, which was installed by hand, gives way to {ours.version}"
                hint = "for another one, write a recipe that extends this one" if pinned else _again(dist)
                findings.append(Finding("dropped", "warning", message, hint))
        elif not dist.record():  # With no list of its files, they count as the user's own.
            continue
        elif same_build or "-none-any" in dist.text("WHEEL"):
            packages[name] = Package(name, dist.version, "ordinary", BY_HAND, requirement=origin(dist))
        else:
            why = "it was built for the old Python or torch"
            message = f"{name} {dist.version}, which was installed by hand, is not carried over: {why}"
            findings.append(Finding("dropped", "warning", message, _again(dist)))
    receipt.packages = list(packages.values())
    return findings


def _again(distribution: Distribution) -> str:
    line = origin(distribution) or f"{distribution.name}=={distribution.version}"
    return f"to have it again: `{tool_command('add', *(line.split(' ', 1) if line.startswith('-e') else [line]))}`"


def carry(draft: Draft) -> None:
    if draft.previous is None:
        return
    old, new = draft.previous.generation, draft.generation
    present = distributions.installed([old.site_packages])
    for package in draft.receipt.packages:
        if package.source != BY_HAND:
            continue
        paths = [path for path in present[package.name].record() if os.path.isfile(old.site_packages / path)]
        link_files((path for path in paths if not path.startswith("..")), old.site_packages, new.site_packages)
        for path in (path for path in paths if path.startswith("..")):
            destination = Path(os.path.normpath(new.site_packages / path))
            if destination.is_relative_to(new.path) and not destination.exists():
                destination.parent.mkdir(parents=True, exist_ok=True)
                if destination.parent == new.scripts:
                    user_files.copy_script(draft, old.site_packages / path, destination)
                else:
                    copy_file(old.site_packages / path, destination)
