"""Judging and remaking the locks in a recipe's own folder."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

from torchrig.base import console
from torchrig.base.files import write_atomic
from torchrig.components import component_lock
from torchrig.components.manifest import Manifest
from torchrig.components.stack import ComponentCatalogue
from torchrig.locks import conda, conda_make, find, header, make
from torchrig.locks.resolver import Resolver
from torchrig.recipes.schema import Recipe
from torchrig.sources.uv import Uv


def stale(recipe: Recipe, recipe_file: Path | None) -> dict[str, str]:
    """Each lock file that is missing or does not fit the recipe, and why. Needs no network."""
    folder = find.own_folder(recipe, recipe_file)
    manifests = ComponentCatalogue(recipe, recipe_file).lockable()
    tests: dict[str, tuple[Callable[[Path], bool], str]] = {
        find.ORDINARY: (lambda path: find.fits(path, recipe), "packages, torch, platforms or Pythons"),
        find.CONDA: (lambda path: _conda_fits(path, recipe), "Python or platforms"),
    }
    if manifests:
        tests[find.COMPONENTS] = (lambda path: component_lock.fits(path, recipe, manifests), "packages or components")
    return {
        name: f"was made for other {inputs}" if (folder / name).is_file() else "is missing"
        for name, (fits, inputs) in tests.items()
        if not ((folder / name).is_file() and fits(folder / name))
    }


def remake(recipe: Recipe, recipe_file: Path | None, uv: Uv, *, upgrade: bool) -> list[str]:
    """Write the recipe's locks, all or none, and return the names of the files that changed."""
    folder = find.own_folder(recipe, recipe_file)
    manifests = ComponentCatalogue(recipe, recipe_file).lockable()
    with console.step(f"Locking {recipe.name}: packages"):
        texts = _requirement_locks(recipe, recipe_file, manifests, uv, upgrade)
    with console.step(f"Locking {recipe.name}: Python"):
        texts[find.CONDA] = conda.render(_conda_lock(recipe, recipe_file, upgrade))
    changed = [name for name, text in texts.items() if not _holds(folder / name, text)]
    for name in changed:
        write_atomic(folder / name, texts[name])
    if not manifests and (folder / find.COMPONENTS).is_file():
        (folder / find.COMPONENTS).unlink()
        changed.append(find.COMPONENTS)
    return changed


def _requirement_locks(
    recipe: Recipe, recipe_file: Path | None, manifests: Sequence[Manifest], uv: Uv, upgrade: bool
) -> dict[str, str]:
    if not manifests:
        return {find.ORDINARY: make.resolve_ordinary(recipe, uv, recipe_file=recipe_file, upgrade=upgrade)}
    earlier = find.nearest_lock(recipe, recipe_file, find.COMPONENTS) or find.nearest_lock(recipe, recipe_file)
    whole, core = component_lock.resolve(
        Resolver(recipe, uv), manifests, header.targets_of(recipe), "" if upgrade else earlier
    )
    return {find.ORDINARY: core, find.COMPONENTS: whole}


def _conda_lock(recipe: Recipe, recipe_file: Path | None, upgrade: bool) -> conda.CondaLock:
    for path in () if upgrade else find.inherited(recipe, recipe_file, find.CONDA):
        if _conda_fits(path, recipe):
            return {platform: conda.read(path)[platform] for platform in recipe.platforms}
    return conda_make.resolve(recipe)


def _conda_fits(path: Path, recipe: Recipe) -> bool:
    lock = conda.read(path)
    return all(conda.serves(lock, recipe, platform) for platform in recipe.platforms)


def _holds(path: Path, text: str) -> bool:
    return path.is_file() and path.read_bytes() == text.encode()
