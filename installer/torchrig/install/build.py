"""The one way that a prefix changes: build a generation, prove it, switch to it."""

from __future__ import annotations

import copy
import hashlib
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

from torchrig import __version__, console, distributions
from torchrig.activate import files as env_files
from torchrig.errors import Finding, RigError
from torchrig.install import additions, adopt, by_hand, bytecode, guard, ownership, populate, resolution, vendor_layer
from torchrig.install import draft as drafts
from torchrig.install.draft import Draft
from torchrig.install.job import Donor, Job
from torchrig.install.switch import activate
from torchrig.process import tool_command
from torchrig.prove.smoke import prove
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt


@dataclass(frozen=True)
class Change:
    """What a generation gets beyond the packages that its receipt already lists."""

    request: resolution.Request | None = None  # Resolve the additions again, with these lines.
    removed: Collection[str] | None = None  # Hand-installed packages to leave behind, as well as all orphans.
    repairing: bool = False
    check: Callable[[Generation, Receipt], None] | None = None  # A further proof; it raises to stop the switch.


def successor(job: Job, donor: Donor) -> Receipt:
    """A copy of the active receipt, aimed at the GPU that this machine has for it."""
    from torchrig.plan.choose import best_gpu, serves

    receipt = copy.deepcopy(donor.receipt)
    gpu = None if receipt.backend == "cpu" else best_gpu(job.machine, receipt.backend)
    archs = receipt.recipe["hardware"]["archs"]
    usable = gpu and (receipt.adopted or not gpu.arch or serves(archs, gpu.arch))
    if not usable:
        # The best card may be one that the build was never meant for, beside the one that it was.
        gpu = next((each for each in job.machine.gpus if receipt.gpu and each.arch == receipt.gpu["arch"]), None)
    receipt.gpu = asdict(gpu) if gpu else None
    return receipt


def build(job: Job, receipt: Receipt, donor: Donor | None, change: Change) -> Generation:
    """Make `receipt` the active generation, or raise and leave the prefix as it was. The caller holds the lock."""
    if donor:
        job.tell(*by_hand.take_over(receipt, donor, restore_locked=change.repairing, removed=set(change.removed or ())))
    with drafts.start(job, receipt, donor) as draft:
        _fill(draft, change)
        with (
            adopt.fingerprinted(draft),
            bytecode.prepared(draft, reuse=not change.repairing),
            ThreadPoolExecutor(1) as beside,
        ):
            prefix_files = beside.submit(_finish_generation, draft)
            _prove(draft)
        if change.check:
            change.check(draft.generation, receipt)
        _check_vendor_layer(draft)
        env_files.store(prefix_files.result())
        _seal(draft)
    activate(job, draft.generation)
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
        additions.rebuild(draft, unbuilt)
    if change.request:
        additions.extend(draft, change.request)
    else:
        if change.removed is not None:
            additions.prune(draft)
        additions.fill_gaps(draft)
    if draft.receipt.adopted:
        adopt.complete(draft)
    guard.add_own_files(draft)


def _finish_generation(draft: Draft) -> dict[Path, str]:
    """What the proof does not depend on. Returns the prefix's own env files, which wait for its verdict."""
    guard.write_protect(draft)
    texts = env_files.compose(draft.job.prefix, draft.generation, draft.receipt)
    env_files.store({path: text for path, text in texts.items() if path.is_relative_to(draft.generation.path)})
    return {path: text for path, text in texts.items() if not path.is_relative_to(draft.generation.path)}


def _prove(draft: Draft) -> None:
    job, receipt = draft.job, draft.receipt
    on_gpu = receipt.gpu is not None
    if job.settings.require_gpu and not on_gpu:
        raise gpu_required(receipt.recipe_name)
    with console.step(f"Proving it on {receipt.gpu['name'] if receipt.gpu else 'the CPU'}"):
        proof = prove(draft.generation, receipt, job.settings, on_gpu=on_gpu)
    if not proof.passed:
        raise proof.error()
    job.tell(*proof.findings)
    receipt.smoke, receipt.policy = proof.smoke, proof.policy
    receipt.status = "proven" if on_gpu or receipt.backend == "cpu" else "unproven"


def gpu_required(recipe_name: str) -> RigError:
    return RigError(
        "gpu-required",
        f"--require-gpu was given, and there is no GPU here that `{recipe_name}` can be proven on",
        f"run it on a machine or in a job with that GPU; `{tool_command('detect')}` shows what is here",
    )


def _check_vendor_layer(draft: Draft) -> None:
    """Builds and proofs run other people's code, so the vendor's files are compared once more at the end."""
    site = draft.generation.site_packages
    vendor = {package.name: draft.fingerprints[package.name] for package in draft.receipt.layer("vendor")}
    for name, taken in vendor.items():
        if damage := taken.damage(site):
            message = f"{name} changed while the generation was being built ({next(iter(damage))})"
            raise RigError("vendor-overwrite", message, f"leave out what did it, and run `{tool_command('repair')}`")
    digests = "".join(taken.digest() for _, taken in sorted(vendor.items()))
    before = draft.donor.receipt.vendor_fingerprint.get("after") if draft.donor else None
    draft.receipt.vendor_fingerprint = {"before": before, "after": hashlib.sha256(digests.encode()).hexdigest()}


def _seal(draft: Draft) -> None:
    job, receipt, generation = draft.job, draft.receipt, draft.generation
    receipt.packages.sort(key=lambda package: (package.layer != "vendor", package.layer, package.name))
    receipt.command, receipt.tool_version = job.command, __version__
    receipt.created = time.strftime("%Y-%m-%dT%H:%M:%S%z")
    if receipt.shared:
        bytecode.compile_everything(draft)
    if draft.donor:
        _tell_late_arrivals(job, draft.donor)
    receipt.write(generation.receipt_path)
    if receipt.shared:
        from torchrig.cluster.sharing import open_up

        open_up(job.prefix)


def _tell_late_arrivals(job: Job, donor: Donor) -> None:
    """pip takes no lock, so a package may have entered the old generation while this one was built."""
    known = {*donor.receipt.versions(), *donor.inspection.by_hand}
    late = distributions.installed([donor.generation.site_packages]).keys() - known
    if late and not donor.inspection.damage:
        message = f"{', '.join(sorted(late))} came into the old generation during this change, and stays behind"
        job.tell(Finding("dropped", "warning", message, f"`{tool_command('add', *sorted(late))}` brings it along"))
