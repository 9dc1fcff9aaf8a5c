"""`run`: run a command inside the environment."""

import argparse
import os
from dataclasses import replace

from torchrig.activate import entry, launch, site
from torchrig.base.errors import InputError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands.options import add_prefix
from torchrig.store import prefix as prefixes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_prefix(parser)
    parser.add_argument("--gpus", metavar="LIST", help="the GPUs to use outside Slurm, as in 0,1,2,3")
    parser.add_argument(
        "--slurm", action="store_true", help="set what slurm.sh sets, as in `srun torchrig run --slurm`"
    )
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="-- CMD...", help="the command and its arguments")


def run(args: argparse.Namespace, settings: Settings) -> Result:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise InputError("usage", "there is no command to run", "name one, as in `torchrig run -- python train.py`")
    if args.gpus is not None and "SLURM_JOB_ID" in os.environ:
        hint = "leave out --gpus, and ask Slurm with --gpus-per-node or --gpus-per-task"
        raise InputError("usage", "inside a Slurm job, Slurm chooses the GPUs", hint)
    generation = prefixes.find(settings.prefix).active()
    receipt = entry.check(generation)
    receipt = replace(receipt, site=site.overlaid(receipt.site, site.site_settings(settings)))
    launch.exec_inside(command, generation, receipt, gpus=args.gpus, slurm=args.slurm)
