"""Which recipe, for which GPU, and why. The recipes' data decides; no GPU or recipe but `cpu` is named here."""

from __future__ import annotations

from dataclasses import replace

from torchrig.base.errors import Finding, InputError, RigError
from torchrig.base.hints import tool_command
from torchrig.dist.torch_build import version_numbers
from torchrig.machine import problems, selection
from torchrig.machine.model import Gpu, Machine
from torchrig.machine.selection import fault_of, limit
from torchrig.plan import devices, fit
from torchrig.plan.choice import Choice
from torchrig.recipes.schema import Recipe
from torchrig_runtime.archs import belongs


def choose(machine: Machine, named: Recipe | None, *, force: bool = False) -> Choice:
    """Choose by the hardware, or check a named recipe against it. A refusal raises.

    The choice's findings include the machine's problems, none of them as an error: the install goes on.
    """
    choice = _by_name(machine, named.on(machine.platform), force) if named else _by_hardware(machine)
    by_message = {finding.message: problems.as_warning(finding) for finding in (*machine.problems, *choice.findings)}
    return replace(choice, findings=tuple(by_message.values()))


def _candidates(machine: Machine) -> list[Recipe]:
    from torchrig.recipes import load

    return [recipe for recipe in load.shipped_for(machine.platform) if recipe.hardware.priority > 0]


def _unattached_fault(machine: Machine) -> Finding | None:
    """An error that belongs to no listed GPU: there is one, but its driver would not say which."""
    attached = {gpu.fault for gpu in machine.gpus}
    return next((p for p in machine.problems if p.severity == "error" and p.code not in attached), None)


def _obstacle(machine: Machine, gpu: Gpu, recipes: list[Recipe]) -> Finding | None:
    """What keeps even the least demanding of these recipes, which have kernels for the GPU, from running on it."""
    least = min(reversed(recipes), key=lambda recipe: version_numbers(limit(recipe.hardware.min_driver, machine) or ""))
    return selection.obstacle(machine, gpu, fit.needs(least))


def _on_gpu(machine: Machine, recipe: Recipe, gpu: Gpu, reason: str, findings: list[Finding]) -> Choice:
    device_env, notes = devices.mask(recipe, machine, gpu)
    findings = [*findings, *fit.doubts(recipe, machine, gpu), *notes]
    return Choice(recipe, reason, machine.platform, gpu.arch, gpu, device_env, tuple(findings))


def _by_hardware(machine: Machine) -> Choice:
    candidates = _candidates(machine)
    obstacles = list(filter(None, [_unattached_fault(machine)]))
    unserved: list[Gpu] = []
    for gpu in machine.best_first:
        recipes = [recipe for recipe in candidates if fit.has_kernels(recipe, gpu)]
        if not recipes and gpu.arch is None and gpu.vendor != "intel":
            obstacles.append(fault_of(machine, gpu) or problems.unknown(gpu))
        elif not recipes:
            unserved.append(gpu)
        elif obstacle := _obstacle(machine, gpu, recipes):
            obstacles.append(obstacle)
        elif not (obstacles and gpu.integrated):  # A card in trouble is not traded for the iGPU beside it.
            recipe, reason = _best_recipe(machine, gpu, recipes)
            return _on_gpu(machine, recipe, gpu, reason, obstacles + _unused(machine, unserved))
    if obstacles:
        first = obstacles[0]
        hint = f"{first.hint}. To go on without the GPU: `{tool_command('install', '--recipe', 'cpu')}`"
        raise RigError(first.code, first.message, hint, evidence=first.evidence)
    return _on_cpu(machine, unserved)


def _best_recipe(machine: Machine, gpu: Gpu, recipes: list[Recipe]) -> tuple[Recipe, str]:
    def merit(recipe: Recipe) -> tuple[bool, int, bool, int]:
        return (
            not fit.driver_too_old(recipe, machine, gpu),
            len(devices.usable_beside(recipe, machine, gpu)),
            not fit.doubts(recipe, machine, gpu),
            recipe.hardware.priority,
        )

    best = max(recipes, key=merit)
    usual = max(recipes, key=lambda recipe: recipe.hardware.priority)
    reason = f"it has kernels for the {gpu.label}"
    if gpu.driver and limit(best.hardware.min_driver, machine):
        reason += f" and runs on driver {gpu.driver}"
    if usual is best:
        return best, reason
    if fit.driver_too_old(usual, machine, gpu):
        return best, f"{reason}; `{usual.name}` needs driver {limit(usual.hardware.min_driver, machine)}"
    if merit(usual)[1] < merit(best)[1]:
        return best, f"{reason}; `{usual.name}` would leave out another of the GPUs"
    return best, f"{reason}; {fit.doubts(usual, machine, gpu)[0].message}"


