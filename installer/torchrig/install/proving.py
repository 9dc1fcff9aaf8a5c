"""The proof of a generation that is being built, and the GPU that it runs on."""

from __future__ import annotations

import copy
from dataclasses import asdict

from torchrig import console
from torchrig.errors import RigError
from torchrig.install.draft import Draft
from torchrig.install.job import Donor, Job
from torchrig.process import tool_command
from torchrig.prove.smoke import prove
from torchrig.store.receipt import Receipt


def successor(job: Job, donor: Donor) -> Receipt:
    """A copy of the active receipt, aimed at the GPU that this machine has for it."""
    from torchrig.plan.choose import best_gpu, serves

    receipt = copy.deepcopy(donor.receipt)
    gpu = None if receipt.backend == "cpu" else best_gpu(job.machine, receipt.backend)
    archs = receipt.recipe["hardware"]["archs"]
    usable = gpu and (receipt.adopted or not gpu.arch or serves(archs, gpu.arch))
    if not usable:
        # The best card may be one that the build was never meant for, beside the one that it was.
        gpu = next((each for each in job.machine.gpus if receipt.gpu and each.arch == receipt.gpu["arch"]), None)
    receipt.gpu = asdict(gpu) if gpu else None
    return receipt


def prove_draft(draft: Draft) -> None:
    job, receipt = draft.job, draft.receipt
    on_gpu = receipt.gpu is not None
    if job.settings.require_gpu and not on_gpu:
        raise gpu_required(receipt.recipe_name)
    with console.step(f"Proving it on {receipt.gpu['name'] if receipt.gpu else 'the CPU'}"):
        proof = prove(draft.generation, receipt, job.settings, on_gpu=on_gpu)
    if not proof.passed:
        raise proof.error()
    job.tell(*proof.findings)
    receipt.smoke, receipt.policy = proof.smoke, proof.policy
    receipt.status = "proven" if on_gpu or receipt.backend == "cpu" else "unproven"


def gpu_required(recipe_name: str) -> RigError:
    return RigError(
        "gpu-required",
        f"--require-gpu was given, and there is no GPU here that `{recipe_name}` can be proven on",
        f"run it on a machine or in a job with that GPU; `{tool_command('detect')}` shows what is here",
    )
