"""`completion`: print a shell completion script."""

from __future__ import annotations

import argparse

from torchrig.export import completion
from torchrig.result import Result
from torchrig.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shells = completion.SHELLS
    parser.add_argument("shell", metavar="SHELL", type=str.lower, choices=shells, help=", ".join(shells))


def run(args: argparse.Namespace, settings: Settings) -> Result:
    script = completion.script(args.shell)
    return Result({"shell": args.shell, "script": script}, script.rstrip("\n"))
