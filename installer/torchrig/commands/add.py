"""`add`: more packages in a new generation, around the same vendor build."""

from __future__ import annotations

import argparse

from torchrig.base.errors import InputError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import changing, options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("specs", metavar="SPEC", nargs="*", help="a requirement, a wheel, a folder or a URL")
    parser.add_argument(
        "-e", "--editable", metavar="DIR", action="append", default=[], help="a project to develop in place"
    )
    options.add_requirement_files(parser)
    parser.add_argument("-U", "--upgrade", action="store_true", help="take the newest versions of the named packages")
    parser.add_argument("--dry-run", action="store_true", help="show what would change")
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    from torchrig.install import adding
    from torchrig.render.summary import summarize

    if not (args.specs or args.editable or args.requirement):
        raise InputError("usage", "there is nothing to add", "name a package, or a file with -r")
    lines = options.requirement_lines(args, args.specs, args.editable)
    if args.dry_run:
        return adding.preview(changing.new_context(settings), lines, keep_ours=args.keep_ours, upgrade=args.upgrade)
    with changing.locked_context("add", args, settings) as context:
        changed = adding.add(context, lines, keep_ours=args.keep_ours, upgrade=args.upgrade)
        return summarize(context, context.prefix.active().receipt(), changed=changed)
