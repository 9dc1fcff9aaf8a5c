"""Holds every change to the user's own check, except a repair."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from torchrig.base.errors import RigError
from torchrig.install import switch
from torchrig.install.context import Context
from torchrig.install.draft import Draft
from torchrig.plan.plan import Plan
from torchrig.prove import own_check
from torchrig.store.generation import Generation
from torchrig.store.receipt import OwnCheck

FAILED = "own-check-failed"


def check_draft(draft: Draft) -> None:
    context, plan = draft.context, draft.plan
    if not plan.checks.script:
        if waiting := draft.receipt.own_check:
            context.tell(own_check.waiting(waiting))
        return
    seen = own_check.run(plan.checks.script, draft.generation, draft.receipt, context.settings)
    draft.receipt = replace(draft.receipt, own_check=seen)
    if seen.status == "pass":
        return
    if plan.request.action == "repair":
        context.tell(replace(own_check.failure(seen), severity="warning"))
    elif not _may_need_components(plan):
        raise _error(seen, "This change was not activated")


def _may_need_components(plan: Plan) -> bool:
    """They come in later generations of the same install, so `over_stages` has the last word."""
    if plan.components_to_get():
        return True
    before = plan.previous.receipt.own_check if plan.previous else None
    return plan.is_stage and not (before and (before.script, before.status) == (plan.checks.script, "pass"))


@contextmanager
def over_stages(context: Context, plan: Plan, before: Generation | None) -> Iterator[None]:
    """Around the components of an install, which may make several generations or none. The caller holds the lock."""
    try:
        yield
    except BaseException:
        seen = context.prefix.active().receipt().own_check
        if before and before != context.prefix.active() and seen and seen.status == "fail":
            switch.activate(context, before)
        raise
    _settle(context, plan, before)


def _settle(context: Context, plan: Plan, before: Generation | None) -> None:
    active = context.prefix.active()
    receipt = active.receipt()
    if active == before:
        seen = plan.receipt.own_check
        if plan.checks.script:
            seen = own_check.run(plan.checks.script, active, plan.receipt, context.settings)
            if seen.status == "fail":
                raise _error(seen, "Nothing was changed")
        if seen != receipt.own_check:
            active.write_receipt(replace(receipt, own_check=seen))
    elif receipt.own_check and receipt.own_check.status == "fail":
        if before:
            switch.activate(context, before)
        now = f"Generation {before.number} is active again" if before else "The environment is installed all the same"
        raise _error(receipt.own_check, now)


def _error(seen: OwnCheck, consequence: str) -> RigError:
    finding = own_check.failure(seen)
    return RigError(finding.code, finding.message, f"{finding.hint}. {consequence}", evidence=finding.evidence)
