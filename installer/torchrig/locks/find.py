"""Finding the lock that fits a recipe. This is on the path of every install, so it only reads headers."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from torchrig.base import paths
from torchrig.base.files import read_user_text
from torchrig.base.settings import is_recipe_file
from torchrig.dist.target import Target
from torchrig.locks import header
from torchrig.recipes import load
from torchrig.recipes.schema import Recipe

ORDINARY = "requirements.txt"
COMPONENTS = "components.txt"
CONDA = "conda.json"


def is_shipped(recipe_file: Path | None) -> bool:
    return recipe_file is None or recipe_file.parent == paths.data() / "recipes"


def own_folder(recipe: Recipe, recipe_file: Path | None) -> Path:
    """Where `lock` writes this recipe's locks."""
    root = paths.data() if recipe_file is None or is_shipped(recipe_file) else recipe_file.parent
    return root / "envs" / recipe.name


def lineage(recipe: Recipe, recipe_file: Path | None) -> Iterator[tuple[Recipe, Path | None]]:
    """The recipe, then each one that it extends, with their files."""
    yield recipe, recipe_file
    # Without its file, a parent that is given by a relative path cannot be found.
    while recipe.extends and (recipe_file or not is_recipe_file(recipe.extends)):
        recipe_file = load.locate(recipe.extends, recipe_file.parent if recipe_file else None)
        recipe = load.load(str(recipe_file))
        yield recipe, recipe_file


def inherited(recipe: Recipe, recipe_file: Path | None, filename: str) -> Iterator[Path]:
    """The recipe's own lock file, then those of its parents."""
    places = (own_folder(member, file) / filename for member, file in lineage(recipe, recipe_file))
    return (path for path in places if path.is_file())


def candidates(recipe: Recipe, recipe_file: Path | None, filename: str) -> Iterator[Path]:
    """Lock files, nearest first: the inherited ones, the neighbours', then the shipped ones."""
    yield from inherited(recipe, recipe_file, filename)
    for root in dict.fromkeys((own_folder(recipe, recipe_file).parent, paths.data() / "envs")):
        yield from sorted(root.glob(f"*/{filename}"))


def read_header(path: Path) -> header.LockHeader | None:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return header.parse(file, path)


def fits(path: Path, recipe: Recipe, target: Target | None = None) -> bool:
    found = read_header(path)
    if found is None or found.digest != header.ordinary_digest(recipe):
        return False
    return found.covers([target] if target else header.targets_of(recipe))


def ordinary_lock(recipe: Recipe, recipe_file: Path | None, target: Target | None = None) -> str | None:
    """The text of a lock made from this recipe's inputs, for `target` or else for all of the recipe's targets."""
    for path in candidates(recipe, recipe_file, ORDINARY):
        if fits(path, recipe, target):
            return read_user_text(path, "lock")
    return None


def nearest_lock(recipe: Recipe, recipe_file: Path | None, filename: str = ORDINARY) -> str:
    """The recipe's own lock, stale or not, or else a parent's: the versions that a new resolution starts from."""
    return next((read_user_text(path, "lock") for path in inherited(recipe, recipe_file, filename)), "")
