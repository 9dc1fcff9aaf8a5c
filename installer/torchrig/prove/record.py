"""Writing a later proof into a generation's receipt."""

import os
from dataclasses import replace

from torchrig.base.errors import Finding, RigError
from torchrig.machine.model import Gpu
from torchrig.store import lock
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import SmokeReport
from torchrig_runtime.policy import Policy


def record_proof(
    prefix: Prefix,
    generation: Generation,
    *,
    smoke: SmokeReport,
    policy: Policy | None,
    gpu: Gpu,
    command: str = "smoke",
) -> Finding | None:
    """Mark a generation as proven on `gpu`. If it cannot be written, the proof still stands: return a note on why."""
    try:
        if not os.access(generation.path, os.W_OK):
            raise PermissionError(f"you may not write to {generation.path}")
        with lock.hold(prefix, command, wait=False):
            proven = replace(generation.receipt(), status="proven", smoke=smoke, policy=policy, gpu=gpu)
            generation.write_receipt(proven)
    except (OSError, RigError) as error:
        hint = f"the environment works; its owner can run `{command}` on a GPU to record that"
        return Finding("proof-not-recorded", "note", f"the receipt still says `unproven`: {error}", hint)
    return None
