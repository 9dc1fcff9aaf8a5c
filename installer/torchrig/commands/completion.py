"""`completion`: print a shell completion script."""

import argparse

from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands.parsers import COMMANDS, build_parser
from torchrig.export import completion


def add_arguments(parser: argparse.ArgumentParser) -> None:
    shells = completion.SHELLS
    parser.add_argument("shell", metavar="SHELL", type=str.lower, choices=shells, help=", ".join(shells))


def run(args: argparse.Namespace, settings: Settings) -> Result:
    script = completion.script(args.shell, {name: build_parser(name) for name in COMMANDS})
    return Result({"shell": args.shell, "script": script}, script.rstrip("\n"))
