"""A file on a server, of which zipfile can read one member in few requests."""

from __future__ import annotations

import io
from contextlib import suppress
from typing import IO, Any

from torchrig.base.errors import RigError
from torchrig.sources import transfer, web

_TAIL_BYTES = 2**16  # Most wheels have their directory and their METADATA in here.
_NEAR_BYTES = 2**20  # In the others, METADATA lies about this near the directory.


def peek(client: web.Web, url: str) -> tuple[int, IO[bytes] | None]:
    """The file's size, and the file itself if the server takes ranges."""
    with suppress(RigError), client.get(url, {"Range": f"bytes=-{_TAIL_BYTES}"}, tries=1) as response:
        size = web.total_size(response)
        if response.headers.get("Content-Range") == f"bytes {max(0, size - _TAIL_BYTES)}-{size - 1}/{size}":
            return size, io.BufferedReader(_Ranges(client, url, size, web.body(response, _TAIL_BYTES)))
    # Not every server that takes ranges can count from the end.
    with client.get(url, {"Range": "bytes=0-0"}) as response:
        if response.status_code in web.MISSING:
            raise transfer.gone(url, response.status_code)
        size = web.total_size(response)
    return size, io.BufferedReader(_Ranges(client, url, size, b"")) if response.status_code == 206 and size else None


class _Ranges(io.RawIOBase):
    """Keeps the end of the file, and extends it backwards with some to spare, since zipfile reads that way."""

    def __init__(self, client: web.Web, url: str, size: int, tail: bytes) -> None:
        self._client, self._url, self._size, self._tail = client, url, size, tail
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("seek before the start")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        start, end = self._position, min(self._size, self._position + len(buffer))
        if end <= start:
            return 0
        tail_start = self._size - len(self._tail)
        if start < tail_start <= end + _NEAR_BYTES:
            spare = _NEAR_BYTES if end - start > _TAIL_BYTES else _TAIL_BYTES
            self._tail = self._fetch(max(0, start - spare), tail_start) + self._tail
        offset = start - (self._size - len(self._tail))
        buffer[: end - start] = self._tail[offset : offset + end - start] if offset >= 0 else self._fetch(start, end)
        self._position = end
        return end - start

    def _fetch(self, start: int, end: int) -> bytes:
        with self._client.get(self._url, {"Range": f"bytes={start}-{end - 1}"}) as response:
            if response.status_code != 206 or len(content := web.body(response, end - start)) != end - start:
                raise web.BrokeOff(self._url)
        return content
