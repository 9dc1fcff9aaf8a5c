"""Checks of the variables that hide GPUs (the masks) or override their architecture."""

import re
from collections.abc import Iterator
from dataclasses import replace

from torchrig.base.errors import Finding, Severity
from torchrig.doctor.context import CheckContext
from torchrig.machine.model import Gpu
from torchrig.machine.selection import best_gpu
from torchrig_runtime.archs import belongs, is_instinct, serves

ROCR, HIP, CUDA = "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"
OVERRIDE = "HSA_OVERRIDE_GFX_VERSION"


def _vendor(context: CheckContext) -> str:
    if context.build_gpus:
        return context.build_gpus[0].vendor
    return "nvidia" if context.gpus("nvidia") or (context.backend == "cuda" and not context.gpus("amd")) else "amd"


def _filters(context: CheckContext) -> list[str]:
    """The masks in force, in the order in which they apply. Each counts within what the one before leaves."""
    second = HIP if context.variables.get(HIP) or CUDA not in context.variables else CUDA
    names = [CUDA] if _vendor(context) == "nvidia" else [second] if context.machine.os == "windows" else [ROCR, second]
    return [name for name in names if name in context.variables]


def _entries(context: CheckContext, name: str) -> list[str]:
    return [entry.strip() for entry in context.variables.get(name, "").split(",") if entry.strip()]


def _beyond(entries: list[str], count: int) -> list[str]:
    return [entry for entry in entries if entry.isdecimal() and int(entry) >= count]


def _from_zero(count: int) -> str:
    return ",".join(map(str, range(count)))


def _devices(context: CheckContext, vendor: str) -> list[Gpu]:
    """One entry for each device that the runtime numbers."""
    return [gpu for gpu in context.gpus(vendor) for _ in range(gpu.partitions)]


def visible_gpus(context: CheckContext) -> list[Gpu]:
    left = _devices(context, _vendor(context))
    for name in _filters(context):
        entries = _entries(context, name)
        if all(entry.isdecimal() for entry in entries):
            left = [left[int(entry)] for entry in entries if int(entry) < len(left)]
    return left


def _malformed(context: CheckContext, name: str) -> str | None:
    """The runtimes stop reading at the first entry that names no device, and CUDA refuses one named twice."""
    entries = _entries(context, name)
    if not re.match(r"(?i)\d|GPU-|MIG-|all$", entries[0]):
        return f"starts with `{entries[0]}`, which is neither a number nor a UUID"
    return "names a GPU twice" if _vendor(context) == "nvidia" and len(set(entries)) < len(entries) else None


def device_masks(context: CheckContext) -> Iterator[Finding]:
    """Device masks that contradict each other or name no GPU."""
    filters, count = _filters(context), len(_devices(context, _vendor(context)))
    fatal: Severity = "error" if count and context.backend != "cpu" else "warning"
    for name in filters:
        if count and context.backend != "cpu" and _entries(context, name)[:1] in ([], ["-1"], ["NoDevFiles"]):
            hint = "ask Slurm for GPUs, as with `--gpus-per-node=1`" if context.machine.in_job else ""
            hint = hint or f"`{context.unset_command(name)}`"
            yield Finding("mask-hides-all", "error", f"{name} hides every GPU", hint, context.shown(name))
            return
        if count and context.backend != "cpu" and (fault := _malformed(context, name)):
            hint = f"list each GPU's number once, as in `{context.set_command(name, '0')}`"
            yield Finding("mask-hides-all", "error", f"{name} {fault}, so no GPU is found", hint, context.shown(name))
            return
    if filters and count and (absent := _beyond(_entries(context, filters[0]), count)):
        yield Finding(
            "mask-out-of-range",
            fatal if absent[0] == _entries(context, filters[0])[0] else "warning",
            f"{filters[0]} names GPU {absent[0]}, but the GPUs here are numbered {_from_zero(count)}",
            f"`{context.unset_command(filters[0])}`",
            context.shown(filters[0]),
        )
    left = len(_entries(context, ROCR))
    if len(filters) == 2 and left and (absent := _beyond(_entries(context, filters[1]), left)):
        yield Finding(
            "mask-conflict",
            fatal,
            f"the masks filter twice: {ROCR} leaves {left} GPU(s) and numbers them from 0, "
            f"so {filters[1]} asks for a number {absent[0]} that does not exist",
            f"`{context.set_command(filters[1], _from_zero(left))}`",
            context.shown(*filters),
        )
    elif (
        HIP in filters
        and _entries(context, CUDA) not in ([], _entries(context, HIP))
        and not (left and context.variables[HIP] == _from_zero(left))
    ):
        message = f"{HIP} and {CUDA} disagree; ROCm obeys the first, and many launchers read the second"
        yield Finding("mask-conflict", "warning", message, f"`{context.unset_command(CUDA)}`", context.shown(HIP, CUDA))


