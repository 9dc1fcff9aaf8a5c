"""One package of an environment, as a lock or a receipt records it."""

from dataclasses import dataclass
from typing import Literal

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
