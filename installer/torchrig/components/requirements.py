"""The pins that components need in one environment: from a lock where one fits, else resolved now."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from torchrig.base import console
from torchrig.components import component_lock as lock
from torchrig.components.component_lock import ComponentLock
from torchrig.components.manifest import Manifest
from torchrig.dist import distributions, pins
from torchrig.dist.package import Package
from torchrig.locks import find
from torchrig.locks.resolver import Resolver
from torchrig.recipes.schema import Recipe
from torchrig.sources.uv import Uv
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt


@dataclass
class ComponentRequirements:
    recipe: Recipe
    recipe_file: Path | None
    generation: Generation
    receipt: Receipt
    uv: Uv
    chosen: Sequence[Manifest]
    _found: dict[frozenset[str], ComponentLock] = field(default_factory=dict)

    def to_build(self, manifest: Manifest) -> list[Package]:
        return self._pins([manifest]).to_build(manifest) if manifest.spec.build.requirements else []

    def to_run(self, together: Sequence[Manifest]) -> ComponentLock | None:
        """Versions that suit all of these and the core. None if they need nothing."""
        return self._pins(together) if any(each.spec.requirements for each in together) else None

    def _pins(self, manifests: Sequence[Manifest]) -> ComponentLock:
        key = frozenset(manifest.package for manifest in manifests)
        if key not in self._found:
            self._found[key] = self._locked(manifests) or self._resolved(manifests)
        return self._found[key]

    def _locked(self, manifests: Sequence[Manifest]) -> ComponentLock | None:
        if self.receipt.adopted:
            return None
        return lock.locked(self.recipe, self.recipe_file, manifests, self.receipt.target, self.receipt.torch)

    def _resolved(self, manifests: Sequence[Manifest]) -> ComponentLock:
        target, vendor = self.receipt.target, self.receipt.layer("vendor")
        installed = distributions.installed(self.generation.site_folders(self.receipt))
        needs = [line for package in vendor if package.name in installed for line in installed[package.name].requires()]
        as_installed = replace(self.recipe.vendor, packages={each.name: each.version for each in vendor})
        resolver = Resolver(replace(self.recipe, vendor=as_installed), self.uv, needs)
        nearest = pins.parse(find.nearest_lock(self.recipe, self.recipe_file, find.COMPONENTS), target)
        preferred = {package.name: package for package in (*nearest, *self.receipt.layer("ordinary"))}
        names = ", ".join(manifest.name for manifest in manifests)
        with console.step(f"No lock has the requirements of {names} for this environment; resolving them now"):
            supplied = {manifest.package for manifest in self.chosen}
            return lock.resolved_now(resolver, manifests, target, preferred.values(), supplied)
