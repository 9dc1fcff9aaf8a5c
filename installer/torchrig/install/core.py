"""The core of an environment: its Python, its vendor layer and its ordinary layer, in one generation."""

from __future__ import annotations

import copy
from dataclasses import replace
from functools import partial

from torchrig import __version__
from torchrig.activate.site import overlaid
from torchrig.base import console
from torchrig.base.errors import Finding, RigError
from torchrig.base.redact import redact
from torchrig.dist import pins
from torchrig.dist.package import ADDED
from torchrig.install import adopted_layers, base_python, build, vendor_layer
from torchrig.install.additions import resolution
from torchrig.install.build import Change
from torchrig.install.context import Context, Previous
from torchrig.install.repeated import own_sources
from torchrig.locks import find
from torchrig.plan import screening
from torchrig.plan.request import Request
from torchrig.plan.setup import Plan, digest
from torchrig.render import planned
from torchrig.requirements import triage
from torchrig.requirements.lines import Line
from torchrig.store import start_files
from torchrig.store.receipt import Receipt


def _donor(context: Context) -> Previous | None:
    active = context.prefix.active_or_none()
    try:
        return Previous.of(active) if active else None
    except RigError as error:
        if error.finding.code != "receipt-damaged":
            raise
        hint = "the old generation stays on disk; `pip freeze` there shows what had been added"
        context.tell(Finding("dropped", "warning", f"{error}, so this install starts afresh", hint))
        return None


def install(context: Context, plan: Plan) -> None:
    """Bring the prefix to the plan, keeping as much of the active generation as still holds."""
    previous = _donor(context)
    receipt = _blank_receipt(context, plan, previous.receipt if previous else None)
    lock_text = None if plan.adoption else find.ordinary_lock(plan.recipe, plan.recipe_file, receipt.target)
    _stamp(receipt, lock_text)
    lines = planned.requested_lines(plan)
    if lines and plan.recipe.vendor.channel == "stable":  # A conflict should not cost a download.
        triage.settle(triage.judge(lines, planned.planned_build(plan, receipt)), keep_ours=plan.request.keep_ours)
    make_request = partial(_request, context, plan, previous, lines)

    if previous and _layers_hold(context, plan, previous, receipt):
        if _nothing_to_do(context, previous, receipt, plan.request):
            _remember_options(previous, receipt)
            return
        _keep_layers(receipt, previous.receipt)
        context.tell(*(replace(finding, severity="warning", hint="") for finding in previous.inspection.damage))
        build.build(context, receipt, previous, Change(make_request(receipt) if lines else None))
    elif plan.adoption:
        adopted_layers.build_on(context, plan.adoption, receipt, previous, make_request)
    else:
        _new_layers(context, plan, receipt, previous, lock_text)
        request = make_request(receipt)
        build.build(context, receipt, previous, Change(request if request.lines or receipt.added else None))


def _blank_receipt(context: Context, plan: Plan, earlier: Receipt | None) -> Receipt:
    if plan.adoption:
        python = base_python.Python(str(plan.adoption.python), plan.adoption.python_version)
    else:
        recipe = (
            plan.recipe
            if earlier or context.bundle
            else base_python.for_local_torch(context, plan.recipe, plan.request.vendor_index)
        )
        usable = earlier if earlier and _has_its_python(earlier) else None
        python = base_python.provide(context, recipe, plan.recipe_file, usable, shared=plan.request.shared)
    receipt = plan.blank_receipt(python)
    if earlier and not plan.request.configured:  # A config file is the whole truth; without one, the old stands.
        receipt.site = overlaid(earlier.site, plan.site)
    return receipt


def _has_its_python(receipt: Receipt) -> bool:
    version, _ = start_files.started_version(receipt.base_python, in_venv=False)
    return version.startswith(f"{receipt.target.python_minor}.")


def _stamp(receipt: Receipt, lock_text: str | None) -> None:
    """Digests of what decides the vendor layer, both layers, and the whole: each tells how much can be kept."""
    vendor = receipt.recipe.vendor
    arch = receipt.arch if vendor.extras else None
    of_vendor = digest(vendor, arch, receipt.target.python_minor, receipt.adopted)
    of_layers = digest(of_vendor, receipt.recipe.packages, lock_text)
    receipt.asked = replace(receipt.asked, vendor=of_vendor, layers=of_layers)
    recipe = replace(receipt.recipe, components=())
    tool = (__version__, digest([path.read_bytes().hex() for path in own_sources()]))
    receipt.request = digest(of_layers, recipe, receipt.base_python, receipt.site, receipt.shared, tool)


