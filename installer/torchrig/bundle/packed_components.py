"""A component in a bundle: its wheel if one is at hand for this torch, else its source, fetched and patched."""

from __future__ import annotations

import io
import json
import tarfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import yaml

from torchrig.base import console
from torchrig.base.errors import InputError
from torchrig.base.files import scratch_folder, sha256_of
from torchrig.base.redact import redact
from torchrig.bundle.writer import BundleEntry
from torchrig.components import MANIFEST_FILE, fetch
from torchrig.components.manifest import BuildSpec, Manifest, SourceSpec
from torchrig.dist.target import Target
from torchrig.sources import unpacked_bundle
from torchrig.sources.transfer import is_intact
from torchrig.sources.uv import Uv

_CHECK = "check.py"
# git's notes of where a clone came from, and who made it.
_GIT_HISTORY = ("FETCH_HEAD", "logs", "hooks")


@dataclass(frozen=True)
class PackedComponent:
    original: Manifest
    manifest: Manifest  # As the target reads it: its one source is `file`.
    file: Path
    built_here: bool

    def entries(self) -> dict[str, BundleEntry]:
        spec, folder = self.manifest.spec, f"vendor/{self.manifest.name}"
        text = yaml.safe_dump({"format": 1, **spec.model_dump(mode="json", exclude_defaults=True)}, sort_keys=False)
        return {
            f"{folder}/{MANIFEST_FILE}": BundleEntry(text.encode()),
            f"{folder}/{_CHECK}": BundleEntry(self.original.check),
            f"{unpacked_bundle.SOURCES}/{self.file.name}": BundleEntry(self.file, sha256=spec.source.sha256 or ""),
        }


def check_platform(manifests: Iterable[Manifest], platform: str) -> None:
    for manifest in manifests:
        if manifest.spec.platforms and platform not in manifest.spec.platforms:
            message = f"the component {manifest.name} is for {', '.join(manifest.spec.platforms)}, not {platform}"
            raise InputError("wrong-component", message, f"pass `--without {manifest.name}`")


def pack(
    manifest: Manifest, torch: str, target: Target, arch: str | None, caches: list[Path], uv: Uv
) -> PackedComponent:
    """Downloads go to the first of `caches`."""
    built = None if manifest.prebuilt else _built_wheel(manifest, torch, target, arch, caches)
    file = built or _source(manifest, caches[0] / "components", uv)
    source = SourceSpec(file=file.name, sha256=sha256_of(file), url=f"../../{unpacked_bundle.SOURCES}")
    update: dict[str, object] = {"source": source, "patches": (), "check": _CHECK}
    if built:
        update |= {"build": BuildSpec(), "overrides": {}}
    return PackedComponent(
        manifest, Manifest(manifest.folder, manifest.spec.model_copy(update=update)), file, built is not None
    )


def _built_wheel(manifest: Manifest, torch: str, target: Target, arch: str | None, caches: list[Path]) -> Path | None:
    """What an install on this machine has built from the same manifest, for the same torch, Python and GPU."""
    wanted = (manifest.wheel_digest(), torch, target.python_minor, [target.platform, arch])
    for path in (path for cache in caches for path in cache.glob(f"components/wheels/{manifest.package}-*/built.json")):
        with suppress(ValueError, LookupError, TypeError):  # An install builds it again; a bundle takes the source.
            record = json.loads(path.read_text(encoding="utf-8"))
            wheel: Path = path.with_name(record["filename"])
            same = (record["source"], record["torch"][0], record["python"], record["target"]) == wanted
            if same and is_intact(wheel, record["sha256"]):
                return wheel
    return None


def _source(manifest: Manifest, cache: Path, uv: Uv) -> Path:
    downloads = cache / "downloads" / str(manifest.spec.source.sha256)[:16]
    # Kept, so that the next bundle has the same bytes and the target need not build again.
    packed = cache / "packed" / manifest.wheel_digest()[:16] / f"{manifest.package}-{manifest.spec.version}.tar.gz"
    with console.step(f"Getting {manifest.origin}"):
        if not fetch.needs_git(manifest):
            return fetch.pinned_file(manifest, downloads, uv)
        if not packed.is_file():
            with scratch_folder(packed.parent, "draft-") as work:
                fetch.source_tree(manifest, work / "source", downloads, uv)
                with tarfile.open(work / "packed", "w:gz", compresslevel=6) as tar:
                    _add_tree(tar, work / "source", "source")
                (work / "packed").replace(packed)
    return packed


def _add_tree(tar: tarfile.TarFile, path: Path, name: str) -> None:
    """The repository goes along, since a build may read its version from it; a mirror's password does not."""
    in_git = "/.git/" in name
    if in_git and path.name in _GIT_HISTORY:
        return
    member = tar.gettarinfo(path, name)
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    if not member.isfile():
        tar.addfile(member)
        for child in sorted(path.iterdir()) if member.isdir() else ():
            _add_tree(tar, child, f"{name}/{child.name}")
    elif in_git and path.name == "config":
        content = redact(path.read_text(encoding="utf-8")).encode()
        member.size = len(content)
        tar.addfile(member, io.BytesIO(content))
    else:
        with path.open("rb") as file:
            tar.addfile(member, file)
