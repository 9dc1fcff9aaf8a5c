"""Which installed packages a set of requirements leads to."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

from packaging.requirements import Requirement

from torchrig.dist.distributions import Distribution
from torchrig.dist.layers import normalize
from torchrig.dist.target import Target


def declared(distribution: Distribution, target: Target, extra: str = "") -> Iterator[Requirement]:
    """What a package's metadata asks for on the target: always, or else what one of its extras adds."""
    markers = target.markers() | {"extra": extra}
    for line in distribution.requires():
        # Most lines belong to extras that nobody asked for, and parsing is what takes the time.
        if ("extra" in line.partition(";")[2]) != bool(extra) and (extra or " or " not in line):
            continue
        with suppress(ValueError):  # Old metadata has lines and markers that no installer reads strictly.
            need = Requirement(line)
            if need.marker is None or need.marker.evaluate(markers):
                yield need


def closure(roots: Iterable[str], installed: Mapping[str, Distribution], target: Target) -> dict[str, str]:
    """Each name that the roots need at any depth, with the package that first asked for it ("" for a root)."""
    needed: dict[str, str] = {}
    for requirement, parent in walk(roots, installed, target):
        needed.setdefault(normalize(requirement.name), parent)
    return needed


def walk(roots: Iterable[str], installed: Mapping[str, Distribution], target: Target) -> list[tuple[Requirement, str]]:
    """Every requirement on the way, with the package that states it."""
    visited: set[tuple[str, str]] = set()
    pending = [(Requirement(root), "") for root in roots]
    for requirement, _ in pending:
        name = normalize(requirement.name)
        for extra in ("", *requirement.extras):
            if name in installed and (name, extra) not in visited:
                visited.add((name, extra))
                pending += [(child, name) for child in declared(installed[name], target, extra)]
    return pending


def name_of(requirement: str) -> str:
    return normalize(Requirement(requirement).name)
