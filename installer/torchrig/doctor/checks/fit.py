"""Whether the build fits the GPU and its driver."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from torchrig.base import hints
from torchrig.base.errors import Finding
from torchrig.dist.torch_build import version_numbers
from torchrig.doctor import reported
from torchrig.doctor.checks import masks
from torchrig.doctor.context import GPU_BACKENDS, CheckContext
from torchrig.machine import builds
from torchrig.machine.model import Gpu
from torchrig.machine.selection import limit
from torchrig_runtime.archs import runs_triton, serves

_NAMES = {"cpu": "CPU", "cuda": "CUDA", "rocm": "ROCm", "xpu": "Intel XPU"}


def _describe(context: CheckContext, gpus: list[Gpu]) -> str:
    build = context.build
    lines = [f"torch {build.version} (cuda={build.cuda}, hip={build.hip}) in {build.folder.parent}"]
    return "\n".join(lines + list(dict.fromkeys(gpu.label for gpu in gpus)))


def backend(context: CheckContext) -> Iterator[Finding]:
    """A torch for another vendor's GPU, or for none."""
    build, receipt = context.build, context.environment.receipt
    gpus = context.gpus("nvidia") + context.gpus("amd")
    if not gpus or context.build_gpus or build.backend == "xpu":
        return
    cards = [gpu for gpu in gpus if not gpu.unified]
    if not cards and context.fitting_recipe is None:
        return  # No build serves this integrated GPU, so any torch does as well as another.
    gpu = (cards or gpus)[0]
    message = f"this torch is a {_NAMES[build.backend]} build, which cannot use the {gpu.name}"
    hint, evidence = context.right_build_hint(), _describe(context, gpus)
    if build.backend == "cpu":
        # Its owner chose the `cpu` recipe for this machine, but not for a recorded one.
        chosen = receipt is not None and receipt.backend == "cpu" and not context.machine.recorded
        yield Finding("cpu-build-on-gpu", "note" if chosen else "error", message, hint, evidence)
    elif build.backend == "cuda":
        message += "; an install or update has probably replaced the ROCm build, and no driver is at fault"
        yield Finding("cuda-build-on-amd", "error", message, hint, evidence)
    else:
        yield Finding("rocm-build-on-nvidia", "error", message, hint, evidence)


def kernels(context: CheckContext) -> Iterator[Finding]:
    """A build with no kernels for this GPU, or without its device package."""
    build = context.build
    gpus = [gpu for gpu in masks.visible_gpus(context) or context.build_gpus if gpu in context.build_gpus and gpu.arch]
    if not gpus or not (context.archs or context.has_device_packages) or context.torch_fact("kernel"):
        return
    unserved = [
        gpu for gpu in gpus if not any(serves(context.archs, arch) for arch in (gpu.arch, masks.runs_as(context, gpu)))
    ]
    cards = [gpu for gpu in unserved if not gpu.unified]
    some_served = len(unserved) < len(gpus)
    if not unserved or (some_served and not cards):
        return  # An idle integrated GPU matters only when it comes first.
    gpu = (cards or unserved)[0]
    evidence = f"{_describe(context, [gpu])}\nkernels for: {' '.join(context.archs) or 'none'}"
    if context.has_device_packages and not some_served:
        version = context.environment.installed["torch"].version
        by_hand = context.pip("install", f"torch[device-{gpu.arch}]=={version}", "--index-url", "INDEX")
        yield Finding(
            "device-package-missing",
            "error",
            f"this torch keeps its kernels in amd-torch-device-{gpu.arch}, which is not installed",
            context.restore_hint(
                f"`{by_hand}` with the AMD index that torch came from, and the same extra for torchvision; "
                f"or {context.right_build_hint()}"
            ),
            evidence,
        )
        return
    hint = context.right_build_hint()
    if some_served:
        hint = f"leave that card out of {masks.CUDA if build.backend == 'cuda' else masks.HIP}"
    message = f"torch {build.version} has no kernels for the {gpu.label}"
    yield Finding("no-kernels", "warning" if some_served else "error", message, hint, evidence)


def rocblas(context: CheckContext) -> Iterator[Finding]:
    """A ROCm torch that lists this GPU, while the rocBLAS in its wheel has dropped it."""
    folder = context.build.folder / "lib" / "rocblas" / "library"
    held = {arch for file in folder.glob("TensileLibrary*") for arch in re.findall(r"gfx[0-9a-f]+", file.name)}
    for gpu in masks.visible_gpus(context) if held and not context.has_device_packages else ():
        arch = masks.runs_as(context, gpu)
        if arch in context.archs and arch not in held:
            message = (
                f"torch {context.build.version} has no rocBLAS kernels for the {gpu.label}, so matrix products abort"
            )
            evidence = f"{folder} has: {' '.join(sorted(held))}"
            yield Finding("no-kernels", "error", message, context.right_build_hint(), evidence)
            return


def driver(context: CheckContext) -> Iterator[Finding]:
    """An NVIDIA driver older than the build's CUDA."""
    cuda, installed = context.build.cuda, next(filter(None, (gpu.driver for gpu in context.build_gpus)), None)
    if not cuda or not installed:
        return
    needed = limit(builds.minimum_driver(cuda), context.machine)
    # A container's compatibility libraries can make an old driver do.
    if needed and version_numbers(installed) < version_numbers(needed) and not context.torch_fact("kernel"):
        yield Finding(
            "driver-too-old",
            "error",
            f"torch was built for CUDA {cuda}, which needs driver {needed} or later, and this one is {installed}",
            f"{context.right_build_hint()}; a newer driver also works, if you may change it",
            _describe(context, context.build_gpus),
        )


