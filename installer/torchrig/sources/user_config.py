"""What the user's pip and uv are already set to. uv does not read pip's settings, so we pass them on."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from torchrig.base import paths
from torchrig.base.errors import InputError
from torchrig.base.files import read_user_text
from torchrig.base.redact import escape_login
from torchrig.sources import pip_config

_TRUE = ("1", "true", "yes", "on")


@dataclass(frozen=True)
class UserSources:
    index: str | None = None
    extra_indexes: tuple[str, ...] = ()
    find_links: tuple[str, ...] = ()
    no_index: bool = False
    trusted_hosts: tuple[str, ...] = ()
    proxy: str | None = None
    cert: str | None = None
    client_cert: str | None = None
    timeout: str | None = None
    index_last: bool = False  # Ask an index only if the find-links folders will not do: there may be no network.

    def wheel_folders(self) -> list[Path]:
        return [folder for location in self.find_links if (folder := local_path(location)) and folder.is_dir()]


def local_path(location: str) -> Path | None:
    """The path that a find-links or index value stands for; None for a remote URL."""
    if location.startswith("file:"):
        from urllib.request import url2pathname  # It brings http and ssl.

        return Path(url2pathname(urlsplit(location).path))
    return None if "://" in location else paths.absolute(location)


def read(environ: Mapping[str, str] = os.environ) -> UserSources:
    try:
        options = pip_config.read(environ, lambda path: read_user_text(path, "pip configuration"))
    except pip_config.Unparsable as error:
        raise InputError("bad-pip-config", str(error), "correct it; `pip config list` fails on it too") from error

    def several(name: str) -> tuple[str, ...]:
        value = options.get(name, "")
        return (value,) if os.path.isdir(value) else tuple(map(escape_login, value.split()))

    uv_links = tuple(escape_login(link) for link in environ.get("UV_FIND_LINKS", "").split(",") if link)
    return UserSources(
        index=escape_login(options.get("index-url", "")) or None,
        extra_indexes=several("extra-index-url"),
        find_links=(*several("find-links"), *uv_links),
        no_index=options.get("no-index", "").lower() in _TRUE,
        trusted_hosts=several("trusted-host"),
        proxy=escape_login(options.get("proxy", "")) or None,
        cert=options.get("cert") or environ.get("REQUESTS_CA_BUNDLE") or environ.get("SSL_CERT_FILE"),
        client_cert=options.get("client-cert") or environ.get("SSL_CLIENT_CERT"),
        timeout=options.get("timeout") or options.get("default-timeout"),
    )
