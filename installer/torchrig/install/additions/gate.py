"""The step that keeps a generation from becoming active if an addition does not fit its torch or its GPU."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace

from torchrig.base.errors import Finding, RigError
from torchrig.base.hints import tool_command
from torchrig.dist.layers import TORCH_FAMILY
from torchrig.install.draft import Draft
from torchrig.plan import checks
from torchrig.prove import additions, audits, retrial
from torchrig.store.receipt import AdditionCheck, additions_to_json


@contextmanager
def around_the_proof(draft: Draft) -> Iterator[None]:
    """The audit and the imports run beside the smoke run."""
    planned = checks.for_additions(draft.plan, draft.receipt, _with_other_files(draft))
    trial = additions.Trial(draft.generation, draft.receipt, draft.context.settings, planned.additions)
    try:
        with trial.looking(), ThreadPoolExecutor(1) as beside:
            audited = beside.submit(_audit_the_rest, draft)
            yield
    except RigError as failure:
        _name_a_misfit(draft, trial, planned.deciding, failure)
        raise
    draft.context.tell(*audited.result())
    trial.receipt = draft.receipt  # The proof may have found that the GPU needs workarounds.
    seen = {}
    for name, check in trial.conclude().items():
        forced = draft.plan.request.force and check.status == "fail"
        seen[name] = replace(check, excuse="forced" if forced else planned.excused.get(name, ""))
    refused = [name for name, check in seen.items() if check.stands_against and name in planned.deciding]
    if refused:
        raise _refusal(draft, refused, seen)
    draft.context.tell(*additions.findings(seen, draft.receipt, draft.context.prefix.path))
    known = (draft.previous.receipt.additions if draft.previous else {}) | seen
    draft.receipt = replace(draft.receipt, additions={name: known[name] for name in retrial.names_in(draft.receipt)})


def _name_a_misfit(draft: Draft, trial: additions.Trial, deciding: Collection[str], failure: RigError) -> None:
    """The smoke run uses flash-attn where it imports, and so fails on a build for another GPU before its check can."""
    for name, audit in trial.audits.items():
        if name in deciding and audit.runs is False and audit.torch_extension and not draft.plan.request.force:
            check = AdditionCheck(audit.version, "fail", f"it {audit.why}")
            found = additions.refusal(name, check, draft.receipt)
            raise RigError(found.code, found.message, found.hint, evidence=str(failure)) from failure


def _with_other_files(draft: Draft) -> list[str]:
    """A project that is built again keeps its version."""
    before = draft.previous.inspection.intact if draft.previous else {}
    again = (name for name, taken in draft.fingerprints.items() if before.get(name, taken) is not taken)
    return [name for name in again if before[name].digest() != draft.fingerprints[name].digest()]


def _audit_the_rest(draft: Draft) -> list[Finding]:
    """The vendor layer and the components, where they or the GPU are new. Their own proofs decide, so this warns."""
    receipt, old = draft.receipt, draft.previous.receipt if draft.previous else None
    if receipt.backend not in ("cuda", "rocm"):
        return []
    same_gpu = old and old.arch == receipt.arch and (not receipt.gpu or (old.gpu and old.gpu.arch == receipt.gpu.arch))
    known = old.packages if old and same_gpu else []
    names = [package.name for package in receipt.packages if package.layer != "ordinary" and package not in known]
    hint = f"`{tool_command('audit', '--python', draft.context.prefix.path / 'current' / _python(draft))}` shows more"
    return [
        Finding("no-kernels", "warning", f"{name} {audit.version} {audit.why}", hint)
        for name, audit in audits.of(draft.generation, receipt, names).items()
        # torch's build brings libraries that it uses only on some cards.
        if audit.runs is False and (audit.torch_extension or name in TORCH_FAMILY)
    ]


def _python(draft: Draft) -> str:
    return str(draft.generation.python.relative_to(draft.generation.path))


def _refusal(draft: Draft, names: list[str], seen: dict[str, AdditionCheck]) -> RigError:
    first, *others = (additions.refusal(name, seen[name], draft.receipt) for name in names)
    message = "\n".join(finding.message for finding in (first, *others))
    hint = f"{first.hint}. This change was not activated; the same command with --force activates it anyway"
    return RigError(first.code, message, hint, evidence=first.evidence, data={"additions": additions_to_json(seen)})
