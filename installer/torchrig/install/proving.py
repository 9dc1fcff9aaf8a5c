"""The proof of a generation that is being built, and the GPU that it runs on."""

from __future__ import annotations

import copy
from dataclasses import asdict

from torchrig import console
from torchrig.errors import RigError
from torchrig.install.draft import Draft
from torchrig.install.job import Donor, Job
from torchrig.machine import problems, selection
from torchrig.process import tool_command
from torchrig.prove.smoke import prove
from torchrig.prove.where import select_for
from torchrig.store.receipt import Receipt


def successor(job: Job, donor: Donor) -> Receipt:
    """A copy of the active receipt, aimed at the GPU that this machine has for it."""
    receipt = copy.deepcopy(donor.receipt)
    gpu = select_for(receipt, job.machine).gpu
    receipt.gpu = asdict(gpu) if gpu else None
    return receipt


def prove_draft(draft: Draft) -> None:
    job, receipt = draft.job, draft.receipt
    on_gpu = receipt.gpu is not None
    if job.settings.require_gpu and not on_gpu:
        raise gpu_required(receipt.recipe_name)
    if draft.donor and not (on_gpu or job.installing):  # An install has judged the machine in its plan.
        _judge_obstacle(job, draft.donor.receipt)
    with console.step(f"Proving it on {receipt.gpu['name'] if receipt.gpu else 'the CPU'}"):
        proof = prove(draft.generation, receipt, job.settings, on_gpu=on_gpu)
    if not proof.passed:
        raise proof.error()
    job.tell(*proof.findings)
    receipt.smoke, receipt.policy = proof.smoke, proof.policy
    receipt.status = "proven" if on_gpu or receipt.backend == "cpu" else "unproven"


def _judge_obstacle(job: Job, earlier: Receipt) -> None:
    """A proven environment is not traded for an unproven one because its GPU is out of order."""
    obstacle = select_for(earlier, job.machine).obstacle
    if obstacle is None:
        return
    if earlier.status == "proven" and not selection.excuse(job.machine, obstacle):
        raise RigError(obstacle.code, obstacle.message, obstacle.hint, evidence=obstacle.evidence)
    job.tell(problems.passed_over(obstacle))


def gpu_required(recipe_name: str) -> RigError:
    return RigError(
        "gpu-required",
        f"--require-gpu was given, and there is no GPU here that `{recipe_name}` can be proven on",
        f"run it on a machine or in a job with that GPU; `{tool_command('detect')}` shows what is here",
    )
