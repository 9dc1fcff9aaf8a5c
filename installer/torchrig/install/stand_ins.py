"""Metadata and wheels with no code behind them, which stand in for packages that are already here."""

from __future__ import annotations

import io
import tarfile
import zipfile
from collections.abc import Iterable
from pathlib import Path

from torchrig.dist import layers
from torchrig.dist.distributions import PLACEHOLDER, Distribution
from torchrig.requirements.triage import as_release
from torchrig.store.receipt import Receipt


def _minimal_metadata(name: str, version: str, headers: str = "") -> dict[str, str]:
    return {
        "METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n{headers}",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }


def write_metadata(
    site: Path, name: str, version: str, headers: str = "", files: dict[str, str] | None = None
) -> Distribution:
    """Tell pip and uv that a name is installed."""
    folder = site / f"{name.replace('-', '_')}-{version}.dist-info"
    folder.mkdir()
    content = _minimal_metadata(name, version, headers) | {"INSTALLER": f"{PLACEHOLDER}\n"} | (files or {})
    content["RECORD"] = "".join(f"{folder.name}/{filename},,\n" for filename in (*content, "RECORD"))
    for filename, text in content.items():
        (folder / filename).write_text(text, encoding="utf-8")
    return Distribution(name, version, folder)


def write_wheel(wheel: Path, *, files: dict[str, str] | None = None, metadata: dict[str, str] | None = None) -> None:
    """Write a small wheel whose name and version are those of its file name."""
    name, version = wheel.name.split("-")[:2]
    info = f"{name}-{version}.dist-info"
    described = _minimal_metadata(name, version) | (metadata or {})
    content = (files or {}) | {f"{info}/{filename}": text for filename, text in described.items()}
    content[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in (*content, f"{info}/RECORD"))
    with zipfile.ZipFile(wheel, "w") as archive:
        for path, text in content.items():
            archive.writestr(path, text)


def write_refusal(folder: Path, name: str, message: str) -> Path:
    """Write a source package that ends any install which needs it, with this message."""
    release = f"{name.replace('-', '_')}-0"
    content = {
        "pyproject.toml": '[build-system]\nrequires = []\nbuild-backend = "refusal"\nbackend-path = ["."]\n',
        "refusal.py": f"raise SystemExit({message!a})\n",
    }
    path = folder / f"{release}.tar.gz"
    with tarfile.open(path, "w:gz") as archive:
        for filename, text in content.items():
            member = tarfile.TarInfo(f"{release}/{filename}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode("ascii")))
    return path


def protected_releases(receipt: Receipt) -> dict[str, str]:
    """The protected names as a resolver should see them: pre-releases as releases, and triton under every name."""
    versions = {package.name: package.version for package in receipt.packages if package.layer != "ordinary"}
    if triton := next((versions[name] for name in layers.TRITON_NAMES if name in versions), None):
        versions = dict.fromkeys(layers.TRITON_NAMES, triton) | versions
    return {name: as_release(version) for name, version in versions.items()}


def path_file(site_folders: Iterable[Path]) -> str:
    """A .pth file that puts these folders last on the path, and leaves no bytecode in them."""
    return f"import sys; sys.dont_write_bytecode = True; sys.path.extend({[str(each) for each in site_folders]!a})\n"


def write_build_constraints(path: Path, receipt: Receipt, site_folders: list[Path]) -> None:
    """Make an isolated build that requires torch get a wheel which only leads it to the real one."""
    releases, lines = protected_releases(receipt), []
    for name in (name for name in (*layers.TORCH_FAMILY, "triton") if name in releases):
        wheel = path.with_name(f"{name}-{releases[name]}-py3-none-any.whl")
        write_wheel(wheel, files={f"{name}-stand-in.pth": path_file(site_folders)})
        lines.append(f"{name} @ {wheel.as_uri()}\n")
    path.write_text("".join(lines), encoding="utf-8")
