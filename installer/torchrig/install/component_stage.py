"""Components follow the core in a generation of their own. One that cannot be had costs nothing else."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from torchrig.base import console, hints
from torchrig.base.errors import Finding, RigError
from torchrig.components import batch, stack
from torchrig.components.build import BuiltWheel, ComponentBuild
from torchrig.components.manifest import Manifest
from torchrig.components.requirements import ComponentRequirements
from torchrig.dist.package import Package
from torchrig.install import own_proof, steps
from torchrig.install.context import Context
from torchrig.install.draft import Draft
from torchrig.plan import component_layer
from torchrig.plan.decide import compare
from torchrig.plan.plan import Additions, BasePython, Plan, Resolution
from torchrig.plan.setup import Setup
from torchrig.prove import checks
from torchrig.prove.gpu_choice import select_for
from torchrig.store.generation import Generation
from torchrig.store.previous import Previous
from torchrig.store.receipt import ComponentCheck, ComponentState, Receipt

# The component is sound as far as we know; this machine, or this moment, is not the one to get it.
_PENDING = ("missing-tools", "slurm-build", "build-running", "download-failed", "index-unreachable", "certificate")


def follow(context: Context, plan: Plan, setup: Setup) -> None:
    """Bring the active generation's components to the plan's. The caller holds the prefix's lock.

    The outcome is in the active receipt's `components`: each is "installed", "pending" or "failed".
    """
    generation = context.prefix.active()
    _Stage(context, setup, plan.components, generation, generation.receipt()).run()


class _Rejected(Exception):
    """A generation was given up because this component failed its check."""

    def __init__(self, manifest: Manifest, error: RigError) -> None:
        self.manifest, self.error = manifest, error


@dataclass
class _Stage:
    context: Context
    setup: Setup
    manifests: Sequence[Manifest]
    generation: Generation
    receipt: Receipt
    broken: set[str] = field(default_factory=set)  # Installed, and then found not to work.
    setbacks: dict[str, ComponentState] = field(default_factory=dict)  # The states of those not installed.

    @cached_property
    def requirements(self) -> ComponentRequirements:
        recipe, file = self.setup.recipe, self.setup.recipe_file
        return ComponentRequirements(recipe, file, self.generation, self.receipt, self.context.uv, self.manifests)

    def run(self) -> None:
        if self.setup.choice.gpu:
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
        device = checks.device_of(self.receipt, on_gpu=True)
        for manifest in filter(self._is_installed, self.manifests):
            state = self.receipt.components[manifest.package]
            if not state.check or state.check.device != device:
                self.receipt, outcome = self._checked(manifest, self.generation, self.receipt, device)
                if outcome.status == "fail":
                    self.broken.add(manifest.package)
                    self._set_back(manifest, checks.error(outcome.detail, outcome.evidence))

    def _is_installed(self, manifest: Manifest) -> bool:
        return stack.is_installed(manifest, self.receipt) and manifest.package not in self.broken

    def _wheel(self, manifest: Manifest) -> BuiltWheel:
        if manifest.spec.platforms and self.receipt.platform not in manifest.spec.platforms:
            message = f"it is for {', '.join(manifest.spec.platforms)}, not {self.receipt.platform}"
            raise RigError("wrong-component", message, "choose another")
        build = ComponentBuild(manifest, self.generation, self.receipt, self.context.cache, self.context.uv)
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

    def _hand_to_slurm(self, build: ComponentBuild, lacks: list[str]) -> RigError:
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
        for other in stack.ComponentCatalogue(self.setup.recipe, self.setup.recipe_file).lockable():
            if other.package == manifest.package and other.prebuilt and not manifest.prebuilt:
                hint += f"\n      To take one that needs no build: {finish} --with {other.name}"
        message = f"{manifest.name} {'is pending' if status == 'pending' else 'is not installed'}: {finding.message}"
        self.context.tell(Finding(f"component-{status}", "warning", message, hint, finding.evidence))

    def _install(self, ready: list[Manifest], wheels: dict[str, BuiltWheel]) -> None:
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
            if error.finding.code == own_proof.FAILED:
                raise
            if len(ready) == 1:
                return self._set_back(ready[0], error)
            console.say(f"Together they fail ({error.finding.message}); trying them one by one")
            for manifest in ready:
                self._install([manifest], wheels)

    def _switch(self, new: Sequence[Manifest], wheels: dict[str, BuiltWheel]) -> None:
        previous = Previous.of(self.generation)
        gpu = select_for(previous.receipt, self.context.machine).gpu
        receipt = replace(previous.receipt, gpu=gpu, components=self.receipt.components)
        staying = [each for each in self.manifests if each not in new and self._is_installed(each)]
        for package in (*self._unwanted(), *(manifest.package for manifest in new)):
            receipt = component_layer.without(receipt, package)
        for manifest in new:
            own, together = self._stored(manifest, wheels[manifest.package]), [*staying, *new]
            receipt = component_layer.adding(receipt, manifest, own, together, self.requirements.to_run(together))
        # The user's additions are resolved again, since the packages under them have changed.
        wanted = Plan(
            self.setup.request, receipt, previous, additions=Additions() if receipt.added else None, is_stage=True
        )
        plan = compare(wanted, Resolution(BasePython(receipt.base_python, receipt.python_version)))
        self.context.tell(*plan.findings)
        self.generation = steps.build(self.context, plan, lambda draft: self._check(draft, new, staying))
        self.receipt = self.generation.receipt()

    def _stored(self, manifest: Manifest, wheel: BuiltWheel) -> Package:
        if not self.context.store.holds(wheel.path.name, wheel.sha256):
            self.context.store.link_in(wheel.path, wheel.sha256)
        return Package(manifest.package, wheel.version, "component", manifest.origin, wheel.path.name, wheel.sha256)

    def _checked(
        self, manifest: Manifest, generation: Generation, receipt: Receipt, device: str
    ) -> tuple[Receipt, ComponentCheck]:
        script = checks.keep_script(self.context.prefix, manifest.package, manifest.check)
        outcome = checks.run(manifest.name, script, generation, receipt, self.context.settings, device)
        state = replace(receipt.components[manifest.package], check=outcome)
        return replace(receipt, components=receipt.components | {manifest.package: state}), outcome

    def _check(self, draft: Draft, new: Sequence[Manifest], staying: list[Manifest]) -> None:
        device = checks.device_of(draft.receipt, on_gpu=draft.receipt.gpu is not None)
        # Those already there are checked again: a newcomer may break them, as a bad bitsandbytes does axolotl.
        for manifest in (*new, *(staying if new else ())):
            draft.receipt, outcome = self._checked(manifest, draft.generation, draft.receipt, device)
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
