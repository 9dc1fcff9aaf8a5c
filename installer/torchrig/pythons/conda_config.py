"""What the user's conda or mamba is already set to: mirrors, proxy and certificates."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from torchrig.base import yamlfile
from torchrig.sources.user_config import UserSources

_SCALARS = ("channel_alias", "ssl_verify", "client_ssl_cert")
_OFF = ("false", "no", "off", "0")
_BOOLEANS = ("true", "yes", "on", "1", "truststore", *_OFF)


def read(environ: Mapping[str, str] = os.environ) -> dict[str, Any]:
    """conda's own order: later files over earlier ones, and variables over all."""
    merged: dict[str, Any] = {}
    for path in filter(os.path.isfile, _files(environ)):
        for key, value in yamlfile.load(path, "conda configuration").data.items():
            both_mappings = isinstance(value, dict) and isinstance(merged.get(key), dict)
            merged[key] = merged[key] | value if both_mappings else value
    for name in _SCALARS:
        if chosen := environ.get(f"CONDA_{name.upper()}") or environ.get(f"MAMBA_{name.upper()}"):
            merged[name] = chosen
    return merged


def _files(environ: Mapping[str, str]) -> list[Path]:
    home = Path(os.path.expanduser("~"))
    system = ["C:/ProgramData/conda"] if sys.platform == "win32" else ["/etc/conda", "/var/lib/conda"]
    root = Path(environ["CONDA_EXE"]).parent.parent if environ.get("CONDA_EXE") else environ.get("CONDA_ROOT")
    user = [Path(environ.get("XDG_CONFIG_HOME") or home / ".config", "conda"), home / ".conda"]

    def inside(*folders: str | Path | None) -> list[Path]:
        return [
            path
            for folder in map(Path, filter(None, folders))
            for path in (folder / ".condarc", folder / "condarc", *sorted(folder.glob("condarc.d/*.y*ml")))
        ]

    named = [Path(environ[name]) for name in ("CONDARC", "MAMBARC") if environ.get(name)]
    own = [home / ".condarc", home / ".mambarc"]
    return [*inside(*system, root, *user), *own, *inside(environ.get("CONDA_PREFIX")), *named]


def channel_mirrors(config: Mapping[str, Any], channel: str) -> list[str]:
    """The URLs at which the user's conda would look for a channel; none if it has only the default."""
    mirrors = _section(config, "mirrored_channels").get(channel) or _section(config, "custom_multichannels").get(
        channel
    )
    urls = [url for url in mirrors if "://" in str(url)] if isinstance(mirrors, list) else []
    if not urls and isinstance(host := _section(config, "custom_channels").get(channel), str):
        urls = [f"{host.rstrip('/')}/{channel}"]
    if not urls and isinstance(config.get("channels"), list):
        listed = (str(url).rstrip("/") for url in config["channels"])
        urls = [url for url in listed if "://" in url and channel in url.rpartition("/")[2]]
    if not urls and isinstance(alias := config.get("channel_alias"), str):
        urls = [f"{alias.rstrip('/')}/{channel}"]
    return [os.path.expandvars(url).rstrip("/") for url in urls]


def connection(config: Mapping[str, Any], pip: UserSources, mirrors: Sequence[str]) -> UserSources:
    """conda's proxy and certificates, and pip's where conda has none."""
    proxies = _section(config, "proxy_servers")
    verify = str(config.get("ssl_verify") or "true")
    unverified = [urlsplit(url).hostname or "" for url in mirrors if verify.lower() in _OFF]
    return replace(
        pip,
        trusted_hosts=(*pip.trusted_hosts, *unverified),
        proxy=os.path.expandvars(proxies.get("https") or proxies.get("http") or "") or pip.proxy,
        cert=pip.cert if verify.lower() in _BOOLEANS else os.path.expanduser(verify),
        client_cert=config.get("client_ssl_cert") or pip.client_cert,
    )


def _section(config: Mapping[str, Any], key: str) -> dict[str, Any]:
    value = config.get(key)
    return value if isinstance(value, dict) else {}
