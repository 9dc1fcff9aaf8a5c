"""`remove`: a new generation without some added packages."""

from __future__ import annotations

import argparse

from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import changing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="+", help="a package that was added, with `add` or by hand")
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    from torchrig.install import changes
    from torchrig.render.summary import summarize

    with changing.locked_context("remove", args, settings) as context:
        changes.remove(context, args.names)
        return summarize(context, context.prefix.active().receipt(), changed=True)
