"""What a wheel requires, read from a file or from a server."""

from __future__ import annotations

import hashlib
import re
import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from packaging.metadata import parse_email
from packaging.requirements import InvalidRequirement, Requirement

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.dist.layers import normalize
from torchrig.sources import web

_MAX_METADATA_BYTES = 8 * 2**20
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, RuntimeError)


@dataclass(frozen=True)
class Metadata:
    requires: tuple[Requirement, ...]
    extras: frozenset[str]
    version: str = ""  # It may lack the label that the file's name has.


def of_file(path: Path) -> Metadata:
    try:
        with path.open("rb") as file:
            return _of_wheel(file)
    except _UNREADABLE as error:
        hint = "replace it with a whole copy, then run the same command again"
        raise RigError("corrupt-download", f"{path} is not a sound wheel: {error}", hint) from error


def beside_wheel(client: web.Web, url: str, sha256: str) -> Metadata | None:
    """The file of PEP 658. None if it is of no use: mirrors copy a page's promise without the file."""
    address, mark, query = url.partition("?")
    with suppress(RigError, ValueError), client.get(f"{address}.metadata{mark}{query}") as response:
        content = web.body(response, _MAX_METADATA_BYTES)
        if response.ok and sha256 in ("", hashlib.sha256(content).hexdigest()) and re.search(rb"(?im)^Name:", content):
            return _parse(content)
    console.log(f"no usable metadata beside {url}")
    return None


def of_remote(wheel: IO[bytes], filename: str) -> Metadata | None:
    try:
        return _of_wheel(wheel)
    except (web.BrokeOff, OSError, *_UNREADABLE):
        console.log(f"cannot read {filename} in parts; fetching it whole")
        return None


def _of_wheel(wheel: IO[bytes]) -> Metadata:
    with zipfile.ZipFile(wheel) as archive:
        members = [name for name in archive.namelist() if name.endswith(".dist-info/METADATA") and name.count("/") == 1]
        if len(members) != 1:
            raise ValueError("it does not hold one METADATA file")
        with archive.open(members[0]) as member:
            return _parse(member.read(_MAX_METADATA_BYTES))


def _parse(content: bytes) -> Metadata:
    fields, _ = parse_email(content.decode("utf-8", "replace"))
    lines = fields.get("requires_dist", [])
    extras = fields.get("provides_extra", []) + re.findall(r"""\bextra\s*==\s*['"]([^'"]+)""", "\n".join(lines))
    try:
        requires = tuple(Requirement(line.strip()) for line in lines)
        return Metadata(requires, frozenset(normalize(each.strip()) for each in extras), fields.get("version", ""))
    except InvalidRequirement as error:
        raise ValueError(f"a requirement is malformed ({str(error).splitlines()[0]})") from error
