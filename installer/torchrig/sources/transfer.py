"""Moving one large file in bounded memory, and telling a sound archive from a broken one."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

from torchrig.base.errors import RigError
from torchrig.base.redact import redact
from torchrig.sources import web

_BLOCK_BYTES = 2**20
_WAITS_WITHOUT_PROGRESS = (0.1, 0.2, 0.5, 1.0)


def copy(source: Path, destination: Path, progress: Callable[[str], None]) -> str:
    """Copy and hash in one pass. A hard link would change the file's ctime, by which uv's caches know it."""
    digest = hashlib.sha256()
    size = source.stat().st_size
    with source.open("rb") as reader, destination.open("wb") as writer:
        while block := reader.read(_BLOCK_BYTES):
            digest.update(block)
            writer.write(block)
            progress(_megabytes(writer.tell(), size))
    return digest.hexdigest()


def download(client: web.Web, url: str, partial: Path, progress: Callable[[str], None]) -> None:
    """Complete `partial`. A try that gets further than any before it does not count against the retries."""
    partial.touch()
    furthest = partial.stat().st_size
    waits = list(_WAITS_WITHOUT_PROGRESS)
    while True:
        try:
            return _continue_download(client, url, partial, progress)
        except web.BrokeOff:
            if partial.stat().st_size > furthest:
                furthest, waits = partial.stat().st_size, list(_WAITS_WITHOUT_PROGRESS)
            elif waits:
                time.sleep(waits.pop(0))
            else:
                raise


def _continue_download(client: web.Web, url: str, partial: Path, progress: Callable[[str], None]) -> None:
    have = partial.stat().st_size
    with client.get(url, {"Range": f"bytes={have}-"} if have else {}) as response:
        if response.status_code in web.MISSING:
            raise gone(url, response.status_code)
        if response.status_code == 416:  # Nothing is left to send; the caller's check judges what we have.
            return
        size = web.total_size(response)
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in web.chunks(response):
                file.write(chunk)
                progress(_megabytes(file.tell(), size))
    if partial.stat().st_size < size:
        raise web.BrokeOff(url)


def gone(url: str, status: int) -> RigError:
    return RigError(
        "wheel-missing",
        f"{redact(url)} is not there (the server answers {status})",
        "a mirror may be incomplete, or the file may have expired; name another source with --vendor-index",
    )


def is_sound(path: Path, filename: str, *, thorough: bool = True) -> bool:
    """Check an archive against its own checksums; without `thorough`, only that a zip has its directory."""
    import gzip
    import zipfile
    import zlib

    try:
        if filename.endswith(".tar.gz"):
            with gzip.open(path) as stream:
                while stream.read(_BLOCK_BYTES):
                    pass
                return stream.tell() > 0
        if not thorough:
            return zipfile.is_zipfile(path)
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        return False


def _megabytes(done: int, size: int) -> str:
    return f"{done // 10**6} of {size // 10**6} MB" if size else f"{done // 10**6} MB"
