"""Carries out a plan: the Python, the vendor layer, the ordinary layer, then the components."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from torchrig import __version__, console, paths, pins
from torchrig.activate.site import overlaid
from torchrig.doctor.preflight import preflight
from torchrig.errors import Finding, InputError, RigError
from torchrig.files import remove_tree
from torchrig.install import additions, adopted_layers, build, components, path_length, pythons, vendor_layer
from torchrig.install.build import Change
from torchrig.install.job import Donor, Job
from torchrig.locks import find
from torchrig.plan import describe
from torchrig.plan.plan import Plan, digest
from torchrig.redact import redact
from torchrig.requirements import triage
from torchrig.requirements.lines import Line, parse
from torchrig.store import lock
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import ADDED, Receipt
from torchrig.target import host_platform


def install(job: Job, plan: Plan, *, wait: bool) -> bool:
    """Returns whether there was anything to do."""
    check_before_writing(job, plan)
    with _prefix_held(job, wait=wait):
        before = job.prefix.active_or_none()
        _install_core(job, plan)
        job.prefix.remember()
        components.follow(job, plan)
        return job.prefix.active() != before


def check_before_writing(job: Job, plan: Plan) -> None:
    if plan.choice.platform != host_platform():
        hint = "--dry-run plans it here, and `torchrig bundle` packs it for that machine"
        raise InputError(
            "other-platform", f"`{plan.recipe.name}` installs on {', '.join(plan.recipe.platforms)} only", hint
        )
    if job.settings.require_gpu and plan.choice.gpu is None:
        raise build.gpu_required(plan.recipe.name)
    job.prefix.check_usable()
    path_length.check(job.prefix.path)
    if plan.order.shared:
        from torchrig.cluster.sharing import check_shareable

        check_shareable(job.prefix)
        os.umask(0o022)  # `active` is written after the permissions have been set, and no group may change it.
    findings = preflight(plan.machine, plan.choice)
    job.tell(*(finding for finding in findings if finding.severity != "error"))
    for finding in (finding for finding in findings if finding.severity == "error"):
        if not plan.order.force:
            raise RigError(finding.code, finding.message, finding.hint, evidence=finding.evidence)
        job.tell(replace(finding, severity="warning"))


@contextmanager
def _prefix_held(job: Job, *, wait: bool) -> Iterator[None]:
    """Hold the prefix's lock. A first install that fails leaves no prefix, unless that holds a download to resume."""
    prefix = job.prefix
    was_ours, outermost = prefix.is_ours, paths.nearest_existing(prefix.path)
    prefix.create()
    abandon = False
    try:
        with lock.hold(prefix, job.command, wait):
            try:
                yield
            except BaseException:
                downloads = any(path.is_file() for path in prefix.own_files.glob("cache/wheels/[fp]*/**/*"))
                abandon = not (was_ours or downloads or prefix.active_or_none())
                if abandon:
                    _empty(prefix)
                raise
    finally:
        if abandon:
            with suppress(OSError):  # Another installer may have moved in already.
                (prefix.own_files / "lock").unlink(missing_ok=True)
                for folder in (prefix.own_files, prefix.path, *prefix.path.parents):
                    if folder == outermost:
                        break
                    folder.rmdir()


def _empty(prefix: Prefix) -> None:
    with suppress(OSError, RigError):
        for folder in (prefix.path / "generations", prefix.path / "python", *prefix.own_files.glob("*/")):
            if folder.is_dir():
                remove_tree(folder)


def _donor(job: Job) -> Donor | None:
    active = job.prefix.active_or_none()
    try:
        return Donor.of(active) if active else None
    except RigError as error:
        if error.finding.code != "receipt-damaged":
            raise
        hint = "the old generation stays on disk; `pip freeze` there shows what had been added"
        job.tell(Finding("dropped", "warning", f"{error}, so this install starts afresh", hint))
        return None


