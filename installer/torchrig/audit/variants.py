"""Packages that ship a library several times over, and load one: for each toolkit, GPU or FFmpeg."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_TOOLKIT = re.compile(r"(?<![a-z])(cuda|cu|rocm|hip)_?(\d{2,4})(?!\d)")


@dataclass(frozen=True)
class Variant:
    path: str
    vendor: str
    digits: str  # 126 is CUDA 12.6, and 714 is ROCm 7.14.


def by_toolkit(paths: Iterable[str]) -> list[list[Variant]]:
    """The sets of files whose names differ only in a toolkit, as libbitsandbytes_cuda126.so and _rocm71.so do."""
    sets: dict[str, list[Variant]] = {}
    for path in paths:
        if found := _TOOLKIT.search(path, path.rfind("/") + 1):
            variant = Variant(path, "nvidia" if found[1].startswith("cu") else "amd", found[2])
            sets.setdefault(path[: found.start()] + path[found.end() :], []).append(variant)
    return [variants for variants in sets.values() if len(variants) > 1]


def for_release(variants: list[Variant], vendor: str, release: tuple[int, ...]) -> tuple[list[Variant], bool]:
    """Those that a torch with this toolkit may load, and whether that is certain."""
    own = [variant for variant in variants if variant.vendor == vendor]
    major = str(release[0])
    if exact := [variant for variant in own if variant.digits in (major, "".join(map(str, release)))]:
        return exact, True
    return [variant for variant in own if variant.digits.startswith(major)], False


def family(path: str) -> str:
    """Shared by files whose names differ only in a closing number, as libtorchcodec_core4.so and _core8.so do."""
    return re.sub(r"\d+[af]?(?=\.[^/]*$)", "#", path, count=1)
