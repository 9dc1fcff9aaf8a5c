"""Rewriting a wheel's requirements, so that pip and uv later see what the component really needs here."""

import base64
import csv
import hashlib
import io
import re
import shutil
import zipfile
from collections.abc import Mapping
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

from torchrig.dist.layers import normalize

_METADATA = re.compile(r"[^/]+\.dist-info/METADATA")
_REQUIREMENT = re.compile(r"(?im)^Requires-Dist:(.*)\n?")


def apply(wheel: Path, overrides: Mapping[str, str | None], destination: Path) -> None:
    """Copy a wheel. An override is the specifier to put in a requirement's place, or None to drop it."""
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(destination, "w") as copy:
        path = next(filter(_METADATA.fullmatch, source.namelist()))
        record = path.removesuffix("METADATA") + "RECORD"
        metadata = rewritten(source.read(path).decode(), overrides).encode()
        changed = {path: metadata, record: _record(source.read(record).decode(), path, metadata).encode()}
        for entry in source.infolist():
            if entry.filename in changed:
                copy.writestr(entry, changed[entry.filename])
            else:
                with source.open(entry) as reader, copy.open(entry, "w") as writer:
                    shutil.copyfileobj(reader, writer)


def rewritten(metadata: str, overrides: Mapping[str, str | None]) -> str:
    by_name = {normalize(name): specifier for name, specifier in overrides.items()}

    def override(line: re.Match[str]) -> str:
        requirement = Requirement(line[1].strip())
        if normalize(requirement.name) not in by_name:
            return line[0]
        if (specifier := by_name[normalize(requirement.name)]) is None:
            return ""
        requirement.specifier, requirement.url = SpecifierSet(specifier), None
        return f"Requires-Dist: {requirement}\n"

    head, _, description = metadata.replace("\r\n", "\n").partition("\n\n")
    return _REQUIREMENT.sub(override, head.rstrip("\n") + "\n") + "\n" + description


def _record(text: str, path: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    output = io.StringIO()
    rows = (
        [path, f"sha256={digest}", len(content)] if row[:1] == [path] else row for row in csv.reader(text.splitlines())
    )
    csv.writer(output, lineterminator="\n").writerows(rows)
    return output.getvalue()
