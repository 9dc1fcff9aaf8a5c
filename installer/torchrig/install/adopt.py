"""Building on a torch that someone else installed. Nothing here writes to it."""

from __future__ import annotations

import configparser
import json
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from packaging.version import InvalidVersion, Version

from torchrig.base import paths, process
from torchrig.base.errors import InputError
from torchrig.dist import distributions, layers, needs, torch_build
from torchrig.dist.distributions import Distribution
from torchrig.dist.package import ADOPTED, Package
from torchrig.dist.target import Target, host_platform
from torchrig.dist.torch_build import TorchBuild
from torchrig.install import stand_ins
from torchrig.install.draft import Draft
from torchrig.store import fingerprint
from torchrig.store.fingerprint import Fingerprint
from torchrig.store.receipt import AdoptedPython

_SCRIPTS = "torchrig-adopted-scripts"
_ASK = """
import importlib.util, json, os, platform, site, sys, sysconfig
del sys.path[0]
spec = importlib.util.find_spec("torch")
print("\\n" + json.dumps({
    "version": platform.python_version(), "torch": spec and spec.origin, "path": sys.path,
    "user_site": site.getusersitepackages(), "prefixes": [sys.prefix, sys.base_prefix],
    "stdlib": os.path.dirname(os.__file__), "bundled": [os.path.join(sysconfig.get_path("stdlib"), "ensurepip",
    "_bundled"), sysconfig.get_config_var("WHEEL_PKG_DIR")],
}))
"""


@dataclass(frozen=True)
class Installation:
    python: Path
    python_version: str
    build: TorchBuild
    site_folders: list[Path]
    prefixes: list[str]
    pip_wheel: Path | None  # The one that its Python brings for new virtual environments.

    @property
    def target(self) -> Target:
        return Target(host_platform(), self.python_version)

    def for_receipt(self) -> AdoptedPython:
        folders = tuple(map(str, self.site_folders))
        untouchable = tuple(dict.fromkeys([*self.prefixes, *folders, str(self.build.folder)]))
        return AdoptedPython(str(self.python), folders, untouchable, str(self.build.folder))

    def installed(self) -> dict[str, Distribution]:
        return distributions.installed(self.site_folders)

    def packages(self, reused: list[str]) -> list[Package]:
        """Its vendor layer, and the ordinary packages that this and `reused` need."""
        installed = self.installed()
        roots = [name for name in (*layers.TORCH_FAMILY, *layers.TRITON_NAMES, *reused) if name in installed]
        roots += filter(layers.is_rocm_runtime, installed)  # Device packages hang on extras, which leave no trace.
        needed = [name for name in needs.closure(roots, installed, self.target) if name in installed]
        versions = {"torch": self.build.version} | {name: installed[name].version for name in needed}
        return [
            Package(name, version, "vendor" if layers.is_vendor(name) else "ordinary", ADOPTED)
            for name, version in versions.items()
        ]


def examine(named: str) -> Installation:
    """Ask a Python where its torch is, without importing it."""
    python = _interpreter(named)
    answer = process.run([python, "-B", "-X", "torchrig-follow", "-c", _ASK], timeout=120)
    try:
        facts = json.loads(answer.stdout.splitlines()[-1])
        facts["version"] = str(Version(facts["version"].rstrip("+")))
    except (IndexError, ValueError, TypeError, KeyError):
        hint = "give the Python that has the torch, after any `module load` that it needs"
        raise InputError(
            "adopt-failed", f"{python} does not answer as a Python 3", hint, evidence=answer.tail()
        ) from None
    if Version(facts["version"]) < Version("3.10"):
        message = f"{python} is Python {facts['version']}, and torchrig's runtime needs 3.10"
        raise InputError("adopt-failed", message, "adopt a newer one, or install a recipe instead")
    build = torch_build.read(Path(facts["torch"]).parents[1]) if facts["torch"] else None
    if build is None:
        hint = "run `module load` or set PYTHONPATH first if that is how it finds torch; or install without --adopt"
        raise InputError("adopt-no-torch", f"{python} has no torch", hint)
    try:
        Version(build.version)
    except InvalidVersion:
        message = f"its torch calls itself {build.version}, which pip and uv cannot compare"
        raise InputError("adopt-failed", message, "build it with a PYTORCH_BUILD_VERSION such as 2.9.0+site") from None

    stdlib = Path(facts["stdlib"])
    own = {stdlib, stdlib / "lib-dynload", stdlib.parent / "DLLs", *map(Path, facts["prefixes"])}
    if not build.folder.is_relative_to(facts["user_site"]):
        own.add(Path(facts["user_site"]))
    folders = dict.fromkeys(paths.absolute(entry) for entry in facts["path"] if entry and os.path.isdir(entry))
    wheels = [wheel for folder in facts["bundled"] if folder for wheel in sorted(Path(folder).glob("pip-*.whl"))]
    site_folders = [folder for folder in folders if folder not in own]
    return Installation(python, facts["version"], build, site_folders, facts["prefixes"], next(iter(wheels), None))


