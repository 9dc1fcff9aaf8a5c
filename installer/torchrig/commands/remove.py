"""`remove`: a new generation without some added packages."""

from __future__ import annotations

import argparse

from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import changing
from torchrig.dist.layers import normalize
from torchrig.plan.request import Request


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="+", help="a package that was added, with `add` or by hand")
    changing.add_dry_run(parser)
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    names = tuple(sorted(set(map(normalize, args.names))))
    return changing.carry_out(Request(action="remove", removed=names), args, settings)
