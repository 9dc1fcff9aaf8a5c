"""What `gc --cache` deletes: all that can be fetched again, and nothing that cannot."""

import os
import time
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.utils import InvalidWheelFilename, parse_wheel_filename

from torchrig.base import paths
from torchrig.base.errors import RigError
from torchrig.base.files import remove_tree
from torchrig.dist.package import ADDED, ADOPTED, BY_HAND, Package
from torchrig.sources import nightly, unpacked_bundle
from torchrig.sources.user_config import local_path
from torchrig.sources.wheel_store import WheelStore, stamp
from torchrig.store import registry
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import Receipt

_BUNDLING_SECONDS = 86_400


@dataclass(frozen=True)
class Clearance:
    doomed: list[Path]
    kept: dict[Path, str]  # Each wheel that stays, and why.
    downloads: dict[Prefix, list[str]]  # The packages that a repair of each would then have to fetch.


def plan(prefixes: Sequence[Prefix], going: Collection[Generation] = ()) -> Clearance:
    """`going` are generations that are about to be deleted, and so need no wheel."""
    precious: dict[str, str] = {}
    components: set[str] = set()
    doubts, downloads = [], {}
    for prefix in prefixes:
        if not prefix.path.parent.is_dir():
            doubts.append(f"{prefix.path} is out of reach (if it is gone for good, uninstall it)")
        for generation in (each for each in prefix.generations() if each not in going):
            if not (generation.complete or generation.spare_receipt_path.is_file()):
                continue
            try:
                receipt = generation.receipt()
            except RigError:
                doubts.append(f"{generation.path} has no readable receipt")
                continue
            reasons = {each: _why_precious(each, receipt, prefix) for each in receipt.packages if each.filename}
            precious |= {each.sha256[:16]: f"{prefix.path} uses {why}" for each, why in reasons.items() if why}
            components |= receipt.components.keys()
            if generation == prefix.active_or_none() and (names := _to_download(receipt, reasons)):
                downloads[prefix] = names
    doomed, kept = [], {}
    for cache in _caches(prefixes):
        for wheel in cache.glob("wheels/files/*/*.*"):
            if why := precious.get(wheel.parent.name) or _why_perhaps_precious(wheel, doubts):
                kept[wheel] = why
        staying = {wheel.parent for wheel in kept}
        doomed += [folder for folder in cache.glob("wheels/files/*") if folder not in staying]
        doomed += _replaceable(cache, components)
    return Clearance(doomed, kept, downloads)


def clear(clearance: Clearance) -> None:
    for path in clearance.doomed:
        remove_tree(path) if path.is_dir() else path.unlink(missing_ok=True)


def _why_precious(package: Package, receipt: Receipt, prefix: Prefix) -> str:
    if package.layer == "component":
        return "it, and a component can take hours to build"
    if receipt.recipe.vendor.channel == "nightly":
        return "this nightly, which its index will drop"
    if not (source := _local_source(package)):
        return ""
    at_first_use = (WheelStore(cache / "wheels").read("origins", str(source)) for cache in _caches([prefix]))
    same = any(record.get("stamp") == stamp(source) for record in at_first_use)
    return "" if same else "it, and the file that it came from is gone or has changed"


def _local_source(package: Package) -> Path | None:
    return local_path(package.requirement.partition(" @ ")[2] if package.source == ADDED else package.source)


def _caches(prefixes: Sequence[Prefix]) -> list[Path]:
    return [paths.home() / "cache", *(prefix.own_files / "cache" for prefix in prefixes)]


def _why_perhaps_precious(wheel: Path, doubts: list[str]) -> str:
    try:
        if not nightly.date_of(parse_wheel_filename(wheel.name)[1]):
            return ""
    except InvalidWheelFilename:
        return ""
    if wheel.stat().st_mtime < registry.complete_since():
        return "an environment of an earlier release may use this nightly; if none does, delete its folder"
    return f"this nightly may be in use: {doubts[0]}" if doubts else ""


def _to_download(receipt: Receipt, reasons: dict[Package, str]) -> list[str]:
    if unpacked_bundle.holding(receipt.asked.recipe):  # The prefix holds the bundle's wheels.
        return []
    ours = (each for each in receipt.packages if each.source not in (ADOPTED, BY_HAND))
    return [each.name for each in ours if not (reasons.get(each) or (each.filename and _local_source(each)))]


def _replaceable(cache: Path, components: Collection[str]) -> list[Path]:
    """The wheel store's records stay, since they hold each file to its first hash. So does what a build works in."""
    found = [path for path in cache.glob("*") if path.name not in ("wheels", "components")]
    found = [path for path in found if not _is_being_bundled(path)]
    found += [path for path in cache.glob("wheels/partial/*") if path.suffix != ".lock"]
    found += [path for path in cache.glob("components/wheels/*") if path.name.rpartition("-")[0] not in components]
    if not any(path.is_dir() for path in cache.glob("components/work/*")):
        found += [path for path in cache.glob("components/*") if path.name not in ("wheels", "work")]
    return found


def _is_being_bundled(path: Path) -> bool:
    return path.name.startswith("bundling-") and time.time() - os.path.getmtime(path) < _BUNDLING_SECONDS