def slurm_masks(context: CheckContext) -> Iterator[Finding]:
    """A device mask that is not what Slurm gave the job."""
    given = _entries(context, "SLURM_STEP_GPUS") or _entries(context, "SLURM_JOB_GPUS")
    on_node = context.variables.get("SLURM_GPUS_ON_NODE", "")
    count = max(len(given), int(on_node) if on_node.isdecimal() else 0)
    filters = _filters(context)
    if not count or not filters:
        return
    entries = _entries(context, filters[0])
    # Under cgroups a job's GPUs count from 0. nvidia-smi then lists only those, which tells the two cases apart.
    unconfined = len(context.gpus("nvidia")) > count and not context.machine.recorded
    renumbered = not _beyond(entries, count) and not unconfined
    strangers = [entry for entry in entries if entry.isdecimal() and entry not in given] if given else []
    if len(entries) > count or (strangers and not renumbered):
        yield Finding(
            "mask-against-slurm",
            "error",
            f"Slurm gave this job {count} GPU(s), and {filters[0]} names others",
            f"remove the line that sets {filters[0]} from the job script and your shell's start-up files; "
            f"here, `{context.unset_command(filters[0])}`",
            context.shown(filters[0], "SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_GPUS_ON_NODE"),
        )


def integrated_gpu(context: CheckContext) -> Iterator[Finding]:
    """An integrated GPU that comes before the card, and so gets the work."""
    visible = visible_gpus(context) if _vendor(context) == "amd" and context.backend in ("rocm", None) else []
    if len(visible) < 2 or not visible[0].unified:
        return
    usable = [gpu for gpu in visible if not context.archs or (gpu.arch and serves(context.archs, gpu.arch))]
    first, wanted = visible[0], best_gpu(replace(context.machine, gpus=tuple(usable)), "rocm")
    if wanted is None or wanted.unified or (belongs(first.arch, "large_apu") and first in usable):
        return  # Strix Halo's integrated GPU may well be the one that is meant.
    numbered = _devices(context, "amd")
    if ROCR in _filters(context):
        numbered = visible_gpus(replace(context, variables={ROCR: context.variables[ROCR]}))
    yield Finding(
        "integrated-gpu-first",
        "warning" if first in usable else "error",
        f"the integrated {first.name} is device 0, so it gets the work meant for the {wanted.name}",
        f"`{context.set_command(HIP, str(numbered.index(wanted)))}`",
        "\n".join(f"{number}: {gpu.label}" for number, gpu in enumerate(numbered)),
    )


def pretended_arch(value: str) -> str | None:
    """The architecture that an override such as 10.3.0 names."""
    parts = re.fullmatch(r"(\d{1,2})\.(\d)\.(\d{1,2})", value.strip())
    return f"gfx{parts[1]}{parts[2]}{int(parts[3]):x}" if parts else None


def runs_as(context: CheckContext, gpu: Gpu) -> str | None:
    override = pretended_arch(context.variables.get(OVERRIDE, "")) if context.machine.os == "linux" else None
    return override if override and gpu.vendor == "amd" else gpu.arch


def arch_override(context: CheckContext) -> Iterator[Finding]:
    """An HSA_OVERRIDE_GFX_VERSION that does harm."""
    value = context.variables.get(OVERRIDE)
    gpus = [gpu for gpu in visible_gpus(context) if gpu.vendor == "amd" and gpu.arch]
    if value is None or not gpus or context.machine.os != "linux":
        return
    gpu = next((gpu for gpu in gpus if not gpu.unified), gpus[0])
    real, pretended = str(gpu.arch), pretended_arch(value)
    severity: Severity = "error"
    if pretended == real:
        return
    if pretended is None:
        problem = "is not of the form 11.0.0, so ROCm does not start"
    elif real[:-2] != pretended[:-2] or is_instinct(real) or is_instinct(pretended):
        problem = f"passes the {gpu.name} ({real}) off as {pretended}, whose instructions it cannot run"
    elif serves(context.archs, real):
        problem = f"passes the {gpu.name} off as {pretended}, although this torch has kernels for its own {real}"
        severity = "warning"
    else:
        return  # A near relative's kernels are the usual way to run a card that the build lacks.
    hint = f"`{context.unset_command(OVERRIDE)}`"
    yield Finding("arch-override", severity, f"{OVERRIDE} {problem}", hint, context.shown(OVERRIDE))


def build_archs(context: CheckContext) -> Iterator[Finding]:
    """Variables that make extensions compile for another GPU."""
    if context.machine.login_node:
        return  # Extensions are built here for the compute nodes' GPUs.
    amd, nvidia = ([gpu.arch for gpu in context.gpus(vendor) if gpu.arch] for vendor in ("amd", "nvidia"))
    cuda_list = context.variables.get("TORCH_CUDA_ARCH_LIST", "")
    named = re.findall(r"(\d{1,2})\.(\d)[af]?(\+PTX)?", cuda_list)
    wrong = {}
    if cuda_list and amd and not nvidia:
        wrong["TORCH_CUDA_ARCH_LIST"] = "names NVIDIA architectures, and the GPUs here are AMD's"
    elif named and nvidia:
        compiled = [f"{'compute' if ptx else 'sm'}_{major}{minor}" for major, minor, ptx in named]
        if not any(serves(compiled, arch) for arch in nvidia):
            wrong["TORCH_CUDA_ARCH_LIST"] = f"leaves out this machine's {nvidia[0]}"
    for name in ("PYTORCH_ROCM_ARCH", "GPU_ARCHS"):
        targets = re.findall(r"gfx\w+", context.variables.get(name, ""))
        if targets and amd and not {runs_as(context, gpu) for gpu in context.gpus("amd")} & set(targets):
            wrong[name] = f"leaves out this machine's {amd[0]}"
    for name, problem in wrong.items():
        message = f"{name}, which says what extensions are compiled for, {problem}"
        yield Finding(
            "build-arch-variable", "warning", message, f"`{context.unset_command(name)}`", context.shown(name)
        )
