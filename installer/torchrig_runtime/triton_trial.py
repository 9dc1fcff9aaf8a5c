"""The smallest Triton kernel. Triton reads a kernel's source, so it needs a file."""

from typing import Any

import triton
import triton.language as tl


def _add_one(pointer):  # type: ignore[no-untyped-def]  # Triton would take annotations for its own.
    places = pointer + tl.arange(0, 16)
    tl.store(places, tl.load(places) + 1)


add_one: Any = triton.jit(_add_one)
