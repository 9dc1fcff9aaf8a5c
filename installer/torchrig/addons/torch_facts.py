"""What an add-on has to fit."""

from __future__ import annotations

import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from torchrig.addons.table import Condition
from torchrig.dist.torch_build import version_numbers
from torchrig.requirements import labels

# c10::Error's constructor with the old std::string (flash-attention's publish.yml). From 2.7 no build has it.
_OLD_ABI_SYMBOL = b"_ZN3c105ErrorC2ENS_14SourceLocationESs"


@dataclass(frozen=True)
class TorchFacts:
    version: str  # With its local label.
    backend: str
    os: str = "linux"
    arch: str | None = None
    stated_cuda: str | None = None  # From version.py, for a build whose label does not say.
    cxx11_abi: bool = True

    @property
    def release(self) -> str:
        return Version(self.version).base_version

    @property
    def minor(self) -> str:
        return ".".join(self.release.split(".")[:2])

    @property
    def cuda(self) -> str:
        """As in "12.8"; empty if it is not known."""
        label = re.fullmatch(r"cu(\d\d)(\d)", labels.device(self.version))
        return ".".join(label.groups() if label else (self.stated_cuda or "").split(".")[:2])

    @property
    def rocm(self) -> str:
        return labels.device(self.version).partition("rocm")[2]

    def meets(self, condition: Condition) -> bool:
        """A toolkit that is not known meets no demand on it."""
        demands = ((self.release, condition.torch), (self.cuda, condition.cuda), (self.rocm, condition.rocm))
        return (
            self.backend in (condition.backends or (self.backend,))
            and condition.os in ("", self.os)
            and all(version and version in SpecifierSet(demand) for version, demand in demands if demand)
        )


def has_cxx11_abi(version: str, torch_folder: Path | zipfile.Path) -> bool:
    if version_numbers(version) >= (2, 7):
        return True
    with suppress(OSError, KeyError):
        return _OLD_ABI_SYMBOL not in (torch_folder / "lib" / "libc10.so").read_bytes()
    return False
