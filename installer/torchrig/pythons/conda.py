"""An exact Python from the conda lock, installed by py-rattler on a machine that needs no conda."""

from __future__ import annotations

import asyncio
import json
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import filelock

from torchrig.base import console, hints, process
from torchrig.base.errors import RigError
from torchrig.base.files import remove_tree, write_atomic
from torchrig.dist.target import PLATFORMS
from torchrig.locks import conda as lock
from torchrig.locks.conda import CondaPackage
from torchrig.pythons import conda_config
from torchrig.recipes.schema import Recipe
from torchrig.sources import tool_packages, transfer, user_config
from torchrig.sources.web import Web

# Written last, so its presence means a whole Python. It is the lock of what was installed.
MARKER = "torchrig-python.json"
_PARALLEL_DOWNLOADS = 6
_NO_NETWORK = (
    "check the network and proxy, or name your site's conda mirror with CONDA_CHANNEL_ALIAS or in ~/.condarc; with no "
    "network, put a Python that fits on PATH, or run `torchrig bundle` elsewhere and install with --bundle FILE"
)


def interpreter(folder: Path, platform: str) -> Path:
    return folder / ("python.exe" if platform.startswith("windows") else "bin/python3")


def download(recipe: Recipe, recipe_file: Path | None, platform: str, folder: Path) -> None:
    """Save the packages and their lock in `folder`, for `install_python(..., archives=folder)`."""
    packages = lock.locked_packages(recipe, recipe_file, platform) or _solve(recipe, platform)
    _download(packages, folder)
    write_atomic(folder / MARKER, lock.render({platform: packages}))


def install_python(
    recipe: Recipe, recipe_file: Path | None, platform: str, folder: Path, *, archives: Path | None = None
) -> Path:
    """Make `folder` a Python that the recipe admits, and return its interpreter. `archives` replaces the network."""
    python = interpreter(folder, platform)
    if _is_done(recipe, platform, folder):
        return python
    folder.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(folder.with_name(f".{folder.name}.lock")):
        if _is_done(recipe, platform, folder):
            return python
        if archives:
            packages = _packed(recipe, platform, archives)
        else:
            packages = lock.locked_packages(recipe, recipe_file, platform) or _solve(recipe, platform)
        # Kept until the end, so that a broken download resumes; gone after, so that nothing links into a cache.
        scratch = folder.with_name(f".{folder.name}.download")
        _download(packages, scratch, [str(archives)] if archives else None)
        (folder / MARKER).unlink(missing_ok=True)
        remove_tree(folder)
        with console.step(f"Installing Python {lock.python_version(packages)}"):
            _link(packages, platform, scratch, folder)
        (folder / "CACHEDIR.TAG").unlink(missing_ok=True)  # It would keep this Python out of backups.
        write_atomic(folder / MARKER, lock.render({platform: packages}))
        remove_tree(scratch)
    return python


def _is_done(recipe: Recipe, platform: str, folder: Path) -> bool:
    """Whether the folder has a fitting Python. It stays even if the lock has changed: generations run on it."""
    present = (folder / MARKER).is_file() and interpreter(folder, platform).is_file()
    return present and lock.serves(lock.read(folder / MARKER), recipe, platform)


def _packed(recipe: Recipe, platform: str, archives: Path) -> Sequence[CondaPackage]:
    packed = lock.read(archives / MARKER)
    if not lock.serves(packed, recipe, platform):
        message = f"{archives} holds no Python {recipe.python} for {platform}"
        raise RigError("no-python", message, "make the bundle again for this recipe and platform")
    return packed[platform]


def _mirrors(channel: str) -> list[str]:
    configured = conda_config.channel_mirrors(conda_config.read(), channel)
    return configured or [tool_packages.require("rattler").Channel(channel).base_url.rstrip("/")]


def _download(packages: Sequence[CondaPackage], folder: Path, flat_folders: list[str] | None = None) -> None:
    mirrors = {} if flat_folders else {channel: _mirrors(channel) for channel in {each.channel for each in packages}}
    every_mirror = [url for urls in mirrors.values() for url in urls]
    client = Web(conda_config.connection(conda_config.read(), user_config.read(), every_mirror))

    def save(package: CondaPackage) -> None:
        bases = flat_folders or [f"{mirror}/{package.subdir}" for mirror in mirrors[package.channel]]
        locations = [f"{base}/{package.filename}" for base in bases]
        transfer.save_pinned(locations, package.sha256, folder / package.filename, client, _NO_NETWORK)

    title = f"Getting Python {lock.python_version(packages)} ({len(packages)} conda packages)"
    with console.step(title) as progress, ThreadPoolExecutor(_PARALLEL_DOWNLOADS) as pool:
        for done, _ in enumerate(pool.map(save, packages), 1):
            progress(f"{done} of {len(packages)}")


def _link(packages: Sequence[CondaPackage], platform: str, archives: Path, folder: Path) -> None:
    unpacked = archives / "unpacked"
    remove_tree(unpacked)
    order = {
        "rattler": str(Path(tool_packages.require("rattler").__path__[0]).parent),
        "packages": [(p.name, p.version, p.build, p.subdir, p.sha256, p.filename) for p in packages],
        "subdir": PLATFORMS[platform][1],
        **{name: str(path) for name, path in (("archives", archives), ("unpacked", unpacked), ("folder", folder))},
    }
    finished = process.run([sys.executable, "-I", Path(__file__).with_name("conda_link.py")], stdin=json.dumps(order))
    if not finished.ok:
        hint = "check the free space and permissions there, then run the same command again"
        evidence = finished.tail(1) or f"py-rattler ended with status {finished.returncode}"
        raise RigError("python-failed", f"could not install Python in {folder}", hint, evidence=evidence)


def _solve(recipe: Recipe, platform: str) -> list[CondaPackage]:
    """For a site recipe that asks for a Python which no lock holds."""
    spec = lock.match_spec(recipe)
    pin_it = hints.tool_command("lock", "--recipe", "FILE")
    console.say(f"note: no conda lock holds `{spec}` for {platform}, so it is resolved now; `{pin_it}` pins it")
    return [CondaPackage.at(each.url, each.sha256.hex(), each.md5.hex()) for each in solve([spec], platform)]


def solve(specs: list[str], platform: str) -> list[Any]:
    """py-rattler's records for these specs, on the oldest system that the locks support."""
    rattler = tool_packages.require("rattler")
    system = {"linux": {"__unix": "0", "__linux": "4.18", "__glibc": "2.28"}, "windows": {"__win": "10"}}.get(
        platform.partition("-")[0], {"__unix": "0", "__osx": "14.0"}
    )
    virtual = [
        rattler.GenericVirtualPackage(rattler.PackageName(name), rattler.Version(version), rattler.BuildString("0"))
        for name, version in system.items()
    ]
    with tempfile.TemporaryDirectory(prefix="torchrig-conda-", ignore_cleanup_errors=True) as cache:
        solving = rattler.solve(
            _mirrors(lock.CHANNEL)[:1],
            specs,
            gateway=rattler.Gateway(cache_dir=cache),
            platforms=[PLATFORMS[platform][1], "noarch"],
            virtual_packages=virtual,
        )
        try:
            return list(asyncio.run(solving))
        except Exception as error:  # py-rattler's errors share no other base.
            message = f"could not find `{', '.join(specs)}` for {platform} in {lock.CHANNEL}"
            raise RigError("no-python", message, _NO_NETWORK, evidence=str(error)) from error
