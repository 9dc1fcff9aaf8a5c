"""Asks torch what the device is, and tries what works on it."""

from __future__ import annotations

import importlib
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

import torch

from torchrig_runtime import archs
from torchrig_runtime.policy import Abilities, Device, hardware_compile_obstacle
from torchrig_runtime.preferences import PolicyError, Preferences
from torchrig_runtime.variables import host_os, ram_mib

# float16 halves the activations, so it keeps a near tie.
_FP32_LEAD = 1.1


def build_backend() -> str:
    if getattr(torch.version, "hip", None):
        return "rocm"
    if torch.version.cuda:
        return "cuda"
    return "mps" if torch.backends.mps.is_built() else "cpu"


def hardware(device: str | int | None = None) -> Device:
    if device is None:
        device = os.environ.get("TORCHRIG_DEVICE", "").strip()
    spelled = f"cuda:{device}" if str(device).isdecimal() else str(device or "auto").lower()
    if not re.fullmatch(r"auto|cpu|mps(:0)?|cuda(:\d+)?", spelled):
        raise PolicyError(f"`{device}` is not a device: use cpu, mps, cuda, cuda:N or a GPU's number")
    kind, _, index = spelled.partition(":")
    if kind == "cpu" or (kind == "auto" and build_backend() == "cpu"):
        return Device("cpu", host_os(), platform.machine().lower(), _cpu_name(), "cpu", ram_mib())
    found = [gpu for gpu in gpus() if kind == "auto" or gpu.device.startswith(kind)]
    if not found:
        advice = "; to use the CPU, ask for the device `cpu`" if kind == "auto" else ""
        raise PolicyError(f"torch {torch.__version__} finds no GPU: {_why_no_gpu()}{advice}")
    # A task that Slurm gave one GPU sees it as number 0, whatever its rank.
    index = index or (os.environ.get("LOCAL_RANK", "") if len(found) > 1 else "")
    if not index.isdecimal():
        # An iGPU can come first, and look the larger.
        return min(found, key=lambda gpu: gpu.unified)
    if int(index) >= len(found):
        raise PolicyError(f"there is no GPU {index}: torch sees {len(found)}, counted from 0")
    return found[int(index)]


def gpus() -> list[Device]:
    if build_backend() == "mps" and torch.backends.mps.is_available():
        return [Device("mps", host_os(), None, _cpu_name(), "mps", torch.mps.recommended_max_memory() >> 20, True)]
    return [_gpu(index) for index in range(torch.cuda.device_count())] if torch.cuda.is_available() else []


def _gpu(index: int) -> Device:
    card, backend = torch.cuda.get_device_properties(index), build_backend()
    arch = card.gcnArchName.partition(":")[0] if backend == "rocm" else f"sm_{card.major}{card.minor}"
    unified = bool(getattr(card, "is_integrated", False)) or archs.is_radeon_apu(arch)
    # Both Linux and Windows let an APU share half of the RAM unless told otherwise.
    shared = ram_mib() // 2 if unified and backend == "rocm" and not archs.is_instinct(arch) else None
    return Device(backend, host_os(), arch, card.name, f"cuda:{index}", card.total_memory >> 20, unified, shared)


def _why_no_gpu() -> str:
    if build_backend() not in ("cuda", "rocm"):
        return "it is a build without CUDA or ROCm"
    masks = [f"{name}={value}" for name, value in sorted(os.environ.items()) if name.endswith("_VISIBLE_DEVICES")]
    try:
        torch.cuda.init()  # type: ignore[no-untyped-call]
        cause = "the driver lists none"
    except (RuntimeError, AssertionError) as error:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
    return f"{cause} (with {', '.join(masks)})" if masks else cause


def _cpu_name() -> str:
    if sys.platform == "linux":
        model = re.search(r"(?m)^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
        return model[1].strip() if model else "CPU"
    if sys.platform == "darwin":
        return subprocess.check_output(["/usr/sbin/sysctl", "-n", "machdep.cpu.brand_string"], encoding="utf-8").strip()
    return os.environ.get("PROCESSOR_IDENTIFIER", "CPU")


def abilities(device: Device, wanted: Preferences) -> Abilities:
    """Try only what the policy could then choose."""
    if device.backend == "cpu":
        return Abilities()
    from torchrig_runtime import trials

    may_compile = wanted.compile is not False and not hardware_compile_obstacle(device)
    contested = wanted.dtype is None and not archs.has_native_bf16(device.arch)
    return Abilities(
        compile_obstacle=trials.compile_obstacle(device.device) if may_compile else "",
        flash_attention=archs.runs_flash_attention(device.arch) and _imports("flash_attn"),
        fp32_faster=contested and trials.fp32_speedup(device.device) > _FP32_LEAD,
    )


def _imports(module: str) -> bool:
    """An extension that was built for another torch is installed, yet fails to load."""
    try:
        importlib.import_module(module)
    except (ImportError, OSError, RuntimeError):
        return False
    return True
