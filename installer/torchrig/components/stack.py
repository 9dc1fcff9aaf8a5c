"""Which components an install takes: the recipe's, changed by --with and --without."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from torchrig.base import paths
from torchrig.base.errors import InputError, suggestion
from torchrig.base.records import to_json
from torchrig.base.settings import is_recipe_file
from torchrig.components import MANIFEST_FILE
from torchrig.dist import layers
from torchrig.recipes.schema import Recipe
from torchrig.store.receipt import ComponentState, Receipt

if TYPE_CHECKING:
    from torchrig.components.manifest import Manifest

EVERY = "all"
Choice = tuple[tuple[str, ...], tuple[str, ...]]  # The words of --with, and those of --without.


def select(
    recipe: Recipe, with_: Sequence[str] = (), without: Sequence[str] = (), recipe_file: Path | None = None
) -> list[Manifest]:
    """A word is a component's name, its package with or without `==VERSION`, or the path of a manifest."""
    if not (recipe.components or with_ or without):
        return []
    catalogue = ComponentCatalogue(recipe, recipe_file)
    defaults = catalogue.defaults()
    added = _one_per_package(catalogue.find(word, [Path()], defaults) for word in _words(with_))
    chosen = {manifest.package: manifest for manifest in defaults}
    for word in _words(without):
        if word.lower() == EVERY:
            chosen.clear()
            continue
        unwanted = catalogue.find(word, [Path()], defaults)
        if unwanted in added:
            raise InputError("usage", f"{unwanted.name} is under both --with and --without", "keep one of the two")
        if chosen.get(unwanted.package) == unwanted:
            del chosen[unwanted.package]
    chosen |= {manifest.package: manifest for manifest in added}
    for manifest in chosen.values():
        if not suits(manifest, recipe):
            made_for = ", ".join((*manifest.spec.backends, *manifest.spec.platforms))
            message = f"the component {manifest.name} is for {made_for}, which the recipe {recipe.name} is not"
            raise InputError("wrong-component", message, f"pass `--without {manifest.name}` or choose another recipe")
    return list(chosen.values())


def amended(recipe: Recipe, recipe_file: Path | None, earlier: Choice, new: Choice) -> Choice:
    """Merge new --with and --without words into the earlier ones. A component that they do not name stays."""
    (had, lacked), (with_, without) = (map(_words, choice) for choice in (earlier, new))
    if not (had or lacked) or EVERY in map(str.lower, without):
        return new
    if not (with_ or without):
        return earlier
    catalogue = ComponentCatalogue(recipe, recipe_file)
    defaults = catalogue.defaults()
    known = [*(catalogue.find(word, [Path()], defaults) for word in had), *defaults]

    def package(word: str) -> str:
        return EVERY if word.lower() == EVERY else catalogue.find(word, [Path()], known).package

    wanted = set(map(package, with_))
    named = wanted | set(map(package, without))
    only_added = set(map(package, had)) - {each.package for each in defaults} - wanted
    return (
        (*(word for word in had if package(word) not in named), *with_),
        (
            *(word for word in lacked if package(word) not in wanted and word not in without),
            *(word for word in without if package(word) not in only_added),
        ),
    )


def suits(manifest: Manifest, recipe: Recipe) -> bool:
    spec = manifest.spec
    on_backend = not spec.backends or recipe.backend in spec.backends
    return on_backend and (not spec.platforms or not set(spec.platforms).isdisjoint(recipe.platforms))


def describe(manifests: Iterable[Manifest]) -> list[str]:
    """One line for each, for the dry run."""
    lines = []
    for manifest in manifests:
        build = manifest.spec.build
        needs = ", ".join(need.replace("same-", "") for need in build.needs)
        words = [f"{'the wheel' if manifest.prebuilt else 'built from'} {manifest.origin}"]
        words += [f"needs {needs}"] * bool(needs) + [f"a long build, {build.gb_per_job:g} GB a job"] * bool(build.hours)
        lines.append(f"{manifest.package} {manifest.spec.version}: {'; '.join(words)}")
    return lines


def planned(manifests: Iterable[Manifest]) -> dict[str, dict[str, Any]]:
    """The dry run's counterpart of the receipt's `components`."""
    return {manifest.package: to_json(state(manifest, "planned")) for manifest in manifests}


