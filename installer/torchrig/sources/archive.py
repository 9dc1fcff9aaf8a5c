"""Getting one file whose hash is pinned, from the first of several URLs or paths that has it."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.base.redact import redact
from torchrig.sources import transfer
from torchrig.sources.user_config import local_path
from torchrig.sources.web import Web


def is_intact(path: Path, sha256: str) -> bool:
    return path.is_file() and sha256_of(path) == sha256


def save(locations: Iterable[str], sha256: str, destination: Path, client: Web, hint: str) -> None:
    """`hint` is what to do if no location can be reached. A download that broke off resumes."""
    if is_intact(destination, sha256):
        return
    destination.parent.mkdir(parents=True, exist_ok=True)
    partial = destination.with_name(f"{destination.name}.part")
    faults = []
    code, problem = "download-failed", f"could not get {destination.name}"
    for location in locations:
        if fault := _copy(location, partial, client):
            faults.append(fault)
        elif (found := sha256_of(partial)) == sha256:
            partial.replace(destination)
            return
        else:
            partial.unlink()
            faults.append(f"{location} has sha256 {found}, where {sha256} is pinned")
            code, problem = "hash-mismatch", f"{destination.name} does not have the pinned hash"
            hint = "the mirror or folder serves other bytes; mend it, then run the same command again"
    raise RigError(code, problem, hint, evidence=redact("\n".join(faults)))


def _copy(location: str, partial: Path, client: Web) -> str:
    """What is wrong with the location, or ""."""
    path = local_path(location)
    if path is None:
        try:
            transfer.download(client, location, partial, lambda _: None)
        except RigError as error:
            return error.finding.message
    elif path.is_file():
        transfer.copy(path, partial, lambda _: None)
    else:
        return f"there is no file {path}"
    return ""
