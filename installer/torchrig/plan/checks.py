"""Which additions a change has to try, which of them may stop it, and whether the user's own check runs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from torchrig.dist.package import ADDED
from torchrig.plan.plan import Checks, Plan
from torchrig.store.receipt import OwnCheck, Receipt


def planned(plan: Plan) -> Plan:
    request, receipt = plan.request, plan.receipt
    if request.action == "bundle":
        return plan
    earlier = plan.previous.receipt.own_check if plan.previous and not request.no_check else None
    script = request.check or (earlier.script if earlier else "")
    runs = receipt.gpu is not None or receipt.backend == "cpu"
    if plan.changes or not (earlier and earlier.script == script):
        own = OwnCheck(script) if script else None
    else:
        own = earlier
        runs = runs and request.action == "install" and bool(request.check or earlier.status != "pass")
    rebuilt = [package.name for package in (*plan.fetched, *plan.built) if request.action == "add"]
    checks = for_additions(plan, receipt, rebuilt) if plan.changes else Checks()
    return replace(plan, receipt=replace(receipt, own_check=own), checks=replace(checks, script=script * runs))


def for_additions(plan: Plan, receipt: Receipt, other_files: Collection[str]) -> Checks:
    """`receipt` holds the additions as they are resolved, and `other_files` names those whose content differs."""
    old = plan.previous.receipt if plan.previous else None
    versions, seen = (old.versions(), old.additions) if old else ({}, {})
    same_build = old is not None and old.same_build(receipt)
    gpu = receipt.gpu.label if receipt.gpu else ""
    due, excused, deciding = [], {}, []
    for package in (each for each in receipt.packages if each.source == ADDED):
        name, before = package.name, seen.get(package.name)
        same_version = versions.get(name) == package.version
        changed = not same_version or (same_build and name in other_files)
        to_force = same_version and before and before.stands_against and plan.request.force
        if to_force:  # It may have failed on a GPU that is not here.
            excused[name] = "forced"
        elif same_version and before and (before.excuse == "forced" or (before.excuse and not changed)):
            excused[name] = before.excuse
        elif not (changed or before):
            excused[name] = "earlier"
        elif (changed or not same_build) and plan.request.action != "repair":
            deciding.append(name)
        other_gpu = before and old and (gpu not in ("", before.gpu) or old.arch != receipt.arch)
        if changed or not same_build or not before or other_gpu or to_force:
            due.append(name)
    return Checks(tuple(sorted(due)), frozenset(deciding), excused)
