"""What kind of torch lies in a folder, judged by its files and without importing it.

A version string proves nothing: metadata may say 2.13.0 for a CUDA build, and a ROCm build may be 2.8.0a0+gitfc14c65.
"""

import os
import re
from dataclasses import dataclass
from pathlib import Path


_ASSIGNMENT = re.compile(r"""(?m)^(\w+)\s*(?::[^=\n]+)?=\s*(['"])(.*?)\2""")
_BACKEND_LIBRARIES = {"rocm": "torch_hip.", "cuda": "torch_cuda.", "xpu": "torch_xpu."}


@dataclass(frozen=True)
class TorchBuild:
    version: str  # As torch.__version__ gives it, local label included.
    backend: str  # "cpu", "cuda", "rocm" or "xpu". A macOS build, with MPS, counts as "cpu".
    cuda: str | None
    hip: str | None  # Not the ROCm release: ROCm 10.0.0 has HIP 7.15.
    folder: Path  # The `torch` package.

    @property
    def release(self) -> tuple[int, ...]:
        return version_numbers(self.version)


def version_fields(package: Path) -> dict[str, str]:
    """The string constants in a package's version.py; empty if it has none."""
    try:
        text = (package / "version.py").read_text(encoding="utf-8", errors="replace")
    except OSError:
        return {}
    return constants(text)


def constants(text: str) -> dict[str, str]:
    return {name: value for name, _, value in _ASSIGNMENT.findall(text)}


def read(site_folder: Path) -> TorchBuild | None:
    """The torch in this site folder, or None if there is none."""
    folder = site_folder / "torch"
    fields = version_fields(folder)
    if "__version__" not in fields:
        return None
    cuda, hip = fields.get("cuda") or None, fields.get("hip") or None
    backend = "rocm" if hip else "cuda" if cuda else "xpu" if fields.get("xpu") else _backend_by_libraries(folder)
    return TorchBuild(fields["__version__"], backend, cuda, hip, folder)


def _backend_by_libraries(folder: Path) -> str:
    names = [name.removeprefix("lib") for name in os.listdir(folder / "lib")] if os.path.isdir(folder / "lib") else []
    found = (backend for backend, stem in _BACKEND_LIBRARIES.items() if any(name.startswith(stem) for name in names))
    return next(found, "cpu")


def version_numbers(version: str) -> tuple[int, ...]:
    """The leading numbers of a driver's or kernel's version, for comparing: 6.9.0-rc5+ is (6, 9, 0)."""
    match = re.match(r"\d{1,9}(\.\d{1,9})*", version)
    return tuple(map(int, match[0].split("."))) if match else ()

