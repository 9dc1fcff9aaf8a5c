"""The vendor wheels that environments were built from, kept so that a repair needs no index.

files/HASH/NAME.whl   a file, under the start of its sha256; `verified` beside it holds its size and time
origins/KEY.json      the hash that a URL or a path had at first use, to which it is held
releases/KEY.json     the files that one request came to
partial/KEY           a download under way, or one to resume
"""

from __future__ import annotations

import hashlib
import itertools
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from torchrig.base import background, console
from torchrig.base.errors import RigError
from torchrig.base.files import link_or_copy, retry_while_busy, sha256_of, write_atomic
from torchrig.base.redact import redact
from torchrig.dist.links import Link
from torchrig.dist.package import Package
from torchrig.sources.transfer import Progress, Reader, WrongBytes, fetch, is_sound
from torchrig.sources.web import Web

STORE_FORMAT = 1


def origin(link: Link) -> str:
    """Where a file comes from, without the login or signature that may change from day to day."""
    return str(link.location) if isinstance(link.location, Path) else redact(link.location.partition("?")[0])


def stamp(path: Path) -> str:
    """Changes whenever the file is written; empty if there is none."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


class WheelStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, package: Package) -> Path:
        return self.file(package.filename, package.sha256)

    def file(self, filename: str, sha256: str) -> Path:
        return self.folder / "files" / sha256[:16] / filename

    def holds(self, filename: str, sha256: str, *, deep: bool = False) -> bool:
        """Whether these bytes are here. They are hashed only if `deep`, or if the file was touched."""
        path = self.file(filename, sha256)
        if not (seen := stamp(path)):
            return False
        with suppress(FileNotFoundError):
            if not deep and path.with_name("verified").read_bytes() == seen.encode():
                return True
        if sha256_of(path) != sha256:
            path.with_name("verified").unlink(missing_ok=True)
            return False
        write_atomic(path.with_name("verified"), seen, durable=False)
        return True

    def known(self, link: Link) -> str | None:
        """The hash of the link's file, if the store has it and the link need not be read."""
        first_use = self.read("origins", origin(link))
        if isinstance(link.location, Path) and first_use.get("stamp") != stamp(link.location):
            return None
        sha256 = link.sha256 or first_use.get("sha256")
        return sha256 if sha256 and self.holds(link.filename, sha256) else None

    def take(self, link: Link, client: Web, progress: Progress, reader: Reader | None = None) -> str:
        """Bring the link's file into the store, and return its hash."""
        if sha256 := self.known(link):
            return sha256
        partial = self.folder / "partial" / digest_of(origin(link))
        with alone(partial, link.filename, progress):
            if sha256 := self.known(link):
                return sha256
            expected = link.sha256 or self._first_hash(link)
            record = {"origin": origin(link)}
            if isinstance(link.location, Path):
                record["stamp"] = stamp(link.location)
            sha256 = self._transfer(link, partial, expected, client, progress, reader)
            self.add(partial, link.filename, sha256)
            self.write("origins", origin(link), record | {"sha256": sha256})
        return sha256

    def add(self, source: Path, filename: str, sha256: str) -> None:
        """Move a file of ours with this hash into the store."""
        path = self.file(filename, sha256)
        if self.holds(filename, sha256):
            source.unlink()
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        retry_while_busy(lambda: os.replace(source, path), path)
        write_atomic(path.with_name("verified"), stamp(path), durable=False)

    def link_in(self, path: Path, sha256: str) -> None:
        """Take a file of ours with this hash without copying it. It stays where it is."""
        spare = path.with_name(f".{os.urandom(4).hex()}.spare")
        link_or_copy(path, spare)
        self.add(spare, path.name, sha256)
        self.write("origins", str(path), {"origin": str(path), "stamp": stamp(path), "sha256": sha256})

    def read(self, kind: str, key: str) -> dict[str, Any]:
        """A record; empty if there is none."""
        path = self._record_path(kind, key)
        try:
            record: dict[str, Any] = json.loads(path.read_text(encoding="utf-8"))
            newer = record["format"] > STORE_FORMAT
        except FileNotFoundError:
            return {}
        except (ValueError, KeyError, TypeError) as error:
            hint = "delete that file, then run the same command again"
            raise RigError("store-damaged", f"the wheel store's record {path} is damaged", hint) from error
        if newer:
            raise RigError("newer-format", f"{path} was written by a newer torchrig", "upgrade torchrig")
        return record

    def write(self, kind: str, key: str, record: dict[str, Any]) -> None:
        """A flush can wait for seconds behind gigabytes of wheels, so another thread does it."""
        path, windows = self._record_path(kind, key), sys.platform == "win32"  # It cannot replace an open file.
        write_atomic(path, json.dumps({"format": STORE_FORMAT, **record}, indent=1) + "\n", durable=windows)
        if not windows:
            background.start(_flush, path)

    def _record_path(self, kind: str, key: str) -> Path:
        return self.folder / kind / f"{digest_of(key)}.json"

    def _first_hash(self, link: Link) -> str:
        sha256: str = self.read("origins", origin(link)).get("sha256", "")
        # A local wheel gets in on a whole directory, so only now may it prove to have been a broken copy.
        if sha256 and isinstance(link.location, Path) and self.holds(link.filename, sha256):
            return sha256 if is_sound(self.file(link.filename, sha256), link.filename) else ""
        return sha256

    def _transfer(
        self, link: Link, partial: Path, expected: str, client: Web, progress: Progress, reader: Reader | None
    ) -> str:
        local = isinstance(link.location, Path)
        try:
            return fetch(link.location, link.filename, expected, partial, client, progress, reader)
        except WrongBytes as found:
            sha256 = found.sha256
        if not expected:
            hint = "replace it with a whole copy" if local else "check your proxy or mirror"
            message = f"{origin(link)} is not a sound archive"
            raise RigError("corrupt-download", message, f"{hint}, then run the same command again")
        hint = "the source now serves other bytes; mend it, or name another with --vendor-index"
        if not link.sha256:
            hint += f". If you trust the new file, delete {self._record_path('origins', origin(link))}"
        raise RigError(
            "hash-mismatch",
            f"{origin(link)} does not have the hash {'on record for it' if link.sha256 else 'it had at first use'}",
            hint,
            evidence=f"expected sha256 {expected}\nfound    sha256 {sha256}",
        )


def _flush(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())


def digest_of(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:24]


@contextmanager
def alone(path: Path, filename: str, waiting: Progress) -> Iterator[None]:
    """One process fetches a file; any other waits and then finds it in the store."""
    import filelock

    path.parent.mkdir(parents=True, exist_ok=True)
    lock = filelock.FileLock(path.with_suffix(".lock"))
    for tries in itertools.count():
        with suppress(filelock.Timeout):
            lock.acquire(timeout=0.2)
            break
        if not tries:
            console.say(f"Waiting for another torchrig that is fetching {filename}")
        waiting(0)
    try:
        yield
    finally:
        lock.release()
