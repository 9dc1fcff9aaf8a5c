"""The variables that torch reads once, at import or at its first use of the GPU."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
import warnings
from pathlib import Path

from torchrig_runtime import archs

ALLOCATOR_NAMES = ("PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_HIP_ALLOC_CONF", "PYTORCH_ALLOC_CONF")


def host_os() -> str:
    return {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def release(version: str) -> tuple[int, ...]:
    """Major and minor, so that 2.12.0a0+rocm7.13 is (2, 12)."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])


def allocator_name(torch_version: str) -> str:
    """2.9 recommends the new name but ignores it."""
    return "PYTORCH_ALLOC_CONF" if release(torch_version) >= (2, 10) else "PYTORCH_CUDA_ALLOC_CONF"


def import_variables(
    torch_version: str, backend: str, os_name: str, arch: str | None = None
) -> dict[str, tuple[str, str]]:
    """Each variable's value and the reason for it, under the name that this torch reads."""
    if backend not in ("cuda", "rocm"):
        return {}
    variables = {}
    if os_name == "windows":
        reason = "Windows builds ignore expandable segments; under a memory cap, this frees cached blocks early"
        variables[allocator_name(torch_version)] = ("garbage_collection_threshold:0.8", reason)
    elif backend == "cuda" or release(torch_version) >= (2, 12):
        reason = "segments that grow keep memory from fragmenting when shapes change"
        variables[allocator_name(torch_version)] = ("expandable_segments:True", reason)
    if backend == "rocm":
        variables["PYTORCH_TUNABLEOP_ENABLED"] = ("0", "tuning stalls on every new shape; set 1 for long, fixed runs")
        if not archs.is_instinct(arch):
            reason = "without it, attention on a Radeon may drop to the slow unfused path"
            variables["TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"] = ("1", reason)
    return variables


def prepare() -> dict[str, str]:
    """Set the variables for the installed torch, and return those that were set. The user's own values stay."""
    version, backend = _installed_build()
    wanted = {name: value for name, (value, _) in import_variables(version, backend, host_os()).items()}
    own_allocator = next((os.environ[name] for name in ALLOCATOR_NAMES if name in os.environ), None)
    if own_allocator is not None and backend != "cpu":
        wanted[allocator_name(version)] = own_allocator
    missing = {name: value for name, value in wanted.items() if name not in os.environ}
    cuda = getattr(sys.modules.get("torch"), "cuda", None)
    if missing and cuda is not None and cuda.is_initialized():
        advice = "call torchrig_runtime.prepare() before `import torch`"
        warnings.warn(f"torch already uses the GPU, too late for {', '.join(missing)}: {advice}", stacklevel=2)
        return {}
    os.environ.update(missing)
    return missing


def _installed_build() -> tuple[str, str]:
    """torch's version and backend, from its version.py: importing it would defeat the purpose."""
    spec = importlib.util.find_spec("torch")
    file = Path(spec.origin).with_name("version.py") if spec and spec.origin else None
    if file is None or not file.is_file():
        return "", "cpu"
    fields = dict(re.findall(r"""(?m)^(\w+)[^=\n]*=\s*['"]([^'"]+)""", file.read_text(encoding="utf-8")))
    return fields.get("__version__", ""), "rocm" if "hip" in fields else "cuda" if "cuda" in fields else "cpu"
