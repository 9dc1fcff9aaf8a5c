"""`install --bundle FILE`: check the file, and unpack it into the prefix, where it is a recipe like any other."""

from __future__ import annotations

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from torchrig.base import console
from torchrig.base.errors import InputError, RigError
from torchrig.base.files import write_atomic
from torchrig.base.settings import Settings, is_recipe_file
from torchrig.bundle import start
from torchrig.bundle.reader import Bundle, BundleError
from torchrig.install import vendor_layer
from torchrig.install.context import Context
from torchrig.machine.model import Machine
from torchrig.plan.request import Request
from torchrig.plan.setup import Setup, for_install
from torchrig.sources import unpacked_bundle
from torchrig.store import lock
from torchrig.store.prefix import Prefix


@contextmanager
def opened(path: Path, machine: Machine) -> Iterator[Bundle]:
    try:
        with Bundle(str(path)) as bundle:
            bundle.check_platform(machine.platform)
            if os.environ.pop(start.CHECKED, "") != bundle.identity:
                with console.step(f"Checking {bundle.path}") as progress:
                    bundle.verify(progress)
            yield bundle
    except BundleError as refusal:
        kind = InputError if refusal.exit_code == InputError.exit_code else RigError
        raise kind(refusal.code, refusal.message, refusal.hint) from refusal


@contextmanager
def trial(bundle: Bundle, request: Request, settings: Settings, machine: Machine) -> Iterator[tuple[Setup, Prefix]]:
    """Unpack only the bundle's recipe, so that any error comes before gigabytes are unpacked."""
    with tempfile.TemporaryDirectory(prefix="torchrig-bundle-") as scratch:
        setup, prefix = for_install(_unpack(bundle, unpacked_bundle.PLAN, Path(scratch), request), settings, machine)
        _check_components(bundle, setup)
        if (unpacked := unpacked_bundle.location(prefix, bundle.identity) / unpacked_bundle.RECIPE).is_file():
            setup, _ = for_install(replace(request, recipe=str(unpacked)), settings, machine)
        # The recipe's own lines were judged when it was packed, and their wheels are not unpacked yet.
        yield replace(setup, lines=request.lines), prefix


def unpack(bundle: Bundle, request: Request, context: Context, *, wait: bool) -> Request:
    """Returns the request for the recipe that then lies in the prefix."""
    if request.shared and not bundle.names([unpacked_bundle.CONDA]):
        message = "a shared prefix holds its own Python, and this bundle was made with --no-python"
        raise InputError("no-python", message, "leave out --shared, or make the bundle again with its Python")
    prefix, folder = context.prefix, unpacked_bundle.location(context.prefix, bundle.identity)
    if not folder.is_dir():
        vendor_layer.check_space(prefix.path, bundle.size(bundle.names([unpacked_bundle.WHEELS])))
    prefix.create()
    with lock.hold(prefix, context.command, wait):
        for left_by_a_killed_run in folder.rglob(".*.part"):
            left_by_a_killed_run.unlink()
        with console.step("Unpacking the bundle"):
            request = _unpack(bundle, unpacked_bundle.PAYLOAD, folder, request)
        # As a link, the wheel store's copy of a vendor wheel takes no room.
        for name in bundle.manifest.get("vendor_wheels", ()):
            if (entry := f"{unpacked_bundle.WHEELS}/{name}") in bundle.files:
                context.store.link_in(folder / entry, bundle.files[entry]["sha256"])
    return request


def _check_components(bundle: Bundle, setup: Setup) -> None:
    """A manifest that the user names by its path brings its own source."""
    assert setup.recipe_file is not None
    by_name = not any(map(is_recipe_file, setup.request.with_))
    for manifest in setup.components:
        if by_name and not manifest.folder.is_relative_to(setup.recipe_file.parent):
            hint = f"make the bundle again with `--with {manifest.name}`"
            raise InputError("not-in-bundle", f"{bundle.path} does not hold the component {manifest.name}", hint)


def _unpack(bundle: Bundle, part: tuple[str, ...], folder: Path, request: Request) -> Request:
    """Returns the request for the recipe that now lies in `folder`."""
    bundle.unpack(bundle.names(part), str(folder))
    write_atomic(folder / unpacked_bundle.MANIFEST, json.dumps(bundle.manifest, indent=1) + "\n")
    return replace(request, recipe=str(folder / unpacked_bundle.RECIPE))
