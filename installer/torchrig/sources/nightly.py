"""Nightly builds: which night a version is from, and the sets that each night offers."""

from __future__ import annotations

import datetime
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from packaging.version import Version

# AMD writes 2.15.0a0+rocm10.1.0a20260831, PyTorch 2.11.0.dev20260118+rocm7.1.
_DATE = re.compile(r"(?:(?<=\da)|(?<=\drc)|(?<=dev))20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?!\d)")


def date_of(version: Version) -> str | None:
    """The night, as in "20260831"; None for a release."""
    match = _DATE.search(str(version))
    return match[0] if match else None


def spelled(night: str) -> str:
    return f"{night[:4]}-{night[4:6]}-{night[6:]}"


def nearest(gone: Version, available: Iterable[Version]) -> Version | None:
    """The nightly closest in time; then one of the same release line, then the newer."""
    dated = [version for version in available if date_of(version) and version != gone]
    return max(
        dated,
        key=lambda version: (-abs(_day(version) - _day(gone)), version.release[:2] == gone.release[:2], version),
        default=None,
    )


def nights(offered: Mapping[str, Sequence[Version]]) -> list[str]:
    """Every night on which any of these packages was built, the newest first."""
    return sorted({night for versions in offered.values() for night in map(date_of, versions) if night}, reverse=True)


def of_night(offered: Mapping[str, Sequence[Version]], night: str) -> dict[str, list[Version]]:
    return {
        name: sorted({version for version in versions if date_of(version) == night}, reverse=True)
        for name, versions in offered.items()
    }


def candidate_sets(built: Mapping[str, Sequence[Version]], pins: Mapping[str, str]) -> Iterator[dict[str, Version]]:
    """One version of each package: first on the recipe's own release lines, then from the newest down.

    A night holds several torch lines. The wheels' requirements decide which companions go with each.
    """
    lines = [Version(pins[name]).release[:2] for name in built]

    def departs(versions: Sequence[Version]) -> bool:
        return [version.release[:2] for version in versions] != lines

    for versions in sorted(itertools.product(*built.values()), key=departs):
        yield dict(zip(built, versions, strict=True))


def _day(version: Version) -> int:
    night = date_of(version) or ""
    return datetime.date(int(night[:4]), int(night[4:6]), 1).toordinal() + int(night[6:])
