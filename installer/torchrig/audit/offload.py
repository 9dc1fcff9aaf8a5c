"""Reads clang's offload bundles, which hold HIP code: https://clang.llvm.org/docs/ClangOffloadBundler.html"""

import re
import struct
import zlib
from collections.abc import Iterator

from torchrig.audit.code import MOST_ENTRIES, UNKNOWN, Bytes, Code, Container, Damaged

_PLAIN, _COMPRESSED = b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB"
_EITHER = re.compile(_PLAIN + b"|" + _COMPRESSED + rb"[\x01-\x09]\0[\0\x01]\0")
_ENTRY = struct.Struct("<QQQ")  # Offset, size, and the length of its id.
# By version: the field with the whole bundle's size, which version 1 lacks, and where the stream starts.
_LAYOUTS = {1: (None, 20), 2: ("<I", 24), 3: ("<Q", 32)}
_ZLIB = 0
# The list of entries comes first, so only the start is inflated. zstd needs a whole block of 128 KiB for that.
_LIST_BYTES, _STREAM_BYTES = 16 << 10, 160 << 10
_MOST_BUNDLES = 20_000
_TARGET = re.compile(r"-(gfx[0-9a-z-]{2,20}(?::[a-z]{1,12}[+-]){0,4})$")


def containers(data: Bytes, start: int, end: int) -> Iterator[Container]:
    found, bundles, entries = _EITHER.search(data, start, end), 0, 0
    if not found and data[start : min(end, start + 4096)].strip(b"\0"):
        raise Damaged("its HIP section holds no bundle")
    while found:
        at = found.start()
        if found[0] == _PLAIN:
            ids, size = _entries(data[at : min(end, at + _LIST_BYTES)])
        else:
            head, size = _inflate(data, at, end)
            ids, _ = _entries(head)
        if at + size > end:
            raise Damaged("a HIP bundle runs past its section")
        bundles, entries = bundles + 1, entries + len(ids)
        if bundles > _MOST_BUNDLES or entries > MOST_ENTRIES:
            raise Damaged("it has more HIP bundles than any real library")
        targets = (_TARGET.search(name) for name in ids if not name.startswith("host-"))
        if codes := tuple(Code(target[1] if target else UNKNOWN) for target in targets):
            yield Container("amd", codes)
        found = _EITHER.search(data, at + size, end)


def _entries(head: bytes) -> tuple[list[str], int]:
    """The ids in a plain bundle, and its size."""
    if not head.startswith(_PLAIN):
        raise Damaged("a compressed HIP bundle holds something else")
    (count,), at = struct.unpack_from("<Q", head, len(_PLAIN)), len(_PLAIN) + 8
    ids, extent = [], 0
    for _ in range(count):
        offset, size, length = _ENTRY.unpack_from(head, at)
        at += _ENTRY.size + length
        if at > len(head):
            raise Damaged("the list of a HIP bundle's entries does not end")
        ids.append(head[at - length : at].decode("ascii", "replace"))
        extent = max(extent, offset + size)
    return ids, max(extent, at)


def _inflate(data: Bytes, at: int, end: int) -> tuple[bytes, int]:
    """The start of the plain bundle inside, and how many bytes are known to belong to the compressed one."""
    version, method = struct.unpack_from("<HH", data, at + len(_COMPRESSED))
    if version not in _LAYOUTS:
        raise Damaged(f"a HIP bundle is compressed in version {version} of the format, which is not known")
    size_field, header = _LAYOUTS[version]
    size = struct.unpack_from(size_field, data, at + 8)[0] if size_field else None
    stream = data[at + header : min(at + size if size else end, at + _STREAM_BYTES)]
    if method == _ZLIB:
        return zlib.decompressobj().decompress(stream, _LIST_BYTES), size or header
    import zstandard

    return zstandard.ZstdDecompressor().stream_reader(stream).read(_LIST_BYTES), size or header
