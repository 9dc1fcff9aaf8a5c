"""The packages that a path stands for."""

from pathlib import Path

from torchrig.audit import packages
from torchrig.audit.contents import BINARY_NAME, Contents, Installed, OneFile, Wheel
from torchrig.base.errors import InputError

_SITES = (".", "lib/python3*/site-packages", "Lib/site-packages")


def at(path: Path) -> list[Contents]:
    """A wheel or a library; or a folder, which is an environment, holds wheels, or else is taken as one package."""
    if not path.exists():
        raise InputError("no-such-file", f"there is no {path}", "name a wheel, a folder or a library")
    if path.is_file() and path.suffix == ".whl":
        return [Wheel(path)]
    if path.is_file() and BINARY_NAME.search(path.name):
        return [OneFile(path.name, "", path.parent)]
    if not path.is_dir():
        raise InputError("usage", f"{path} is not a wheel, a folder or a library", "for an environment, use --python")
    sites = [site for pattern in _SITES for site in ([path] if pattern == "." else path.glob(pattern))]
    # A project's own folder may hold an .egg-info, which does not make it an environment.
    if any(next(site.glob("*.dist-info"), None) for site in sites):
        return [*packages.environment(sites).packages]
    return [*map(Wheel, sorted(path.glob("*.whl")))] or [Contents(path.name, "", path)]


def are_installed(contents: list[Contents]) -> bool:
    return any(isinstance(package, Installed) for package in contents)
