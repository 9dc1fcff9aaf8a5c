"""The Python that a recipe's environment is made from."""

from __future__ import annotations

import platform
import sys
import sysconfig
from dataclasses import dataclass, replace
from pathlib import Path

from packaging import tags
from packaging.specifiers import SpecifierSet

from torchrig.base import process
from torchrig.base.errors import RigError
from torchrig.install.context import Context
from torchrig.recipes.schema import Recipe
from torchrig.sources import unpacked_bundle
from torchrig.sources.user_config import local_path
from torchrig.store.receipt import Receipt


@dataclass(frozen=True)
class Python:
    executable: str
    version: str


def _fits(recipe: Recipe, version: str) -> bool:
    return SpecifierSet(recipe.python).contains(version)


def for_local_torch(context: Context, recipe: Recipe, vendor_index: str | None) -> Recipe:
    """Narrow the recipe's Pythons to one for which its torch wheel already lies in one of the user's folders."""
    mirror = local_path(vendor_index or recipe.vendor.index)
    folders = [*context.uv.sources.wheel_folders(), *([mirror] if mirror else [])]
    names = (wheel.stem.split("-") for folder in folders for wheel in folder.glob(f"torch-{recipe.torch}-cp3*.whl"))
    here = set(tags.platform_tags())
    usable = {f"3.{name[-3][3:]}" for name in names if name[-3] == name[-2] and here & set(name[-1].split("."))}
    minors = sorted(minor for minor in usable if _fits(recipe, f"{minor}.0"))
    if not minors:
        return recipe
    own = "{}.{}".format(*sys.version_info)
    return replace(recipe, python=f"{recipe.python},=={own if own in minors else minors[-1]}.*".lstrip(","))


def at_hand(recipe: Recipe, earlier: Receipt | None, prefix: Path, *, shared: bool) -> Python | None:
    """The Python that the prefix already uses, or the one that runs this tool, if it fits."""
    if earlier and not earlier.adopted and _fits(recipe, earlier.python_version):
        base = Path(earlier.base_python)
        if base.is_file() and (not shared or base.is_relative_to(prefix)):
            return Python(earlier.base_python, earlier.python_version)
    # No vendor builds torch for another implementation, for 32 bits, or, as a rule, for a free-threaded Python.
    usual = sys.implementation.name == "cpython" and sys.maxsize > 2**32
    usual = usual and not sysconfig.get_config_var("Py_GIL_DISABLED")
    usual = usual and not unpacked_bundle.is_tool_only(sys.executable)
    if usual and not shared and _fits(recipe, platform.python_version()):
        return Python(getattr(sys, "_base_executable", sys.executable), platform.python_version())
    return None


def provide(
    context: Context, recipe: Recipe, recipe_file: Path | None, earlier: Receipt | None, *, shared: bool
) -> Python:
    """One on the machine if it fits, else the conda lock's. A shared prefix always holds its own."""
    if python := at_hand(recipe, earlier, context.prefix.path, shared=shared):
        return python
    if not shared:
        found = context.uv.run(["python", "find", "--system", "--no-project", f"cpython{recipe.python}"])
        if found.ok and not unpacked_bundle.is_tool_only(found.stdout.strip()):
            return _describe(found.stdout.strip())
    from torchrig.pythons import conda

    archives = unpacked_bundle.python_archives(context.bundle, context.uv.sources) if context.bundle else None
    folder = context.prefix.path / "python" / conda.locked_version(recipe, recipe_file, context.machine.platform)
    return _describe(
        str(conda.install_python(recipe, recipe_file, context.machine.platform, folder, archives=archives))
    )


def _describe(executable: str) -> Python:
    answer = process.run(
        [executable, "-I", "-B", "-c", "import platform; print(platform.python_version())"], timeout=60
    )
    if not answer.ok:
        raise RigError("no-python", f"{executable} does not run", "repair or remove it", evidence=answer.tail())
    return Python(executable, answer.stdout.strip())
