"""What a package finds around it: torch, the other packages' libraries, and the system's."""

import os
import posixpath
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from torchrig.audit import kpack
from torchrig.audit.binary import TORCH_LIBRARY, Binary
from torchrig.audit.contents import Contents
from torchrig.dist import torch_build

_SYSTEM_FOLDERS = ("/lib64", "/usr/lib64", "/lib", "/usr/lib")


@dataclass
class Surroundings:
    """Everything is worked out when first asked for, so a package without binaries costs nothing."""

    packages: Sequence[Contents]
    installed: bool  # They are an environment on this machine, and not wheels for some other.
    # Torch is judged against the driver elsewhere, where a container's compatibility libraries get their chance.
    driver_suits_torch: bool = False

    @cached_property
    def torch(self) -> Contents | None:
        return next((package for package in self.packages if package.name == "torch"), None)

    @cached_property
    def torch_fields(self) -> dict[str, str]:
        return torch_build.constants(self.torch.text("torch/version.py")) if self.torch else {}

    @property
    def toolkit(self) -> tuple[str, tuple[int, ...]] | None:
        """The vendor and the release of CUDA or HIP that torch was built with."""
        for vendor, key in (("amd", "hip"), ("nvidia", "cuda")):
            if version := torch_build.version_numbers(self.torch_fields.get(key, "")):
                return vendor, version[:2]
        return None

    @cached_property
    def torch_libraries(self) -> dict[str, str]:
        """Their paths, by name. Empty where they lie outside the package, as conda's do."""
        paths = {file_name(path): path for path in self.torch.paths} if self.torch else {}
        libraries = {name: path for name, path in paths.items() if TORCH_LIBRARY.fullmatch(name)}
        return libraries if {"libc10.so", "c10.dll"} & set(libraries) else {}

    @cached_property
    def torch_symbols(self) -> set[str] | None:
        """None if they are not all known."""
        tables = [self.torch.exports(path) for path in self.torch_libraries.values()] if self.torch else []
        return set().union(*filter(None, tables)) if any(tables) and None not in tables else None

    @cached_property
    def needed_by_torch(self) -> set[str]:
        """Wherever torch gets these from, they are loaded before any extension is."""
        libraries = map(self.torch.binary, self.torch_libraries.values()) if self.torch else ()
        return {name for library in libraries for name in library.needed}

    @cached_property
    def libraries(self) -> dict[str, tuple[Contents, str]]:
        """Every package's binaries, by name."""
        return {file_name(path): (package, path) for package in reversed(self.packages) for path in package.paths}

    @cached_property
    def archives(self) -> dict[str, Contents]:
        """AMD's device packages unpack into the folder of the package that they serve."""
        return {path: package for package in self.packages for path in package.paths if path.endswith(".kpack")}

    def archives_of(self, library: Binary) -> list[Binary]:
        found = []
        for pattern in library.archives:
            whole = posixpath.normpath(posixpath.join(posixpath.dirname(library.path), pattern.replace("\\", "/")))
            before, _, after = whole.partition(kpack.PLACEHOLDER)
            fits = re.compile(f"{re.escape(before)}(gfx[^/]+)?{re.escape(after)}").fullmatch
            found += [package.binary(path) for path, package in self.archives.items() if fits(path)]
        return found

    def on_system(self, name: str, library: Binary, package: Contents) -> bool | None:
        """Whether the loader would find it outside the packages. None if this is not the system that would load it."""
        if not self.installed or sys.platform != ("win32" if library.windows else "linux"):
            return None
        origin = str((package.root / library.path).parent)
        folders = [folder.replace("${ORIGIN}", origin).replace("$ORIGIN", origin) for folder in library.search_path]
        # A conda environment keeps its libraries two folders above site-packages, or in Library/bin.
        above = package.root.parent.parent
        if library.windows:
            folders += [str(above), str(above / "Library" / "bin"), *os.environ.get("PATH", "").split(os.pathsep)]
        else:
            folders += [str(above), *_SYSTEM_FOLDERS, *os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep)]
        cached = f"/{name}\0".encode() in self._loader_cache
        return cached or any(os.path.exists(os.path.join(folder, name)) for folder in folders if folder)

    @cached_property
    def _loader_cache(self) -> bytes:
        try:
            return Path("/etc/ld.so.cache").read_bytes()
        except OSError:
            return b""


def file_name(path: str) -> str:
    """As a library that needs it would spell it."""
    name = path.rpartition("/")[2]
    return name.lower() if name.lower().endswith((".dll", ".pyd")) else name
