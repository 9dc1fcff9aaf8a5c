"""A bundle's Python, twice: conda's packages for the environment, and a cut-down copy that runs the tool.

Installing conda packages takes py-rattler, which takes Python 3.10. The copy is plain files, so that Python 3.6 or
`unzip` can get it out.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from pathlib import Path

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.bundle import reader
from torchrig.bundle.writer import BundleEntry
from torchrig.locks import conda as lock
from torchrig.locks.header import digest_of
from torchrig.plan.setup import Setup
from torchrig.pythons import conda
from torchrig.sources import tool_packages, unpacked_bundle

# Python's shared library repeats what the program has linked in.
_UNUSED_PACKAGES = re.compile(r"tk|tzdata|ncurses|readline|icu|libstdcxx.*|libgomp|vcomp\d+|ld_impl.*|libpython")
_RUNS_ON_POSIX = re.compile(r"lib/python3\.\d+/.+|lib/[^/]+\.(so\.[\d.]+|dylib)")
_RUNS_ON_WINDOWS = re.compile(r"python\.exe|(Library/bin/)?[^/]+\.dll|DLLs/[^/]+\.(pyd|dll)|Lib/.+")
_UNUSED_FILES = re.compile(
    r"/(test|tests|idlelib|tkinter|turtledemo|lib2to3|ensurepip|pydoc_data|site-packages|__pycache__|config-[^/]+)/"
    r"|/_(test\w*|tkinter|wmi)\.[^/]+$"
)


def download(setup: Setup, cache: Path) -> Path:
    """The folder of the conda packages and their lock."""
    folder = cache / "conda" / digest_of([setup.platform, setup.recipe.python])[:12]
    conda.download(setup.recipe, setup.recipe_file, setup.platform, folder)
    return folder


def version(archives: Path, platform: str) -> str:
    return lock.python_version(lock.read(archives / conda.MARKER)[platform])


def entries(archives: Path, platform: str, scratch: Path) -> dict[str, BundleEntry]:
    packages = lock.read(archives / conda.MARKER)[platform]
    found = {f"{unpacked_bundle.CONDA}/{conda.MARKER}": BundleEntry(archives / conda.MARKER)}
    for each in packages:
        found[f"{unpacked_bundle.CONDA}/{each.filename}"] = BundleEntry(archives / each.filename, sha256=each.sha256)
    with console.step("Preparing the Python that starts the bundle"):
        for package in (package for package in packages if not _UNUSED_PACKAGES.fullmatch(package.name)):
            folder = _extract(archives / package.filename, scratch / package.name)
            for name, path in _files_that_run(folder, windows=platform.startswith("windows")):
                found[reader.STARTER + name] = BundleEntry(path, executable=name == "bin/python3")
    note = b"This Python runs torchrig, and lacks much else. Environments are made from a whole one.\n"
    return found | {reader.STARTER + unpacked_bundle.TOOL_ONLY: BundleEntry(note)}


def _extract(archive: Path, folder: Path) -> Path:
    tool_packages.require("rattler")
    from rattler import package_streaming as streaming

    try:
        (streaming.extract if archive.suffix == ".conda" else streaming.extract_tar_bz2)(archive, folder)
    except Exception as error:  # py-rattler's errors share no other base.
        hint = "check the free space there, then run the same command again"
        raise RigError("python-failed", f"could not unpack {archive} in {folder}", hint, evidence=str(error)) from error
    return folder


def _files_that_run(folder: Path, *, windows: bool) -> Iterator[tuple[str, Path]]:
    """A bundle holds no links, so a link is given the file with its hash. That also works where none was made."""
    listed = json.loads((folder / "info" / "paths.json").read_text(encoding="utf-8"))["paths"]
    real = {item["sha256"]: item["_path"] for item in listed if item["path_type"] == "hardlink"}
    for item in listed:
        name = item["_path"]
        runs = name == "bin/python3" or (_RUNS_ON_WINDOWS if windows else _RUNS_ON_POSIX).fullmatch(name)
        if runs and not _UNUSED_FILES.search(name) and item.get("sha256") in real:
            yield name, folder / real[item["sha256"]]
