"""Follows uv while it works: names each build, and stops downloads that the disk cannot hold."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from torchrig.base import console
from torchrig.install.vendor_layer import check_space

_BUILDING = re.compile(r"(?m)^ *Building (?:[\w.-]+ @ )?(\S+)$")
# uv announces each file of over a mebibyte that its cache lacks, where the server gives the size.
_DOWNLOADING = re.compile(r" *Downloading (\S+) \(([\d.]+)([KMGT])iB\)")
_DOWNLOADED = re.compile(r" *Downloaded (\S+)")


def built(report: str) -> set[str]:
    """What uv built in a run: `name==version`, or the URL of a direct reference."""
    return set(_BUILDING.findall(report))


@dataclass
class Watcher:
    cache: Path
    arriving: dict[str, int] = field(default_factory=dict)

    def __call__(self, line: str) -> None:
        if _BUILDING.match(line):
            console.say(f"  {line.strip()} from source")
        elif download := _DOWNLOADING.match(line):
            self.arriving[download[1]] = int(float(download[2]) * 1024 ** ("KMGT".index(download[3]) + 1))
            check_space(self.cache, sum(self.arriving.values()))
        elif done := _DOWNLOADED.match(line):
            self.arriving.pop(done[1], None)
