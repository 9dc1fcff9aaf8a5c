"""The component lock: one resolution for the recipe's packages and every component. An install takes a subset.

The header says which names each component needs. As all versions come from the one resolution, any subset is
consistent.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from torchrig.base.files import read_user_text
from torchrig.components.manifest import Manifest
from torchrig.dist import pins
from torchrig.dist.needs import name_of
from torchrig.dist.package import Package
from torchrig.dist.target import Target
from torchrig.locks import find, header, make
from torchrig.locks.resolver import Resolver
from torchrig.recipes.schema import Recipe

_CORE = "core needs"


@dataclass(frozen=True)
class ComponentLock:
    """A component lock, read for one target."""

    head: header.LockHeader
    packages: Sequence[Package]

    @classmethod
    def parse(cls, text: str, target: Target) -> ComponentLock:
        head = header.parse(text.splitlines(), Path(find.COMPONENTS))
        assert head is not None
        return cls(head, pins.parse(text, target))

    def to_run(self, manifests: Iterable[Manifest]) -> list[Package]:
        """The whole ordinary layer of an environment with these components."""
        return self._named(_CORE, *(_key(manifest, "needs") for manifest in manifests))

    def to_build(self, manifest: Manifest) -> list[Package]:
        """What its build needs beyond torch."""
        return self._named(_key(manifest, "builds with"))

    def notes_for(self, same: Iterable[tuple[Manifest, Manifest]]) -> dict[str, str]:
        """Header notes for a bundle's lock. Each pair is an original manifest and its packed form."""
        notes = {_CORE: self.head.notes[_CORE]}
        for old, new in same:
            notes[_key(new, "needs")] = self.head.notes[_key(old, "needs")]
            notes[_key(new, "builds with")] = "-" if new.prebuilt else self.head.notes[_key(old, "builds with")]
        return notes

    def _named(self, *keys: str) -> list[Package]:
        names = {name for key in keys for name in self.head.notes[key].split()} - {"-"}
        return [package for package in self.packages if package.name in names]


def _key(manifest: Manifest, relation: str) -> str:
    return f"{manifest.package} {manifest.requirements_digest()[:16]} {relation}"


def fits(path: Path, recipe: Recipe, manifests: Iterable[Manifest], target: Target | None = None) -> bool:
    head = find.read_header(path)
    return bool(
        head and find.fits(path, recipe, target) and all(_key(each, "needs") in head.notes for each in manifests)
    )


def locked(
    recipe: Recipe, recipe_file: Path | None, manifests: Sequence[Manifest], target: Target, torch: str
) -> ComponentLock | None:
    """A lock is for the recipe's torch, which a nightly one need not be."""
    if torch.partition("+")[0] != header.public_versions(recipe)["torch"]:
        return None
    for path in find.candidates(recipe, recipe_file, find.COMPONENTS):
        if fits(path, recipe, manifests, target):
            return ComponentLock.parse(read_user_text(path, "lock"), target)
    return None


def resolved_now(
    resolver: Resolver,
    manifests: Sequence[Manifest],
    target: Target,
    prefer: Iterable[Package],
    others: Collection[str] = (),
) -> ComponentLock:
    earlier = "".join(f"{package.name}=={package.version}\n" for package in prefer)
    return ComponentLock.parse(resolve(resolver, manifests, [target], earlier, others)[0], target)


def resolve(
    resolver: Resolver,
    manifests: Sequence[Manifest],
    targets: Iterable[Target],
    earlier: str,
    others: Collection[str] = (),
) -> tuple[str, str]:
    """The component lock, and the ordinary lock that agrees with it.

    `earlier` has the versions to prefer. No index is asked for the components' own packages, or for `others`.
    """
    supplied = {*others, *(manifest.package for manifest in manifests)}
    groups = {_key(each, "needs"): each.spec.requirements for each in manifests}
    builds = {_key(each, "builds with"): each.spec.build.requirements for each in manifests}
    everything = [line for lines in (groups | builds).values() for line in lines]
    names: dict[str, set[str]] = {key: set() for key in (_CORE, *groups, *builds)}
    whole, core = {}, {}
    for target in targets:
        whole[target] = resolver.resolve(target, more=everything, prefer=pins.parse(earlier, target), without=supplied)
        core[target] = resolver.resolve(target, hold=whole[target])
        in_core = {package.name for package in core[target]}
        names[_CORE] |= in_core
        for key, lines in (groups | builds).items():
            share = resolver.resolve(target, more=lines, hold=whole[target], without=supplied) if lines else []
            names[key] |= {package.name for package in share} - in_core
            # A build gets the tools that it names itself, since the core may lack them where it is adopted.
            names[key] |= {package.name for package in share if key in builds and package.name in map(name_of, lines)}
    notes = {key: " ".join(sorted(found)) or "-" for key, found in names.items()}
    return make.render(resolver, whole, notes), make.render(resolver, core)
