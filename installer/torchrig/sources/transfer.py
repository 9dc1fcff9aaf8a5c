"""Getting one large file whole: in bounded memory, resumed where it broke off, and checked before it is used."""

from __future__ import annotations

import gzip
import hashlib
import io
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.base.redact import redact
from torchrig.sources import web
from torchrig.sources.user_config import local_path

_BLOCK_BYTES = 2**20
_READ_AHEAD_BYTES = 2**16
_WAITS_WITHOUT_PROGRESS = (0.1, 0.2, 0.5, 1.0)
_DOWNLOADS_OF_A_BAD_FILE = 2

Progress = Callable[[str], None]


class WrongBytes(Exception):
    def __init__(self, sha256: str) -> None:
        self.sha256 = sha256


def fetch(
    location: Path | str, filename: str, expected: str, partial: Path, client: web.Web, progress: Progress
) -> str:
    """Make `partial` a whole copy, and return its hash. With no `expected` hash, it has to be a sound archive."""
    local = isinstance(location, Path)
    for _ in range(1 if local else _DOWNLOADS_OF_A_BAD_FILE):
        if isinstance(location, Path):
            sha256 = _copy(location, partial, progress)
        else:
            _download(client, location, partial, progress)
            sha256 = sha256_of(partial)
        if sha256 == expected or (not expected and is_sound(partial, filename, thorough=not local)):
            return sha256
        partial.unlink()
    raise WrongBytes(sha256)


def save_pinned(locations: Iterable[str], sha256: str, destination: Path, client: web.Web, hint: str) -> None:
    """Get a file from the first URL or path that has it. `hint` is what to do if none can be reached."""
    if is_intact(destination, sha256):
        return
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(f"{destination.name}.part")
    faults = []
    code, problem = "download-failed", f"could not get {destination.name}"
    for location in locations:
        if (path := local_path(location)) and not path.is_file():
            faults.append(f"there is no file {path}")
            continue
        try:
            fetch(path or location, destination.name, sha256, partial, client, lambda _: None)
            partial.replace(destination)
            return
        except RigError as error:
            faults.append(error.finding.message)
        except WrongBytes as found:
            faults.append(f"{location} has sha256 {found.sha256}, where {sha256} is pinned")
            code, problem = "hash-mismatch", f"{destination.name} does not have the pinned hash"
            hint = "the mirror or folder serves other bytes; mend it, then run the same command again"
    raise RigError(code, problem, hint, evidence=redact("\n".join(faults)))


def is_intact(path: Path, sha256: str) -> bool:
    return path.is_file() and sha256_of(path) == sha256


def _copy(source: Path, destination: Path, progress: Progress) -> str:
    """Copy and hash in one pass. A hard link would change the file's ctime, by which uv's caches know it."""
    digest = hashlib.sha256()
    size = source.stat().st_size
    with source.open("rb") as reader, destination.open("wb") as writer:
        while block := reader.read(_BLOCK_BYTES):
            digest.update(block)
            writer.write(block)
            progress(_megabytes(writer.tell(), size))
    return digest.hexdigest()


def _download(client: web.Web, url: str, partial: Path, progress: Progress) -> None:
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


def _continue_download(client: web.Web, url: str, partial: Path, progress: Progress) -> None:
    have = partial.stat().st_size
    with client.get(url, {"Range": f"bytes={have}-"} if have else {}) as response:
        if response.status_code in web.MISSING:
            raise _gone(url, response.status_code)
        if response.status_code == 416:  # Nothing is left to send; the caller's check judges what we have.
            return
        size = web.total_size(response)
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for chunk in web.chunks(response):
                file.write(chunk)
                progress(_megabytes(file.tell(), size))
    if partial.stat().st_size < size:
        raise web.BrokeOff(url)


def peek(client: web.Web, url: str) -> tuple[int, IO[bytes] | None]:
    """A file's size, which is 0 if untold, and the file itself where the server hands it out in parts."""
    with client.get(url, {"Range": "bytes=0-0"}) as response:
        if response.status_code in web.MISSING:
            raise _gone(url, response.status_code)
        size = web.total_size(response)
    in_parts = response.status_code == 206 and size
    return size, io.BufferedReader(web.RemoteFile(client, url, size), _READ_AHEAD_BYTES) if in_parts else None


def _gone(url: str, status: int) -> RigError:
    return RigError(
        "wheel-missing",
        f"{redact(url)} is not there (the server answers {status})",
        "a mirror may be incomplete, or the file may have expired; name another source with --vendor-index",
    )


def is_sound(path: Path, filename: str, *, thorough: bool = True) -> bool:
    """Check an archive against its own checksums; without `thorough`, only that a zip has its directory."""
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
