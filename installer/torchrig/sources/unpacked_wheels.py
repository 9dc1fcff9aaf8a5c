"""Vendor wheels as files that a generation can link to. The folder may be deleted at any time.

KEY/RANDOM/files/        what goes into site-packages as it is; KEY stands for the wheel's file name
KEY/RANDOM/NAME.whl      the rest, which is uv's to install: metadata, scripts and data
KEY/RANDOM/SHA256.json   the fingerprint of files/. It is written last, once the wheel has passed its checks
"""

from __future__ import annotations

import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.files import any_length, remove_tree
from torchrig.sources import wheel_store, zip_stream
from torchrig.sources.transfer import Progress
from torchrig.store import fingerprint
from torchrig.store.fingerprint import Fingerprint

_FOR_UV = re.compile(r"[^/]*\.(dist-info|data)/")
_MOVED_INTO_SITE = re.compile(r"[^/]*\.data/(purelib|platlib)/")


@dataclass(frozen=True)
class UnpackedWheel:
    files: Path
    fingerprint: Fingerprint
    rest: Path
    is_new: bool


class Slot:
    """The place of one wheel."""

    def __init__(self, folder: Path, filename: str, on_file: Callable[[Path, str], None]) -> None:
        self._folder, self._filename, self._on_file = folder, filename, on_file
        self.was_filled = False
        self._unverified: UnpackedWheel | None = None

    def fill(self, blocks: Iterator[bytes], archive: Path) -> bool:
        """Whether the wheel is a plain and sound zip. If not, it is for `is_sound` to judge and for uv to unpack."""
        self.was_filled, self._unverified = True, None
        remove_tree(self._folder)
        # A new name each time, so that no bytecode of an earlier try can land among these files.
        files = self._folder / os.urandom(4).hex() / "files"
        try:
            found = zip_stream.unpack(blocks, archive, files, lambda path: self._on_file(files, path))
            if any(map(_MOVED_INTO_SITE.match, found)):
                raise zip_stream.NotPlain("it has files that are installed under another path")
            rest = files.with_name(self._filename)
            _pack([path for path in found if _FOR_UV.match(path)], files, rest)
        except (zip_stream.NotPlain, OSError) as reason:
            console.log(f"leaving {self._filename} to uv: {reason}")
            remove_tree(self._folder)
            return False
        own = {path: file for path, file in found.items() if not _FOR_UV.match(path)}
        entries = {path: (f.size, f.mtime_ns, fingerprint.standard_hash(f.sha256)) for path, f in own.items()}
        programs = frozenset(path for path, file in own.items() if file.is_program)
        self._unverified = UnpackedWheel(files, Fingerprint(entries, "", programs), rest, is_new=True)
        return True

    def keep(self, sha256: str) -> UnpackedWheel | None:
        """Call this once the wheel that filled the slot has been accepted with this hash."""
        if self._unverified:
            self._unverified.fingerprint.write(self._unverified.files.with_name(f"{sha256}.json"))
        return self._unverified

    def earlier(self, sha256: str, *, deep: bool) -> UnpackedWheel | None:
        """What an earlier run unpacked, unless an edit in some environment has reached it."""
        for record in self._folder.glob(f"*/{sha256}.json"):
            files, rest = record.with_name("files"), record.with_name(self._filename)
            if (taken := fingerprint.load(record)) and zipfile.is_zipfile(any_length(rest)):
                if not taken.damage(files, deep=deep):
                    return UnpackedWheel(files, taken, rest, is_new=False)
                name = self._filename.partition("-")[0]
                console.say(f"The cached files of {name} were edited through a hard link; unpacking them again")
        return None


@contextmanager
def slot(cache: Path, filename: str, waiting: Progress, on_file: Callable[[Path, str], None]) -> Iterator[Slot]:
    """Hold a wheel's slot against other processes. What was not kept is deleted."""
    folder = cache / wheel_store.digest_of(filename)[:12]
    with wheel_store.alone(folder, filename, waiting):
        try:
            yield Slot(folder, filename, on_file)
        finally:
            with suppress(OSError, RigError):  # The next try clears it too.
                if not any(folder.glob("*/*.json")):
                    remove_tree(folder)


def _pack(paths: list[str], files: Path, wheel: Path) -> None:
    """Move these files into a wheel of their own."""
    with zipfile.ZipFile(any_length(wheel), "w", strict_timestamps=False) as archive:
        for path in paths:
            archive.write(any_length(files / path), path)
    for top in {path.partition("/")[0] for path in paths}:
        remove_tree(files / top)