def compile_support(context: CheckContext) -> Iterator[Finding]:
    """A GPU too old for torch.compile."""
    old = [gpu for gpu in context.build_gpus if gpu.capability and not runs_triton(gpu.arch)]
    disabled = context.ours or any(
        context.variables.get(name) == "1" for name in ("TORCHDYNAMO_DISABLE", "TORCH_COMPILE_DISABLE")
    )
    if old and not disabled and context.build.release >= (2,):
        message = f"torch.compile fails on the {old[0].name}, because Triton needs compute capability 7.0"
        hint = f"`{context.set_command('TORCHDYNAMO_DISABLE', '1')}`"
        yield Finding("compile-unsupported", "note", message, hint, _describe(context, old))


def bitsandbytes(context: CheckContext) -> Iterator[Finding]:
    """A bitsandbytes without a binary for this CUDA or ROCm."""
    build, dist = context.build, context.environment.installed.get("bitsandbytes")
    if dist is None or build.backend not in GPU_BACKENDS:
        return
    stem, variable = f"libbitsandbytes_{build.backend}", f"BNB_{build.backend.upper()}_VERSION"
    held = sorted(file.stem.removeprefix(stem) for file in (dist.folder.parent / "bitsandbytes").glob(f"{stem}*"))
    major, minor = (*version_numbers(build.hip or build.cuda or ""), 0, 0)[:2]
    before_rewrite = version_numbers(dist.version) < (0, 50)
    # Its arithmetic turns 7.14 into 84.
    computed = str(major * 10 + minor) if before_rewrite else f"{major}{minor}"
    wanted = context.variables.get(variable) or computed
    if major and not any(name.partition("_")[0] == wanted for name in held):
        same_major = [name for name in held if name.startswith(str(major)) and name.isdecimal()]
        hint = f"install a release that has one, as with `{context.install_command('bitsandbytes>' + dist.version)}`"
        if same_major:
            hint = f"try `{context.set_command(variable, max(same_major, key=int))}`, or {hint}"
        yield Finding(
            "bitsandbytes-binary",
            "error" if before_rewrite else "warning",
            f"bitsandbytes {dist.version} looks for {stem}{wanted} on {_NAMES[build.backend]} {major}.{minor}, "
            "and has no such binary",
            hint,
            f"it holds: {' '.join(stem + name for name in held) or 'none for this backend'}",
        )
    elif build.backend == "rocm" and before_rewrite:
        message = f"before 0.50.0 (this is {dist.version}) bitsandbytes is reported to give wrong 4-bit results on ROCm"
        yield Finding("bitsandbytes-4bit", "note", message, "compare a 4-bit model's loss with the unquantised one's")


def cuda_compiler(context: CheckContext) -> Iterator[Finding]:
    """DeepSpeed without the CUDA compiler that it builds its operators with."""
    host = context.host()
    if "deepspeed" not in context.environment.installed or context.build.backend != "cuda" or not context.build_gpus:
        return
    home = context.variables.get("CUDA_HOME") or context.variables.get("CUDA_PATH")
    places = str(Path(home, "bin")) if home else context.variables.get("PATH", "")
    if shutil.which("nvcc", path=places) or (not home and (host.root / "usr/local/cuda/bin/nvcc").exists()):
        return
    yield Finding(
        "cuda-compiler-missing",
        "warning",
        "DeepSpeed compiles its operators with nvcc, which torch's wheels do not carry and this shell does not have",
        f"install or `module load` the CUDA {context.build.cuda} toolkit, and set CUDA_HOME to its folder",
        context.shown("CUDA_HOME", "CUDA_PATH") or "CUDA_HOME is not set, and nvcc is not on PATH",
    )


def uv_lock(context: CheckContext) -> Iterator[Finding]:
    """A uv.lock from which `uv run` would bring another torch back."""
    torch, prefix = context.environment.installed.get("torch"), context.environment.prefix
    if torch is None or prefix is None or context.variables.get("UV_NO_SYNC", "0") not in ("", "0", "false"):
        return
    on_gpu = context.backend in GPU_BACKENDS
    for lock in dict.fromkeys([prefix.parent / "uv.lock", *[context.folder / "uv.lock"] * on_gpu]):
        text = lock.read_text(encoding="utf-8", errors="replace") if lock.is_file() else ""
        locked = re.findall(r'(?m)^name = "torch"\nversion = "([^"]+)"', text)
        if locked and torch.version not in locked:
            yield Finding(
                "uv-lock-reverts",
                "warning",
                f"`uv run` and `uv sync` use the locked torch {locked[0]}, not the installed {torch.version}",
                f"`{context.set_command('UV_NO_SYNC', '1')}`, or lock this build; "
                f"`{hints.tool_command('export', '--help')}` lists the formats",
                str(lock),
            )
            return


def reported_faults(context: CheckContext) -> Iterator[Finding]:
    """A fault that others have reported of this torch on this GPU."""
    receipt = context.environment.receipt
    archs = [receipt.arch if receipt else None, *(gpu.arch for gpu in context.build_gpus)]
    for finding in reported.faults(context.build.version, archs):
        yield replace(finding, severity="note")
