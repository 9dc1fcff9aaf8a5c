"""Finds the file behind each pin. Locks name no host, so this asks the indexes that the user's pip is set to."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.base.redact import redact
from torchrig.dist.links import Link, installable
from torchrig.export.snapshot import ExportedPackage, Snapshot
from torchrig.sources import pylock
from torchrig.sources.user_config import local_path
from torchrig.sources.uv import Uv


def with_files(snapshot: Snapshot) -> list[ExportedPackage]:
    """The entries, each with a URL, and with one hash if that URL is a file's."""
    entries = snapshot.entries()
    wanted = [entry for entry in entries if not entry.url or (not entry.hashes and entry.url.startswith("http"))]
    offered = _offered(snapshot, wanted) if wanted else {}
    found = {entry.name: _with_file(snapshot, entry, offered[entry.name]) for entry in wanted}
    snapshot.warn_if_local(list(found.values()))
    return [found.get(entry.name, entry) for entry in entries]


def _offered(snapshot: Snapshot, entries: list[ExportedPackage]) -> pylock.Listing:
    receipt = snapshot.receipt
    lines = [f"{each.name} @ {each.url}" if each.url else f"{each.name}=={each.version}" for each in entries]
    options = [*pylock.EXACTLY, *pylock.target_options(receipt.target)]
    request = ("look up the packages' files", [*receipt.added_sources, *lines], options)
    with console.step(f"Looking up the files of {len(entries)} packages"):
        # A URL serves whoever gets the lock, so this machine's folders are asked only if the servers fall short.
        try:
            return pylock.find(_without_folders(snapshot.uv), *request)
        except RigError:
            return pylock.find(snapshot.uv, *request)


def _without_folders(uv: Uv) -> Uv:
    def remote(locations: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(location for location in locations if not local_path(location))

    sources = replace(
        uv.sources, extra_indexes=remote(uv.sources.extra_indexes), find_links=remote(uv.sources.find_links)
    )
    return replace(uv, sources=sources)


def _with_file(snapshot: Snapshot, entry: ExportedPackage, files: dict[str, str]) -> ExportedPackage:
    if entry.url:
        return replace(entry, hashes=tuple(files.values()))
    for link in installable(pylock.links({entry.name: files}), snapshot.receipt.target):
        digest = _digest(link, entry)
        if digest and (digest in entry.hashes or not entry.hashes):
            url = link.location.as_uri() if isinstance(link.location, Path) else redact(link.location)
            return replace(entry, url=url, hashes=(digest,))
    message = f"your package index has no file of {entry.name} {entry.version} with the hash that was installed"
    raise RigError("hash-mismatch", message, "point pip's index-url at the index that the install used")


def _digest(link: Link, entry: ExportedPackage) -> str:
    if isinstance(link.location, Path):
        return sha256_of(link.location)
    return link.sha256 or (entry.hashes[0] if len(entry.hashes) == 1 else "")
