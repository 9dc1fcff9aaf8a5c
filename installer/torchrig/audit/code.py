"""Device code as values. A container is what one source file compiled to: the same kernels for several targets."""

import mmap
from dataclasses import dataclass

Bytes = bytes | mmap.mmap
# Bounds the work on one file. cuBLASLt, the largest library seen, has under 6,000 entries.
MOST_ENTRIES = 100_000
UNKNOWN = "unknown"


class Damaged(Exception):
    """A file that is not what its format says. The message says where."""


@dataclass(frozen=True)
class Code:
    target: str  # As in sm_90a, compute_80 (PTX) or gfx90a:xnack-; UNKNOWN for a kind that is not read.
    ptx_isa: tuple[int, int] | None = None


@dataclass(frozen=True)
class Container:
    vendor: str  # "nvidia" or "amd".
    codes: tuple[Code, ...]
    hollow: bool = False  # It holds no kernel, as when nvcc compiles a file of host code.

    @property
    def targets(self) -> set[str]:
        return {code.target for code in self.codes}
