"""Small packages that keep pip, uv and isolated builds from fetching another torch."""

from __future__ import annotations

import io
import tarfile
from collections.abc import Iterable
from pathlib import Path

from torchrig.dist import layers, stubs
from torchrig.dist.versions import as_release
from torchrig.store.receipt import Receipt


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
        wheel = stubs.write_wheel(
            path.parent, name, releases[name], files={f"{name}-stand-in.pth": path_file(site_folders)}
        )
        lines.append(f"{name} @ {wheel.as_uri()}\n")
    path.write_text("".join(lines), encoding="utf-8")
