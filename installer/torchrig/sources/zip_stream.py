"""Unpacks a zip from the front, as its bytes come, and at the end holds the result against its central directory.

Only a plain archive passes. The layout is that of PKWARE's APPNOTE.TXT, sections 4.3.7, 4.3.9 and 4.5.3.
"""

from __future__ import annotations

import hashlib
import os
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from torchrig.base.files import any_length

_HEADER = struct.Struct("<4s2xHH4xIIIHH")
_MEMBER_MARK, _DESCRIPTOR_MARK = b"PK\x03\x04", b"PK\x07\x08"
_SIZES_FOLLOW = 0x8
_HARMLESS_FLAGS = 0x806  # A UTF-8 name, and the compression level.
_SEE_ZIP64 = 0xFFFFFFFF
# No part is empty or ends in a dot, so none is "..", and none means something else on Windows.
_PLAIN_PATH = re.compile(r'(?:[^\x00-\x1f/\\:*?"<>|]+(?<![. ])(?:/|\Z))+')
# Pieces of this size stay in the processor's cache, and the allocator uses their memory again.
_INPUT_BYTES = 2**16
_OUTPUT_BYTES = 2**18
_BATCH_PIECES = 8


class NotPlain(Exception):
    """The archive is broken or unusual. That is for a reader of the whole file to judge."""


@dataclass(frozen=True)
class Unpacked:
    size: int
    mtime_ns: int
    sha256: str
    is_program: bool


