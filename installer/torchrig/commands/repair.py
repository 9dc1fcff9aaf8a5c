"""`repair`: a new generation with the locked bytes."""

from __future__ import annotations

import argparse

from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import changing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--vendor-index", metavar="URL|DIR", help="where to fetch a vendor wheel that the cache has lost"
    )
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    from torchrig.install import changes
    from torchrig.render.summary import summarize

    with changing.locked_context("repair", args, settings) as context:
        changed = changes.repair(context)
        return summarize(context, context.prefix.active().receipt(), changed=changed)
