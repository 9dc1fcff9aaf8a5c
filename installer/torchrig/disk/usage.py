"""How much room folders take, where most files are hard links."""

import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from torchrig.base.files import any_length


@dataclass(frozen=True)
class DiskUse:
    total: int  # Bytes, with each file counted once.
    own: int  # The part that nothing else links to, which deleting would free.


def measure(paths: Iterable[Path]) -> DiskUse:
    links: Counter[tuple[int, int]] = Counter()
    files = {}
    for path in (file for each in paths for file in _files(any_length(each))):
        with suppress(OSError):
            status = os.lstat(path)
            files[status.st_dev, status.st_ino] = status.st_size, status.st_nlink
            links[status.st_dev, status.st_ino] += 1
    own = (size for key, (size, count) in files.items() if links[key] >= count)
    return DiskUse(sum(size for size, _ in files.values()), sum(own))


def _files(path: str) -> Iterable[str]:
    if not os.path.isdir(path):
        return [path]
    return (os.path.join(parent, name) for parent, _, names in os.walk(path) for name in names)


def in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
