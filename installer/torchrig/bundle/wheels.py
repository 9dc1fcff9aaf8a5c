"""Gets the wheel of each pin for a target that need not be this machine, building those that come as source only."""

from __future__ import annotations

import re
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from packaging.utils import parse_wheel_filename
from packaging.version import Version

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.dist import distributions
from torchrig.dist.distributions import Distribution
from torchrig.dist.layers import normalize
from torchrig.dist.links import Link, installable
from torchrig.dist.package import Package
from torchrig.dist.target import Target
from torchrig.sources import pylock, transfer, vendor_spec
from torchrig.sources.downloads import Downloads
from torchrig.sources.index import link_at
from torchrig.sources.uv import Uv
from torchrig.sources.vendor_files import VendorFiles
from torchrig.sources.web import Web
from torchrig.sources.wheel_store import WheelStore

_PARALLEL_DOWNLOADS = 6
# uv keeps every index page that it has read in memory.
_LISTED_AT_ONCE = 25
_GLIBC_OF_OLD_TAGS = {"manylinux1": 5, "manylinux2010": 12, "manylinux2014": 17}
# What the locks are made for. The target may be older than this machine.
_LOCKED_GLIBC = 28


@dataclass(frozen=True)
class WheelFile(Distribution):
    """A distribution whose metadata is read from its wheel. The inherited `folder` is the wheel's path."""

    sha256: str = ""

    @classmethod
    def at(cls, path: Path, sha256: str) -> WheelFile:
        name, version = parse_wheel_filename(path.name)[:2]
        return cls(name, str(version), path, sha256)

    @property
    def path(self) -> Path:
        return self.folder

    @property
    def filename(self) -> str:
        """wget and some browsers leave the "+" of a local version as %2B."""
        return unquote(self.path.name)

    def text(self, filename: str) -> str:
        with zipfile.ZipFile(self.path) as wheel:
            members = (name for name in wheel.namelist() if re.fullmatch(rf"[^/]+\.dist-info/{filename}", name))
            return "".join(wheel.read(name).decode("utf-8", "replace").replace("\r\n", "\n") for name in members)

    def pin(self) -> Package:
        return Package(self.name, self.version, "ordinary", hashes=(self.sha256,))


def glibc_needed(filename: str) -> int:
    """The N of the oldest glibc 2.N that a wheel runs on; 0 if its name does not say."""
    found = re.findall(r"manylinux_2_(\d+)|(manylinux\d+)", filename.rpartition("-")[2])
    return min((int(minor) if minor else _GLIBC_OF_OLD_TAGS.get(old, 0) for minor, old in found), default=0)


