"""The receipt: what a generation holds, where it came from, and what was proven on which hardware."""

from __future__ import annotations

import json
import os
from dataclasses import asdict, dataclass, field, fields
from pathlib import Path
from typing import Any, Literal

from torchrig.errors import RigError
from torchrig.files import write_atomic
from torchrig.redact import redact_values
from torchrig.target import Target

RECEIPT_FORMAT = 1
Layer = Literal["vendor", "component", "ordinary"]
# A package's source, where it is not one file.
LOCK, ADDED, BY_HAND, ADOPTED = "lock", "added", "by hand", "adopted"


@dataclass(frozen=True)
class Package:
    name: str  # Normalised.
    version: str  # As its metadata says.
    layer: Layer
    source: str = ""  # A URL or a path; "lock", "added", "by hand" or "adopted" where there is no single file.
    filename: str = ""  # The wheel, as the wheel store keeps it.
    sha256: str = ""
    hashes: tuple[str, ...] = ()  # Every sha256 that the lock admits for this version.
    requirement: str = ""  # How to install it, where `name==version` is not enough: `name @ URL` or `-e PATH`.


@dataclass
class Receipt:
    recipe: dict[str, Any]  # The whole recipe, so that nothing later needs its file.
    platform: str
    python_version: str
    base_python: str
    torch: str = ""  # With its full local version, which the metadata may lack.
    arch: str | None = None
    gpu: dict[str, Any] | None = None  # The GPU that the proof was planned for.
    vendor_index: str = ""
    packages: list[Package] = field(default_factory=list)
    added: list[str] = field(default_factory=list)  # Requirement lines that the user asked for.
    added_sources: list[str] = field(default_factory=list)  # Index and find-links options that came with them.
    asked: dict[str, Any] = field(default_factory=dict)  # The options that a plain `install` here goes on using.
    vendor_fingerprint: dict[str, str | None] = field(default_factory=dict)  # "before" and "after" this change.
    adopted: dict[str, Any] | None = None  # "python" and "site_folders" of the adopted installation.
    components: dict[str, dict[str, Any]] = field(default_factory=dict)  # Each has a "status".
    waived: dict[str, list[str]] = field(default_factory=dict)  # By package: requirements that may go unmet.
    device_env: dict[str, str] = field(default_factory=dict)
    workarounds: list[str] = field(default_factory=list)  # The runtime's switches without which the GPU failed.
    site: dict[str, Any] = field(default_factory=dict)  # The settings that shape the env files.
    shared: bool = False
    status: Literal["proven", "unproven"] = "unproven"
    policy: dict[str, Any] = field(default_factory=dict)
    smoke: dict[str, Any] | None = None
    command: str = "install"
    request: str = ""  # A digest of what was asked for; the same request has nothing to do.
    created: str = ""
    tool_version: str = ""
    prefix: str = ""  # Where the generation was made. The first release did not record it.

    @property
    def recipe_name(self) -> str:
        return str(self.recipe["name"])

    @property
    def backend(self) -> str:
        return str(self.recipe["backend"])

    @property
    def target(self) -> Target:
        return Target(self.platform, self.python_version)

    def layer(self, layer: Layer) -> list[Package]:
        return [package for package in self.packages if package.layer == layer]

    def same_build(self, other: Receipt) -> bool:
        """Whether code that was compiled for one of the two runs in the other."""
        return (self.torch, self.target.python_minor) == (other.torch, other.target.python_minor)

    def moved(self, old: Path, new: Path) -> Receipt:
        """With each path into the prefix `old`, such as its own Python's or a bundle's, leading into `new`."""
        text = json.dumps(asdict(self))
        for before, after in ((f"{old}{os.sep}", f"{new}{os.sep}"), (f"{old.as_uri()}/", f"{new.as_uri()}/")):
            start = '"' if before.startswith(str(old)) else ""
            text = text.replace(start + json.dumps(before)[1:-1], start + json.dumps(after)[1:-1])
        return self._from_json(json.loads(text))

    def versions(self) -> dict[str, str]:
        return {package.name: package.version for package in self.packages} | {"torch": self.torch}

    def write(self, path: Path) -> None:
        content = {"format": RECEIPT_FORMAT, **asdict(self)}
        write_atomic(path, json.dumps(redact_values(content), indent=1) + "\n")

    @classmethod
    def _from_json(cls, content: dict[str, Any]) -> Receipt:
        packages = [Package(**{**item, "hashes": tuple(item["hashes"])}) for item in content["packages"]]
        known = {item.name: content[item.name] for item in fields(cls) if item.name in content}
        return cls(**{**known, "packages": packages})

    @classmethod
    def read(cls, path: Path) -> Receipt:
        try:
            content = json.loads(path.read_text(encoding="utf-8"))
            if content["format"] > RECEIPT_FORMAT:
                raise RigError("newer-format", f"{path} was written by a newer torchrig", "upgrade torchrig")
            return cls._from_json(content)
        except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
            raise RigError(
                "receipt-damaged",
                f"the receipt {path} is missing or damaged",
                "`torchrig rollback` goes back a generation; `torchrig install` builds a new one",
            ) from error
