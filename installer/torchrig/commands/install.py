"""`install`: the main job."""

from __future__ import annotations

import argparse
import os
from contextlib import suppress
from dataclasses import replace

from torchrig import console, hints, paths
from torchrig.commands import options
from torchrig.errors import InputError, RigError
from torchrig.machine.model import Machine
from torchrig.plan.order import Order
from torchrig.result import Result
from torchrig.settings import Settings, is_recipe_file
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
    from torchrig.install import shortcut
    from torchrig.install.job import Job
    from torchrig.install.summary import summarize
    from torchrig.machine.detect import detect

    if args.bundle:
        from torchrig.bundle.install import install_from

        return install_from(args, settings)
    order, machine = order_from(args, settings), detect(args.machine)
    if not args.dry_run and (known := shortcut.recall(order, settings, machine)):
        prefix, receipt = known
        prefix.remember()
        hints.about(prefix.path)
        return summarize(Job(prefix, settings, machine, "install"), receipt, changed=False)
    return carry_out(order, settings, machine, dry_run=args.dry_run, wait=args.wait)


def order_from(args: argparse.Namespace, settings: Settings) -> Order:
    recipe, index = settings.recipe, settings.vendor_index
    if "" in (recipe, index, settings.prefix, args.adopt):
        raise InputError("usage", "an option was given an empty value", "check the variable that it came from")
    return Order(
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


def carry_out(order: Order, settings: Settings, machine: Machine, *, dry_run: bool, wait: bool) -> Result:
    from torchrig.doctor import reported
    from torchrig.install.job import Job
    from torchrig.plan import describe, existing_torch
    from torchrig.plan.plan import make

    asked = order
    if settings.prefix:
        order = _continuing(order, Prefix(paths.absolute(settings.prefix)))
    plan = make(order, settings, machine)
    if not settings.prefix and (order := _continuing(order, plan.prefix)) != asked:
        plan = make(order, replace(settings, prefix=str(plan.prefix.path)), machine)
    if not (plan.adoption or machine.recorded or plan.prefix.active_or_none()):
        found = existing_torch.notice(plan.recipe.backend)
        plan = replace(plan, choice=replace(plan.choice, findings=(*plan.choice.findings, *found)))
    findings = (*plan.choice.findings, *reported.faults(plan.recipe.torch, [plan.choice.arch]))
    job = Job(plan.prefix, settings, machine, options.command_line(), installing=order.recipe or plan.recipe.name)
    hints.about(plan.prefix.path)
    job.sealed = not (order.lines or order.vendor_index or plan.order.with_)
    if dry_run:
        job.tell(*findings)
        plan.prefix.check_usable(writing=False)
        return describe.dry_run(job, plan)

    from torchrig.install import pipeline, shortcut
    from torchrig.install.summary import summarize

    console.start_log(paths.home() / "logs", "install")
    console.say(console.table(describe.heading(plan)))
    job.tell(*findings)
    changed = pipeline.install(job, plan, wait=wait)
    receipt = plan.prefix.active().receipt()
    if machine.slurm and changed and not receipt.shared:
        from torchrig.cluster.sharing import private_note

        job.tell(private_note(plan.prefix, plan.order.recipe or plan.recipe.name))
    shortcut.remember(asked, settings, machine, plan.prefix, receipt)
    return summarize(job, receipt, changed=changed)


def _continuing(order: Order, prefix: Prefix) -> Order:
    with suppress(RigError):  # A damaged receipt, which the install will say more about.
        if generation := prefix.last_active():
            return order.continuing(generation.receipt())
    return order