def _unused(machine: Machine, unserved: list[Gpu]) -> list[Finding]:
    def hint(gpu: Gpu) -> str:
        if belongs(gpu.arch, "jetson"):
            return "install NVIDIA's torch for your JetPack, then build on it with `torchrig install --adopt PYTHON`"
        return "`torchrig recipes` shows what is served; a recipe file of your own can add a GPU"

    return [
        Finding("gpu-unserved", "warning", f"no recipe serves the {gpu.label} on {machine.platform}", hint(gpu))
        for gpu in unserved
        if not gpu.integrated
    ]


def _on_cpu(machine: Machine, unserved: list[Gpu]) -> Choice:
    from torchrig.recipes import load

    recipe = load.load("cpu")
    if machine.platform not in recipe.platforms:
        hint = f"torch is built for {', '.join(recipe.platforms)}; check that this Python is a native 64-bit one"
        raise RigError("platform-unserved", f"no recipe serves {machine.platform}", hint)
    graphics = ", ".join(dict.fromkeys(gpu.label for gpu in unserved))
    reason = f"no recipe serves the {graphics}" if unserved else "no GPU was found"
    findings = _unused(machine, unserved)
    if machine.login_node:
        message = "this looks like a Slurm login node, and the `cpu` recipe cannot use the compute nodes' GPUs"
        findings.append(Finding("login-node", "warning", message, "name their recipe with --recipe"))
    return Choice(recipe, reason, machine.platform, None, None, findings=tuple(findings))


def _by_name(machine: Machine, recipe: Recipe, force: bool) -> Choice:
    if machine.platform not in recipe.platforms:
        message = f"`{recipe.name}` is for {', '.join(recipe.platforms)}, and this machine is {machine.platform}"
        other_platform = Finding("other-platform", "warning", message, _alternative(machine))
        return _off_gpu(machine, recipe, "named, for another platform", [other_platform])
    if recipe.backend == "cpu":
        return _off_gpu(machine, recipe, "named", [])
    selected = selection.select(machine, fit.needs(recipe))
    if gpu := selected.gpu:
        return _on_gpu(machine, recipe, gpu, f"named, and it has kernels for the {gpu.label}", [])
    obstacle = selected.obstacle or _wrong_gpu(machine, recipe)
    if obstacle is None:
        return _off_gpu(machine, recipe, "named; there is no GPU here to prove it on", [])
    why = selection.reason_to_go_on(machine, obstacle) or ("forced" if force else None)
    if why is None:
        raise _refusal(machine, recipe, obstacle)
    return _off_gpu(machine, recipe, f"named; {why}", [obstacle])


def _wrong_gpu(machine: Machine, recipe: Recipe) -> Finding | None:
    """Why the recipe does not belong here. Graphics that nobody would train on count as no GPU."""
    if fault := _unattached_fault(machine):
        return fault
    candidates = _candidates(machine)
    for gpu in machine.best_first:
        if gpu.arch is None and gpu.vendor == selection.VENDOR_OF_BACKEND[recipe.backend]:
            return fault_of(machine, gpu) or problems.unknown(gpu)
        counts = not gpu.integrated or any(fit.has_kernels(other, gpu) for other in candidates)
        if counts and gpu.fault != problems.HIDDEN:
            message = f"`{recipe.name}` does not serve the {gpu.label}; it is for {', '.join(recipe.hardware.archs)}"
            return Finding("recipe-mismatch", "error", message)
    return None


def _alternative(machine: Machine) -> str:
    try:
        choice = _by_hardware(machine)
    except RigError as error:
        return f"no other recipe runs here either: {error}"
    command = tool_command("install", "--recipe", choice.recipe.name)
    if choice.gpu is None:
        return f"{choice.reason}, so this machine's recipe is `{choice.recipe.name}`: `{command}`"
    return f"`{choice.recipe.name}` serves the {choice.gpu.label}: `{command}`"


def _refusal(machine: Machine, recipe: Recipe, obstacle: Finding) -> RigError:
    about_recipe = obstacle.code in ("recipe-mismatch", "driver-too-old")
    steps = (obstacle.hint, _alternative(machine) if about_recipe else "")
    hint = "; ".join(filter(None, steps)) + f". --force installs `{recipe.name}` anyway, unproven"
    kind = InputError if about_recipe else RigError
    return kind(obstacle.code, obstacle.message, hint, evidence=obstacle.evidence)


def _off_gpu(machine: Machine, recipe: Recipe, reason: str, findings: list[Finding]) -> Choice:
    archs = recipe.hardware.archs
    arch = next((gpu.arch for gpu in machine.best_first if fit.has_kernels(recipe, gpu)), None)
    if arch is None and len(archs) > 1 and fit.installs_one_arch(recipe):
        message = f"`{recipe.name}` installs the kernels of one GPU, and with none in sight takes those of {archs[0]}"
        hint = f"for another, write a recipe file with `extends: {recipe.name}` and `hardware: {{archs: [GFX]}}`"
        findings = [*findings, Finding("arch-assumed", "warning", message, hint)]
    platform = machine.platform if machine.platform in recipe.platforms else recipe.platforms[0]
    return Choice(recipe, reason, platform, arch or next(iter(archs), None), None, findings=tuple(findings))
