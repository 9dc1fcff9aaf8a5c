"""Making a recipe's ordinary lock."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from torchrig.dist import pins
from torchrig.dist.package import Package
from torchrig.dist.target import Target
from torchrig.locks import combined, find, header
from torchrig.locks.resolver import Resolver
from torchrig.recipes.schema import Recipe
from torchrig.sources.uv import Uv


def resolve_ordinary(
    recipe: Recipe,
    uv: Uv,
    *,
    vendor_requirements: Sequence[str] | None = None,
    target: Target | None = None,
    recipe_file: Path | None = None,
    upgrade: bool = False,
) -> str:
    """A lock's text, for `target` or for all of the recipe's. Unless `upgrade`, the nearest lock's versions stay."""
    resolver = Resolver(recipe, uv, vendor_requirements)
    earlier = "" if upgrade else find.nearest_lock(recipe, recipe_file)
    targets = [target] if target else header.targets_of(recipe)
    return render(resolver, {each: resolver.resolve(each, prefer=pins.parse(earlier, each)) for each in targets})


def render(
    resolver: Resolver, resolved: Mapping[Target, Sequence[Package]], notes: Mapping[str, str] | None = None
) -> str:
    names = {package.name for packages in resolved.values() for package in packages}
    remarks = {"built from source": resolver.source_only & names, "needs assumed for": resolver.guessed}
    all_notes = {key: " ".join(sorted(value)) for key, value in remarks.items() if value} | dict(notes or {})
    return combined.render(header.ordinary_digest(resolver.recipe), resolved, all_notes)
