"""What users installed with pip or uv themselves: carried into the next generation, or named before it is dropped."""

from __future__ import annotations

import json
import os
from pathlib import Path

from torchrig import distributions
from torchrig.distributions import Distribution
from torchrig.errors import Finding
from torchrig.files import copy_file
from torchrig.install.draft import Draft, link_files
from torchrig.install.job import Donor
from torchrig.process import tool_command
from torchrig.store import fingerprint
from torchrig.store.receipt import BY_HAND, Package, Receipt
from torchrig.store.verify import OWN_FILES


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


def take_over(receipt: Receipt, donor: Donor, *, restore_locked: bool, removed: set[str]) -> list[Finding]:
    """Put the donor's hand-installed packages into a new receipt. The findings name those that stay behind."""
    packages = {package.name: package for package in receipt.packages if package.source != BY_HAND}
    same_build = (donor.receipt.torch, donor.receipt.target.python_minor) == (
        receipt.torch,
        receipt.target.python_minor,
    )
    findings = []
    for name, dist in donor.inspection.by_hand.items():
        if name in removed:
            continue
        ours = packages.get(name)
        pinned = receipt.recipe["packages"].get(name, "").startswith("==")
        if ours and (restore_locked or pinned or ours.layer != "ordinary"):
            if ours.version != dist.version or origin(dist) != ours.requirement:
                message = f"{name} {dist.version}, which was installed by hand, gives way to {ours.version}"
                hint = "for another one, write a recipe that extends this one" if pinned else _again(dist)
                findings.append(Finding("dropped", "warning", message, hint))
        elif dist.record() and (same_build or "-none-any" in dist.text("WHEEL")):
            packages[name] = Package(name, dist.version, "ordinary", BY_HAND, requirement=origin(dist))
        else:
            why = "it was built for the old Python or torch" if dist.record() else "it has no list of its files"
            message = f"{name} {dist.version}, which was installed by hand, is not carried over: {why}"
            findings.append(Finding("dropped", "warning", message, _again(dist)))
    receipt.packages = list(packages.values())
    if loose := _loose_files(donor):
        message = f"no package lists these, so they stay behind in {donor.generation.site_packages}: {', '.join(loose)}"
        hint = "copy them over, or add the project they are from with `torchrig add -e DIR`"
        findings.append(Finding("dropped", "warning", message, hint))
    return findings


def _loose_files(donor: Donor) -> list[str]:
    """What was copied into site-packages, or left there by `setup.py develop`."""
    generation, site = donor.generation, donor.generation.site_packages
    recorded = (OWN_FILES, *donor.receipt.versions())
    listed = [donor.inspection.intact.get(name) or fingerprint.read(generation, name) for name in recorded]
    others = (dist for dist in distributions.scan([site]) if dist.name not in donor.inspection.intact)
    paths = [path for taken in listed if taken for path in taken.files]
    paths += [path for dist in others for path in dist.record()]
    known = {path.partition("/")[0] for path in paths} | {"__pycache__"}
    names = (name for name in (os.listdir(site) if site.is_dir() else ()) if name not in known)
    names = (name for name in names if not name.startswith(("_virtualenv.", "~")) and not name.endswith("-info"))
    return sorted(name for name in names if not (site / name).is_dir() or fingerprint.files_under(site, name))


def _again(distribution: Distribution) -> str:
    line = origin(distribution) or f"{distribution.name}=={distribution.version}"
    return f"to have it again: `{tool_command('add', *(line.split(' ', 1) if line.startswith('-e') else [line]))}`"


def carry(draft: Draft) -> None:
    if draft.donor is None:
        return
    old, new = draft.donor.generation, draft.generation
    present = distributions.installed([old.site_packages])
    for package in draft.receipt.packages:
        if package.source != BY_HAND:
            continue
        paths = [path for path in present[package.name].record() if os.path.isfile(old.site_packages / path)]
        link_files((path for path in paths if not path.startswith("..")), old.site_packages, new.site_packages)
        for path in (path for path in paths if path.startswith("..")):
            destination = Path(os.path.normpath(new.site_packages / path))
            if destination.is_relative_to(new.path) and not destination.exists():
                _copy_pointing_at(old.site_packages / path, destination, old.scripts, new.scripts)


def _copy_pointing_at(source: Path, destination: Path, old_scripts: Path, new_scripts: Path) -> None:
    """pip writes its Python's full path into each script."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    copy_file(source, destination)
    if destination.parent == new_scripts:
        content = source.read_bytes()
        for spelling in (old_scripts, old_scripts.parents[2] / "current" / old_scripts.name):
            content = content.replace(os.fsencode(spelling), os.fsencode(new_scripts))
        destination.write_bytes(content)