def state(manifest: Manifest, status: str, **details: Any) -> ComponentState:
    return ComponentState(status, manifest.name, manifest.spec.version, manifest.origin, manifest.digest(), **details)


def is_installed(manifest: Manifest, receipt: Receipt) -> bool:
    known = receipt.components.get(manifest.package)
    present = any(package.name == manifest.package for package in receipt.layer("component"))
    return present and known is not None and (known.status, known.digest) == ("installed", manifest.digest())


def standing(state: ComponentState) -> str:
    """A component's state in words, with the device that its check ran on."""
    if state.status != "installed" or state.check is None:
        kept = f", {state.kept} stays" if state.kept else ""
        return f"{state.status}{kept}; {textwrap.shorten(state.reason, 80, placeholder=' ...')}"
    if state.check.status == "skip":
        return "installed; its check needs a GPU"
    return f"installed; checked on the {'CPU' if state.check.device == 'cpu' else 'GPU'}"


class ComponentCatalogue:
    """The manifests that a recipe may use: in vendor/ beside it and its parents, then the shipped ones."""

    def __init__(self, recipe: Recipe, recipe_file: Path | None) -> None:
        from torchrig.locks import find  # It brings yaml, which an install with nothing to do does without.

        self._recipe = recipe
        files = (file for _, file in find.lineage(recipe, recipe_file))
        self._sites = [file.parent for file in files if file and not find.is_shipped(file)]
        roots = reversed([*self._sites, paths.data()])
        found = (path.parent for root in roots for path in sorted(root.glob(f"vendor/*/{MANIFEST_FILE}")))
        self._folders = {layers.normalize(folder.name): folder for folder in found}
        self._loaded: dict[Path, Manifest] = {}

    def defaults(self) -> list[Manifest]:
        return _one_per_package(self.find(word, self._sites, []) for word in self._recipe.components)

    def lockable(self) -> list[Manifest]:
        """The recipe's components and their alternatives."""
        defaults = self.defaults()
        packages = {manifest.package for manifest in defaults}
        others = (each for each in self._every() if each not in defaults) if defaults else ()
        return [*defaults, *(each for each in others if each.package in packages and suits(each, self._recipe))]

    def find(self, word: str, anchors: Sequence[Path], defaults: Sequence[Manifest]) -> Manifest:
        if is_recipe_file(word):
            places = [paths.absolute(anchor / Path(word).expanduser()) for anchor in anchors or [Path()]]
            path = next((place for place in places if place.exists()), places[0])
            return self._load(path.parent if path.name == MANIFEST_FILE else path)
        if folder := self._folders.get(layers.normalize(word)):
            return self._load(folder)
        package, _, version = re.sub("==|@", "=", word).partition("=")
        matches = [
            manifest
            for manifest in (*defaults, *self._every())
            if layers.normalize(package) in (manifest.package, layers.normalize(manifest.name))
            and f"{manifest.spec.version}.".startswith(f"{version}." if version else "")
        ]
        if not matches:
            names = [folder.name for folder in self._folders.values()]
            raise InputError("unknown-component", f"there is no component named `{word}`", suggestion(word, names))
        return matches[0]

    def _every(self) -> list[Manifest]:
        return list(map(self._load, self._folders.values()))

    def _load(self, folder: Path) -> Manifest:
        from torchrig.components import manifest  # It brings pydantic.

        if folder not in self._loaded:
            self._loaded[folder] = manifest.load(folder)
        return self._loaded[folder]


def _words(values: Iterable[str]) -> list[str]:
    """`--with a,b` is `--with a --with b`."""
    parts = (part for value in values for part in ([value] if Path(value).exists() else value.split(",")))
    return [word for part in parts if (word := part.strip())]


def _one_per_package(manifests: Iterable[Manifest]) -> list[Manifest]:
    chosen: dict[str, Manifest] = {}
    for manifest in manifests:
        if (rival := chosen.setdefault(manifest.package, manifest)) != manifest:
            message = f"{rival.name} and {manifest.name} are alternatives: each gives {manifest.package}"
            raise InputError("usage", message, "keep one of the two")
    if len({manifest.name for manifest in chosen.values()}) < len(chosen):
        raise InputError("usage", "two components lie in folders of the same name", "rename one of the folders")
    return list(chosen.values())
