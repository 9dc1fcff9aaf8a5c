"""The checks that ship with torchrig, which additions and components share."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from torchrig.base import paths, yamlfile
from torchrig.base.records import from_json


@dataclass(frozen=True)
class KnownCheck:
    script: str
    needs: tuple[str, ...] = ()
    backends: tuple[str, ...] = ()  # Empty: any.

    @property
    def path(self) -> Path:
        return _folder() / self.script


def _folder() -> Path:
    return paths.data() / "vendor" / "checks"


def load() -> dict[str, KnownCheck]:
    """By distribution name."""
    rows = yamlfile.load_own(_folder() / "checks.yaml")["checks"]
    return {name: from_json(KnownCheck, row) for name, row in rows.items()}


def find(name: str, backend: str, installed: Collection[str]) -> KnownCheck | None:
    """A package's check, if it has one that can run in such an environment."""
    check = load().get(name)
    if check and backend in (check.backends or [backend]) and all(need in installed for need in check.needs):
        return check
    return None
