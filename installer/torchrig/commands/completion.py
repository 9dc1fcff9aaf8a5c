"""`completion`: print a shell completion script."""

from __future__ import annotations

import argparse

from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.export import completion


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shells = completion.SHELLS
    parser.add_argument("shell", metavar="SHELL", type=str.lower, choices=shells, help=", ".join(shells))


def run(args: argparse.Namespace, settings: Settings) -> Result:
    script = completion.script(args.shell)
    return Result({"shell": args.shell, "script": script}, script.rstrip("\n"))
