"""Installed distributions, read from their metadata folders without running their Python."""

from __future__ import annotations

import csv
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from torchrig.layers import normalize

# The INSTALLER of metadata that only tells pip and uv that a name is taken.
PLACEHOLDER = "torchrig-placeholder"


@dataclass(frozen=True)
class Distribution:
    name: str  # Normalised.
    version: str
    folder: Path  # The .dist-info or .egg-info folder.

    def text(self, filename: str) -> str:
        """A metadata file's text; empty if there is none."""
        try:
            return (self.folder / filename).read_text(encoding="utf-8", errors="replace")
        except OSError:
            return ""

    @property
    def is_placeholder(self) -> bool:
        return self.text("INSTALLER").strip() == PLACEHOLDER

    def headers(self, field: str) -> list[str]:
        head = (self.text("METADATA") or self.text("PKG-INFO")).partition("\n\n")[0]
        return [value.strip() for value in re.findall(rf"(?im)^{field}:(.*)$", head)]

    def requires(self) -> list[str]:
        return self.headers("Requires-Dist")

    def record(self) -> dict[str, str]:
        """Each file's path, relative to the site folder, and its hash as RECORD spells it (or "")."""
        return {row[0]: row[1] for row in csv.reader(self.text("RECORD").splitlines()) if len(row) > 1}


def scan(site_folders: Iterable[Path]) -> list[Distribution]:
    """Every distribution in these folders, in import order; placeholders and duplicates included."""
    found = []
    for site in site_folders:
        for entry in sorted(os.listdir(site)) if os.path.isdir(site) else ():
            stem, suffix = os.path.splitext(entry)
            if suffix not in (".dist-info", ".egg-info") or entry.startswith("~"):
                continue
            name, _, version = stem.partition("-")
            if suffix == ".egg-info":
                version = next(iter(Distribution(name, "", site / entry).headers("Version")), version.split("-")[0])
            if version:
                found.append(Distribution(normalize(name), version, site / entry))
    return found


def installed(site_folders: Iterable[Path]) -> dict[str, Distribution]:
    """The real distribution that each name stands for."""
    return {dist.name: dist for dist in reversed(scan(site_folders)) if not dist.is_placeholder}
