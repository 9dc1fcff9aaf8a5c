"""Finding recipes, following `extends`, and applying the shared pins."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import Any

from torchrig import layers, paths, yamlfile
from torchrig.errors import InputError, suggestion
from torchrig.recipes.schema import Recipe
from torchrig.settings import is_recipe_file

MAX_EXTENDS = 16
SMOKE_CHECKS = [
    *("build", "device", "requirements", "training", "gradients", "checkpoint"),
    *("transformers", "conv", "numpy", "torchvision"),
]
_PINS = "pins.yaml"
# What is true of a parent by name is not true of its child.
_NOT_INHERITED = ("name", "tested", "extends")
_SECTIONS = ("hardware", "vendor", "packages", "reasons", "env", "job_env", "known_faults")
_BY_PACKAGE = (("packages",), ("reasons",), ("vendor", "packages"), ("vendor", "companions"), ("vendor", "extras"))
_ARCH_PREFIX = {"cuda": "sm_", "rocm": "gfx", "mps": "apple"}


def shipped_names() -> list[str]:
    return sorted(path.stem for path in (paths.data() / "recipes").glob("*.yaml") if path.name != _PINS)


def shipped() -> list[Recipe]:
    return [_load_shipped(name) for name in shipped_names()]


@cache
def _load_shipped(name: str) -> Recipe:
    return load(name)


def locate(reference: str, folder: Path | None = None) -> Path:
    """The file for a shipped recipe's name, or for a path relative to `folder`."""
    if is_recipe_file(reference):
        return paths.absolute((folder or Path()) / Path(reference).expanduser())
    names = shipped_names()
    if reference.lower() not in names:
        hint = f"{suggestion(reference, names)} (`torchrig recipes` lists them; a recipe file ends in .yaml)"
        raise InputError("unknown-recipe", f"there is no recipe named `{reference}`", hint)
    return paths.data() / "recipes" / f"{reference.lower()}.yaml"


def load(reference: str) -> Recipe:
    """Load a recipe by name or path."""
    path = locate(reference)
    document = _with_parents(path, ())
    document.data.setdefault("name", re.sub(r"[^A-Za-z0-9._-]+", "-", path.stem).strip("-._") or "site")
    recipe = yamlfile.validate(Recipe, document, "bad-recipe")
    _check(recipe, document)
    return recipe


def shared_pins() -> dict[str, str]:
    pins: dict[str, str] = _read(paths.data() / "recipes" / _PINS).data["packages"]
    return pins


@cache
def _read_shipped(path: Path) -> yamlfile.Document:
    return yamlfile.load(path, "recipe")


def _read(path: Path) -> yamlfile.Document:
    return _read_shipped(path) if path.parent == paths.data() / "recipes" else yamlfile.load(path, "recipe")


def _with_parents(path: Path, children: tuple[Path, ...]) -> yamlfile.Document:
    if path in children or len(children) > MAX_EXTENDS:
        chain = " -> ".join(file.name for file in (*children, path))
        raise InputError(
            "bad-recipe", f"`extends` goes in a circle or over {MAX_EXTENDS} deep: {chain}", "cut the chain"
        )
    own = _read(path)
    # A section whose lines are all commented out reads as null, which must not remove what it inherits.
    own_data = {key: value for key, value in own.data.items() if value is not None or key not in _SECTIONS}
    places = dict(own.places)
    for keys in _BY_PACKAGE:
        own_data = _with_normal_names(own_data, keys, (), places)
    extends = own_data.get("extends")
    if isinstance(extends, str):
        try:
            parent_path = locate(extends, path.parent)
            if not parent_path.is_file():
                raise InputError("bad-recipe", f"there is no file {parent_path}", "the path is relative to this file")
        except InputError as error:
            raise InputError("bad-recipe", f"{own.place(('extends',))}: {error}", error.finding.hint) from error
        parent = _with_parents(parent_path, (*children, path))
    else:
        parent = yamlfile.Document(path, {"packages": shared_pins()})
    inherited = {key: value for key, value in parent.data.items() if key not in _NOT_INHERITED}
    # A parent's reason is for the parent's version.
    repinned = own_data["packages"] if isinstance(own_data.get("packages"), dict) else {}
    if isinstance(inherited.get("reasons"), dict):
        inherited["reasons"] = {name: why for name, why in inherited["reasons"].items() if name not in repinned}
    return yamlfile.Document(path, _merge(inherited, _anchored(own_data, path.parent)), parent.places | places)


