"""The variables that torch reads once, at import or at its first use of the GPU, and facts about this host."""

import importlib.util
import os
import re
import sys
import warnings
from pathlib import Path

from torchrig_runtime import archs, workarounds

ALLOCATOR_NAMES = ("PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_HIP_ALLOC_CONF", "PYTORCH_ALLOC_CONF")
EXPANDABLE = "expandable_segments:True"


def host_os() -> str:
    return {"win32": "windows", "darwin": "macos"}.get(sys.platform, "linux")


def on_wsl() -> bool:
    """WSL2 reaches every GPU through this device."""
    return sys.platform == "linux" and os.path.exists("/dev/dxg")


def ram_mib() -> int:
    if sys.platform == "win32":
        import ctypes

        # MEMORYSTATUSEX: its own size in the first word, the physical memory in the second.
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1]) >> 20
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 20


def release(version: str) -> tuple[int, ...]:
    """Major and minor, so that 2.12.0a0+rocm7.13 is (2, 12)."""
    return tuple(int(number) for number in re.findall(r"\d+", version)[:2])


def allocator_name(torch_version: str) -> str:
    """2.9 recommends the new name but ignores it."""
    return "PYTORCH_ALLOC_CONF" if release(torch_version) >= (2, 10) else "PYTORCH_CUDA_ALLOC_CONF"


def segments_can_expand(torch_version: str, backend: str, *, wsl: bool, rocm: str = "") -> bool:
    """Whether expandable segments are known to work on Linux. `rocm` is the release, if the version does not name it.

    Under WSL2 some cards fail their first allocation (pytorch#192330). Before ROCm 10 they leak file descriptors
    (pytorch#192814) or hang (pytorch#192259).
    """
    rocm_release = release(rocm or torch_version.partition("rocm")[2])
    return not wsl and (backend == "cuda" or (rocm_release >= (10,) and release(torch_version) >= (2, 12)))


def import_variables(
    torch_version: str, backend: str, os_name: str, arch: str | None = None, *, wsl: bool = False, rocm: str = ""
) -> dict[str, tuple[str, str]]:
    """Each variable's value and the reason for it, under the name that this torch reads."""
    if backend not in ("cuda", "rocm"):
        return {}
    variables = {}
    if os_name == "windows":
        reason = "Windows builds ignore expandable segments; under a memory cap, this frees cached blocks early"
        variables[allocator_name(torch_version)] = ("garbage_collection_threshold:0.8", reason)
    elif segments_can_expand(torch_version, backend, wsl=wsl, rocm=rocm):
        reason = "segments that grow keep memory from fragmenting when shapes change"
        variables[allocator_name(torch_version)] = (EXPANDABLE, reason)
    if backend == "rocm":
        variables["PYTORCH_TUNABLEOP_ENABLED"] = ("0", "tuning stalls on every new shape; set 1 for long, fixed runs")
        if not archs.is_instinct(arch):
            reason = "without it, attention on a Radeon may drop to the slow unfused path"
            variables["TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"] = ("1", reason)
    return variables


def prepare() -> dict[str, str]:
    """Set the variables for the installed torch, and return those that were set. The user's own values stay."""
    workarounds.start()
    version, backend, rocm = _installed_build()
    usual = import_variables(version, backend, host_os(), wsl=on_wsl(), rocm=rocm)
    dropped = ALLOCATOR_NAMES if workarounds.is_on(workarounds.PLAIN_ALLOCATOR) else ()
    wanted = {name: value for name, (value, _) in usual.items() if name not in dropped}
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


def _installed_build() -> tuple[str, str, str]:
    """torch's version, backend and ROCm release, from its version.py: importing it would defeat the purpose."""
    spec = importlib.util.find_spec("torch")
    file = Path(spec.origin).with_name("version.py") if spec and spec.origin else None
    if file is None or not file.is_file():
        return "", "cpu", ""
    fields = dict(re.findall(r"""(?m)^(\w+)[^=\n]*=\s*['"]([^'"]+)""", file.read_text(encoding="utf-8")))
    backend = "rocm" if "hip" in fields else "cuda" if "cuda" in fields else "cpu"
    return fields.get("__version__", ""), backend, fields.get("rocm", "")
