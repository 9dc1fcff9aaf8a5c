"""Carries the packages that users installed with pip or uv themselves into the next generation."""

from __future__ import annotations

import os
from pathlib import Path

from torchrig.base.files import copy_file
from torchrig.dist import distributions
from torchrig.dist.package import BY_HAND
from torchrig.install import user_files
from torchrig.install.draft import Draft, link_files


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
