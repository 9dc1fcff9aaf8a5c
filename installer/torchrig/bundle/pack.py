"""Makes a bundle: gathers what a recipe needs on its target, freezes the recipe around it, and writes the file."""

from __future__ import annotations

import platform as host
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from packaging.specifiers import SpecifierSet

from torchrig.base import paths
from torchrig.base.errors import Finding, RigError
from torchrig.base.files import remove_tree
from torchrig.bundle import packed_components, python, writer
from torchrig.bundle.layers import Layers, Settler
from torchrig.bundle.packed_components import Packed
from torchrig.bundle.wheels import Fetcher, Wheel, glibc_needed
from torchrig.bundle.writer import Entry
from torchrig.components import stack
from torchrig.dist import pins
from torchrig.dist.package import Package
from torchrig.dist.target import Target
from torchrig.locks import find, header, universal
from torchrig.plan import fit
from torchrig.plan.bundle_target import Aim
from torchrig.plan.request import Request
from torchrig.pythons import conda
from torchrig.recipes.dump import to_yaml
from torchrig.sources import unpacked_bundle, user_config
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore
from torchrig.store import prefix as prefixes

_DATA = "torchrig/_data"
_DATA_PARTS = ("recipes", "envs", "vendor")


@dataclass(frozen=True)
class Made:
    facts: dict[str, Any]  # The manifest, less its files.
    findings: list[Finding]


def pack(aim: Aim, request: Request, output: Path, *, with_python: bool) -> Made:
    manifests = stack.select(aim.recipe, request.with_, request.without, aim.recipe_file)
    packed_components.check_platform(manifests, aim.platform)
    cache = paths.home() / "cache"
    uv = Uv(cache / "uv", user_config.read())
    with _scratch(cache) as scratch:
        archives = python.download(aim, cache) if with_python else None
        target = Target(aim.platform, python.version(archives, aim.platform) if archives else _likely_python(aim))
        fetcher = Fetcher(target, uv, WheelStore(cache / "wheels"), scratch)
        settler = Settler(aim, request, manifests, fetcher)
        layers = settler.settle()
        packed = [
            packed_components.pack(each, layers.recipe.torch, target, aim.arch, _caches(), uv) for each in manifests
        ]
        tool_wheels = fetcher.wheels(_tool_pins("requirements.txt", target), "torchrig's own dependencies")
        wheels = [*layers.vendor, *layers.ordinary, *layers.added, *layers.for_components]
        if archives:
            wheels += fetcher.wheels(_tool_pins("rattler.txt", target), "what installs the Python")

        one_arch = fit.installs_one_arch(aim.recipe) or any(each.built_here for each in packed)
        arch = aim.arch if one_arch else None
        entries = _tool() | _frozen_recipe(layers, packed, target, arch)
        entries |= _wheels(unpacked_bundle.WHEELS, wheels) | _wheels(f"{_DATA}/tool-wheels", tool_wheels)
        if archives:
            entries |= python.entries(archives, aim.platform, scratch)
            entries[f"envs/{aim.recipe.name}/{find.CONDA}"] = Entry(archives / conda.MARKER)
        facts = {
            "recipe": aim.recipe.name,
            "platform": aim.platform,
            "glibc": max(glibc_needed(name) for name in entries if name.endswith(".whl")),
            "python": target.python_minor,
            "python_version": target.python_version if archives else None,
            "arch": arch,
            "vendor_index": layers.vendor_index,
            "vendor_wheels": [wheel.path.name for wheel in layers.vendor],
            "packages": _versions(layers, packed),
            "components": {each.manifest.name: _form(each) for each in packed},
        }
        writer.write(output, facts, entries)
    return Made(facts, settler.findings)


@contextmanager
def _scratch(cache: Path) -> Iterator[Path]:
    """Beside the cache, since a cluster's temporary folder is often small."""
    cache.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="bundling-", dir=cache))
    try:
        yield folder
    finally:
        remove_tree(folder)


def _likely_python(aim: Aim) -> str:
    """The release to evaluate markers for, where the target brings its own."""
    here = host.python_version()
    return here if here in SpecifierSet(aim.recipe.python) else header.python_versions(aim.recipe.python)[0]


def _caches() -> list[Path]:
    """A prefix on another filesystem than the home has a cache of its own."""
    found = [paths.home() / "cache"]
    with suppress(RigError):
        found.append(prefixes.find(None).own_files / "cache")
    return found


def _tool_pins(lock: str, target: Target) -> list[Package]:
    return pins.parse((paths.data() / "envs" / "tool" / lock).read_text(encoding="utf-8"), target)


def _tool() -> dict[str, Entry]:
    """Laid out as in torchrig's wheel."""
    runtime = paths.runtime_package()
    folders = {"torchrig": runtime.with_name("torchrig"), runtime.name: runtime}
    folders |= {f"{_DATA}/{part}": paths.data() / part for part in _DATA_PARTS}
    entries = {f"{_DATA}/install.py": Entry(paths.data() / "install.py")}
    for name, folder in folders.items():
        for path in folder.rglob("*"):
            parts = path.relative_to(folder).parts
            stray = any(
                part.startswith(".") or part.endswith("~") or part in ("__pycache__", "_data") for part in parts
            )
            if path.is_file() and not stray:
                entries["/".join((name, *parts))] = Entry(path)
    return entries


def _wheels(folder: str, wheels: Sequence[Wheel]) -> dict[str, Entry]:
    return {f"{folder}/{wheel.filename}": Entry(wheel.path, sha256=wheel.sha256) for wheel in wheels}


def _frozen_recipe(layers: Layers, packed: Sequence[Packed], target: Target, arch: str | None) -> dict[str, Entry]:
    """A site recipe that names nothing outside the bundle, with locks that admit only the bundle's wheels."""
    recipe = layers.recipe
    recipe = replace(
        recipe,
        vendor=replace(
            recipe.vendor, index=unpacked_bundle.WHEELS, channel="stable", nightly_index=None, pypi_fallback=False
        ),
        hardware=replace(recipe.hardware, archs=(arch,)) if arch else recipe.hardware,
        components=tuple(f"vendor/{each.manifest.name}" for each in packed),
    )

    def lock(wheels: Sequence[Wheel], notes: dict[str, str]) -> Entry:
        resolved = {target: [wheel.pin() for wheel in wheels]}
        return Entry(universal.render(header.ordinary_digest(recipe), resolved, notes).encode())

    entries = {unpacked_bundle.RECIPE: Entry(to_yaml(recipe).encode())}
    entries[f"envs/{recipe.name}/{find.ORDINARY}"] = lock(layers.ordinary, {})
    if layers.stack:
        notes = layers.stack.notes_for((each.original, each.manifest) for each in packed)
        entries[f"envs/{recipe.name}/{find.COMPONENTS}"] = lock(layers.for_components, notes)
    for each in packed:
        entries |= each.entries()
    return entries


def _versions(layers: Layers, packed: Sequence[Packed]) -> dict[str, str]:
    running = layers.stack.to_run(each.original for each in packed) if layers.stack else []
    versions = {wheel.name: wheel.version for wheel in (*layers.vendor, *layers.ordinary, *layers.added)}
    versions |= {pin.name: pin.version for pin in running}
    return versions | {each.manifest.package: each.manifest.spec.version for each in packed}


def _form(packed: Packed) -> str:
    if packed.manifest.prebuilt:
        return "wheel"
    needs = ", ".join(need.replace("same-", "") for need in packed.manifest.spec.build.needs)
    return f"source; the target needs {needs} to build it" if needs else "source"
