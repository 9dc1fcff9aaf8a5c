"""Options that several commands share."""

from __future__ import annotations

import argparse

from torchrig import paths


def add_prefix(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prefix", metavar="DIR", help="the environment's folder (default: the last one installed)")


def add_machine(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--machine", metavar="DIR", type=paths.absolute, help="use a machine recorded with `detect --save`"
    )


def add_wait(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--wait", action="store_true", help="wait if another command is changing this prefix")
