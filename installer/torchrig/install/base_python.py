"""The Python that a recipe's environment is made from."""

from __future__ import annotations

import platform
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

from packaging import tags
from packaging.specifiers import SpecifierSet

from torchrig.base.errors import RigError
from torchrig.dist.target import host_platform
from torchrig.install.context import Context
from torchrig.locks.conda import locked_version
from torchrig.plan.plan import BasePython
from torchrig.plan.setup import Setup
from torchrig.recipes.schema import Recipe
from torchrig.sources import unpacked_bundle
from torchrig.sources.user_config import local_path
from torchrig.store import start_files
from torchrig.store.previous import Previous


def choose(context: Context, setup: Setup | None, previous: Previous | None, *, dry_run: bool) -> BasePython:
    """One on the machine if it fits, else the conda lock's. A shared prefix always holds its own."""
    if setup and setup.adoption:
        return BasePython(str(setup.adoption.python), setup.adoption.python_version)
    earlier = _as_it_is_now(previous) if previous and not (setup and previous.receipt.adopted) else None
    if setup:
        recipe, file, shared, target = setup.recipe, setup.recipe_file, setup.request.shared, setup.choice.platform
        if not (previous or context.bundle) and target == host_platform():
            recipe = _for_local_torch(context, recipe, setup.request.vendor_index)
    elif earlier:
        return earlier
    else:  # It is gone, and the installed wheels need another of its minor version.
        assert previous is not None
        old = previous.receipt
        recipe, file, shared, target = _narrowed(old.recipe, old.target.python_minor), None, old.shared, old.platform
    if target == host_platform() and (python := _at_hand(recipe, earlier, context.prefix.path, shared=shared)):
        return python
    if dry_run:
        return BasePython("", locked_version(recipe, file, target))
    return _provide(context, recipe, file, shared=shared)


def _as_it_is_now(previous: Previous) -> BasePython | None:
    """The prefix's Python may have been upgraded in place, or removed."""
    old = previous.receipt
    if old.adopted or not previous.inspection.damage:
        return BasePython(old.base_python, old.python_version)
    version, _ = start_files.started_version(old.base_python, in_venv=False)
    return BasePython(old.base_python, version) if version.startswith(f"{old.target.python_minor}.") else None


def _narrowed(recipe: Recipe, minor: str) -> Recipe:
    return replace(recipe, python=f"{recipe.python},=={minor}.*".lstrip(","))


def _fits(recipe: Recipe, version: str) -> bool:
    return SpecifierSet(recipe.python).contains(version)


def _for_local_torch(context: Context, recipe: Recipe, vendor_index: str | None) -> Recipe:
    """Narrow the recipe's Pythons to one for which its torch wheel already lies in one of the user's folders."""
    mirror = local_path(vendor_index or recipe.vendor.index)
    folders = [*context.uv.sources.wheel_folders(), *([mirror] if mirror else [])]
    names = (wheel.stem.split("-") for folder in folders for wheel in folder.glob(f"torch-{recipe.torch}-cp3*.whl"))
    here = set(tags.platform_tags())
    usable = {f"3.{name[-3][3:]}" for name in names if name[-3] == name[-2] and here & set(name[-1].split("."))}
    minors = sorted(minor for minor in usable if _fits(recipe, f"{minor}.0"))
    own = "{}.{}".format(*sys.version_info)
    return _narrowed(recipe, own if own in minors else minors[-1]) if minors else recipe


def _at_hand(recipe: Recipe, earlier: BasePython | None, prefix: Path, *, shared: bool) -> BasePython | None:
    """The Python that the prefix already uses, or the one that runs this tool, if it fits."""
    if earlier and _fits(recipe, earlier.version) and (not shared or Path(earlier.executable).is_relative_to(prefix)):
        return earlier
    # No vendor builds torch for another implementation, for 32 bits, or, as a rule, for a free-threaded Python.
    usual = sys.implementation.name == "cpython" and sys.maxsize > 2**32
    usual = usual and not sysconfig.get_config_var("Py_GIL_DISABLED")
    usual = usual and not unpacked_bundle.is_tool_only(sys.executable)
    if usual and not shared and _fits(recipe, platform.python_version()):
        return BasePython(getattr(sys, "_base_executable", sys.executable), platform.python_version())
    return None


def _provide(context: Context, recipe: Recipe, recipe_file: Path | None, *, shared: bool) -> BasePython:
    if not shared:
        found = context.uv.run(["python", "find", "--system", "--no-project", f"cpython{recipe.python}"])
        if found.ok and not unpacked_bundle.is_tool_only(found.stdout.strip()):
            return _describe(found.stdout.strip())
    from torchrig.pythons import conda

    archives = unpacked_bundle.python_archives(context.bundle, context.uv.sources) if context.bundle else None
    folder = context.prefix.path / "python" / locked_version(recipe, recipe_file, context.machine.platform)
    return _describe(
        str(conda.install_python(recipe, recipe_file, context.machine.platform, folder, archives=archives))
    )


def _describe(executable: str) -> BasePython:
    version, output = start_files.started_version(executable, in_venv=False)
    if not version:
        raise RigError("no-python", f"{executable} does not run", "repair or remove it", evidence=output)
    return BasePython(executable, version)
