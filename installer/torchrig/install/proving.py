"""The proof of a generation that is being built, and the GPU that it runs on."""

from __future__ import annotations

import copy

from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.hints import tool_command
from torchrig.install.context import Context, Previous
from torchrig.install.draft import Draft
from torchrig.machine import problems, selection
from torchrig.prove import fallback
from torchrig.prove.smoke import prove
from torchrig.prove.where import select_for
from torchrig.store import fingerprint
from torchrig.store.receipt import Receipt
from torchrig.store.verify import OWN_FILES
from torchrig_runtime import workarounds

_START_FILE = "01-torchrig-workarounds.pth"


def successor(context: Context, previous: Previous) -> Receipt:
    """A copy of the active receipt, aimed at the GPU that this machine has for it."""
    receipt = copy.deepcopy(previous.receipt)
    receipt.gpu = select_for(receipt, context.machine).gpu
    return receipt


def prove_draft(draft: Draft) -> bool:
    """Returns whether it took workarounds, so that env files written beforehand are out of date."""
    context, receipt = draft.context, draft.receipt
    on_gpu = receipt.gpu is not None
    if context.settings.require_gpu and not on_gpu:
        raise gpu_required(receipt.recipe_name)
    if draft.previous and not (on_gpu or context.installing):  # An install has judged the machine in its plan.
        _judge_obstacle(context, draft.previous.receipt)
    _take_workarounds(receipt, _still_needed(receipt, draft.previous))
    with console.step(f"Proving it on {receipt.gpu.name if receipt.gpu else 'the CPU'}"):
        proof = prove(draft.generation, receipt, context.settings, on_gpu=on_gpu)
    evidence = {}
    if proof.failure:
        found = fallback.find(draft.generation, receipt, context.settings, proof) if on_gpu else None
        if found is None:
            raise proof.error()
        evidence = dict.fromkeys(found[0], proof.failure.message)
        _take_workarounds(receipt, [*receipt.workarounds, *found[0]])
        proof = found[1]
    context.tell(*proof.findings, *(fallback.warning(name, evidence.get(name, "")) for name in receipt.workarounds))
    receipt.smoke, receipt.policy = proof.smoke, proof.policy
    receipt.status = "proven" if on_gpu or receipt.backend == "cpu" else "unproven"
    if receipt.workarounds:
        _write_start_file(draft)
    return bool(receipt.workarounds)


def _still_needed(receipt: Receipt, previous: Previous | None) -> list[str]:
    """The earlier workarounds, unless another torch, GPU or driver may have mended the fault."""
    if previous is None or previous.receipt.torch != receipt.torch:
        return []
    was, now = previous.receipt.gpu, receipt.gpu
    changed = was and now and (was.arch, was.driver) != (now.arch, now.driver)
    return [] if changed else previous.receipt.workarounds


def _take_workarounds(receipt: Receipt, names: list[str]) -> None:
    changed = fallback.with_workarounds(receipt, names)
    receipt.recipe, receipt.workarounds = changed.recipe, changed.workarounds


def _write_start_file(draft: Draft) -> None:
    """Python reads a .pth file at every start, so the workarounds hold without activation too."""
    site, module = draft.generation.site_packages, workarounds.__name__
    (site / _START_FILE).write_text(f"import {module}; {module}.start({draft.receipt.workarounds})\n", "ascii")
    draft.record(OWN_FILES, fingerprint.take_paths(site, [*draft.fingerprints[OWN_FILES].files, _START_FILE]))


def _judge_obstacle(context: Context, earlier: Receipt) -> None:
    """A proven environment is not traded for an unproven one because its GPU is out of order."""
    obstacle = select_for(earlier, context.machine).obstacle
    if obstacle is None:
        return
    if earlier.status == "proven" and not selection.excuse(context.machine, obstacle):
        raise RigError(obstacle.code, obstacle.message, obstacle.hint, evidence=obstacle.evidence)
    context.tell(problems.passed_over(obstacle))


def gpu_required(recipe_name: str) -> RigError:
    return RigError(
        "gpu-required",
        f"--require-gpu was given, and there is no GPU here that `{recipe_name}` can be proven on",
        f"run it on a machine or in a job with that GPU; `{tool_command('detect')}` shows what is here",
    )
