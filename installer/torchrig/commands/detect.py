"""`detect`: show, record or replay a machine."""

import argparse
from dataclasses import replace

from torchrig.base import console, paths
from torchrig.base.errors import RigError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import options
from torchrig.machine import recording
from torchrig.machine.describe import describe_gpus, describe_system
from torchrig.machine.detect import gather, interpret
from torchrig.plan.choose import choose


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--save", metavar="DIR", type=paths.absolute, help="record the probes' output for --machine")
    options.add_machine(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    probed = gather(args.machine)
    if args.save:  # First, so that output which defeats the parsers can still be sent in.
        recording.save(probed, args.save)
        console.say(f"recorded in {args.save}")
    machine = interpret(probed)
    try:
        choice = choose(machine, None)
        recipe, reason, findings = choice.recipe.name, choice.reason, choice.findings
    except RigError as refusal:
        recipe, reason, findings = None, str(refusal), machine.problems
        if all(problem.message != reason for problem in findings):
            findings += (refusal.finding,)
    machine = replace(machine, problems=findings)
    rows = [
        ["system", describe_system(machine)],
        *(["gpu", line] for line in describe_gpus(machine) or ["none found" if recipe else "cannot tell"]),
        ["recipe", f"{recipe}: {reason}" if recipe else "none until the error below is mended"],
    ]
    text = "\n\n".join([console.table(rows), *(problem.render() for problem in machine.problems)])
    return Result({**machine.to_json(), "recipe": recipe, "reason": reason}, text)
