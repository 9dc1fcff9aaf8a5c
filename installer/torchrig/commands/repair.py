"""`repair`: a new generation with the locked bytes."""

from __future__ import annotations

import argparse

from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import changing
from torchrig.plan.request import Request


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--vendor-index", metavar="URL|DIR", help="where to fetch a vendor wheel that the cache has lost"
    )
    changing.add_dry_run(parser)
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    return changing.carry_out(Request(action="repair"), args, settings)
