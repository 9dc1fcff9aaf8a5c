"""Reads the archives in AMD's device packages, and the marker by which a library finds them.

The source is shared/kpack in ROCm/rocm-systems: python/rocm_kpack/kpack.py and runtime/src/loader.cpp.
"""

import re
import struct
from typing import Any

from torchrig.audit.code import UNKNOWN, Bytes, Code, Container, Damaged

MAGIC = b"KPAK"
PLACEHOLDER = "@GFXARCH@"
_LARGEST_TABLE = 32 << 20
_LARGEST_MARKER = 64 << 10
_MOST_ITEMS = 256
_TARGET = re.compile(r"gfx(\d{2,3}[0-9a-f]|[\d-]+generic)(:[a-z]+[+-]){0,4}")


def archive(data: Bytes) -> Container:
    (table,) = struct.unpack_from("<8xQ", data)
    names = _listed(data[table : table + _LARGEST_TABLE], "gfx_arches")
    return Container("amd", tuple(Code(name if _TARGET.fullmatch(name) else UNKNOWN) for name in names))


def search_paths(data: Bytes, start: int, end: int) -> tuple[str, ...]:
    """Relative to the library's folder, with PLACEHOLDER for the GPU."""
    return _listed(data[start : min(end, start + _LARGEST_MARKER)], "kpack_search_paths")


def _listed(packed: bytes, key: str) -> tuple[str, ...]:
    """One list of strings from a MessagePack map. The rest, which may be large, is skipped."""
    import msgpack

    reader = msgpack.Unpacker(max_buffer_size=_LARGEST_TABLE, max_array_len=_MOST_ITEMS, max_map_len=_MOST_ITEMS)
    reader.feed(packed)
    for _ in range(min(reader.read_map_header(), _MOST_ITEMS)):
        if reader.unpack() != key:
            reader.skip()
            continue
        value: Any = reader.unpack()
        if isinstance(value, list) and value and all(isinstance(item, str) for item in value):
            return tuple(value)
    raise Damaged(f"its kpack data has no `{key}`")
