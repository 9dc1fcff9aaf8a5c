"""`install`: the main job."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress
from dataclasses import replace

from torchrig.base import console, hints, paths
from torchrig.base.errors import InputError, RigError
from torchrig.base.result import Result
from torchrig.base.settings import Settings, is_recipe_file
from torchrig.commands import options
from torchrig.machine.model import Machine
from torchrig.plan.request import Request
from torchrig.store.prefix import Prefix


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
    parser.add_argument("--force", action="store_true", help="install a recipe that does not serve this GPU")
    options.add_wait(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    from torchrig.install import repeated
    from torchrig.install.context import Context
    from torchrig.machine.detect import detect
    from torchrig.render.summary import summarize

    if args.bundle:
        from torchrig.bundle.install import install_from

        return install_from(args, settings)
    request, machine = request_from(args, settings), detect(args.machine)
    if not args.dry_run and (known := repeated.recall(request, settings, machine)):
        prefix, receipt = known
        prefix.remember()
        hints.about(prefix.path)
        return summarize(Context(prefix, settings, machine, "install"), receipt, changed=False)
    return carry_out(request, settings, machine, dry_run=args.dry_run, wait=args.wait)


def request_from(args: argparse.Namespace, settings: Settings) -> Request:
    recipe, index = settings.recipe, settings.vendor_index
    if "" in (recipe, index, settings.prefix, args.adopt):
        raise InputError("usage", "an option was given an empty value", "check the variable that it came from")
    return Request(
        str(paths.absolute(recipe)) if recipe and is_recipe_file(recipe) else recipe and recipe.lower(),
        args.adopt,
        str(paths.absolute(index)) if index and "://" not in index else index,
        settings.channel and settings.channel.lower(),
        tuple(str(paths.absolute(word)) if is_recipe_file(word) else word for word in args.with_),
        tuple(args.without),
        settings.shared,
        args.force,
        args.upgrade,
        tuple(options.requirement_lines(args)),
        args.keep_ours,
        bool(args.config or os.environ.get("TORCHRIG_CONFIG")),
        bool(args.vendor_index or args.channel),
    )


def carry_out(request: Request, settings: Settings, machine: Machine, *, dry_run: bool, wait: bool) -> Result:
    from torchrig.doctor import reported
    from torchrig.install.context import Context
    from torchrig.plan import existing_torch
    from torchrig.plan.setup import make
    from torchrig.render import planned

    asked = request
    if settings.prefix:
        request = _continuing(request, Prefix(paths.absolute(settings.prefix)))
    plan = make(request, settings, machine)
    if not settings.prefix and (request := _continuing(request, plan.prefix)) != asked:
        plan = make(request, replace(settings, prefix=str(plan.prefix.path)), machine)
    if not (plan.adoption or machine.recorded or plan.prefix.active_or_none()):
        found = existing_torch.notice(plan.recipe.backend)
        plan = replace(plan, choice=replace(plan.choice, findings=(*plan.choice.findings, *found)))
    findings = (*plan.choice.findings, *reported.faults(plan.recipe.torch, [plan.choice.arch]))
    context = Context(
        plan.prefix, settings, machine, options.command_line(), installing=request.recipe or plan.recipe.name
    )
    hints.about(plan.prefix.path)
    context.sealed = not (request.lines or request.vendor_index or plan.request.with_)
    if dry_run:
        context.tell(*findings)
        plan.prefix.check_usable(writing=False)
        return planned.dry_run(context, plan)

    from torchrig.install import pipeline, repeated
    from torchrig.render.summary import summarize

    console.start_log(paths.home() / "logs", "install")
    console.say(console.table(planned.heading(plan)))
    context.tell(*findings)
    changed = pipeline.install(context, plan, wait=wait)
    receipt = plan.prefix.active().receipt()
    if machine.slurm and changed and not receipt.shared:
        from torchrig.store.sharing import private_note

        context.tell(private_note(plan.prefix, plan.request.recipe or plan.recipe.name))
    repeated.remember(asked, settings, machine, plan.prefix, receipt)
    return summarize(context, receipt, changed=changed)


def _continuing(request: Request, prefix: Prefix) -> Request:
    with suppress(RigError):  # A damaged receipt, which the install will say more about.
        if generation := prefix.last_active():
            return request.continuing(generation.receipt())
    return request
