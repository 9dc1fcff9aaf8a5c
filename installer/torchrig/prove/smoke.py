"""Runs the smoke checks in a generation, fills in those that a crash left out, and judges the result."""

from __future__ import annotations

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from torchrig.base import hints
from torchrig.base.child_python import Reply
from torchrig.base.errors import Finding
from torchrig.base.records import from_json, to_json
from torchrig.base.settings import Settings
from torchrig.dist import distributions
from torchrig.machine.model import Gpu
from torchrig.prove import child, requirements
from torchrig.prove.proof import Proof
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt, SmokeCheck, SmokeReport
from torchrig_runtime.policy import Policy, planned
from torchrig_runtime.smoke import CHECK_NAMES, NEVER_EXCUSED, OPTIONAL_PACKAGES


def prove(generation: Generation, receipt: Receipt, settings: Settings, *, on_gpu: bool) -> Proof:
    """Run every check. A check that fails, crashes or hangs is an answer, not an exception."""
    on_cpu = not on_gpu or receipt.backend == "cpu"
    stand_in = on_cpu and receipt.backend != "cpu"
    arguments = [f"--backend={receipt.backend}", *([f"--torch={receipt.torch}"] if receipt.torch else [])]
    if on_cpu:
        arguments.append("--device=cpu")
    elif arch := (receipt.gpu and receipt.gpu.arch) or receipt.arch:
        arguments.append(f"--arch={arch}")
    if dtype := "float32" if stand_in else settings.dtype:
        arguments.append(f"--dtype={dtype}")
    present = receipt.versions().keys() | distributions.installed([generation.site_packages]).keys()
    arguments += ["--packages", *(name for name in OPTIONAL_PACKAGES if name in present)]

    with ThreadPoolExecutor(1) as beside:
        requirements_met = beside.submit(requirements.check, generation, receipt)
        answer = child.ask(generation, receipt, settings, "smoke", arguments)
    nothing = SmokeReport(None, None, None, (), (), passed=False)
    smoke = from_json(SmokeReport, to_json(nothing) | answer.facts.get("report", {}))
    checks = list(smoke.checks)
    unreached = _complete(checks, answer)
    checks.insert(2, requirements_met.result())

    warnings, failures = [], []
    for check in checks:
        text = f"{answer.noise}\n{check.traceback}".strip()
        if check.status == "fail":
            excuse = None if unreached else _known_fault(check, text, receipt)
            warnings += [excuse] if excuse else []
            failures += [] if excuse else [(check, text)]
    failure = _explain(*failures[0], [check.name for check, _ in failures[1:]], answer) if failures else None
    policy = smoke.policy if smoke.policy and not stand_in else planned_policy(receipt, settings)
    smoke = replace(smoke, checks=tuple(replace(check, traceback="") for check in checks), passed=failure is None)
    return Proof(smoke, policy, tuple(warnings), failure, tuple(answer.facts.get("imported", ())))


def planned_policy(receipt: Receipt, settings: Settings) -> Policy:
    gpu = receipt.gpu or Gpu("", None, "")
    policy = planned(
        receipt.backend,
        gpu.arch or receipt.arch,
        gpu.memory_mib,
        gpu.unified,
        receipt.target.os,
        name=gpu.name,
        shared_mib=gpu.shared_mib,
        gpu_mem_gb=child.memory_budget(receipt, settings),
        dtype=settings.dtype or receipt.site.dtype,
        flash_attention="flash-attn" in receipt.versions(),
    )
    return Policy(**policy)


def _complete(checks: list[SmokeCheck], answer: Reply) -> bool:
    """Fail the check in which the child ended, skip those after it, and say whether there were any."""
    if "imported" in answer.facts:  # Its last event. An older generation's runtime may know fewer checks.
        return False
    missing = [name for name in CHECK_NAMES if all(check.name != name for check in checks)]
    if missing:
        where = f"in the `{missing[0]}` step" if "step" in answer.facts else "before its first step"
        checks.append(SmokeCheck(missing[0], "fail", f"the run {answer.ending} {where}"))
        checks += [SmokeCheck(name, "skip", "the run did not get this far") for name in missing[1:]]
    return len(missing) > 1


def _known_fault(check: SmokeCheck, text: str, receipt: Receipt) -> Finding | None:
    fault = receipt.recipe.known_faults.get(check.name)
    if not fault or check.name in NEVER_EXCUSED or not re.search(fault.signature, f"{check.detail}\n{text}"):
        return None
    message = f"the `{check.name}` check failed on a known fault of this build. Still works: {fault.still_works}"
    return Finding("known-fault", "warning", message, fault.workaround, check.detail)


def _explain(check: SmokeCheck, text: str, others: list[str], answer: Reply) -> Finding:
    message = f"the `{check.name}` check failed: {check.detail}"
    if others:
        message += f" (also failed: {', '.join(others)})"
    if check.name == "requirements":
        hint = f"choose versions that agree; for an installed environment, run `{hints.tool_command('repair')}`"
        return Finding("smoke-failed", "error", message, hint)
    hint = f"`{hints.tool_command('doctor')}` looks for the cause in the driver, the variables and the packages"
    if cause := child.known_cause(f"{text}\n{check.detail}"):
        message, hint = f"{message}\ncause: {cause.message}", cause.hint or hint
    elif answer.finished.timed_out:
        hint += "; if the disk is only slow, raise TORCHRIG_SMOKE_TIMEOUT (seconds)"
    return Finding("smoke-failed", "error", message, hint, child.evidence(text))