def _install_core(job: Job, plan: Plan) -> None:
    order, donor = plan.order, _donor(job)
    earlier = donor.receipt if donor else None
    if plan.adoption:
        python = pythons.Python(str(plan.adoption.python), plan.adoption.python_version)
    else:
        python = pythons.provide(job, plan.recipe, plan.recipe_file, earlier, shared=order.shared)
    receipt = plan.blank_receipt(python)
    if earlier and not plan.order.configured:  # A config file is the whole truth; without one, the old stands.
        receipt.site = overlaid(earlier.site, plan.site)
    lock_text = None if plan.adoption else find.ordinary_lock(plan.recipe, plan.recipe_file, receipt.target)
    place = f"the recipe {plan.recipe.name}"
    folder = plan.recipe_file.parent if plan.recipe_file else Path()
    lines = [
        *(
            parse(text.removeprefix("-e "), place, folder, editable=text.startswith("-e "))
            for text in plan.recipe.requirements
        ),
        *order.lines,
    ]
    if lines and plan.recipe.vendor.channel == "stable":  # A conflict should not cost a download.
        triage.settle(triage.judge(lines, describe.planned_build(plan, receipt)), keep_ours=order.keep_ours)

    vendor = (
        receipt.recipe["vendor"],
        receipt.arch if plan.recipe.vendor.extras else None,
        receipt.target.python_minor,
    )
    receipt.asked["vendor"] = digest(vendor, receipt.adopted)
    receipt.asked["layers"] = digest(receipt.asked["vendor"], plan.recipe.packages, lock_text)
    recipe = {key: value for key, value in receipt.recipe.items() if key != "components"}
    receipt.request = digest(
        receipt.asked["layers"], recipe, python, receipt.site, order.shared, __version__, _runtime_digest()
    )

    unchanged = donor is not None and donor.receipt.asked.get("layers") == receipt.asked["layers"]
    if donor and plan.adoption and any(finding.code == "adopted-changed" for finding in donor.inspection.damage):
        unchanged = False
    if donor and unchanged and not _vendor_moves(job, plan, donor, receipt):
        if _nothing_to_do(donor, receipt, order.lines):
            _remember_options(donor, receipt)
            return
        _keep_layers(receipt, donor.receipt)
        change = Change(_request(job, plan, receipt, donor, lines) if lines else None)
        job.tell(*(replace(finding, severity="warning", hint="") for finding in donor.inspection.damage))
        build.build(job, receipt, donor, change)
    elif plan.adoption:
        adopted_layers.build_on(
            job, plan.adoption, receipt, donor, lambda each: _request(job, plan, each, donor, lines)
        )
    else:
        _new_layers(job, plan, receipt, donor, lock_text)
        request = _request(job, plan, receipt, donor, lines)
        build.build(job, receipt, donor, Change(request if request.lines or receipt.added else None))


def _runtime_digest() -> str:
    return digest([path.read_bytes().hex() for path in sorted(paths.runtime_package().rglob("*.py"))])


def _vendor_moves(job: Job, plan: Plan, donor: Donor, receipt: Receipt) -> bool:
    """Only --upgrade or another --vendor-index looks for other wheels: a nightly stays the one that was recorded."""
    if plan.adoption or not _looks_again(plan, donor.receipt):
        return False
    layer = vendor_layer.acquire(job, plan.recipe.vendor, receipt, plan.order.vendor_index)
    return not {package.sha256 for package in layer.packages} <= {package.sha256 for package in donor.receipt.packages}


def _looks_again(plan: Plan, earlier: Receipt) -> bool:
    other_index = redact(plan.order.vendor_index or "") != (earlier.asked.get("vendor_index") or "")
    return plan.order.upgrade or (other_index and plan.recipe.vendor.channel == "stable")


