"""Gets a receipt's wheel back into the store, from wherever the same bytes can be found."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from packaging.version import Version

from torchrig.base.errors import RigError
from torchrig.dist.links import Link
from torchrig.dist.package import Package
from torchrig.sources import missing, nightly
from torchrig.sources.index import link_at, open_index
from torchrig.sources.user_config import local_path
from torchrig.sources.vendor_files import VendorFiles
from torchrig.sources.vendor_spec import find_links

_ELSEWHERE_MAY_DO = ("wheel-missing", "hash-mismatch", "index-unreachable", "index-login", "bad-index", "certificate")


def fetch_again(package: Package, files: VendorFiles, index: str | None) -> Package:
    # A wheel that was built here comes back by way of its source archive.
    sha256 = package.hashes[0] if package.hashes else package.sha256
    failures: list[RigError] = []
    for link in _places(package, files, index, failures):
        try:
            return replace(files.package(replace(link, sha256=sha256)), source=package.source)
        except RigError as error:
            if error.finding.code not in _ELSEWHERE_MAY_DO:
                raise
            failures.append(error)
    raise failures[0] if failures else _gone(package, [], package.source)


def _places(package: Package, files: VendorFiles, index: str | None, failures: list[RigError]) -> Iterator[Link]:
    """The nearest first. The index is asked only if no local copy served."""
    path = local_path(package.source)
    source = link_at(path.as_uri() if path else package.source)
    filename = source.filename if source else package.filename
    if source and package.hashes and files.store.holds(filename, package.hashes[0]):
        yield replace(source, location=files.store.file(filename, package.hashes[0]))
    if source and path and path.is_file():
        yield source
    yield from (link for link in find_links(files.uv.sources) if link.filename == filename)
    listed: list[Link] = []
    if index:
        opened = open_index(index, files.client)
        try:
            offered = opened.links(package.name)
            listed = [link for link in offered if link.filename == filename]
            if not listed:
                alike = [link.version for link in offered if source is None or link.tag == source.tag]
                failures.append(_gone(package, alike, opened.shown))
        except RigError as error:
            failures.append(error)
    yield from listed
    if source and not isinstance(source.location, Path) and all(link.location != source.location for link in listed):
        yield source


def _gone(package: Package, available: list[Version], where: str) -> RigError:
    if nightly.date_of(Version(package.version)):
        return missing.expired(package.name, Version(package.version), available, where)
    return RigError(
        "wheel-missing",
        f"{package.filename} is neither in the wheel store nor at {where}",
        "name a mirror or a folder that has it with --vendor-index",
    )
