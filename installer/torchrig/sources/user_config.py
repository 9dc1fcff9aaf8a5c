"""What the user's pip and uv are already set to. uv does not read pip's settings, so we pass them on."""

from __future__ import annotations

import configparser
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from torchrig.base import paths
from torchrig.base.errors import InputError
from torchrig.base.files import read_user_text
from torchrig.base.redact import escape_login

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
        from urllib.request import url2pathname

        return Path(url2pathname(urlsplit(location).path))
    return None if "://" in location else paths.absolute(location)


def read(environ: Mapping[str, str] = os.environ) -> UserSources:
    options = _pip_options(environ)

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


def _pip_options(environ: Mapping[str, str]) -> dict[str, str]:
    """pip's own order: later files over earlier ones, [install] over [global], and variables over all."""
    parser = configparser.RawConfigParser(strict=False)
    for path in filter(os.path.isfile, _pip_config_files(environ)):
        try:
            parser.read_string(read_user_text(path, "pip configuration"))
        except configparser.Error as error:
            message = f"pip's configuration {path} cannot be parsed"
            raise InputError("bad-pip-config", message, "correct it; `pip config list` fails on it too") from error
    options = [
        item for section in ("global", "install") if parser.has_section(section) for item in parser.items(section)
    ]
    options += [(name[4:], value) for name, value in environ.items() if name.upper().startswith("PIP_")]
    return {name.lower().replace("_", "-").lstrip("-"): value.strip() for name, value in options if value.strip()}


def _pip_config_files(environ: Mapping[str, str]) -> list[Path]:
    named = environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    home = Path(os.path.expanduser("~"))
    if sys.platform == "win32":
        name = "pip.ini"
        system = [Path(environ.get("PROGRAMDATA", "C:/ProgramData"), "pip")]
        user = [home / "pip", Path(environ.get("APPDATA", home), "pip")]
    else:
        name = "pip.conf"
        system = [Path(folder, "pip") for folder in (environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")]
        system += [Path("/etc"), Path("/Library/Application Support/pip")]
        user = [home / ".pip", Path(environ.get("XDG_CONFIG_HOME") or home / ".config", "pip")]
        user.append(home / "Library/Application Support/pip")
    if named and os.path.isfile(named):
        user = []
    return [folder / name for folder in (*system, *user, Path(sys.prefix))] + ([Path(named)] if named else [])