def _nothing_to_do(donor: Donor, receipt: Receipt, lines: Sequence[Line]) -> bool:
    earlier = donor.receipt
    proven_here = receipt.gpu is None or (
        earlier.status == "proven" and (earlier.gpu or {}).get("arch") == receipt.gpu["arch"]
    )
    same_devices = receipt.gpu is None or receipt.device_env == earlier.device_env
    env_files = (
        donor.generation.path.parents[1] / ("env.ps1" if receipt.target.os == "windows" else "env.sh")
    ).exists()
    wanted = triage.judge(lines, additions.ours_of(earlier)).wanted
    return (
        earlier.request == receipt.request
        and proven_here
        and same_devices
        and env_files
        and not donor.inspection.damage
        and additions.already_met(wanted, earlier)
    )


def _remember_options(donor: Donor, receipt: Receipt) -> None:
    if donor.receipt.asked != receipt.asked:
        replace(donor.receipt, asked=receipt.asked).write(donor.generation.receipt_path)


def _keep_layers(receipt: Receipt, earlier: Receipt) -> None:
    for name in ("torch", "vendor_index", "packages", "added", "added_sources", "components", "waived"):
        setattr(receipt, name, copy.deepcopy(getattr(earlier, name)))
    receipt.recipe["packages"] = earlier.recipe["packages"]  # An adopted transformers may have had to give way.


def _new_layers(job: Job, plan: Plan, receipt: Receipt, donor: Donor | None, lock_text: str | None) -> None:
    recipe = plan.recipe
    same = (
        donor and donor.receipt.asked.get("vendor") == receipt.asked["vendor"] and not _looks_again(plan, donor.receipt)
    )
    if donor and same:
        receipt.packages, receipt.vendor_index = donor.receipt.layer("vendor"), donor.receipt.vendor_index
        needs = vendor_layer.requirements_of(donor)
    else:
        layer = vendor_layer.acquire(job, recipe.vendor, receipt, plan.order.vendor_index)
        receipt.packages, receipt.vendor_index, needs = list(layer.packages), layer.index, layer.requirements
    receipt.torch = (
        donor.receipt.torch if donor and same else next(p.version for p in receipt.packages if p.name == "torch")
    )

    locked = pins.parse(lock_text, receipt.target) if lock_text else []
    unmet = vendor_layer.unmet(needs, locked)
    if lock_text is None or unmet:
        from torchrig.locks.make import resolve_ordinary

        why = f"the lock does not meet this build's need of {unmet[0]}" if lock_text else "no lock fits this recipe"
        hint = "`torchrig lock` on the recipe makes installs repeatable"
        job.tell(Finding("unlocked", "note", f"{why}, so the ordinary layer is resolved now", hint))
        with console.step("Resolving the ordinary layer"):
            text = resolve_ordinary(
                recipe, job.uv, vendor_requirements=needs, target=receipt.target, recipe_file=plan.recipe_file
            )
        locked = pins.parse(text, receipt.target)
    vendor_names = {package.name for package in receipt.packages}
    receipt.packages += [package for package in locked if package.name not in vendor_names]


def _request(job: Job, plan: Plan, receipt: Receipt, donor: Donor | None, lines: list[Line]) -> additions.Request:
    """The new lines, and the earlier additions where the layers under them have changed."""
    origins = {}
    if donor:
        earlier = donor.receipt
        receipt.added, receipt.added_sources = list(earlier.added), list(earlier.added_sources)
        origins = {package.name: package.requirement for package in earlier.packages if package.requirement}
        # What was built against another torch or Python has to be resolved and built again.
        if (earlier.torch, earlier.target.python_minor) == (receipt.torch, receipt.target.python_minor):
            present = {package.name for package in receipt.packages}
            receipt.packages += [p for p in earlier.packages if p.source == ADDED and p.name not in present]
    wanted = additions.screen(job, lines, additions.ours_of(receipt), keep_ours=plan.order.keep_ours)
    return additions.Request(wanted, plan.order.keep_ours, origins=origins)
