"""Exact pins with hashes, in the requirements format that locks are kept in."""

from __future__ import annotations

from packaging.requirements import Requirement
from collections.abc import Iterable
from torchrig.dist.layers import normalize
from packaging.requirements import Requirement
import re
from collections.abc import Iterable

from torchrig.dist.layers import normalize
from torchrig.dist.package import Package
from torchrig.dist.target import Target

_HASH = re.compile(r"\s*--hash=sha256:([0-9a-f]{64})")


def parse(lock_text: str, target: Target) -> list[Package]:
    """The `name==version` pins of a lock that apply to this target."""
    markers = target.markers()
    pins = []
    for line in lock_text.replace("\\\n", " ").splitlines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        requirement = Requirement(line.partition("--hash")[0].strip())
        if requirement.marker is None or requirement.marker.evaluate(markers):
            version = str(requirement.specifier).removeprefix("==")
            hashes = tuple(_HASH.findall(line))
            pins.append(Package(normalize(requirement.name), version, "ordinary", "lock", hashes=hashes))
    return pins


def render(packages: Iterable[Package]) -> str:
    lines = (
        [package.requirement or f"{package.name}=={package.version}", *(f"--hash=sha256:{h}" for h in package.hashes)]
        for package in packages
    )
    return "".join(" \\\n    ".join(words) + "\n" for words in lines)


def unmet(requirements: Iterable[str], locked: Iterable[Package]) -> list[str]:
    versions = {package.name: package.version for package in locked}
    named = ((text, Requirement(text)) for text in requirements)
    return [
        text
        for text, each in named
        if (version := versions.get(normalize(each.name))) is None
        or not each.specifier.contains(version, prereleases=True)
    ]


