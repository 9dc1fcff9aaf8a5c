"""Changes to an environment that keep its recipe: remove and repair."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from torchrig.base import console
from torchrig.base.errors import InputError, RigError, suggestion
from torchrig.dist import distributions, layers, needs
from torchrig.dist.package import ADDED, BY_HAND
from torchrig.install import build, proving, switch
from torchrig.install.build import Change
from torchrig.install.context import Context, Previous
from torchrig.store import user_files
from torchrig.store.receipt import Receipt


def remove(context: Context, words: Sequence[str]) -> None:
    previous = sound_donor(context)
    receipt = proving.successor(context, previous)
    names = {layers.normalize(word) for word in words}
    removable = {*map(needs.name_of, receipt.added), *previous.inspection.by_hand}
    receipt.added = [line for line in receipt.added if needs.name_of(line) not in names]
    installed = distributions.installed(previous.generation.site_folders(receipt))
    staying = [name for name in previous.inspection.by_hand if name not in names]
    core = [package.name for package in receipt.packages if package.source not in (ADDED, BY_HAND)]
    needed = needs.closure([*receipt.added, *staying, *receipt.recipe.packages, *core], installed, receipt.target)
    for name in sorted(names):
        _check_removable(name, receipt, removable, needed)
        if name in needed:
            console.say(f"{name} is no longer asked for, but stays: {needed[name] or 'the recipe'} needs it")
    # Left in the receipt, a damaged one would be installed again first, from a source that may be gone.
    receipt.packages = [p for p in receipt.packages if p.source != ADDED or p.name not in names or p.name in needed]
    build.build(
        context, receipt, previous, Change(removed={name for name in names if name not in needed or name in core})
    )


def _check_removable(name: str, receipt: Receipt, removable: set[str], needed: dict[str, str]) -> None:
    layer = next((package.layer for package in receipt.packages if package.name == name), None)
    if name in removable:
        return
    if layer is None:
        hint = suggestion(name, sorted(removable)) if removable else "nothing has been added to it"
        raise InputError("not-installed", f"{name} is not in this environment", hint)
    if layer != "ordinary":
        without = f"use `torchrig install --without {name}`"
        hint = without if layer == "component" else "choose another recipe for another build"
        raise InputError("not-removable", f"{name} is part of the {layer} layer", hint)
    asker = needed.get(name)
    hint = f"remove {asker} if you added it" if asker else "write a recipe that extends this one without it"
    raise InputError("not-removable", f"{name} was not added by you: {asker or 'the recipe'} needs it", hint)


def repair(context: Context) -> bool:
    """Returns whether there was anything to do."""
    switch.restore_pointers(context)
    with console.step("Hashing every file"):
        previous = sound_donor(context, deep=True)
    changed_by_hand = any(finding.code == "changed-by-hand" for finding in previous.inspection.findings)
    if not (previous.inspection.damage or changed_by_hand):
        return False
    try:
        build.build(context, proving.successor(context, previous), previous, Change(repairing=True))
    except RigError as error:
        site = f"{user_files.site_path(previous.generation)}/"
        if previous.inspection.wiped or not any(path.startswith(site) for path in user_files.find(previous.generation)):
            raise
        console.say(f"That failed ({error}); trying again without your own files in site-packages")
        build.build(
            context, proving.successor(context, previous), previous, Change(repairing=True, importable_files=False)
        )
    return True


def sound_donor(context: Context, *, deep: bool = False) -> Previous:
    """The active generation. Damage in it is mended on the way, except in what was adopted."""
    previous = Previous.of(context.prefix.active(), deep=deep)
    for finding in previous.inspection.damage:
        if finding.code == "adopted-changed" or (
            finding.code in ("python-missing", "python-changed") and previous.receipt.adopted
        ):
            raise RigError(finding.code, finding.message, finding.hint, evidence=finding.evidence)
    context.tell(*(replace(finding, severity="warning", hint="") for finding in previous.inspection.damage))
    return previous