def _interpreter(named: str) -> Path:
    """A Python given by its path, its environment's folder, or its name on PATH."""
    path = paths.absolute(named)
    inside = (path / name for name in ("bin/python3", "bin/python", "Scripts/python.exe", "python.exe"))
    found = next((each for each in (path, *inside) if each.is_file()), None) or shutil.which(named)
    if found is None:
        hint = "give the path of the python that can `import torch`"
        raise InputError("adopt-failed", f"there is no Python at {named}", hint)
    return paths.absolute(found)


def complete(draft: Draft) -> None:
    """Give the generation its own launchers, or `pip` and `torchrun` on PATH would be the adopted Python's."""
    generation, receipt = draft.generation, draft.receipt
    installed = distributions.installed(generation.site_folders(receipt))
    listed = {package.name for package in receipt.packages}
    ordinary = [name for name in needs.closure(receipt.added, installed, receipt.target) if name in installed]
    receipt.packages += [Package(n, installed[n].version, "ordinary", ADOPTED) for n in ordinary if n not in listed]

    scripts: dict[str, str] = {}
    for dist in installed.values():
        if not dist.folder.is_relative_to(generation.path):
            scripts |= _console_scripts(dist)
    taken = {path.stem if path.suffix == ".exe" else path.name for path in generation.scripts.iterdir()}
    entries = "".join(f"{name} = {target}\n" for name, target in scripts.items() if name not in taken)
    wheel = generation.own_files / f"{_SCRIPTS.replace('-', '_')}-0-py3-none-any.whl"
    stand_ins.write_wheel(wheel, metadata={"entry_points.txt": f"[console_scripts]\n{entries}"})
    arguments = ["pip", "install", "--no-cache", "--no-index", "--no-deps", "--python", str(generation.python)]
    draft.context.uv.require("write launchers for the adopted packages", [*arguments, wheel.as_uri()])
    wheel.unlink()
    shutil.rmtree(distributions.installed([generation.site_packages])[_SCRIPTS].folder)


def _console_scripts(distribution: Distribution) -> dict[str, str]:
    parser = configparser.RawConfigParser(delimiters="=", strict=False)
    setattr(parser, "optionxform", str)  # noqa: B010
    try:
        parser.read_string(distribution.text("entry_points.txt"))
        return {name: target for name, target in parser.items("console_scripts") if ":" in target}
    except configparser.Error:
        return {}


@contextmanager
def fingerprinted(draft: Draft) -> Iterator[None]:
    """Fingerprint the adopted vendor layer while the proof runs, since some of it may have to be hashed."""
    adopted = draft.receipt.adopted
    if not adopted:
        yield
        return
    installed = distributions.installed(draft.generation.site_folders(draft.receipt)[1:])
    same = draft.previous and draft.previous.receipt.adopted == adopted
    known = draft.previous.inspection.intact if draft.previous and same else {}

    def take(name: str) -> Fingerprint:
        return known.get(name) or _fingerprint(name, installed.get(name), Path(adopted.torch_folder))

    with ThreadPoolExecutor(1) as pool:
        pending = {package.name: pool.submit(take, package.name) for package in draft.receipt.layer("vendor")}
        yield
        for name, taken in pending.items():
            draft.record(name, taken.result())


def _fingerprint(name: str, distribution: Distribution | None, torch_folder: Path) -> Fingerprint:
    if distribution is not None:
        taken = fingerprint.take(distribution)
        if "torch/version.py" in taken.files if name == "torch" else taken.files:
            return Fingerprint(taken.files, str(distribution.folder.parent))
    # A source build: no RECORD lists its files.
    folder = torch_folder if distribution is None or name == "torch" else distribution.folder.parent / name
    files = fingerprint.take_paths(folder.parent, fingerprint.files_under(folder.parent, folder.name)).files
    return Fingerprint(files, str(folder.parent))
