"""From a link to a stored wheel: its requirements before the download where possible, and builds from source."""

from __future__ import annotations

import re
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.dist.layers import normalize
from torchrig.dist.links import Link
from torchrig.dist.package import Package
from torchrig.sources import transfer, web
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore, origin

_MAX_METADATA_BYTES = 8 * 2**20
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Metadata:
    requires: tuple[Requirement, ...]
    extras: frozenset[str]
    version: str = ""  # It may lack the label that the file's name has.


class VendorFiles:
    def __init__(
        self,
        store: WheelStore,
        uv: Uv,
        python: Path | None,
        build_env: Mapping[str, str],
        before_download: Callable[[int], None],
        *,
        look_only: bool = False,  # For a dry run: the layer is resolved, and not stored.
    ) -> None:
        self.store, self.uv, self.look_only = store, uv, look_only
        self.client = web.Web(uv.sources)
        self._python, self._build_env, self._before_download = python, dict(build_env), before_download
        self._metadata: dict[Link, Metadata] = {}
        self._new_bytes: dict[Link, int] = {}

    def metadata(self, link: Link) -> Metadata:
        if link not in self._metadata:
            self._metadata[link] = self._peek(link) or self._read_stored(link)
        return self._metadata[link]

    def packages(self, links: Iterable[Link]) -> list[Package]:
        """Store every file, after announcing the size of those that are new."""
        links = list(links)
        if total := sum(self._new_bytes.get(link, 0) for link in links):
            self._before_download(total)
        return [self.package(link) for link in links]

    def package(self, link: Link) -> Package:
        sha256 = self.store.take(link, self.client)
        package = Package(link.name, str(link.version), "vendor", origin(link), link.filename, sha256)
        return package if link.tag else self._built(package)

    def _peek(self, link: Link) -> Metadata | None:
        """Read a new wheel's metadata where it lies. None if it has to be stored first, or is already."""
        if self.store.known(link):
            return None
        if isinstance(link.location, Path):
            self._new_bytes[link] = link.location.stat().st_size
            return _read_file(link.location) if link.tag else None
        size, remote = transfer.peek(self.client, link.location)
        self._new_bytes[link] = size
        if link.tag and remote:
            try:
                return _read(remote)
            except (web.BrokeOff, OSError, *_UNREADABLE):
                console.log(f"cannot read {link.filename} in parts; fetching it whole")
        if link.tag:
            self._before_download(size)
        return None

    def _read_stored(self, link: Link) -> Metadata:
        return _read_file(self.store.path(self.package(link)))

    def _built(self, sdist: Package) -> Package:
        """The wheel of a source archive. Its `hashes` holds the archive's, since no two builds need be equal."""
        key = repr((sdist.sha256, sorted(self._build_env.items()), str(self._python)))
        built = self.store.read("builds", key)
        if not (built and self.store.holds(built["filename"], built["sha256"])):
            built = self._build(sdist)
            self.store.write("builds", key, built)
        return replace(sdist, filename=built["filename"], sha256=built["sha256"], hashes=(sdist.sha256,))

    def _build(self, sdist: Package) -> dict[str, str]:
        title = f"Building {sdist.name} {sdist.version}, which has no wheel"
        with console.step(title), tempfile.TemporaryDirectory(dir=self.store.folder / "partial") as folder:
            arguments: list[str | Path] = ["build", "--wheel", self.store.path(sdist), "--out-dir", folder]
            arguments += ["--python", self._python or sys.executable]
            # A fixed date makes a later build the same bytes, where the backend allows.
            env = {"SOURCE_DATE_EPOCH": "315532800", **self._build_env}
            self.uv.require(f"build {sdist.filename}", arguments, user_sources=True, env=env)
            wheel = next(Path(folder).glob("*.whl"))
            sha256 = sha256_of(wheel)
            self.store.add(wheel, wheel.name, sha256)
        return {"filename": wheel.name, "sha256": sha256}


def _read_file(path: Path) -> Metadata:
    try:
        with path.open("rb") as file:
            return _read(file)
    except _UNREADABLE as error:
        hint = "replace it with a whole copy, then run the same command again"
        raise RigError("corrupt-download", f"{path} is not a sound wheel: {error}", hint) from error


def _read(wheel: IO[bytes]) -> Metadata:
    with zipfile.ZipFile(wheel) as archive:
        members = [name for name in archive.namelist() if name.endswith(".dist-info/METADATA") and name.count("/") == 1]
        if len(members) != 1:
            raise ValueError("it does not hold one METADATA file")
        with archive.open(members[0]) as member:
            fields, _ = parse_email(member.read(_MAX_METADATA_BYTES).decode("utf-8", "replace"))
    lines = fields.get("requires_dist", [])
    extras = fields.get("provides_extra", []) + re.findall(r"""\bextra\s*==\s*['"]([^'"]+)""", "\n".join(lines))
    try:
        requires = tuple(Requirement(line.strip()) for line in lines)
        return Metadata(requires, frozenset(normalize(each.strip()) for each in extras), fields.get("version", ""))
    except InvalidRequirement as error:
        raise ValueError(f"a requirement is malformed ({str(error).splitlines()[0]})") from error
