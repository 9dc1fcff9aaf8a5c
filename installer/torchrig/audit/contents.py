"""A package's binaries, whether it is installed, a wheel or a bare folder. Each is read once, when it is asked for."""

import mmap
import os
import re
import shutil
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO
from urllib.parse import unquote, urlsplit

from torchrig.audit import binary
from torchrig.audit.binary import Binary
from torchrig.audit.code import Bytes, Damaged
from torchrig.base.errors import InputError
from torchrig.dist.distributions import Distribution
from torchrig.dist.layers import normalize

_SUFFIX = r"\.(?:so(?:\.\d\w*)*|pyd|dll|DLL|kpack)"
BINARY_NAME = re.compile(rf"{_SUFFIX}$")
_RECORDED = re.compile(rf'{_SUFFIX}(?="?,)')
_MOST_FOLDERS = 20_000
# Real libraries shrink to a tenth at best. A wheel that claims far more is not inflated.
_MOST_INFLATION, _ALWAYS_INFLATED = 100, 256 << 20


@dataclass
class Contents:
    """The files under `root`. Subclasses say which of them are the package's."""

    name: str
    version: str
    root: Path
    _read: dict[str, Binary] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def paths(self) -> list[str]:
        return self._list()

    def binary(self, path: str) -> Binary:
        if path not in self._read:
            try:
                with self._mapped(path) as data:
                    self._read[path] = binary.read(path, data)
            except FileNotFoundError:  # A missing file is for `verify` to report.
                self._read[path] = Binary(path)
            except (Damaged, OSError) as error:
                self._read[path] = Binary(path, damage=getattr(error, "strerror", None) or str(error))
        return self._read[path]

    def exports(self, path: str) -> list[str] | None:
        """None if they cannot be read."""
        try:
            with self._mapped(path) as data:
                return binary.exports(data)
        except (Damaged, OSError):
            return None

    def text(self, path: str) -> str:
        """The start of a text file; empty if there is none."""
        try:
            with self._mapped(path) as data:
                return data[: 1 << 16].decode("utf-8", "replace")
        except (Damaged, OSError):
            return ""

    def _list(self) -> list[str]:
        return _walk(self.root, self.root)

    def _open(self, path: str, stack: ExitStack) -> IO[bytes]:
        if not (self.root / path).is_file():  # Opening a pipe would wait for ever.
            raise FileNotFoundError(path)
        return stack.enter_context((self.root / path).open("rb"))

    @contextmanager
    def _mapped(self, path: str) -> Iterator[Bytes]:
        with ExitStack() as stack:
            number = self._open(path, stack).fileno()
            if not os.fstat(number).st_size:
                yield b""
                return
            yield stack.enter_context(mmap.mmap(number, 0, access=mmap.ACCESS_READ))


class OneFile(Contents):
    def _list(self) -> list[str]:
        return [self.name]


class Installed(Contents):
    def __init__(self, dist: Distribution) -> None:
        super().__init__(dist.name, dist.version, dist.folder.parent)
        self._dist = dist

    def _list(self) -> list[str]:
        record = self._dist.text("RECORD")
        # Searching the text takes a tenth of the time of parsing torch's 12,000 rows.
        ends = (found.end() for found in _RECORDED.finditer(record))
        paths = [record[record.rfind("\n", 0, end) + 1 : end].lstrip('"').replace("\\", "/") for end in ends]
        if not record:
            tops = filter(str.isidentifier, self._dist.text("top_level.txt").split())
            paths = [path for top in tops for path in _walk(self.root / top, self.root)]
        if project := self._editable_project():
            paths += [(project / path).as_posix() for path in _walk(project, project)]
        return paths

    def _editable_project(self) -> Path | None:
        """An editable install builds its extensions in the project's folder, and RECORD does not list them."""
        try:
            origin = self._dist.origin()
        except (ValueError, LookupError, TypeError, AttributeError):
            return None
        if not origin.startswith("-e file:"):
            return None
        from urllib.request import url2pathname

        return Path(url2pathname(urlsplit(origin.removeprefix("-e ")).path))


class Wheel(Contents):
    """`root` is the wheel. Only its binaries are inflated, one at a time, into a temporary file."""

    def __init__(self, path: Path) -> None:
        name, version, *_ = *unquote(path.stem).split("-"), ""
        super().__init__(normalize(name), version, path)

    @cached_property
    def _archive(self) -> zipfile.ZipFile:
        try:
            return zipfile.ZipFile(self.root)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            message = f"{self.root} cannot be read as a wheel: {error}"
            raise InputError("bad-wheel", message, "download or build it again") from error

    @cached_property
    def _members(self) -> dict[str, zipfile.ZipInfo]:
        return {re.sub(r"^[^/]+\.data/p\w+lib/", "", each.filename): each for each in self._archive.infolist()}

    @cached_property
    def _inflated_size(self) -> int:
        return sum(member.file_size for member in self._members.values())

    def _list(self) -> list[str]:
        return list(filter(BINARY_NAME.search, self._members))

    def _open(self, path: str, stack: ExitStack) -> IO[bytes]:
        if (member := self._members.get(path)) is None:
            raise FileNotFoundError(path)
        if self._inflated_size > max(_ALWAYS_INFLATED, _MOST_INFLATION * self.root.stat().st_size):
            raise Damaged(f"its wheel would inflate to {self._inflated_size:,} bytes, far more than a real one does")
        copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        try:
            with self._archive.open(member) as packed:
                shutil.copyfileobj(packed, copy, 1 << 20)
        except Exception as error:  # Each method of compression has errors of its own.
            raise Damaged(f"it does not unpack ({error})") from error
        copy.flush()
        return copy


def _walk(top: Path, root: Path) -> list[str]:
    """Leaves out what a project keeps beside its code: build folders, hidden ones and environments."""
    found = []
    for folder, folders, files in islice(os.walk(top), _MOST_FOLDERS):
        if "pyvenv.cfg" in files or "conda-meta" in folders:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if name == ".kpack" or not (name == "build" or name[0] == "."))
        found += [Path(folder, name).relative_to(root).as_posix() for name in sorted(filter(BINARY_NAME.search, files))]
    return found
