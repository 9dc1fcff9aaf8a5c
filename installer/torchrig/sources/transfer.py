"""Getting one large file whole: in bounded memory, resumed where it broke off, and checked before it is used."""

from __future__ import annotations

import gzip
import hashlib
import os
import time
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, wait
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from torchrig.base import background
from torchrig.base.errors import RigError
from torchrig.base.files import retry_while_busy, sha256_of
from torchrig.base.redact import redact
from torchrig.sources import web
from torchrig.sources.user_config import local_path

_BLOCK_BYTES = 2**18
_WAITS_WITHOUT_PROGRESS = (0.1, 0.2, 0.5, 1.0)
_DOWNLOADS_OF_A_BAD_FILE = 2
_POLL_SECONDS = 0.02

Progress = Callable[[int], None]  # Hears often how many bytes are here, and may raise to stop the transfer.
Reader = Callable[[Iterator[bytes], Path], bool]  # Reads an archive while it arrives, and says whether it is sound.


class WrongBytes(Exception):
    def __init__(self, sha256: str) -> None:
        self.sha256 = sha256


def fetch(
    location: Path | str,
    filename: str,
    expected: str,
    partial: Path,
    client: web.Web,
    progress: Progress = lambda _: None,
    reader: Reader | None = None,
) -> str:
    """Make `partial` a whole copy, and return its hash. With no `expected` hash, it has to be a sound archive.

    One thread receives, hashes and writes. The `reader` follows it through the file, so it never slows the link.
    """
    local = isinstance(location, Path)
    for _ in range(1 if local else _DOWNLOADS_OF_A_BAD_FILE):
        with partial.open("wb" if local else "ab") as file:  # Closing it stops the other thread.
            progress(file.tell())
            writing = background.start(_receive, location, partial, file, client)
            with closing(blocks_of(partial, progress, writing)) as blocks:
                sound = reader is not None and reader(blocks, partial)
            while wait([writing], _POLL_SECONDS).not_done:
                progress(partial.stat().st_size)
            sha256 = writing.result()
            progress(file.tell())
        if sha256 == expected or (
            not expected and (sound or is_sound(partial, filename, progress, thorough=not local))
        ):
            return sha256
        retry_while_busy(partial.unlink, partial)
    raise WrongBytes(sha256)


def blocks_of(path: Path, progress: Progress, writing: Future[str] | None = None) -> Generator[bytes]:
    """A file's content, which may still be growing."""
    with path.open("rb", buffering=0) as file:
        while True:
            whole = writing is None or writing.done()
            progress(os.fstat(file.fileno()).st_size)
            if block := file.read(_BLOCK_BYTES):
                yield block
            elif writing and not whole:
                wait([writing], _POLL_SECONDS)
            else:
                return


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
            fetch(path or location, destination.name, sha256, partial, client)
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


def _receive(location: Path | str, partial: Path, file: BinaryIO, client: web.Web) -> str:
    """A local file is copied: a hard link would change its ctime, by which uv's caches know it."""
    digest = hashlib.sha256()
    for block in blocks_of(partial, lambda _: file.flush()):  # What an earlier run left. A closed file raises.
        digest.update(block)
    local = isinstance(location, Path)
    for block in blocks_of(Path(location), lambda _: None) if local else _download(client, str(location), file.tell()):
        digest.update(block)
        file.write(block)
    file.flush()
    return digest.hexdigest()


def _download(client: web.Web, url: str, have: int) -> Iterator[bytes]:
    """The bytes from `have` on. A try that gets further than any before it does not count against the retries."""
    waits = list(_WAITS_WITHOUT_PROGRESS)
    while True:
        before = have
        try:
            for chunk in _rest_of(client, url, have):
                have += len(chunk)
                yield chunk
            return
        except web.BrokeOff:
            if have > before:
                waits = list(_WAITS_WITHOUT_PROGRESS)
            elif waits:
                time.sleep(waits.pop(0))
            else:
                raise


def _rest_of(client: web.Web, url: str, have: int) -> Iterator[bytes]:
    with client.get(url, {"Range": f"bytes={have}-"} if have else {}) as response:
        if response.status_code in web.MISSING:
            raise gone(url, response.status_code)
        if response.status_code == 416:  # Nothing is left to send; the caller's check judges what we have.
            return
        position = have if response.status_code == 206 else 0  # A server without ranges starts again.
        for chunk in web.chunks(response):
            yield chunk[max(0, have - position) :]
            position += len(chunk)
    if position < web.total_size(response):
        raise web.BrokeOff(url)


def gone(url: str, status: int) -> RigError:
    return RigError(
        "wheel-missing",
        f"{redact(url)} is not there (the server answers {status})",
        "a mirror may be incomplete, or the file may have expired; name another source with --vendor-index",
    )


def is_sound(path: Path, filename: str, progress: Progress = lambda _: None, *, thorough: bool = True) -> bool:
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
            size = path.stat().st_size
            for member in archive.infolist():
                with archive.open(member) as content:
                    while content.read(_BLOCK_BYTES):
                        progress(size)
        return True
    except (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, RuntimeError):
        return False
