"""`install`: the main job."""

from __future__ import annotations

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

from torchrig.base import console, hints, paths
from torchrig.base.errors import InputError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import options
from torchrig.install import repeated
from torchrig.install.context import Context
from torchrig.machine.detect import detect
from torchrig.machine.model import Machine
from torchrig.render.summary import summarize

if TYPE_CHECKING:
    from torchrig.plan.setup import Setup


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--recipe", metavar="NAME|FILE", help="default: the one for this machine's GPU")
    parser.add_argument("--prefix", metavar="DIR", help="where to install (default: a folder under TORCHRIG_HOME)")
    parser.add_argument("--dry-run", action="store_true", help="show the plan; write nothing, use no network")
    options.add_machine(parser)
    parser.add_argument("--vendor-index", metavar="URL|DIR", help="take the vendor layer from this mirror or folder")
    parser.add_argument("--adopt", metavar="PYTHON", help="build on the torch that this Python already has")
    parser.add_argument("--bundle", metavar="FILE", type=paths.absolute, help="take everything from a bundle")
    parser.add_argument("--channel", choices=("stable", "nightly"), help="the vendor's channel")
    parser.add_argument("--upgrade", action="store_true", help="move on to the newest complete nightly")
    parser.add_argument("--with", dest="with_", metavar="C", action="append", default=[], help="add a component")
    parser.add_argument("--without", metavar="C", action="append", default=[], help="leave out a component, or `all`")
    options.add_requirement_files(parser)
    parser.add_argument("--shared", action="store_true", default=None, help="make it usable by other users")
    parser.add_argument("--require-gpu", action="store_true", default=None, help="fail rather than end unproven")
    parser.add_argument("--force", action="store_true", help="go on if the recipe or an addition does not fit this GPU")
    proof = parser.add_mutually_exclusive_group()
    proof.add_argument("--check", metavar="SCRIPT", help="your own proof, which every later change has to pass too")
    proof.add_argument("--no-check", action="store_true", help="forget that script")
    options.add_wait(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    machine = detect(args.machine)
    if args.check:
        from torchrig.prove import own_check

        own_check.require(str(paths.absolute(args.check)), named_now=True)
    if args.bundle:
        return _from_bundle(args, replace(settings, recipe=None, vendor_index=None, channel=None), machine)
    request = options.recipe_request("install", args, settings)
    if not args.dry_run and (known := repeated.recall(request, settings, machine)):
        prefix, receipt = known
        prefix.remember()
        hints.about(prefix.path)
        return summarize(Context(prefix, settings, machine, "install"), receipt, changed=False)
    from torchrig.plan.setup import for_install

    setup, prefix = for_install(request, settings, machine)
    result = _install(args, setup, Context(prefix, settings, machine, options.command_line()))
    if not args.dry_run:
        repeated.remember(request, settings, machine, prefix, prefix.active().receipt())
    return result


def _install(args: argparse.Namespace, setup: Setup, context: Context) -> Result:
    from torchrig.doctor import reported
    from torchrig.install import look_up
    from torchrig.render import planned

    request = setup.request
    sealed = not (request.lines or request.vendor_index or request.with_)
    context = replace(context, installing=request.recipe or setup.recipe.name, sealed=sealed)
    hints.about(context.prefix.path)
    if not args.dry_run:
        console.start_log(paths.home() / "logs", "install")
        console.say(console.table(planned.heading(context, setup)))
    context.tell(*setup.choice.findings, *reported.faults(setup.recipe.torch, [setup.arch]))
    if args.dry_run:
        context.prefix.check_usable(writing=False)
        return planned.for_prefix(context, look_up.plan_for(context, request, setup, dry_run=True), setup)
    from torchrig.install import pipeline

    changed = pipeline.install(context, setup, wait=args.wait)
    return summarize(context, context.prefix.active().receipt(), changed=changed)


def _from_bundle(args: argparse.Namespace, settings: Settings, machine: Machine) -> Result:
    from torchrig.bundle import install as bundles
    from torchrig.dist.needs import name_of
    from torchrig.install import preconditions
    from torchrig.plan.setup import for_install

    request = options.recipe_request("install", args, settings)
    with bundles.opened(args.bundle, machine) as bundle:
        _refuse_other_sources(args, bundle.manifest["recipe"])
        with bundles.trial(bundle, request, settings, machine) as (setup, prefix):
            context = Context(prefix, settings, machine, options.command_line())
            if args.dry_run:
                result = _install(args, setup, context)
                added = {name: bundle.manifest["packages"][name] for name in map(name_of, setup.recipe.requirements)}
                if added:
                    console.say(f"It also holds {', '.join(f'{name} {version}' for name, version in added.items())}")
                return replace(
                    result, data=result.data | {"packages": result.data["packages"] | added, "bundle": bundle.path}
                )
            preconditions.check(setup, prefix, machine)
        request = bundles.unpack(bundle, request, context, wait=args.wait)
    result = _install(args, for_install(request, replace(settings, prefix=str(prefix.path)), machine)[0], context)
    return replace(result, data=result.data | {"bundle": bundle.path})


def _refuse_other_sources(args: argparse.Namespace, recipe: str) -> None:
    given = [
        f"--{name.replace('_', '-')}" for name in ("adopt", "vendor_index", "channel", "upgrade") if vars(args)[name]
    ]
    if args.recipe and args.recipe.lower() != recipe.lower():
        given.append("--recipe")
    if given:
        message = f"{given[0]} does not go with a bundle, which holds one build of the recipe `{recipe}`"
        raise InputError("usage", message, f"leave it out, or make another bundle with `torchrig bundle {given[0]}`")
