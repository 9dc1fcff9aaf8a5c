"""What a vendor index offers: a PEP 503 server, a flat list of files, or a folder laid out either way."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Literal, Protocol
from urllib.parse import unquote, urldefrag, urljoin, urlsplit

from torchrig.base.background import Once
from torchrig.base.errors import InputError, RigError
from torchrig.base.files import read_user_text
from torchrig.base.redact import redact
from torchrig.dist.layers import normalize
from torchrig.dist.links import Link
from torchrig.sources import web
from torchrig.sources.user_config import local_path

_MAX_PAGE_BYTES = 64 * 2**20
# A page for each project, one page with every file, or either.
Layout = Literal["projects", "page", "any"]


class Index(Protocol):
    shown: str  # For messages and receipts.

    def links(self, name: str) -> list[Link]:
        """Every file of a project; empty if the index does not have it."""


def open_index(location: str, client: web.Web, layout: Layout = "any") -> Index:
    folder = local_path(location)
    return RemoteIndex(location, client, layout) if folder is None else FolderIndex(folder)


class RemoteIndex:
    def __init__(self, url: str, client: web.Web, layout: Layout = "any") -> None:
        self.shown = redact(url)
        self._url, self._client, self._layout = url, client, layout
        self._page = Once(self._read_page)

    def links(self, name: str) -> list[Link]:
        found = [] if self._layout == "page" else self._page(f"{name}/")
        # A mirror may be a plain folder behind a web server, with every file on its front page.
        if not found and self._layout != "projects":
            found = self._page("")
        return [link for link in found if link.name == name]

    def _read_page(self, path: str) -> list[Link]:
        base, mark, query = self._url.partition("?")
        url = self._url if self._layout == "page" else f"{base.rstrip('/')}/{path}{mark}{query}"
        page = bytearray()
        with self._client.get(url, {"Accept": "text/html"}) as response:
            for chunk in web.chunks(response):  # An error page too, or the connection could not be used again.
                page += chunk
                if len(page) > _MAX_PAGE_BYTES:
                    message = f"{redact(url)} is over {_MAX_PAGE_BYTES // 2**20} MiB, so it is no index page"
                    raise InputError("bad-index", message, "give the address of the index, not of a file")
        return parse_page(page.decode("utf-8", "replace"), response.url) if response.ok else []


class FolderIndex:
    def __init__(self, folder: Path) -> None:
        self.shown = str(folder)
        self._folder = folder

    def links(self, name: str) -> list[Link]:
        if not self._folder.is_dir():
            raise InputError(
                "bad-index",
                f"the vendor index {self._folder} is not a folder",
                "give a folder of wheels, or a URL that starts with https://",
            )
        found = folder_links(self._folder)
        for project in (entry for entry in self._folder.iterdir() if normalize(entry.name) == name and entry.is_dir()):
            page = project / "index.html"
            if page.is_file():
                found += parse_page(read_user_text(page, "index page", limit=_MAX_PAGE_BYTES), page.as_uri())
            found += folder_links(project)
        return [link for link in found if link.name == name]


class FixedIndex:
    """The files that uv chose."""

    def __init__(self, shown: str, links: Iterable[Link]) -> None:
        self.shown = shown
        self._links = list(links)

    def links(self, name: str) -> list[Link]:
        return [link for link in self._links if link.name == name]


def folder_links(folder: Path) -> list[Link]:
    # wget and some browsers leave the "+" of a local version as %2B.
    links = (Link.parse(unquote(filename), folder / filename) for filename in sorted(os.listdir(folder)))
    return [link for link in links if link]


def link_at(url: str, sha256: str = "", requires_python: str = "", yanked: bool = False) -> Link | None:
    filename = unquote(urlsplit(url).path.rpartition("/")[2])
    return Link.parse(filename, local_path(url) or url, sha256, requires_python, yanked)


def _sha256_in(text: str) -> str:
    published = re.fullmatch(r"sha256=([0-9a-f]{64})", text.lower())
    return published[1] if published else ""


def parse_page(html: str, base: str) -> list[Link]:
    from html.parser import HTMLParser  # Slow to import, and an install that changes nothing reads no page.

    links = []
    # Only a page on disk may point at a file on disk.
    schemes = ("http:", "https:", "file:") if base.startswith("file:") else ("http:", "https:")

    class Anchors(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            values = {name: value or "" for name, value in attrs}
            if tag != "a" or not values.get("href"):
                return
            url, fragment = urldefrag(urljoin(base, values["href"]))
            facts = (_sha256_in(fragment), values.get("data-requires-python", ""), "data-yanked" in values)
            beside = values.get("data-core-metadata", values.get("data-dist-info-metadata"))  # PEP 714, PEP 658.
            if url.startswith(schemes) and (link := link_at(url, *facts)):
                links.append(link if beside is None else replace(link, metadata=_sha256_in(beside)))

    try:
        Anchors().feed(html)
    except (ValueError, AssertionError) as error:  # A malformed link; a malformed declaration.
        message = f"{redact(base)} is not a readable index page"
        raise RigError("bad-index", message, "check the address of the index") from error
    return links
