"""The files behind a resolution, and what they hold, without downloading them."""

from __future__ import annotations

import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from torchrig.base.errors import RigError
from torchrig.dist.links import Link, installable
from torchrig.install.additions.resolution import ResolvedAdditions
from torchrig.sources import pylock, remote_file, web
from torchrig.sources.index import link_at


def locate(resolution: ResolvedAdditions) -> dict[str, Link]:
    """The wheel or source archive of each chosen package. A folder or a repository has none."""
    area, chosen = resolution.staging, resolution.chosen
    links = [link_at(choice.url) for choice in chosen.values() if choice.url]
    links += [choice.link for choice in chosen.values()]
    options = [line.for_uv() for line in resolution.lines if line.kind == "option"]
    pins = [f"{name}=={choice.version}" for name, choice in chosen.items() if not (choice.url or choice.link)]
    listing = area.describe([*options, *pins], "pylock.toml") if pins else ""
    links += pylock.links(pylock.parse(listing, area.area.path))
    return {link.name: link for link in reversed(installable(filter(None, links), area.receipt.target))}


def contents(links: dict[str, Link], client: web.Web) -> dict[str, list[str]]:
    """The paths in each wheel, where its table of contents can be read by itself."""
    wheels = {name: link.location for name, link in links.items() if link.tag}
    with ThreadPoolExecutor(8) as pool:
        return dict(zip(wheels, pool.map(lambda wheel: _paths_in(wheel, client), wheels.values()), strict=True))


def _paths_in(wheel: Path | str, client: web.Web) -> list[str]:
    with suppress(RigError, OSError, zipfile.BadZipFile):
        if source := wheel if isinstance(wheel, Path) else remote_file.peek(client, wheel)[1]:
            with zipfile.ZipFile(source) as archive:
                return archive.namelist()
    return []
