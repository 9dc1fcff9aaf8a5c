"""Writes a bundle: a zip archive that Python can run, with a manifest of every entry's size and hash."""

from __future__ import annotations

import hashlib
import io
import json
import os
import shutil
import stat
import tempfile
import zipfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from torchrig import __version__
from torchrig.base import console
from torchrig.base.errors import InputError, RigError
from torchrig.base.files import any_length, retry_while_busy
from torchrig.bundle import reader

# Python reads a bundle that has lost its end as source, and shows the line at which it gives up.
_PREAMBLE = b"#!/usr/bin/env python3\n'This torchrig bundle is cut short or damaged: copy it again.\n"
_MAIN = b"""\
import sys

from torchrig.bundle import start

sys.exit(start.from_bundle(sys.argv[0], sys.argv[1:]))
"""
_START_UP_MODULES = ("__init__", "_data/install", "bundle/__init__", "bundle/reader", "bundle/start")
_START_UP = ("__main__.py", *(f"torchrig/{module}.py" for module in _START_UP_MODULES), reader.STARTER)
_COMPRESSED = (".whl", ".gz", ".zip", ".conda", ".bz2")
_BLOCK_BYTES = 2**20


@dataclass(frozen=True)
class BundleEntry:
    content: Path | bytes
    executable: bool = False
    sha256: str = ""  # Where it is known beforehand, the bytes are held to it.

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else os.stat(any_length(self.content)).st_size

    def open(self) -> IO[bytes]:
        return io.BytesIO(self.content) if isinstance(self.content, bytes) else open(any_length(self.content), "rb")


def check_destination(path: Path) -> None:
    """Before any download, refuse a path that cannot be written or that holds some other file."""
    hint = "name another file with -o"
    if path.is_dir():
        raise InputError("bad-output", f"{path} is a folder", hint)
    if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
        raise InputError("bad-output", f"{path.parent} is not a folder that you may write to", hint)
    if path.exists() and not (path.is_file() and _is_bundle_or_empty(path)):
        raise InputError("bad-output", f"{path} is there already, and is not a bundle", f"delete it, or {hint}")


def _is_bundle_or_empty(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_PREAMBLE)) in (_PREAMBLE, b"")


def write(path: Path, facts: Mapping[str, Any], entries: Mapping[str, BundleEntry]) -> None:
    """`facts` head the manifest. The file appears whole or not at all."""
    entries = dict(sorted({**entries, "__main__.py": BundleEntry(_MAIN)}.items()))
    for name in (name for name in entries if not reader.is_plain_name(name)):
        raise InputError("bad-name", f"a bundle cannot hold a file named {name}", "give it a name that every OS takes")
    draft = path.with_name(f".{path.name}.part")
    total = sum(entry.size for entry in entries.values())
    try:
        with console.step(f"Writing {path}") as progress, draft.open("wb") as file:

            def tick() -> None:
                progress(f"{file.tell() // 10**6} of about {total // 10**6} MB")

            file.write(_PREAMBLE)
            with zipfile.ZipFile(file, "w") as archive:
                files = {name: _add(archive, name, entry, tick) for name, entry in entries.items()}
                manifest = {"format": reader.FORMAT, "torchrig": __version__, **facts, "files": files}
                _add(archive, reader.MANIFEST, BundleEntry(json.dumps(manifest, indent=1).encode()), tick)
            if file.tell() > zipfile.ZIP64_LIMIT:
                _append_start_up(file, entries)
            file.flush()
            os.fsync(file.fileno())
        retry_while_busy(lambda: os.replace(draft, path), path)
    finally:
        draft.unlink(missing_ok=True)


def _append_start_up(file: IO[bytes], entries: Mapping[str, BundleEntry]) -> None:
    """Before 3.13 Python cannot run a zip64 archive. It can run a small one at the end of a file of any size."""
    with tempfile.TemporaryFile() as small:
        with zipfile.ZipFile(small, "w") as archive:
            for name in (name for name in entries if name.startswith(_START_UP)):
                _add(archive, name, entries[name], lambda: None)
        small.seek(0)
        shutil.copyfileobj(small, file)


def _add(archive: zipfile.ZipFile, name: str, entry: BundleEntry, tick: Callable[[], None]) -> dict[str, Any]:
    member = zipfile.ZipInfo(name)  # With no date, so that the same inputs give the same file.
    member.create_system = 3  # Unix, for the mode.
    member.external_attr = (stat.S_IFREG | (0o755 if entry.executable else 0o644)) << 16
    member.compress_type = zipfile.ZIP_STORED if name.endswith(_COMPRESSED) else zipfile.ZIP_DEFLATED
    member.file_size = entry.size
    digest = hashlib.sha256()
    with entry.open() as source, archive.open(member, "w") as destination:
        while block := source.read(_BLOCK_BYTES):
            digest.update(block)
            destination.write(block)
            tick()
    if entry.sha256 not in ("", digest.hexdigest()):
        message = f"{entry.content!s} has changed since it was fetched"
        raise RigError("hash-mismatch", message, "delete it, then run the same command again")
    return {"size": member.file_size, "sha256": digest.hexdigest()} | ({"executable": True} if entry.executable else {})
