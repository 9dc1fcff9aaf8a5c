"""Runs the benchmark in a generation, with the options that `bench` and `calibrate` share."""

from __future__ import annotations

import argparse
from typing import Any

from torchrig.base import hints
from torchrig.base.errors import InputError, RigError
from torchrig.base.settings import Settings
from torchrig.machine.detect import detect
from torchrig.prove import child
from torchrig.prove.gpu_choice import gpu_to_run_on
from torchrig.store.generation import Generation
from torchrig_runtime.bench import GROUPS
from torchrig_runtime.options import add_policy_options


def add_options(parser: argparse.ArgumentParser) -> None:
    add_policy_options(parser)
    parser.add_argument("--only", nargs="+", action="extend", choices=GROUPS, help="measure only these")


def refuse_unusable_gpu(generation: Generation, args: argparse.Namespace) -> None:
    """Raise if the recipe serves none of this machine's GPUs. With --device, or with no GPU at all, torch decides."""
    receipt = generation.receipt()
    if args.device or receipt.backend == "cpu":
        return
    machine = detect()
    gpu, why_not = gpu_to_run_on(receipt, machine)
    if gpu is None and machine.gpus:
        hint = "run it where the GPU is, or name a device with --device"
        raise RigError("bench-refused", f"there is no GPU to measure: {why_not}", hint)


def measure(generation: Generation, args: argparse.Namespace, settings: Settings) -> dict[str, Any]:
    """One run: its "policy", "hardware", "versions", "measurements" and what was "unavailable"."""
    receipt = generation.receipt()
    # The recipe's own device, so that a GPU recipe never measures the CPU unasked.
    device = args.device or {"cpu": "cpu", "mps": "mps"}.get(receipt.backend, "cuda")
    chosen = {"device": device, "dtype": settings.dtype, "tier": args.tier}
    arguments = [f"--{name}={value}" for name, value in chosen.items() if value]
    if args.compile is not None:
        arguments.append("--compile" if args.compile else "--no-compile")
    if args.only:
        arguments += ["--only", *args.only]
    answer = child.ask(generation, receipt, settings, "bench", arguments)
    if "report" in answer.facts:
        return dict(answer.facts["report"])
    doctor = f"`{hints.tool_command('doctor')}` looks for the cause"
    if refusal := answer.facts.get("refusal"):
        kind = InputError if args.device or args.compile else RigError
        raise kind(
            "bench-refused", refusal, f"run it where the GPU is, with other options, or with --device cpu; {doctor}"
        )
    message = f"the bench {answer.ending} in its `{answer.facts.get('step', 'start')}` step"
    if cause := child.known_cause(answer.noise):
        raise RigError("bench-failed", f"{message}\ncause: {cause.message}", cause.hint, evidence=cause.evidence)
    raise RigError("bench-failed", message, doctor, evidence=child.evidence(answer.noise))
