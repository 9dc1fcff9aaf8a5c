"""The conda lock: one exact Python per platform, with the libraries that it needs, and no channel's host."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from packaging.specifiers import SpecifierSet

from torchrig.base.errors import InputError
from torchrig.base.files import read_user_text
from torchrig.locks import find, header
from torchrig.recipes.schema import Recipe

CHANNEL = "conda-forge"
# Of a range, the version for which most wheels exist.
_FAVOURITE = "3.12"
_PLAIN_NAME = re.compile(r"\w[\w.+!-]*")


@dataclass(frozen=True)
class CondaPackage:
    name: str
    version: str
    build: str
    channel: str
    subdir: str
    extension: str  # "conda" or "tar.bz2".
    sha256: str
    md5: str

    @classmethod
    def at(cls, url: str, sha256: str, md5: str) -> CondaPackage:
        subdir, filename = url.split("/")[-2:]
        extension = "conda" if filename.endswith(".conda") else "tar.bz2"
        name, version, build = filename.removesuffix(f".{extension}").rsplit("-", 2)
        return cls(name, version, build, CHANNEL, subdir, extension, sha256, md5)

    @property
    def filename(self) -> str:
        return f"{self.name}-{self.version}-{self.build}.{self.extension}"


CondaLock = Mapping[str, Sequence[CondaPackage]]  # By platform.


def python_version(packages: Iterable[CondaPackage]) -> str:
    return next(package.version for package in packages if package.name == "python")


def wanted_version(recipe: Recipe) -> str:
    """The Python to ask conda for: an exact release, or a minor version."""
    oldest = header.python_versions(recipe.python)
    if re.fullmatch(r"==[\d.]+", recipe.python):
        return oldest[0]
    minors = [version.rpartition(".")[0] for version in oldest]
    return _FAVOURITE if _FAVOURITE in minors else min(minors, key=lambda minor: abs(int(minor[2:]) - 12))


def match_spec(recipe: Recipe) -> str:
    wanted = wanted_version(recipe)
    if wanted.count(".") == 2:
        return f"python =={wanted}"
    bounds = [str(bound) for bound in SpecifierSet(recipe.python) if bound.version.startswith(f"{wanted}.")]
    return f"python {','.join([f'{wanted}.*', *sorted(bound for bound in bounds if not bound.startswith('=='))])}"


def render(lock: CondaLock) -> str:
    """JSON with one package a line, so that a change reads well in a diff."""
    blocks = [
        f' "{platform}": [\n' + ",\n".join(f"  {json.dumps(asdict(package))}" for package in packages) + "\n ]"
        for platform, packages in lock.items()
    ]
    return f'{{"format": {header.LOCK_FORMAT}, "platforms": {{\n' + ",\n".join(blocks) + "\n}}\n"


def read(path: Path) -> CondaLock:
    try:
        content = json.loads(read_user_text(path, "conda lock"))
        if content["format"] != header.LOCK_FORMAT:
            raise header.other_format(path)
        lock = {name: [CondaPackage(**item) for item in items] for name, items in content["platforms"].items()}
        for packages in lock.values():
            SpecifierSet(f"=={python_version(packages)}")
            if not all(_PLAIN_NAME.fullmatch(value) for package in packages for value in vars(package).values()):
                raise ValueError("these values become file names")
    except (ValueError, KeyError, TypeError, AttributeError, StopIteration, RecursionError) as error:
        hint = "delete it, then run `torchrig lock` with its recipe"
        raise InputError("bad-lock", f"the conda lock {path} is damaged", hint) from error
    return lock


def locked_version(recipe: Recipe, recipe_file: Path | None, platform: str) -> str:
    """The lock's Python. Where no lock fits, the one that conda is asked for, which may be a minor version."""
    locked = locked_packages(recipe, recipe_file, platform)
    return python_version(locked) if locked else wanted_version(recipe)


def serves(lock: CondaLock, recipe: Recipe, platform: str) -> bool:
    return platform in lock and python_version(lock[platform]) in SpecifierSet(recipe.python)


def locked_packages(recipe: Recipe, recipe_file: Path | None, platform: str) -> Sequence[CondaPackage] | None:
    """The packages of the nearest lock whose Python the recipe admits."""
    for path in find.candidates(recipe, recipe_file, find.CONDA):
        if serves(lock := read(path), recipe, platform):
            return lock[platform]
    return None
