"""`repair`: a new generation with the locked bytes."""

from __future__ import annotations

import argparse

from torchrig.commands import changing
from torchrig.result import Result
from torchrig.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--vendor-index", metavar="URL|DIR", help="where to fetch a vendor wheel that the cache has lost"
    )
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    from torchrig.install import changes
    from torchrig.install.summary import summarize

    with changing.locked_job("repair", args, settings) as job:
        changed = changes.repair(job)
        return summarize(job, job.prefix.active().receipt(), changed=changed)
