"""Components follow the core in a generation of their own. One that cannot be had costs nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from torchrig.base import console, hints
from torchrig.base.errors import Finding, RigError
from torchrig.base.files import link_or_copy
from torchrig.components import stack
from torchrig.dist.package import LOCK, Package
from torchrig.install.context import Context, Previous
from torchrig.recipes.schema import Recipe
from torchrig.store.generation import Generation
from torchrig.store.receipt import ComponentState, Receipt

if TYPE_CHECKING:
    from torchrig.components.build import Build, Wheel
    from torchrig.components.manifest import Manifest
    from torchrig.components.requirements import Requirements
    from torchrig.plan.setup import Plan

# The component is sound as far as we know; this machine, or this moment, is not the one to get it.
_PENDING = ("missing-tools", "slurm-build", "build-running", "download-failed", "index-unreachable", "certificate")


def follow(context: Context, plan: Plan) -> None:
    """Bring the active generation's components to the plan's. The caller holds the prefix's lock.

    The outcome is in the active receipt's `components`: each is "installed", "pending" or "failed".
    """
    generation = context.prefix.active()
    on_gpu = plan.choice.gpu is not None
    _Follower(context, plan.recipe, plan.recipe_file, plan.components, generation, generation.receipt(), on_gpu).run()


def set_aside_lost(context: Context, receipt: Receipt, packages: Sequence[Package]) -> None:
    """A component whose files and wheel are both gone must not stop a repair. It becomes pending again."""
    finish = hints.tool_command("install", "--prefix", context.prefix.path)
    for package in packages:
        if not context.store.holds(package.filename, package.sha256):
            reason = "its files are damaged and its wheel is no longer in the cache"
            receipt.packages.remove(package)
            state = receipt.components[package.name]
            receipt.components[package.name] = replace(state, status="pending", reason=reason, command=finish, kept="")
            context.tell(Finding("component-pending", "warning", f"{package.name}: {reason}", f"to finish: {finish}"))


class _Rejected(Exception):
    """A generation was given up because this component failed its check."""

    def __init__(self, manifest: Manifest, error: RigError) -> None:
        self.manifest, self.error = manifest, error


@dataclass
class _Follower:
    context: Context
    recipe: Recipe
    recipe_file: Path | None
    manifests: Sequence[Manifest]
    generation: Generation
    receipt: Receipt
    on_gpu: bool
    broken: set[str] = field(default_factory=set)  # Installed, and then found not to work.
    setbacks: dict[str, ComponentState] = field(default_factory=dict)  # The states of those not installed.

    @cached_property
    def requirements(self) -> Requirements:
        from torchrig.components.requirements import Requirements

        return Requirements(
            self.recipe, self.recipe_file, self.generation, self.receipt, self.context.uv, self.manifests
        )

    def run(self) -> None:
        if self.on_gpu:
            self._check_on_gpu()
        wheels = {}
        for manifest in self.manifests:
            if not self._is_installed(manifest) and manifest.package not in self.broken:
                try:
                    wheels[manifest.package] = self._wheel(manifest)
                except RigError as error:
                    self._set_back(manifest, error)
        if ready := [manifest for manifest in self.manifests if manifest.package in wheels]:
            self._install(ready, wheels)
        if self._unwanted() & {package.name for package in self.receipt.layer("component")}:
            self._switch([], {})
        self._record()

    def _unwanted(self) -> set[str]:
        """An earlier version is not among them: it stays for as long as its replacement cannot be had."""
        return self.receipt.components.keys() - {manifest.package for manifest in self.manifests} | self.broken

    def _check_on_gpu(self) -> None:
        """What was installed on a login node meets its GPU for the first time."""
        from torchrig.components import checks

        device = checks.device_of(self.receipt, on_gpu=True)
        for manifest in filter(self._is_installed, self.manifests):
            state = self.receipt.components[manifest.package]
            if not state.check or state.check.device != device:
                script = checks.keep_script(self.context.prefix, manifest)
                outcome = checks.run(
                    manifest.name, script, self.generation, self.receipt, self.context.settings, device
                )
                self.receipt.components[manifest.package] = replace(state, check=outcome)
                if outcome.status == "fail":
                    self.broken.add(manifest.package)
                    self._set_back(manifest, checks.error(outcome.detail, outcome.evidence))

    def _is_installed(self, manifest: Manifest) -> bool:
        state = self.receipt.components.get(manifest.package)
        present = any(package.name == manifest.package for package in self.receipt.layer("component"))
        return (
            present
            and state is not None
            and (state.status, state.digest) == ("installed", manifest.digest())
            and manifest.package not in self.broken
        )

    def _wheel(self, manifest: Manifest) -> Wheel:
        from torchrig.components.build import Build

        if manifest.spec.platforms and self.receipt.platform not in manifest.spec.platforms:
            message = f"it is for {', '.join(manifest.spec.platforms)}, not {self.receipt.platform}"
            raise RigError("wrong-component", message, "choose another")
        build = Build(manifest, self.generation, self.receipt, self.context.cache, self.context.uv)
        if wheel := build.cached():
            console.say(f"Taking {wheel.path.name} from the cache")
            return wheel
        lacks = build.missing_to_compile()
        if self.context.machine.login_node and (lacks or manifest.spec.build.hours):
            raise self._hand_to_slurm(build, lacks)
        if lacks := build.missing_to_fetch() + lacks:
            message = f"this machine lacks {' and '.join(lacks)}"
            raise RigError("missing-tools", message, "install that, or load its module")
        return build.run(self.requirements.to_build(manifest))

    def _hand_to_slurm(self, build: Build, lacks: list[str]) -> RigError:
        from torchrig.components import batch

        requirements = self.requirements.to_build(build.manifest)
        why = f"this login node lacks {' and '.join(lacks)}" if lacks else "it takes too long for a login node"
        hint = "the job needs them on its node, so load their modules first" if lacks else "a Slurm job builds it"
        evidence = ""
        try:
            if build.missing_to_fetch():
                raise RigError("missing-tools", "there is no git here to get its source", "")
            build.prepare(requirements)
        except RigError as error:
            if error.finding.code not in _PENDING or error.finding.code == "build-running":
                raise
            evidence = f"{error.finding.message}, so the job will try that itself\n{error.finding.evidence}".strip()
        submit = batch.write_job(self.context.prefix, build, requirements)
        hint += " (its log will lie beside the script)"
        return RigError("slurm-build", why, hint, evidence=evidence, data={"job": submit})

    def _set_back(self, manifest: Manifest, error: RigError) -> None:
        finding = error.finding
        status = "pending" if finding.code in _PENDING else "failed"
        finish = hints.tool_command("install", "--prefix", self.context.prefix.path)
        command = " && ".join(filter(None, (error.data.get("job"), finish)))
        self.setbacks[manifest.package] = stack.state(manifest, status, reason=finding.message, command=command)
        hint = f"{finding.hint.removesuffix(', then run the same command again')}. To finish: {command}"
        hint += f"\n      To do without it: {finish} --without {manifest.name}"
        for other in stack.Catalogue(self.recipe, self.recipe_file).lockable():
            if other.package == manifest.package and other.prebuilt and not manifest.prebuilt:
                hint += f"\n      To take one that needs no build: {finish} --with {other.name}"
        message = f"{manifest.name} {'is pending' if status == 'pending' else 'is not installed'}: {finding.message}"
        self.context.tell(Finding(f"component-{status}", "warning", message, hint, finding.evidence))

    def _install(self, ready: list[Manifest], wheels: dict[str, Wheel]) -> None:
        """All in one generation if that works; else find out which of them is at fault, and go on without it."""
        known = len(self.setbacks)
        try:
            self._switch(ready, wheels)
        except _Rejected as rejected:
            if rest := [manifest for manifest in ready if manifest != rejected.manifest]:
                # It may have failed only because of another newcomer, so it gets a turn after them.
                self._install(rest, wheels)
                if len(self.setbacks) > known:
                    return self._install([rejected.manifest], wheels)
            self._set_back(rejected.manifest, rejected.error)
        except RigError as error:
            if len(ready) == 1:
                return self._set_back(ready[0], error)
            console.say(f"Together they fail ({error.finding.message}); trying them one by one")
            for manifest in ready:
                self._install([manifest], wheels)

    def _switch(self, new: Sequence[Manifest], wheels: dict[str, Wheel]) -> None:
        from torchrig.install import build, proving
        from torchrig.install.additions import resolution

        previous = Previous.of(self.generation)
        receipt = proving.successor(self.context, previous)
        receipt.components = dict(self.receipt.components)
        staying = [each for each in self.manifests if each not in new and self._is_installed(each)]
        for package in self._unwanted():
            _take_out(receipt, package)
        for manifest in new:
            _take_out(receipt, manifest.package)
        for manifest in new:
            self._put_in(receipt, manifest, wheels[manifest.package], [*staying, *new])

        def check(generation: Generation, proven: Receipt) -> None:
            self._check(generation, proven, new, staying)

        # The user's additions are resolved again, since the packages under them have changed.
        change = build.Change(request=resolution.Additions() if receipt.added else None, check=check)
        self.generation = build.build(self.context, receipt, previous, change)
        self.receipt = self.generation.receipt()

    def _put_in(self, receipt: Receipt, manifest: Manifest, wheel: Wheel, together: Sequence[Manifest]) -> None:
        if not self.context.store.holds(wheel.path.name, wheel.sha256):
            spare = wheel.path.with_suffix(".spare")
            spare.unlink(missing_ok=True)
            link_or_copy(wheel.path, spare)
            self.context.store.add(spare, wheel.path.name, wheel.sha256)
        packages = {package.name: package for package in receipt.packages}
        shared = {name for state in receipt.components.values() for name in state.brought or ()}
        brought = []
        stack_pins = self.requirements.to_run(together)
        needed = {pin.name for pin in stack_pins.to_run([manifest])} if stack_pins else set()
        for pin in stack_pins.to_run(together) if stack_pins else ():
            old = packages.get(pin.name)
            if old.layer != "ordinary" if old else pin.name not in needed:
                continue
            if old is None or pin.name in shared & needed:
                brought.append(pin.name)
            if old is None or old.version != pin.version:
                packages[pin.name] = pin
        own = Package(manifest.package, wheel.version, "component", manifest.origin, wheel.path.name, wheel.sha256)
        receipt.packages = list((packages | {manifest.package: own}).values())
        receipt.components[manifest.package] = stack.state(manifest, "installed", brought=tuple(brought))

    def _check(
        self, generation: Generation, receipt: Receipt, new: Sequence[Manifest], staying: list[Manifest]
    ) -> None:
        from torchrig.components import checks

        device = checks.device_of(receipt, on_gpu=receipt.gpu is not None)
        # Those already there are checked again: a newcomer may break them, as a bad bitsandbytes does axolotl.
        for manifest in (*new, *(staying if new else ())):
            script = checks.keep_script(self.context.prefix, manifest)
            outcome = checks.run(manifest.name, script, generation, receipt, self.context.settings, device)
            receipt.components[manifest.package] = replace(receipt.components[manifest.package], check=outcome)
            if outcome.status == "fail":
                error = checks.error(outcome.detail, outcome.evidence)
                if manifest in new:
                    raise _Rejected(manifest, error)
                message = f"with it, {manifest.name} no longer works: {outcome.detail}"
                raise RigError("check-failed", message, error.finding.hint, evidence=error.finding.evidence)

    def _record(self) -> None:
        """What is pending or failed changes no file of the environment, so it goes into the receipt in place."""
        wanted = {manifest.package for manifest in self.manifests}
        states = {package: state for package, state in self.receipt.components.items() if package in wanted}
        for package, setback in self.setbacks.items():
            brought = states[package].brought if package in states else ()
            staying = {each.name: each.version for each in self.receipt.layer("component")}.get(package, "")
            states[package] = replace(setback, brought=brought, kept=staying)
        if states != self.generation.receipt().components:
            self.generation.write_receipt(replace(self.receipt, components=states))


def _take_out(receipt: Receipt, package: str) -> None:
    """Drop a component, and the locked packages that only it needed."""
    gone = receipt.components.pop(package, None)
    brought = set(gone.brought or () if gone else ())
    brought -= {name for state in receipt.components.values() for name in state.brought or ()}
    receipt.packages = [
        each
        for each in receipt.packages
        if not (each.name == package and each.layer == "component")
        and not (each.name in brought and each.source == LOCK)
    ]