@dataclass
class WheelFetcher:
    target: Target
    uv: Uv
    store: WheelStore
    scratch: Path
    options: Sequence[str] = ()  # Index and find-links lines of the user's requirements.

    @cached_property
    def _files(self) -> VendorFiles:
        (self.store.folder / "partial").mkdir(parents=True, exist_ok=True)
        return VendorFiles(Downloads(self.store, Web(self.uv.sources)), self.uv, None, {}, lambda total_bytes: None)

    def wheels(self, pins: Iterable[Package], what: str) -> list[WheelFile]:
        pins = list(pins)
        with console.step(f"Getting {what} ({len(pins)} wheel{'s' * (len(pins) != 1)})") as progress:
            at_hand = [link for link in vendor_spec.find_links(self.uv.sources) if link.tag]
            chosen = {pin: self._best(pin, at_hand) for pin in pins}
            elsewhere = [pin for pin, link in chosen.items() if link is None]
            for first in range(0, len(elsewhere), _LISTED_AT_ONCE):
                listed = self._listed(batch := elsewhere[first : first + _LISTED_AT_ONCE])
                chosen |= {pin: self._best(pin, listed) for pin in batch}
            links = [link or self._nothing_fits(pin) for pin, link in chosen.items()]
            pool = ThreadPoolExecutor(_PARALLEL_DOWNLOADS)
            try:
                saved = []
                for link in pool.map(self._saved, links):
                    saved.append(link)
                    progress(f"{len(saved)} of {len(links)}")
            finally:
                pool.shutdown(wait=False, cancel_futures=True)
        return [self._wheel(pin, link) for pin, link in zip(pins, saved, strict=True)]

    def direct(self, url: str) -> WheelFile:
        """The wheel that a requirement's path or URL stands for."""
        link = link_at(url)
        if link is None or not link.tag:
            return self._usable(self._built_from(url))
        if published := re.search(r"#sha256=([0-9a-f]{64})", url):
            link = replace(link, sha256=published[1])
        package = self._files.package(link)
        return self._usable(WheelFile.at(self.store.path(package), package.sha256))

    def _best(self, pin: Package, links: Iterable[Link]) -> Link | None:
        release = (link for link in links if (link.name, link.version) == (pin.name, Version(pin.version)))
        fitting = installable(release, self.target)
        for link in sorted(fitting, key=lambda link: (not link.tag, glibc_needed(link.filename) > _LOCKED_GLIBC)):
            if isinstance(link.location, Path):
                link = replace(link, sha256=sha256_of(link.location))
            if not (pin.hashes and link.sha256) or link.sha256 in pin.hashes:
                return link
        return None

    def _nothing_fits(self, pin: Package) -> Link:
        message = f"the index has no file of {pin.name} {pin.version} with a locked hash for {self.target.label}"
        raise RigError("hash-mismatch", message, "check that your mirror has it, or lock the recipe again")

    def _listed(self, pins: Sequence[Package]) -> list[Link]:
        what, options = (
            f"find the wheels for {self.target.label}",
            [*pylock.EXACTLY, *pylock.target_options(self.target)],
        )
        releases = {pin.name: pin.version for pin in pins}
        return pylock.links(pylock.find(self.uv, what, self.options, options, releases=releases))

    def _saved(self, link: Link) -> Link:
        """The link to a copy on this machine. A download that broke off in an earlier run resumes."""
        if isinstance(link.location, Path):
            return link
        if not link.sha256:
            sha256 = self._files.downloads.take(link)
            return replace(link, location=self.store.file(link.filename, sha256), sha256=sha256)
        path = self.store.file(link.filename, link.sha256)
        hint = "check the network and pip's index-url, then run the same command again; a download resumes"
        transfer.save_pinned([link.location], link.sha256, path, self._files.client, hint)
        return replace(link, location=path)

    def _wheel(self, pin: Package, link: Link) -> WheelFile:
        if pin.hashes and link.sha256 not in pin.hashes:
            self._nothing_fits(pin)
        if link.tag:
            assert isinstance(link.location, Path)
            return WheelFile(pin.name, pin.version, link.location, link.sha256)
        built = self._files.package(link)
        return self._usable(WheelFile.at(self.store.path(built), built.sha256))

    def _built_from(self, url: str) -> WheelFile:
        """`uv build` takes no URL. Installing does, and leaves the wheel in the cache, which holds nothing else."""
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        (folder / "wanted.txt").write_text("\n".join([*self.options, url]), encoding="utf-8")
        arguments: list[str | Path] = ["pip", "install", "--no-deps", "--target", folder / "site"]
        arguments += ["--python", sys.executable, "-r", folder / "wanted.txt"]
        with console.step(f"Building {url}"):
            Uv(folder / "cache", self.uv.sources).require(f"build {url}", arguments, user_sources=True)
        names = distributions.installed([folder / "site"])
        built = (path for path in (folder / "cache").glob("sdists-*/**/*.whl") if path.is_file())
        path = next(path for path in built if normalize(path.name.partition("-")[0]) in names)
        return WheelFile.at(path, sha256_of(path))

    def _usable(self, wheel: WheelFile) -> WheelFile:
        link = Link.parse(wheel.path.name, wheel.path)
        if not (link and installable([link], self.target)):
            raise RigError(
                "no-wheel-for-platform",
                f"the wheel of {wheel.name} that can be had here is {wheel.path.name}, "
                f"which {self.target.label} cannot use",
                "make the bundle with that Python on that platform, or put a wheel for it in a PIP_FIND_LINKS folder",
            )
        return wheel