def _with_normal_names(
    data: dict[str, Any], keys: tuple[str, ...], above: tuple[str, ...], places: dict[yamlfile.KeyPath, str]
) -> dict[str, Any]:
    """Spell the package names under `keys` one way, so that a child's `PyYAML` replaces its parent's `pyyaml`."""
    if keys:
        inner = data.get(keys[0])
        if not isinstance(inner, dict):
            return data
        return data | {keys[0]: _with_normal_names(inner, keys[1:], (*above, keys[0]), places)}
    renamed: dict[str, Any] = {}
    for name, value in data.items():
        normal, place = layers.normalize(name), places[(*above, name)]
        if normal in renamed:
            raise InputError("bad-recipe", f"{place}: the package `{normal}` is given twice", "keep one of the two")
        renamed[normal], places[(*above, normal)] = value, place
    return renamed


def _anchored(data: dict[str, Any], folder: Path) -> dict[str, Any]:
    """Make a vendor folder relative to the file that names it."""
    vendor = data.get("vendor")
    if not isinstance(vendor, dict):
        return data
    folders = {
        key: str(paths.absolute(folder / Path(vendor[key]).expanduser()))
        for key in ("index", "nightly_index")
        if isinstance(vendor.get(key), str) and "://" not in vendor[key]
    }
    return {**data, "vendor": vendor | folders}


def _merge(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    """Mappings merge, everything else replaces, and null removes."""
    merged = dict(parent)
    for key, value in child.items():
        if value is None and key in merged:
            del merged[key]
        elif isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = _merge(merged[key], value)
        else:
            merged[key] = value
    return merged


def _check(recipe: Recipe, document: yamlfile.Document) -> None:
    def refuse(keys: yamlfile.KeyPath, problem: str, hint: str) -> InputError:
        return InputError("bad-recipe", f"{document.place(keys)}: {problem}", hint)

    if "torch" not in recipe.vendor.packages:
        raise refuse(("vendor", "packages"), "`vendor.packages` has no torch", "add `torch: VERSION` there")
    for name in filter(layers.is_vendor, recipe.packages):
        raise refuse(("packages", name), f"{name} belongs to the vendor layer", "move it to `vendor.packages`")
    for name, pin in shared_pins().items():
        if pin[:1].isdigit() and recipe.packages.get(name) != f"=={pin}" and name not in recipe.reasons:
            problem = f"the recipe departs from the shared pin {name} {pin} without a reason"
            raise refuse(("packages", name), problem, f"add `reasons: {{{name}: why}}`, or drop the line")
    if recipe.vendor.pypi_fallback and recipe.backend != "cpu":
        problem = "only a CPU recipe may fall back to the default index's torch"
        raise refuse(("vendor", "pypi_fallback"), problem, "set `vendor.pypi_fallback: false`")
    if recipe.vendor.channel == "nightly" and not recipe.vendor.nightly_index:
        raise refuse(("vendor", "channel"), "the nightly channel has no index", "set `vendor.nightly_index`")
    if recipe.backend != "cpu" and not recipe.hardware.archs:
        raise refuse(("hardware",), "a GPU recipe must say which GPUs it serves", "list them in `hardware.archs`")
    for arch in recipe.hardware.archs:
        if not arch.startswith(_ARCH_PREFIX.get(recipe.backend, "")):
            problem = f"a {recipe.backend} build has no kernels for {arch}"
            raise refuse(("hardware", "archs"), problem, "correct `hardware.archs` or `backend`")
    for name in sorted(recipe.vendor.extras.keys() - recipe.vendor.packages.keys() - recipe.vendor.companions.keys()):
        if name not in layers.TORCH_FAMILY:
            problem = f"`vendor.extras` names {name}, which is not in `vendor.packages`"
            raise refuse(("vendor", "extras", name), problem, suggestion(name, list(recipe.vendor.packages)))
    for check, fault in recipe.known_faults.items():
        if check not in SMOKE_CHECKS:
            raise refuse(("known_faults", check), f"no smoke check is named `{check}`", suggestion(check, SMOKE_CHECKS))
        try:
            re.compile(fault.signature)
        except re.error as error:
            keys = ("known_faults", check, "signature")
            raise refuse(keys, f"not a regular expression: {error}", "escape its brackets with \\") from error
