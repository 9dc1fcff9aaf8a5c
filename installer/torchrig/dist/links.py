"""A file that an index or a folder offers, and which of them a target can install."""

from __future__ import annotations

from packaging import tags
from packaging.tags import Tag, parse_tag
from packaging.utils import parse_sdist_filename, parse_wheel_filename
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from torchrig.dist.layers import normalize
from torchrig.dist.target import Target, host_platform

_PLAIN_FILENAME = re.compile(r"\w[\w.!+-]*")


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
    metadata: str | None = None  # The sha256 of its PEP 658 metadata file; "" for one without a hash.

    @classmethod
    def parse(
        cls, filename: str, location: Path | str, sha256: str = "", requires_python: str = "", yanked: bool = False
    ) -> Link | None:
        """None for a file that is no package. A `filename` that passes holds no path, so it is safe to store under."""
        is_wheel = filename.endswith(".whl")
        try:
            name, version = (parse_wheel_filename if is_wheel else parse_sdist_filename)(filename)[:2]
        except ValueError:
            return None
        tag = "-".join(filename.removesuffix(".whl").split("-")[-3:]) if is_wheel else ""
        link = cls(filename, name, version, tag, location, sha256, requires_python, yanked)
        return link if _PLAIN_FILENAME.fullmatch(filename) else None

    def tags(self) -> frozenset[Tag]:
        return parse_tag(self.tag) if self.tag else frozenset()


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
def _tag_ranks(target: Target) -> dict[Tag, int]:
    python = tuple(map(int, target.python_minor.split(".")))
    interpreter = f"cp{python[0]}{python[1]}"
    platforms = platform_tags(target.platform)
    usable = [
        *tags.cpython_tags(python, [interpreter], platforms),
        *tags.compatible_tags(python, interpreter, platforms),
    ]
    return {tag: rank for rank, tag in enumerate(usable)}


def _admits_python(link: Link, target: Target) -> bool:
    try:
        return SpecifierSet(link.requires_python).contains(target.python_version, prereleases=True)
    except InvalidSpecifier:  # pip passes over a malformed Requires-Python too.
        return True
