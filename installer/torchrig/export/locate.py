"""Finds the file behind each pin. Locks name no host, so this asks the indexes that the user's pip is set to."""

from __future__ import annotations

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.base.redact import redact
from torchrig.dist.links import Link, installable
from torchrig.dist.target import PLATFORMS
from torchrig.export.snapshot import Entry, Snapshot
from torchrig.sources.index import link_at
from torchrig.sources.user_config import local_path
from torchrig.sources.uv import Uv

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def with_files(snapshot: Snapshot) -> list[Entry]:
    """The entries, each with a URL, and with one hash if that URL is a file's."""
    entries = snapshot.entries()
    wanted = [entry for entry in entries if not entry.url or (not entry.hashes and entry.url.startswith("http"))]
    offered = _offered(snapshot, wanted) if wanted else {}
    found = {entry.name: _with_file(snapshot, entry, offered[entry.name]) for entry in wanted}
    snapshot.warn_if_local(list(found.values()))
    return [found.get(entry.name, entry) for entry in entries]


def _offered(snapshot: Snapshot, entries: list[Entry]) -> dict[str, dict[str, Any]]:
    receipt = snapshot.receipt
    lines = [f"{each.name} @ {each.url}" if each.url else f"{each.name}=={each.version}" for each in entries]
    with tempfile.TemporaryDirectory() as folder, console.step(f"Looking up the files of {len(entries)} packages"):
        listing, lock = Path(folder, "pins.txt"), Path(folder, "pylock.toml")
        listing.write_text("\n".join([*receipt.added_sources, *lines]), encoding="utf-8")
        arguments = ["pip", "compile", str(listing), "--no-deps", "--quiet", "--output-file", str(lock)]
        arguments += ["--python", sys.executable, "--python-version", receipt.python_version]
        arguments += ["--python-platform", PLATFORMS[receipt.platform][0], "--index-strategy", "unsafe-best-match"]
        # A URL serves whoever gets the lock, so this machine's folders are asked only if the servers fall short.
        if not _without_folders(snapshot.uv).run(arguments, user_sources=True).ok:
            snapshot.uv.require("look up the packages' files", arguments, user_sources=True)
        packages = tomllib.loads(lock.read_text(encoding="utf-8"))["packages"]
        for file in (file for package in packages for file in _files(package) if "path" in file):
            file["url"] = Path(folder, file["path"]).resolve().as_uri()
    return {package["name"]: package for package in packages}


def _without_folders(uv: Uv) -> Uv:
    def remote(locations: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(location for location in locations if not local_path(location))

    sources = replace(
        uv.sources, extra_indexes=remote(uv.sources.extra_indexes), find_links=remote(uv.sources.find_links)
    )
    return replace(uv, sources=sources)


def _files(package: dict[str, Any]) -> list[dict[str, Any]]:
    return [*package.get("wheels", ()), *(package[kind] for kind in ("sdist", "archive") if kind in package)]


def _with_file(snapshot: Snapshot, entry: Entry, package: dict[str, Any]) -> Entry:
    if entry.url:
        return replace(entry, hashes=(package["archive"]["hashes"]["sha256"],))
    links = (link_at(file["url"], file.get("hashes", {}).get("sha256", "")) for file in _files(package))
    for link in installable(filter(None, links), snapshot.receipt.target):
        digest = _digest(link, entry)
        if digest and (digest in entry.hashes or not entry.hashes):
            url = link.location.as_uri() if isinstance(link.location, Path) else redact(link.location)
            return replace(entry, url=url, hashes=(digest,))
    message = f"your package index has no file of {entry.name} {entry.version} with the hash that was installed"
    raise RigError("hash-mismatch", message, "point pip's index-url at the index that the install used")


def _digest(link: Link, entry: Entry) -> str:
    if isinstance(link.location, Path):
        return sha256_of(link.location)
    return link.sha256 or (entry.hashes[0] if len(entry.hashes) == 1 else "")
