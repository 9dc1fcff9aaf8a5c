"""A bundle as it stays in a prefix: a site recipe with all that it needs, so that later commands need no network.

PREFIX/.torchrig/bundles/ID/
  recipe.yaml envs/ vendor/   the recipe, its locks and its components' manifests
  wheels/ sources/ conda/     every wheel, the components' sources, and the Python
  bundle.json                 the manifest, written last
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from torchrig.base.errors import RigError
from torchrig.base.files import remove_tree
from torchrig.sources import tool_packages
from torchrig.sources.user_config import UserSources
from torchrig.store.prefix import Prefix

RECIPE, WHEELS, SOURCES, CONDA = "recipe.yaml", "wheels", "sources", "conda"
PLAN = (RECIPE, "envs/", "vendor/")  # All that planning reads.
PAYLOAD = (*PLAN, f"{WHEELS}/", f"{SOURCES}/", f"{CONDA}/")
MANIFEST = "bundle.json"
# Marks the cut-down Python that starts a bundle, from which no environment may be made.
TOOL_ONLY = "for-torchrig-only.txt"


def location(prefix: Prefix, identity: str) -> Path:
    return prefix.own_files / "bundles" / identity[:12]


def holding(recipe: str | None) -> Path | None:
    """The bundle that a recipe file belongs to."""
    path = Path(recipe or "")
    return path.parent if path.name == RECIPE and path.with_name(MANIFEST).is_file() else None


def in_use(prefix: Prefix) -> Path | None:
    """The bundle that the active generation came from."""
    with suppress(RigError):
        return holding(prefix.active().receipt().asked.recipe)
    return None


def sources(folder: Path, users: UserSources, *, alone: bool) -> UserSources:
    """The bundle's wheels alone, or ahead of the user's sources."""
    wheels = str(folder / WHEELS)
    if alone:
        return UserSources(find_links=(wheels,), no_index=True)
    return replace(users, find_links=(wheels, *users.find_links), index_last=True)


def python_archives(folder: Path, wheels: UserSources) -> Path:
    """The conda packages, with what installs them made ready."""
    if not (folder / CONDA).is_dir():
        message = "this install needs a Python of its own, and the bundle was made with --no-python"
        hint = "put the Python that the bundle is for on PATH and leave out --shared, or make the bundle again with one"
        raise RigError("no-python", message, hint)
    tool_packages.require("rattler", wheels)
    return folder / CONDA


def is_tool_only(python: str) -> bool:
    return any((folder / TOOL_ONLY).exists() for folder in Path(python).resolve().parents[:2])


def delete_unused(prefix: Prefix) -> None:
    """Delete the bundles that no generation came from or has a wheel of. The caller holds the prefix's lock."""
    folders = list(prefix.own_files.glob("bundles/*"))
    with suppress(RigError):  # A receipt that cannot be read may name any of them.
        receipts = [each.receipt() for each in prefix.generations() if folders and each.complete]
        origins = [receipt.asked.recipe or "" for receipt in receipts]
        origins += [package.requirement for receipt in receipts for package in receipt.packages]
        for folder in folders:
            if not any(folder.name in origin for origin in origins):
                remove_tree(folder)
