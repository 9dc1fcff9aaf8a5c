"""A file that an index or a folder offers, and which of them a target can install."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from torchrig.dist.layers import normalize
from torchrig.dist.target import Target, host_platform

_WHEEL = re.compile(r"(?P<name>[\w.]+)-(?P<version>[\w.!+]+)(-\d[\w.]*)?-(?P<tag>[\w.]+-[\w.]+-[\w.]+)\.whl")
_SDIST = re.compile(r"(?P<name>[\w.-]+)-(?P<version>\d[\w.!+]*)(?P<tag>)\.(tar\.gz|zip)")


@dataclass(frozen=True)
class Link:
    filename: str
    name: str
    version: Version
    tag: str  # As in "cp311-cp311-win_amd64"; empty for a source archive.
    location: Path | str = field(repr=False)  # A URL may hold a token.
    sha256: str = ""  # Where the index publishes one.
    requires_python: str = ""
    yanked: bool = False

    @classmethod
    def parse(
        cls, filename: str, location: Path | str, sha256: str = "", requires_python: str = "", yanked: bool = False
    ) -> Link | None:
        """None for a file that is no package. The patterns admit no path, so `filename` is safe to store under."""
        if not (match := _WHEEL.fullmatch(filename) or _SDIST.fullmatch(filename)):
            return None
        try:
            version = Version(match["version"])
        except InvalidVersion:
            return None
        return cls(filename, normalize(match["name"]), version, match["tag"], location, sha256, requires_python, yanked)

    def tags(self) -> list[tuple[str, str, str]]:
        pythons, abis, platforms = (part.split(".") for part in self.tag.split("-")) if self.tag else ([], [], [])
        return [(python, abi, platform) for python in pythons for abi in abis for platform in platforms]


def installable(links: Iterable[Link], target: Target) -> list[Link]:
    """The files that this target can use: the newest version first, and within it the best wheel."""
    ranks = _tag_ranks(target)
    ranked = []
    for link in links:
        fits = [ranks[tag] for tag in link.tags() if tag in ranks] if link.tag else [len(ranks)]
        if fits and _admits_python(link, target):
            ranked.append((link.version, -min(fits), link))
    return [link for *_, link in sorted(ranked, key=lambda entry: entry[:2], reverse=True)]


def platform_tags(platform: str) -> list[str]:
    from packaging import tags

    if platform == host_platform():
        return list(tags.platform_tags())
    os_name, _, cpu = platform.partition("-")
    if os_name == "windows":
        return ["win_amd64" if cpu == "x86_64" else "win_arm64"]
    if os_name == "macos":
        return list(tags.mac_platforms((14, 0), "arm64" if cpu == "aarch64" else cpu))
    # glibc 2.28, as for the locks.
    names = [f"manylinux_2_{minor}" for minor in range(28, 4, -1)] + ["manylinux2014", "manylinux2010", "manylinux1"]
    return [f"{name}_{cpu}" for name in (*names, "linux")]


@cache
def _tag_ranks(target: Target) -> dict[tuple[str, str, str], int]:
    from packaging import tags

    python = tuple(map(int, target.python_minor.split(".")))
    interpreter = f"cp{python[0]}{python[1]}"
    platforms = platform_tags(target.platform)
    usable = [
        *tags.cpython_tags(python, [interpreter], platforms),
        *tags.compatible_tags(python, interpreter, platforms),
    ]
    return {(tag.interpreter, tag.abi, tag.platform): rank for rank, tag in enumerate(usable)}


def _admits_python(link: Link, target: Target) -> bool:
    try:
        return SpecifierSet(link.requires_python).contains(target.python_version, prereleases=True)
    except InvalidSpecifier:  # pip passes over a malformed Requires-Python too.
        return True
