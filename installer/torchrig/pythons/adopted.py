"""An existing Python whose torch is adopted. Nothing here writes to it."""

from __future__ import annotations

import os
import shutil
from dataclasses import dataclass
from pathlib import Path

from packaging.version import InvalidVersion, Version

from torchrig.base import child_python, paths
from torchrig.base.errors import InputError
from torchrig.dist import distributions, layers, needs, torch_build
from torchrig.dist.distributions import Distribution
from torchrig.dist.package import ADOPTED, Package
from torchrig.dist.target import Target, host_platform
from torchrig.dist.torch_build import TorchBuild
from torchrig.store.receipt import AdoptedPython

_ASK = """
import importlib.util, json, os, platform, site, sys, sysconfig
del sys.path[0]
spec = importlib.util.find_spec("torch")
facts = {
    "version": platform.python_version(), "torch": spec and spec.origin, "path": sys.path,
    "user_site": site.getusersitepackages(), "prefixes": [sys.prefix, sys.base_prefix],
    "stdlib": os.path.dirname(os.__file__), "bundled": [os.path.join(sysconfig.get_path("stdlib"), "ensurepip",
    "_bundled"), sysconfig.get_config_var("WHEEL_PKG_DIR")],
}
""" + child_python.answering("json.dumps(facts)")


@dataclass(frozen=True)
class AdoptedInstallation:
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


def examine(named: str) -> AdoptedInstallation:
    """Ask a Python where its torch is, without importing it."""
    python = _interpreter(named)
    reply = child_python.ask([python, "-B", "-X", "torchrig-follow", "-c", _ASK], 120)
    if not (facts := reply.facts):
        hint = "give the Python that has the torch, after any `module load` that it needs"
        raise InputError(
            "adopt-failed", f"{python} does not answer as a Python 3", hint, evidence=reply.finished.tail()
        )
    facts["version"] = str(Version(facts["version"].rstrip("+")))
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
    return AdoptedInstallation(
        python, facts["version"], build, site_folders, facts["prefixes"], next(iter(wheels), None)
    )


def _interpreter(named: str) -> Path:
    """A Python given by its path, its environment's folder, or its name on PATH."""
    path = paths.absolute(named)
    inside = (path / name for name in ("bin/python3", "bin/python", "Scripts/python.exe", "python.exe"))
    found = next((each for each in (path, *inside) if each.is_file()), None) or shutil.which(named)
    if found is None:
        hint = "give the path of the python that can `import torch`"
        raise InputError("adopt-failed", f"there is no Python at {named}", hint)
    return paths.absolute(found)
