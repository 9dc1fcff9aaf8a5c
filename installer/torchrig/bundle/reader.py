"""Checks a bundle against its manifest, and unpacks it.

A bundle starts under whichever Python the machine has, so this runs on Python 3.6 with the standard library alone.
"""

import hashlib
import io
import json
import os
import platform
import re
import shutil
import stat
import sys
import zipfile
import zlib
from typing import Any, Callable, Dict, Iterator, List, Optional, Sequence

FORMAT = 1
MANIFEST = "bundle.json"
STARTER = "start/"
# The entries that make up torchrig itself.
TOOL = ("__main__.py", "torchrig/", "torchrig_runtime/", STARTER)
MAX_MANIFEST_BYTES = 16 * 2**20
MAX_ENTRIES = 50000
MAX_NAME_CHARACTERS = 400
# Wheels and archives are stored as they are, and text deflates to about a quarter.
MAX_GROWTH = 20
_BLOCK_BYTES = 2**20
_PLAIN_PART = re.compile(r'[^\x00-\x1f\\/:*?"<>|~]*[^\x00-\x1f\\/:*?"<>|~. ]')
_WINDOWS_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|conin\$|conout\$) *(\..*)?")
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError, OverflowError, OSError)
_COPY_AGAIN = "copy it again and compare its SHA-256 with the one that `torchrig bundle` printed, or make it again"

Progress = Callable[[str], None]


class BundleError(Exception):
    def __init__(self, code: str, message: str, hint: str, exit_code: int = 2) -> None:
        super().__init__(message)
        self.code, self.message, self.hint, self.exit_code = code, message, hint, exit_code


def is_plain_name(name: str) -> bool:
    """Whether this names one file below a folder on every OS."""
    parts = name.split("/")
    plain = all(_PLAIN_PART.fullmatch(part) and not _WINDOWS_DEVICE.fullmatch(part) for part in parts)
    return plain and len(name) <= MAX_NAME_CHARACTERS


def this_platform() -> str:
    """torchrig.dist.target.host_platform(), which needs a newer Python."""
    cpu = platform.machine().lower()
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")
    return system + "-" + {"amd64": "x86_64", "arm64": "aarch64"}.get(cpu, cpu)


def this_glibc() -> int:
    """The N of glibc 2.N; 0 for another C library."""
    if sys.platform == "win32":
        return 0
    try:
        found = re.search(r"glibc 2\.(\d+)", os.confstr("CS_GNU_LIBC_VERSION") or "")
    except (ValueError, OSError):
        return 0
    return int(found.group(1)) if found else 0


class _ShortenedFile(io.FileIO):
    """A file that seems to end at `length`."""

    length = 0

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return super().seek(self.length + offset) if whence == io.SEEK_END else super().seek(offset, whence)

    def read(self, size: Optional[int] = -1) -> bytes:
        left = max(0, self.length - self.tell())
        return super().read(left if size is None or size < 0 else min(size, left))


