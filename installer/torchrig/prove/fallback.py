"""A second try at a proof that failed on the GPU: without our allocator setting, or without fused attention."""

import re
from collections.abc import Sequence
from dataclasses import replace

from torchrig.base import console
from torchrig.base.errors import Finding
from torchrig.base.settings import Settings
from torchrig.prove.proof import Proof
from torchrig.prove.smoke import prove
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt
from torchrig_runtime.variables import ALLOCATOR_NAMES
from torchrig_runtime.workarounds import MATH_ATTENTION, PLAIN_ALLOCATOR

_WITH_ATTENTION = ("kernels", "training", "gradients")
_GPU_FAILURE = re.compile(r"(CUDA|HIP)( driver)? error|hipError|^the run (hung|crashed)")
_DESCRIPTIONS = {
    PLAIN_ALLOCATOR: ("torch's default memory allocator", "memory may fragment sooner"),
    MATH_ATTENTION: ("attention's math kernel", "that is slower, and long sequences need much more memory"),
}


def described(names: Sequence[str]) -> str:
    return " and ".join(_DESCRIPTIONS[name][0] for name in names)


def with_workarounds(receipt: Receipt, names: Sequence[str]) -> Receipt:
    dropped = ALLOCATOR_NAMES if PLAIN_ALLOCATOR in names else ()
    env = {name: variable for name, variable in receipt.recipe.env.items() if name not in dropped}
    return replace(receipt, recipe=replace(receipt.recipe, env=env), workarounds=list(names))


def find(generation: Generation, receipt: Receipt, settings: Settings, failed: Proof) -> tuple[list[str], Proof] | None:
    """The fewest further workarounds under which the proof passes, and that proof."""

    def attempt(names: list[str]) -> tuple[list[str], Proof] | None:
        with console.step(f"Proving it again with {described(names)}"):
            proof = prove(generation, with_workarounds(receipt, [*receipt.workarounds, *names]), settings, on_gpu=True)
        return (names, proof) if proof.passed else None

    names = [name for name in _suspects(receipt, failed) if name not in receipt.workarounds]
    # All at once first, so that a GPU which nothing helps costs one more run and not three.
    together = attempt(names) if names else None
    alone = (attempt([name]) for name in names if together and len(names) > 1)
    return next(filter(None, alone), together)


def _suspects(receipt: Receipt, failed: Proof) -> list[str]:
    check = next(check for check in failed.smoke.checks if check.status == "fail")
    if receipt.backend not in ("cuda", "rocm") or check.name == "build":
        return []
    if not (check.name in _WITH_ATTENTION or _GPU_FAILURE.search(check.detail)):
        return []
    return [PLAIN_ALLOCATOR] if check.name == "device" else [PLAIN_ALLOCATOR, MATH_ATTENTION]


def warning(name: str, evidence: str = "") -> Finding:
    what, cost = _DESCRIPTIONS[name]
    message = f"this GPU trains only with {what}, so the environment keeps to it; {cost}"
    hint = f"{name}=0 turns that off for one run. The usual setting is tried again with another torch or driver"
    return Finding("workaround", "warning", message, hint, evidence)
