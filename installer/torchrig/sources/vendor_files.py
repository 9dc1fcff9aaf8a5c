"""From a link to a stored wheel: its requirements before the download where possible, and builds from source."""

from __future__ import annotations

import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from torchrig.base import background, console
from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.dist.links import Link
from torchrig.dist.package import Package
from torchrig.sources import metadata, remote_file
from torchrig.sources.downloads import Downloads
from torchrig.sources.metadata import Metadata
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import origin


class VendorFiles:
    def __init__(
        self,
        downloads: Downloads,
        uv: Uv,
        python: Path | None,
        build_env: Mapping[str, str],
        before_download: Callable[[int], None],
        *,
        look_only: bool = False,  # For a dry run: the layer is resolved, and not stored.
    ) -> None:
        self.downloads, self.uv, self.look_only = downloads, uv, look_only
        self.store, self.client = downloads.store, downloads.client
        self._python, self._build_env, self._before_download = python, dict(build_env), before_download
        self.peek, self.metadata = background.Once(self._peek), background.Once(self._metadata)
        self._new_bytes: dict[Link, int] = {}

    def packages(self, links: Iterable[Link]) -> list[Package]:
        """Announce the size of the new files, and start to fetch them. A wheel on its way has no hash yet."""
        links = list(links)
        if total := sum(self._new_bytes.get(link, 0) for link in links):
            self._before_download(total)
        new = {link: self._new_bytes.get(link, 0) for link in links if link.tag and not self.store.known(link)}
        self.downloads.start(new)
        for link in (link for link in new if link.metadata is not None):
            self.downloads.afterwards(partial(self._check_metadata, link))
        return [_package(link, "") if link in new else self.package(link) for link in links]

    def package(self, link: Link) -> Package:
        package = _package(link, self.downloads.take(link, self._new_bytes.get(link, 0)))
        return package if link.tag else self._built(package)

    def _metadata(self, link: Link) -> Metadata:
        if found := self.peek(link):
            return found
        if link.tag and link in self._new_bytes:
            self._before_download(self._new_bytes[link])
        return metadata.of_file(self.store.path(self.package(link)))

    def _peek(self, link: Link) -> Metadata | None:
        """Read a wheel's metadata where it lies. None if it has to be stored or built first."""
        if sha256 := self.store.known(link):
            return metadata.of_file(self.store.file(link.filename, sha256)) if link.tag else None
        if isinstance(link.location, Path):
            self._new_bytes[link] = link.location.stat().st_size
            return metadata.of_file(link.location) if link.tag else None
        beside = None
        if link.tag and link.metadata is not None:
            beside = background.start(metadata.beside_wheel, self.client, link.location, link.metadata)
        self._new_bytes[link], remote = remote_file.peek(self.client, link.location)
        if beside and (found := beside.result()):
            return found
        return metadata.of_remote(remote, link.filename) if remote and link.tag else None

    def _check_metadata(self, link: Link) -> None:
        """The layer was resolved by what the index says of the wheel. Once that is stored, it speaks for itself."""
        own, used = metadata.of_file(self.store.path(self.package(link))), self.metadata(link)
        if (set(own.requires), own.extras) != (set(used.requires), used.extras):
            message = f"the index lists other requirements for {link.filename} than the wheel has"
            raise RigError("metadata-mismatch", message, "run the same command again, which reads the wheel's own")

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


def _package(link: Link, sha256: str) -> Package:
    return Package(link.name, str(link.version), "vendor", origin(link), link.filename, sha256)
