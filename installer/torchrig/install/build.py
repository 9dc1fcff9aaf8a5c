"""The one way that a prefix changes: build a generation, prove it, switch to it."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

from torchrig import __version__
from torchrig.activate import files as env_files
from torchrig.base.errors import Finding, RigError
from torchrig.base.files import copy_file
from torchrig.base.hints import tool_command
from torchrig.dist import distributions
from torchrig.install import adopt, by_hand, bytecode, ownership, populate, proving, user_files, vendor_layer
from torchrig.install import draft as drafts
from torchrig.install.additions import apply, resolution
from torchrig.install.context import Context, Previous
from torchrig.install.draft import Draft
from torchrig.install.guard import own_files, pip_check
from torchrig.install.switch import activate
from torchrig.store import start_files
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt, VendorFingerprint


@dataclass(frozen=True)
class Change:
    """What a generation gets beyond the packages that its receipt already lists."""

    request: resolution.Additions | None = None  # Resolve the additions again, with these lines.
    removed: Collection[str] | None = None  # Hand-installed packages to leave behind, as well as all orphans.
    repairing: bool = False
    importable_files: bool = True  # Carry the user's own files in site-packages too.
    check: Callable[[Generation, Receipt], None] | None = None  # A further proof; it raises to stop the switch.


def build(context: Context, receipt: Receipt, previous: Previous | None, change: Change) -> Generation:
    """Make `receipt` the active generation, or raise and leave the prefix as it was. The caller holds the lock."""
    receipt.prefix = str(context.prefix.path)
    if previous:
        _replace_lost_python(context, receipt, previous)
        context.tell(
            *by_hand.take_over(receipt, previous, restore_locked=change.repairing, removed=set(change.removed or ()))
        )
    with drafts.start(context, receipt, previous) as draft:
        _fill(draft, change)
        venv_files = start_files.venv_files(draft.generation)
        user_files.carry(draft, importable=change.importable_files)
        with (
            adopt.fingerprinted(draft),
            bytecode.prepared(draft, reuse=not change.repairing),
            ThreadPoolExecutor(1) as beside,
        ):
            env_texts = beside.submit(_finish_generation, draft)
            pip_findings = beside.submit(pip_check.check_pip, draft)
            if proving.prove_draft(draft):
                env_texts = beside.submit(_finish_generation, draft)
        context.tell(*pip_findings.result())
        if change.check:
            change.check(draft.generation, receipt)
        _check_vendor_layer(draft)
        texts = env_texts.result()
        start_files.record(draft.generation, [*venv_files, *(path for path in texts if _is_inside(draft, path))])
        _store_prefix_files(context, {path: text for path, text in texts.items() if not _is_inside(draft, path)})
        _seal(draft)
    activate(context, draft.generation)
    return draft.generation


def _fill(draft: Draft, change: Change) -> None:
    unbuilt = populate.populate(draft)
    if not draft.receipt.adopted:
        draft.receipt.torch = vendor_layer.full_torch_version(draft.receipt, draft.generation.site_packages)
    ordinary = {package.name for package in draft.receipt.layer("ordinary")}
    files = {name: taken.owned for name, taken in draft.fingerprints.items() if name in ordinary}
    ownership.refuse_intruders(draft.receipt, draft.fingerprints, files)
    by_hand.carry(draft)
    if unbuilt:
        apply.rebuild(draft, unbuilt)
    if change.request:
        apply.extend(draft, change.request)
    else:
        if change.removed is not None:
            apply.prune(draft)
        apply.fill_gaps(draft)
    if draft.receipt.adopted:
        adopt.complete(draft)
    own_files.add_own_files(draft)


def _replace_lost_python(context: Context, receipt: Receipt, previous: Previous) -> None:
    """After an upgrade in place, take the Python as it is now, or another of the minor version that the wheels need."""
    doubtful = any(finding.code.startswith("python-") for finding in previous.inspection.damage)
    if not doubtful or receipt.adopted or receipt.base_python != previous.receipt.base_python:
        return
    minor = receipt.target.python_minor
    version, _ = start_files.started_version(receipt.base_python, in_venv=False)
    if version.startswith(f"{minor}."):
        receipt.python_version = version
        return
    from torchrig.install import base_python

    recipe = replace(receipt.recipe, python=f"{receipt.recipe.python},=={minor}.*".lstrip(","))
    python = base_python.provide(context, recipe, None, None, shared=receipt.shared)
    receipt.base_python, receipt.python_version = python.executable, python.version


def _is_inside(draft: Draft, path: Path) -> bool:
    return path.is_relative_to(draft.generation.path)


def _finish_generation(draft: Draft) -> dict[Path, str]:
    """What the proof does not depend on. Returns all env files; the prefix's own wait for its verdict."""
    own_files.write_protect(draft)
    texts = env_files.compose(draft.context.prefix, draft.generation, draft.receipt)
    env_files.store({path: text for path, text in texts.items() if _is_inside(draft, path)})
    return texts