def unpack(blocks: Iterator[bytes], archive: Path, folder: Path, on_file: Callable[[str], None]) -> dict[str, Unpacked]:
    """`archive` has to be whole once `blocks` ends. `on_file` hears of each file that has met its own checksum."""
    stream, base = _Stream(blocks), any_length(folder) + os.sep
    seen, hashes, folders = [], {}, set()
    try:
        while stream.peek(len(_MEMBER_MARK)) == _MEMBER_MARK:
            member = _Member(stream)
            if member.name.endswith("/"):
                if any(member.content()):
                    raise NotPlain(f"the folder {member.name} has content")
            else:
                path = base + member.name.replace("/", os.sep)
                if (parent := os.path.dirname(path)) not in folders:
                    os.makedirs(parent, exist_ok=True)
                    folders.add(parent)
                hashes[member.name] = _write(member.content(), path)
                on_file(member.name)
            seen.append(member.facts)
        end = stream.position
        for _ in blocks:
            pass
        with zipfile.ZipFile(archive) as whole:
            listed = whole.infolist()
            if whole.start_dir != end or seen != sorted(map(_facts, listed)):
                raise NotPlain("its directory does not list the members that it holds")
    except (zlib.error, struct.error, zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise NotPlain(str(error)) from error
    return {each.filename: _finish(each, base, hashes[each.filename]) for each in listed if not each.is_dir()}


def _facts(entry: zipfile.ZipInfo) -> tuple[object, ...]:
    flags, sizes = entry.flag_bits & ~_HARMLESS_FLAGS, (entry.CRC, entry.compress_size, entry.file_size)
    return entry.header_offset, entry.filename, flags, entry.compress_type, *sizes


def _write(content: Iterator[bytes | memoryview], path: str) -> str:
    """A large file is hashed and written by a second thread, since one thread could not keep up with a fast link."""
    digest = hashlib.sha256()

    def put(pieces: list[bytes | memoryview]) -> None:
        for piece in pieces:
            digest.update(piece)
            file.write(piece)

    with open(path, "xb") as file:  # "x", since two members may have one name.
        batch = list(islice(content, _BATCH_PIECES))
        if len(batch) == _BATCH_PIECES:
            with ThreadPoolExecutor(1) as helper:
                while batch:
                    writing = helper.submit(put, batch)
                    batch = list(islice(content, _BATCH_PIECES))
                    writing.result()
        put(batch)
    return digest.hexdigest()


def _finish(entry: zipfile.ZipInfo, base: str, sha256: str) -> Unpacked:
    """Only the directory says which files are programs."""
    path = base + entry.filename.replace("/", os.sep)
    if entry.external_attr >> 16 & 0o111:
        os.chmod(path, os.stat(path).st_mode | 0o111)
    status = os.stat(path)
    return Unpacked(status.st_size, status.st_mtime_ns, sha256, bool(status.st_mode & 0o100))


class _Stream:
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self.position = 0
        self._blocks, self._rest = blocks, memoryview(b"")

    def some(self, limit: int) -> memoryview:
        """The next bytes, at least one. They stay until they are skipped."""
        self.peek(1)
        return self._rest[:limit]

    def peek(self, count: int) -> memoryview:
        while len(self._rest) < count:
            if not (block := next(self._blocks, b"")):
                raise NotPlain("it ends early")
            self._rest = memoryview(bytes(self._rest) + block)
        return self._rest[:count]

    def skip(self, count: int) -> None:
        self.position += count
        self._rest = self._rest[count:]

    def read(self, count: int) -> bytes:
        data = bytes(self.peek(count))
        self.skip(count)
        return data


class _Member:
    def __init__(self, stream: _Stream) -> None:
        self._stream, offset = stream, stream.position
        _, flags, method, crc, packed, size, name_bytes, extra_bytes = _HEADER.unpack(stream.read(_HEADER.size))
        self.name, extra = stream.read(name_bytes).decode(), stream.read(extra_bytes)
        flags &= ~_HARMLESS_FLAGS
        self._deflated, self._sizes_follow = method == zipfile.ZIP_DEFLATED, flags == _SIZES_FOLLOW
        if not _PLAIN_PATH.fullmatch(self.name):
            raise NotPlain(f"it holds the path {self.name!r}")
        if flags & ~_SIZES_FOLLOW or method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotPlain(f"{self.name} is encrypted, or packed in a rare way")
        if _SEE_ZIP64 in (packed, size):
            size, packed = _zip64_sizes(extra)
        self._claimed = crc, packed, size
        self.facts: tuple[object, ...] = (offset, self.name, flags, method)  # `content` adds what it finds.

    def content(self) -> Iterator[bytes | memoryview]:
        start, crc, size = self._stream.position, 0, 0
        for piece in self._inflated() if self._deflated else self._stored():
            crc, size = zlib.crc32(piece, crc), size + len(piece)
            if size > self._claimed[2] and not self._sizes_follow:
                raise NotPlain(f"{self.name} is larger than it says")
            yield piece
        found = crc, self._stream.position - start, size
        if not (self._skip_descriptor(*found) if self._sizes_follow else found == self._claimed):
            raise NotPlain(f"{self.name} does not have its checksum and size")
        self.facts += found

    def _stored(self) -> Iterator[memoryview]:
        left = self._claimed[1]
        while left:
            piece = self._stream.some(min(left, _OUTPUT_BYTES))
            self._stream.skip(len(piece))
            left -= len(piece)
            yield piece

    def _inflated(self) -> Iterator[bytes]:
        inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        limit = min(self._claimed[1] or _INPUT_BYTES, _INPUT_BYTES)  # zlib copies whatever it does not use.
        while not inflater.eof:
            packed = self._stream.some(limit)
            piece = inflater.decompress(packed, _OUTPUT_BYTES)
            self._stream.skip(len(packed) - len(inflater.unused_data if inflater.eof else inflater.unconsumed_tail))
            yield piece

    def _skip_descriptor(self, crc: int, packed: int, size: int) -> bool:
        """It may lack its mark, and nothing says how wide its sizes are. Another record always follows it."""
        widths = ("<IQQ",) if max(packed, size) > _SEE_ZIP64 else ("<III", "<IQQ")
        for form in (
            mark + struct.pack(width, crc, packed, size) for mark in (_DESCRIPTOR_MARK, b"") for width in widths
        ):
            if self._stream.peek(len(form) + 2) == form + b"PK":
                self._stream.skip(len(form))
                return True
        return False


def _zip64_sizes(extra: bytes) -> tuple[int, int]:
    while (field := struct.unpack_from("<HH", extra))[0] != 1:
        extra = extra[4 + field[1] :]
    size, packed = struct.unpack_from("<QQ", extra, 4)
    return size, packed
