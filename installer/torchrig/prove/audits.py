"""What the binaries of a generation say about its GPU, or about its recipe's where there is none in sight."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from torchrig.audit import packages
from torchrig.audit.model import PackageAudit
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt


def of(generation: Generation, receipt: Receipt, names: Collection[str]) -> dict[str, PackageAudit]:
    """With no card to go by, a package is said not to run only if it runs on none of those that the recipe serves."""
    if not names:
        return {}
    folders, gpu = generation.site_folders(receipt), receipt.gpu
    first, *others = _cards(receipt)
    found = {each.name: each for each in packages.of_installed(folders, names, first, gpu.driver if gpu else None)}
    for arch in others:
        if not (doubtful := [name for name, audit in found.items() if audit.runs is False]):
            break
        for audit in packages.of_installed(folders, doubtful, arch, None):
            if audit.runs is not False:
                found[audit.name] = replace(audit, runs=None, why=f"is built for {', '.join(audit.archs)}")
    return found


def _cards(receipt: Receipt) -> list[str | None]:
    if receipt.backend not in ("cuda", "rocm"):
        return [None]
    if receipt.gpu:
        return [receipt.gpu.arch]
    archs = receipt.recipe.hardware.archs
    # A recipe assumes its first GPU where it sees none, so any other was once really seen.
    assumed = archs and receipt.arch == archs[0] and not receipt.recipe.vendor.extras
    return [*archs] if assumed else [receipt.arch]
