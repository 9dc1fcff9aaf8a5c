"""Finding the files of releases on the user's indexes. Only uv knows those, so it is asked for a pylock.toml."""

import json
import os
import sys
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from torchrig.dist.links import Link
from torchrig.dist.target import PLATFORMS, Target
from torchrig.sources.index import link_at
from torchrig.sources.uv import Uv

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

Listing = dict[str, dict[str, str]]  # For each package, the sha256 of each file by its URL; "" where none is published.
# The oldest macOS that current torch wheels run on.
MACOS = {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
# Each line is a release, which any index may have.
EXACTLY = ("--no-deps", "--index-strategy", "unsafe-best-match")


def target_options(target: Target) -> list[str]:
    return ["--python-version", target.python_version, "--python-platform", PLATFORMS[target.platform][0]]


def find(
    uv: Uv,
    what: str,
    lines: Iterable[str],
    options: Sequence[str | Path],
    *,
    releases: Mapping[str, str] | None = None,
    user_sources: bool = True,
) -> Listing:
    """Resolve requirement lines. uv is told that the further `releases` need nothing, so it builds none of them."""
    pins = (releases or {}).items()
    with tempfile.TemporaryDirectory(prefix="torchrig-files-") as scratch:
        folder = Path(scratch).resolve()
        wanted, lock = folder / "wanted.in", folder / "pylock.toml"
        wanted.write_text("\n".join([*lines, *(f"{name}=={version}" for name, version in pins)]), encoding="utf-8")
        known = "".join(f"{{name = {json.dumps(name)}, version = {json.dumps(version)}}}," for name, version in pins)
        (folder / "pyproject.toml").write_text(f"[tool.uv]\ndependency-metadata = [{known}]\n", encoding="utf-8")
        arguments: list[str | Path] = ["pip", "compile", wanted, "--output-file", lock, "--project", folder, "--quiet"]
        uv.require(what, [*arguments, "--python", sys.executable, *options], user_sources=user_sources, env=MACOS)
        return parse(lock.read_text(encoding="utf-8"), folder)


def parse(text: str, folder: Path) -> Listing:
    """`folder` is where the pylock.toml was written."""
    listing: Listing = {}
    for package in tomllib.loads(text).get("packages", ()):
        files = listing.setdefault(package["name"], {})
        for file in filter(None, (*package.get("wheels", ()), package.get("sdist"), package.get("archive"))):
            url = file.get("url") or Path(os.path.normpath(folder / file["path"])).as_uri()
            files[url] = file.get("hashes", {}).get("sha256", "")
    return listing


def links(listing: Listing) -> list[Link]:
    return [link for files in listing.values() for url, sha256 in files.items() if (link := link_at(url, sha256))]