def _layers_hold(context: Context, plan: Plan, previous: Previous, receipt: Receipt) -> bool:
    if previous.receipt.asked.layers != receipt.asked.layers:
        return False
    if plan.adoption:
        return not any(finding.code == "adopted-changed" for finding in previous.inspection.damage)
    if not _looks_again(plan, previous.receipt):
        return True
    layer = vendor_layer.acquire(context, plan.recipe.vendor, receipt, plan.request.vendor_index)
    return {package.sha256 for package in layer.packages} <= {package.sha256 for package in previous.receipt.packages}


def _looks_again(plan: Plan, earlier: Receipt) -> bool:
    """Only --upgrade or another --vendor-index looks for other wheels: a nightly stays the one that was recorded."""
    other_index = redact(plan.request.vendor_index or "") != (earlier.asked.vendor_index or "")
    return plan.request.upgrade or (other_index and plan.recipe.vendor.channel == "stable")


def _nothing_to_do(context: Context, previous: Previous, receipt: Receipt, request: Request) -> bool:
    earlier = previous.receipt
    proven_here = receipt.gpu is None or (
        earlier.status == "proven" and (earlier.gpu and earlier.gpu.arch) == receipt.gpu.arch
    )
    same_devices = receipt.gpu is None or receipt.device_env == earlier.device_env
    wanted = screening.screen(context, request.lines, screening.protected_in(earlier), keep_ours=request.keep_ours)
    return (
        earlier.request == receipt.request
        and proven_here
        and same_devices
        and not previous.inspection.damage
        and screening.already_met(wanted, earlier)
    )


def _remember_options(previous: Previous, receipt: Receipt) -> None:
    if previous.receipt.asked != receipt.asked:
        previous.generation.write_receipt(replace(previous.receipt, asked=receipt.asked))


def _keep_layers(receipt: Receipt, earlier: Receipt) -> None:
    for name in ("torch", "vendor_index", "packages", "added", "added_sources", "components", "waived"):
        setattr(receipt, name, copy.deepcopy(getattr(earlier, name)))
    # An adopted transformers may have had to give way.
    receipt.recipe = replace(receipt.recipe, packages=earlier.recipe.packages)


def _new_layers(
    context: Context, plan: Plan, receipt: Receipt, previous: Previous | None, lock_text: str | None
) -> None:
    recipe = plan.recipe
    if previous and previous.receipt.asked.vendor == receipt.asked.vendor and not _looks_again(plan, previous.receipt):
        receipt.packages, receipt.vendor_index = previous.receipt.layer("vendor"), previous.receipt.vendor_index
        receipt.torch, needs = previous.receipt.torch, vendor_layer.requirements_of(previous)
    else:
        layer = vendor_layer.acquire(context, recipe.vendor, receipt, plan.request.vendor_index)
        receipt.packages, receipt.vendor_index, needs = list(layer.packages), layer.index, layer.requirements
        receipt.torch = next(package.version for package in layer.packages if package.name == "torch")

    locked = pins.parse(lock_text, receipt.target) if lock_text else []
    unmet = vendor_layer.unmet(needs, locked)
    if lock_text is None or unmet:
        from torchrig.locks.make import resolve_ordinary

        why = f"the lock does not meet this build's need of {unmet[0]}" if lock_text else "no lock fits this recipe"
        hint = "`torchrig lock` on the recipe makes installs repeatable"
        context.tell(Finding("unlocked", "note", f"{why}, so the ordinary layer is resolved now", hint))
        with console.step("Resolving the ordinary layer"):
            text = resolve_ordinary(
                recipe, context.uv, vendor_requirements=needs, target=receipt.target, recipe_file=plan.recipe_file
            )
        locked = pins.parse(text, receipt.target)
    vendor_names = {package.name for package in receipt.packages}
    receipt.packages += [package for package in locked if package.name not in vendor_names]


def _request(
    context: Context, plan: Plan, previous: Previous | None, lines: list[Line], receipt: Receipt
) -> resolution.Additions:
    """The new lines, and the earlier additions where the layers under them have changed."""
    origins = {}
    if previous:
        earlier = previous.receipt
        receipt.added, receipt.added_sources = list(earlier.added), list(earlier.added_sources)
        origins = {package.name: package.requirement for package in earlier.packages if package.requirement}
        # What was built against another torch or Python has to be resolved and built again.
        if earlier.same_build(receipt):
            present = {package.name for package in receipt.packages}
            receipt.packages += [p for p in earlier.packages if p.source == ADDED and p.name not in present]
    wanted = screening.screen(context, lines, screening.protected_in(receipt), keep_ours=plan.request.keep_ours)
    return resolution.Additions(wanted, plan.request.keep_ours, origins=origins)
