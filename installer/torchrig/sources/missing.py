"""Says exactly what an index lacks, and what it has instead."""

from __future__ import annotations

from collections.abc import Sequence

from packaging.requirements import Requirement
from packaging.version import Version

from torchrig.base import hints
from torchrig.base.errors import RigError
from torchrig.dist.links import Link, installable, platform_tags
from torchrig.dist.target import Target
from torchrig.dist.versions import exact_pin
from torchrig.sources import nightly

CODES = ("wheel-missing", "no-wheel-for-python", "no-wheel-for-platform", "nightly-expired")
_VERSIONS_SHOWN = 6


def explain(wanted: Requirement, parent: Link | None, offered: Sequence[Link], index: str, target: Target) -> RigError:
    what = f"{wanted.name}{wanted.specifier}" + (f", which {parent.name} {parent.version} needs," if parent else "")
    if matching := [link for link in offered if wanted.specifier.contains(link.version, prereleases=True)]:
        return _wrong_target(what, matching, index, target)
    usable = sorted({link.version for link in installable(offered, target)}, reverse=True)
    pin = exact_pin(wanted.specifier)
    if pin and not parent and nightly.date_of(pin):
        return expired(wanted.name, pin, usable, index)
    if not offered:
        return RigError(
            "wheel-missing",
            f"{what} is not on {index}: it has no package of that name",
            "check the index's address; a mirror has to hold every vendor package, and one that needs a login "
            "may answer as if it had none",
        )
    versions = ", ".join(map(str, usable[:_VERSIONS_SHOWN])) or "no version"
    return RigError(
        "wheel-missing",
        f"{what} is not on {index}; for {target.label} it has {versions}",
        "name an index that has it with --vendor-index, or pin another release in a recipe of your own",
    )


def together(errors: Sequence[RigError]) -> RigError:
    """One error for all the gaps, so that a mirror is mended in one go. It has the first one's code and hint."""
    if len(errors) == 1:
        return errors[0]
    first, others = errors[0].finding, [error.finding.message for error in errors[1:]]
    evidence = "\n".join([f"{len(errors)} vendor packages are missing, and they may need more. The others:", *others])
    return RigError(first.code, first.message, first.hint, evidence=evidence)


def expired(name: str, pin: Version, available: Sequence[Version], index: str) -> RigError:
    nearest = nightly.nearest(pin, available)
    instead = f"the nearest is {nearest}" if nearest else "it has no other night of that package"
    return RigError(
        "nightly-expired",
        f"the nightly {name} {pin} is no longer on {index}; {instead}",
        f"`{hints.tool_command('install', '--channel', 'nightly', '--upgrade')}`, with the same --recipe and "
        "--prefix, moves to the newest complete night",
    )


def _wrong_target(what: str, links: Sequence[Link], index: str, target: Target) -> RigError:
    tags = {tag for link in links for tag in link.tags()}
    platforms = {*platform_tags(target.platform), "any"}
    pythons = {tag.interpreter for tag in tags if tag.platform in platforms}
    if pythons:
        minors = sorted(int(python[3:]) for python in pythons if python.startswith("cp3") and python[3:].isdigit())
        has = ", ".join(f"3.{minor}" for minor in minors) or links[0].requires_python or ", ".join(sorted(pythons))
        return RigError(
            "no-wheel-for-python",
            f"{what} has no wheel for Python {target.python_minor} on {index}, only for Python {has}",
            "start install.py with one of those, or set `python:` to one in a recipe of your own",
        )
    has = ", ".join(sorted({tag.platform for tag in tags}))
    return RigError(
        "no-wheel-for-platform",
        f"{what} has no wheel for this {target.platform} system on {index}, only for {has}",
        "choose another recipe (`torchrig recipes`); manylinux_2_N wheels need glibc 2.N, which `ldd --version` shows",
    )
