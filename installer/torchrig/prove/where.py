"""Which of this machine's GPUs an installed environment should be proven on."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from torchrig.errors import RigError
from torchrig.machine import problems
from torchrig.machine.detect import detect
from torchrig.machine.model import Gpu
from torchrig.plan.choose import best_gpu, serves
from torchrig.store.receipt import Receipt


def gpu_to_prove_on(receipt: Receipt, recorded: Path | None) -> tuple[Gpu | None, str]:
    """The GPU, or None and the reason. A GPU that is present but out of order is an error, not an absence."""
    if receipt.backend == "cpu":
        return None, f"`{receipt.recipe_name}` is a recipe for the CPU"
    machine = detect(recorded)
    archs = [*receipt.recipe["hardware"]["archs"], *filter(None, [receipt.arch])]
    working = replace(machine, gpus=tuple(gpu for gpu in machine.gpus if not gpu.fault))
    served = replace(working, gpus=tuple(gpu for gpu in working.gpus if gpu.arch and serves(archs, gpu.arch)))
    if gpu := best_gpu(served, receipt.backend):
        return gpu, ""
    if machine.login_node:
        return None, "this is a Slurm login node without the recipe's GPU"
    # A forced or adopted build may serve more than its recipe says, and the run will tell.
    if (gpu := best_gpu(working, receipt.backend)) and not gpu.unified:
        return gpu, ""
    for problem in machine.problems:
        if problem.severity == "error" and problem.code != problems.HIDDEN:
            raise RigError(problem.code, problem.message, problem.hint, evidence=problem.evidence)
    return None, f"no GPU that `{receipt.recipe_name}` serves is in reach"