class Bundle:
    """Opening one checks its manifest and its list of entries. Their bytes are checked whenever they are read."""

    def __init__(self, path: str) -> None:
        self.path = path
        try:
            self._file = _ShortenedFile(path)
        except OSError as error:
            message = f"cannot read the bundle {path}: {error.strerror}"
            raise BundleError("file-unreadable", message, "check the path and its permissions") from error
        try:
            self._zip = self._open_zip()
            text = self._manifest_text()
            self.identity = hashlib.sha256(text).hexdigest()
            self.manifest = self._parsed(text)
            self.files: Dict[str, Dict[str, Any]] = self.manifest["files"]
            self._check_entries()
        except BaseException:
            self._file.close()
            raise

    def __enter__(self) -> "Bundle":
        return self

    def __exit__(self, *_: object) -> None:
        self._file.close()

    def names(self, beginnings: Sequence[str]) -> List[str]:
        return [name for name in self.files if name.startswith(tuple(beginnings))]

    def size(self, names: Sequence[str]) -> int:
        return sum(self.files[name]["size"] for name in names)

    def check_platform(self, machine: str) -> None:
        made_for, needed = self.manifest["platform"], self.manifest["glibc"]
        if machine != made_for:
            message = f"{self.path} is for {made_for}, and this machine is {machine}"
            raise BundleError("wrong-platform", message, f"make one for it with `torchrig bundle --platform {machine}`")
        if machine == this_platform() and this_glibc() < needed:
            found = f"glibc 2.{this_glibc()}" if this_glibc() else "another C library"
            message = f"{self.path} needs glibc 2.{needed} or newer, and this machine has {found}"
            raise BundleError("wrong-platform", message, "install it in a container, or on a newer system")

    def verify(self, progress: Progress = lambda _: None) -> None:
        done, total = 0, self.size(list(self.files))
        for name in self.files:
            for block in self._blocks(name):
                done += len(block)
                progress(f"{done // 10**6} of {total // 10**6} MB")

    def unpack(self, names: Sequence[str], folder: str, progress: Progress = lambda _: None) -> None:
        """Write the files that `folder` lacks or has with other bytes. Each appears whole or not at all."""
        wanted = [name for name in names if not self._is_there(name, os.path.join(folder, name))]
        os.makedirs(folder, exist_ok=True)
        needed, free = self.size(wanted), shutil.disk_usage(folder).free
        if needed > free:
            message = f"unpacking needs {needed / 1e6:,.0f} MB, and {folder} has {free / 1e6:,.0f} MB free"
            raise BundleError("disk-full", message, "free some space, or choose a --prefix on a larger disk", 1)
        for number, name in enumerate(wanted, 1):
            progress(f"{number} of {len(wanted)} files")
            destination = os.path.join(folder, *name.split("/"))
            os.makedirs(os.path.dirname(destination), exist_ok=True)
            draft = os.path.join(os.path.dirname(destination), f".{os.urandom(4).hex()}.part")
            mode = 0o777 if self.files[name].get("executable") else 0o666
            try:
                with open(draft, "xb", opener=lambda path, flags: os.open(path, flags, mode)) as file:  # noqa: B023
                    file.writelines(self._blocks(name))
                os.replace(draft, destination)
            finally:
                if os.path.lexists(draft):
                    os.unlink(draft)

    def _is_there(self, name: str, path: str) -> bool:
        if not os.path.isfile(path) or os.path.getsize(path) != self.files[name]["size"]:
            return False
        digest = hashlib.sha256()
        with open(path, "rb") as file:
            for block in iter(lambda: file.read(_BLOCK_BYTES), b""):
                digest.update(block)
        return bool(digest.hexdigest() == self.files[name]["sha256"])

    def _blocks(self, name: str) -> Iterator[bytes]:
        digest = hashlib.sha256()
        try:
            with self._zip.open(name) as entry:
                for block in iter(lambda: entry.read(_BLOCK_BYTES), b""):
                    digest.update(block)
                    yield block
        except _UNREADABLE as error:
            raise self._damaged(f"{name} cannot be read ({error})") from error
        if digest.hexdigest() != self.files[name]["sha256"]:
            raise self._damaged(f"{name} does not have the hash in its manifest")

    def _damaged(self, fault: str) -> BundleError:
        return BundleError("bundle-damaged", f"the bundle {self.path} is damaged: {fault}", _COPY_AGAIN)

    def _open_zip(self) -> zipfile.ZipFile:
        self._file.length = os.fstat(self._file.fileno()).st_size
        try:
            archive = zipfile.ZipFile(self._file)
            if MANIFEST not in archive.namelist() and "__main__.py" in archive.namelist():
                # A large bundle is followed by a small archive for Python to start; see writer.py.
                self._file.length = min(entry.header_offset for entry in archive.infolist())
                archive = zipfile.ZipFile(self._file)
        except _UNREADABLE as error:
            raise self._damaged("it is cut short, or is no bundle") from error
        return archive

    def _manifest_text(self) -> bytes:
        if MANIFEST not in self._zip.namelist():
            raise self._damaged(f"it has no {MANIFEST}, so it is cut short or is no bundle")
        entry = self._zip.getinfo(MANIFEST)
        self._check_kind(entry)
        if entry.file_size > MAX_MANIFEST_BYTES:
            raise self._damaged(f"its manifest is over {MAX_MANIFEST_BYTES // 2**20} MiB")
        try:
            with self._zip.open(entry) as file:
                return file.read(MAX_MANIFEST_BYTES + 1)
        except _UNREADABLE as error:
            raise self._damaged(f"its manifest cannot be read ({error})") from error

    def _parsed(self, text: bytes) -> Dict[str, Any]:
        try:
            manifest: Dict[str, Any] = json.loads(text.decode("utf-8"))
            if manifest["format"] > FORMAT:
                message = f"{self.path} was made by a newer torchrig"
                raise BundleError(
                    "newer-format", message, f"`python {self.path}` installs it with the one that it holds"
                )
            sound = (
                all(re.fullmatch(r"\w[\w.-]*", manifest[key]) for key in ("recipe", "platform"))
                and re.fullmatch(r"3\.\d+", manifest["python"])
                and manifest["glibc"] >= 0
                and all(each["size"] >= 0 and len(each["sha256"]) == 64 for each in manifest["files"].values())
            )
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            sound = False
        if not sound:
            raise self._damaged("its manifest is malformed")
        return manifest

    def _check_kind(self, entry: zipfile.ZipInfo) -> None:
        if stat.S_IFMT(entry.external_attr >> 16) not in (0, stat.S_IFREG):
            raise self._damaged(f"{entry.filename!r} is a link or the like, not a plain file")
        # zipfile puts no bound on what one block of any other method grows to.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self._damaged(f"{entry.filename!r} is compressed by another method than deflate")

    def _check_entries(self) -> None:
        entries = self._zip.infolist()
        if len(entries) > MAX_ENTRIES:
            raise self._damaged(f"it has over {MAX_ENTRIES} entries")
        seen = set()
        for entry in entries:
            name = entry.orig_filename
            if not is_plain_name(name):
                raise self._damaged(f"the entry {name[:MAX_NAME_CHARACTERS]!r} is not a plain path inside its folder")
            self._check_kind(entry)
            if name.lower() in seen:  # Windows and macOS ignore case.
                raise self._damaged(f"it has {name} twice")
            seen.add(name.lower())
            if name not in self.files and name != MANIFEST:
                raise self._damaged(f"{name} is not in its manifest")
            if name in self.files and entry.file_size != self.files[name]["size"]:
                raise self._damaged(f"{name} does not have the size in its manifest")
        absent = self.files.keys() - set(self._zip.namelist())
        if absent:
            raise self._damaged(f"it lacks {min(absent)[:MAX_NAME_CHARACTERS]!r}")
        folders = (name[:end] for name in seen for end, mark in enumerate(name) if mark == "/")
        clash = next((folder for folder in folders if folder in seen), None)
        if clash:
            raise self._damaged(f"it has {clash} as both a file and a folder")
        if self.size(list(self.files)) > MAX_GROWTH * self._file.length:
            raise self._damaged(f"it would unpack to over {MAX_GROWTH} times its size")
