"""Joining one resolution per target into a single requirements file with markers."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from packaging.version import Version

from torchrig.dist import pins
from torchrig.dist.package import Package
from torchrig.dist.target import Target
from torchrig.locks.header import LockHeader


def render(digest: str, resolved: Mapping[Target, Sequence[Package]], notes: Mapping[str, str]) -> str:
    head = LockHeader.of(digest, resolved, notes)
    users: dict[tuple[str, str], list[Target]] = defaultdict(list)
    hashes: dict[tuple[str, str], set[str]] = defaultdict(set)
    for target, packages in resolved.items():
        for package in packages:
            users[package.name, package.version].append(target)
            hashes[package.name, package.version].update(package.hashes)
    lines = []
    for name, version in sorted(users, key=lambda pin: (pin[0], Version(pin[1]))):
        marker = _marker(users[name, version], head)
        requirement = f"{name}=={version} ; {marker}" if marker else ""
        admitted = tuple(sorted(hashes[name, version]))
        lines.append(Package(name, version, "ordinary", hashes=admitted, requirement=requirement))
    return head.render() + pins.render(lines)


def _marker(targets: Sequence[Target], head: LockHeader) -> str:
    """A marker that, among the lock's targets, is true for exactly these."""
    platforms_by_pythons: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for platform in head.platforms:
        if pythons := tuple(target.python_minor for target in targets if target.platform == platform):
            platforms_by_pythons[pythons].append(platform)
    alternatives = [
        " and ".join(filter(None, (on_platform, on_python)))
        for pythons, platforms in platforms_by_pythons.items()
        for on_platform in _platform_tests(platforms, head.platforms)
        for on_python in _python_tests(pythons, head.pythons)
    ]
    return " or ".join(alternatives)


def _platform_tests(chosen: Sequence[str], every: Sequence[str]) -> list[str]:
    if len(chosen) == len(every):
        return [""]
    values = {platform: Target(platform, "3.0").markers() for platform in every}
    tests = []
    for platform in chosen:
        system = values[platform]["sys_platform"]
        test = f"sys_platform == '{system}'"
        if any(values[other]["sys_platform"] == system for other in every if other not in chosen):
            test += f" and platform_machine == '{values[platform]['platform_machine']}'"
        tests.append(test)
    return list(dict.fromkeys(tests))


def _python_tests(chosen: Sequence[str], every: Sequence[str]) -> list[str]:
    if len(chosen) == len(every):
        return [""]
    if len(chosen) > 1 and tuple(chosen) == tuple(every[-len(chosen) :]):
        return [f"python_version >= '{chosen[0]}'"]
    if len(chosen) > 1 and tuple(chosen) == tuple(every[: len(chosen)]):
        return [f"python_version <= '{chosen[-1]}'"]
    return [f"python_version == '{minor}'" for minor in chosen]
