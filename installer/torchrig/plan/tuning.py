"""Keeps a shipped recipe's tuning from reaching a machine or a torch on which it is known to fail."""

from __future__ import annotations

from dataclasses import replace

from torchrig.recipes import load
from torchrig.recipes.schema import Recipe
from torchrig_runtime.variables import ALLOCATOR_NAMES, EXPANDABLE, segments_can_expand


def known_good(recipe: Recipe, *, wsl: bool) -> Recipe:
    """A value that a site has written in its own recipe stays."""
    names = [name for name in ALLOCATOR_NAMES if name in recipe.env and recipe.env[name].value == EXPANDABLE]
    if not names or segments_can_expand(recipe.torch, recipe.backend, wsl=wsl):
        return recipe
    ours = {name for name in names for shipped in load.shipped() if shipped.env.get(name) == recipe.env[name]}
    return replace(recipe, env={name: each for name, each in recipe.env.items() if name not in ours})
