"""`install --bundle FILE`: check it, plan from it, unpack it into the prefix, and install its recipe."""

from __future__ import annotations

import argparse
import json
import os
import tempfile
from dataclasses import replace
from pathlib import Path

from torchrig.base import console
from torchrig.base.errors import Finding, InputError, RigError
from torchrig.base.files import write_atomic
from torchrig.base.result import Result
from torchrig.base.settings import Settings, is_recipe_file
from torchrig.bundle import start
from torchrig.bundle.reader import Bundle, Refusal
from torchrig.commands import options
from torchrig.commands.install import carry_out, request_from
from torchrig.dist import needs
from torchrig.install import pipeline, vendor_layer
from torchrig.install.context import Context
from torchrig.machine.detect import detect
from torchrig.plan import setup as plans
from torchrig.plan.request import Request
from torchrig.sources import unpacked_bundle
from torchrig.store import lock

_FIXED_BY_THE_BUNDLE = ("adopt", "vendor_index", "channel", "upgrade")


class _QuietContext(Context):
    """For checks that the install itself makes again."""

    def tell(self, *findings: Finding) -> None:
        pass


def install_from(args: argparse.Namespace, settings: Settings) -> Result:
    try:
        with Bundle(str(args.bundle)) as bundle:
            result = _install(bundle, args, replace(settings, recipe=None, vendor_index=None, channel=None))
    except Refusal as refusal:
        kind = InputError if refusal.exit_code == InputError.exit_code else RigError
        raise kind(refusal.code, refusal.message, refusal.hint) from refusal
    return replace(result, data=result.data | {"bundle": bundle.path})


def _install(bundle: Bundle, args: argparse.Namespace, settings: Settings) -> Result:
    _check_options(bundle, args)
    request, machine = request_from(args, settings), detect(args.machine)
    bundle.check_platform(machine.platform)
    if os.environ.pop(start.CHECKED, "") != bundle.identity:
        with console.step(f"Checking {bundle.path}") as progress:
            bundle.verify(progress)

    # Whatever refuses this machine or this prefix does so before gigabytes are unpacked into it.
    with tempfile.TemporaryDirectory(prefix="torchrig-bundle-") as scratch:
        trial = _unpack(bundle, unpacked_bundle.PLAN, Path(scratch), request)
        plan = plans.make(trial, settings, machine)
        _check_components(bundle, plan)
        if args.dry_run:
            planned = carry_out(trial, settings, machine, dry_run=True, wait=False)
            return _with_additions(planned, plan, bundle)
        context = _QuietContext(plan.prefix, settings, machine, options.command_line())
        pipeline.check_before_writing(context, plan)
    if request.shared and not bundle.names([unpacked_bundle.CONDA]):
        message = "a shared prefix holds its own Python, and this bundle was made with --no-python"
        raise InputError("no-python", message, "leave out --shared, or make the bundle again with its Python")

    prefix, folder = plan.prefix, unpacked_bundle.location(plan.prefix, bundle.identity)
    if not folder.is_dir():
        vendor_layer.check_space(prefix.path, bundle.size(bundle.names([unpacked_bundle.WHEELS])))
    prefix.create()
    with lock.hold(prefix, context.command, args.wait):
        for left_by_a_killed_run in folder.rglob(".*.part"):
            left_by_a_killed_run.unlink()
        with console.step("Unpacking the bundle"):
            request = _unpack(bundle, unpacked_bundle.PAYLOAD, folder, request)
        # As a link, the wheel store's copy of a vendor wheel takes no room.
        for name in bundle.manifest.get("vendor_wheels", ()):
            if (entry := f"{unpacked_bundle.WHEELS}/{name}") in bundle.files:
                context.store.link_in(folder / entry, bundle.files[entry]["sha256"])
    return carry_out(request, replace(settings, prefix=str(prefix.path)), machine, dry_run=False, wait=args.wait)


def _with_additions(planned: Result, plan: plans.Plan, bundle: Bundle) -> Result:
    """A plan names only what is locked."""
    added = {name: bundle.manifest["packages"][name] for name in map(needs.name_of, plan.recipe.requirements)}
    if added:
        console.say(f"It also holds {', '.join(f'{name} {version}' for name, version in added.items())}")
    return replace(planned, data=planned.data | {"packages": planned.data["packages"] | added})


def _check_options(bundle: Bundle, args: argparse.Namespace) -> None:
    given = [f"--{name.replace('_', '-')}" for name in _FIXED_BY_THE_BUNDLE if getattr(args, name)]
    name = bundle.manifest["recipe"]
    if args.recipe and args.recipe.lower() != name.lower():
        given.append("--recipe")
    if given:
        message = f"{given[0]} does not go with a bundle, which holds one build of the recipe `{name}`"
        raise InputError("usage", message, f"leave it out, or make another bundle with `torchrig bundle {given[0]}`")


def _check_components(bundle: Bundle, plan: plans.Plan) -> None:
    """A manifest that the user names by its path brings its own source."""
    assert plan.recipe_file is not None
    by_name = not any(map(is_recipe_file, plan.request.with_))
    for manifest in plan.components:
        if by_name and not manifest.folder.is_relative_to(plan.recipe_file.parent):
            hint = f"make the bundle again with `--with {manifest.name}`"
            raise InputError("not-in-bundle", f"{bundle.path} does not hold the component {manifest.name}", hint)


def _unpack(bundle: Bundle, part: tuple[str, ...], folder: Path, request: Request) -> Request:
    """Returns the order for the recipe that now lies in `folder`."""
    bundle.unpack(bundle.names(part), str(folder))
    write_atomic(folder / unpacked_bundle.MANIFEST, json.dumps(bundle.manifest, indent=1) + "\n")
    return replace(request, recipe=str(folder / unpacked_bundle.RECIPE))