def _store_prefix_files(context: Context, texts: dict[Path, str]) -> None:
    """Write the env files at the top of the prefix, without losing what someone has written into them."""
    prefix = context.prefix
    for path in start_files.edited_in(prefix):
        if path.name == start_files.EXAMPLE_JOB:
            texts.pop(path, None)
        elif path in texts and path.read_text(encoding="utf-8", errors="replace") != texts[path]:
            copy = prefix.path / f"{path.name}.edited-{time.strftime('%Y%m%d-%H%M%S')}"
            copy_file(path, copy)
            message = f"{path} had been edited and is written anew; the edited one is now {copy}"
            context.tell(
                Finding("edit-set-aside", "warning", message, "variables of your own go under `env` in --config")
            )
    env_files.store(texts)
    start_files.record_prefix(prefix, texts)


def _check_vendor_layer(draft: Draft) -> None:
    """Builds and proofs run other people's code, so the vendor's files are compared once more at the end."""
    site = draft.generation.site_packages
    vendor = {package.name: draft.fingerprints[package.name] for package in draft.receipt.layer("vendor")}
    for name, taken in vendor.items():
        if damage := taken.damage(site):
            message = f"{name} changed while the generation was being built ({next(iter(damage))})"
            raise RigError("vendor-overwrite", message, f"leave out what did it, and run `{tool_command('repair')}`")
    digests = "".join(taken.digest() for _, taken in sorted(vendor.items()))
    before = draft.previous.receipt.vendor_fingerprint.after if draft.previous else None
    draft.receipt.vendor_fingerprint = VendorFingerprint(before, hashlib.sha256(digests.encode()).hexdigest())


def _seal(draft: Draft) -> None:
    context, receipt, generation = draft.context, draft.receipt, draft.generation
    receipt.packages.sort(key=lambda package: (package.layer != "vendor", package.layer, package.name))
    receipt.command, receipt.tool_version = context.command, __version__
    receipt.created = time.strftime("%Y-%m-%dT%H:%M:%S%z")
    if receipt.shared:
        bytecode.compile_everything(draft)
    if draft.previous:
        _tell_late_arrivals(context, draft.previous)
    generation.write_receipt(receipt)
    if receipt.shared:
        from torchrig.store.sharing import open_up

        open_up(context.prefix)


def _tell_late_arrivals(context: Context, previous: Previous) -> None:
    """pip takes no lock, so a package may have entered the old generation while this one was built."""
    known = {*previous.receipt.versions(), *previous.inspection.by_hand}
    late = distributions.installed([previous.generation.site_packages]).keys() - known
    if late and not previous.inspection.damage:
        message = f"{', '.join(sorted(late))} came into the old generation during this change, and stays behind"
        context.tell(Finding("dropped", "warning", message, f"`{tool_command('add', *sorted(late))}` brings it along"))
