"""`remove`: a new generation without some added packages."""

from __future__ import annotations

import argparse

from torchrig.commands import changing
from torchrig.result import Result
from torchrig.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", metavar="NAME", nargs="+", help="a package that was added, with `add` or by hand")
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    from torchrig.install import changes
    from torchrig.install.summary import summarize

    with changing.locked_job("remove", args, settings) as job:
        changes.remove(job, args.names)
        return summarize(job, job.prefix.active().receipt(), changed=True)
