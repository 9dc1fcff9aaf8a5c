"""Which installed packages a set of requirements leads to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from packaging.requirements import InvalidRequirement, Requirement

from torchrig.distributions import Distribution
from torchrig.layers import normalize
from torchrig.target import Target


def closure(roots: Iterable[str], installed: Mapping[str, Distribution], target: Target) -> dict[str, str]:
    """Each name that the roots need at any depth, with the package that first asked for it ("" for a root)."""
    markers = target.markers()
    needed: dict[str, str] = {}
    visited: set[tuple[str, str]] = set()
    pending = [(Requirement(root), "") for root in roots]
    for requirement, parent in pending:
        name = normalize(requirement.name)
        needed.setdefault(name, parent)
        extras = [extra for extra in ("", *requirement.extras) if (name, extra) not in visited]
        visited.update((name, extra) for extra in extras)
        for text in installed[name].requires() if extras and name in installed else ():
            if "extra" in text and extras == [""] and " or " not in text.partition(";")[2] and "extra ==" in text:
                continue  # Most lines are of this kind, and parsing them all is slow.
            try:
                child = Requirement(text)
            except InvalidRequirement:
                continue
            if child.marker is None or any(child.marker.evaluate(markers | {"extra": extra}) for extra in extras):
                pending.append((child, name))
    return needed


def name_of(requirement: str) -> str:
    return normalize(Requirement(requirement).name)
