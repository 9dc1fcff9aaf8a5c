"""What a build needs from this machine: its tools, and a job count that fits its memory."""

from __future__ import annotations

import os
import re
import shutil
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from torchrig.base import child_python, process

_GB = 10**9
_PROBE_SECONDS = 30


def rocm_root(environ: Mapping[str, str] = os.environ) -> Path | None:
    return _root("hipcc", ("ROCM_HOME", "ROCM_PATH"), "/opt/rocm", environ)


def cuda_root(environ: Mapping[str, str] = os.environ) -> Path | None:
    return _root("nvcc", ("CUDA_HOME", "CUDA_PATH"), "/usr/local/cuda", environ)


def _root(compiler: str, variables: Iterable[str], usual: str, environ: Mapping[str, str]) -> Path | None:
    """A toolkit's folder, looked for in torch's own order."""
    on_path = shutil.which(compiler, path=environ.get("PATH"))
    roots = [*map(environ.get, variables), Path(on_path).resolve().parents[1] if on_path else None, usual]
    return next((Path(root) for root in roots if root and shutil.which(compiler, path=Path(root, "bin"))), None)


def arch_variables(arch: str | None) -> dict[str, str]:
    """Told their target, torch's builders do not look for a GPU."""
    if arch and arch.startswith("sm_"):
        return {"TORCH_CUDA_ARCH_LIST": f"{arch[3:-1]}.{arch[-1]}"}
    return {"PYTORCH_ROCM_ARCH": arch} if arch and arch.startswith("gfx") else {}


def missing(needs: Iterable[str], python: Path, torch_hip: str | None) -> list[str]:
    """Each need that this machine does not meet, in words."""
    lacks = []
    for need in needs:
        if need == "git" and not shutil.which("git"):
            lacks.append("git")
        elif need == "compiler":
            lacks += ["a C++ compiler"] * (not _has_compiler())
            lacks += ["Python's headers (python3-dev or python3-devel)"] * (not _has_headers(python))
        elif need == "cuda" and not cuda_root():
            lacks.append("the CUDA toolkit (nvcc)")
        elif need in ("rocm", "same-rocm") and not rocm_root():
            lacks.append("ROCm (hipcc)")
        elif need == "same-rocm" and (other := rocm_mismatch(torch_hip)):
            lacks.append(other)
    return lacks


def rocm_mismatch(torch_hip: str | None) -> str | None:
    root = rocm_root()
    hipconfig = shutil.which("hipconfig", path=root / "bin") if root else None
    if not (torch_hip and hipconfig):
        return None
    found = re.search(r"\d+\.\d+", process.run([hipconfig, "--version"], timeout=_PROBE_SECONDS).stdout)
    wanted = ".".join(torch_hip.split(".")[:2])
    return f"a ROCm with HIP {wanted}, as torch has ({root} has {found[0]})" if found and found[0] != wanted else None


def _has_compiler() -> bool:
    if sys.platform == "win32":
        locator = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio/Installer/vswhere.exe")
        return bool(shutil.which("cl")) or locator.is_file()
    chosen = os.environ.get("CXX", "").split()[:1]
    return any(map(shutil.which, chosen or ("c++", "g++", "clang++")))


def _has_headers(python: Path) -> bool:
    code = "import json, sysconfig; " + child_python.answering("json.dumps(sysconfig.get_paths())")
    folders = child_python.ask([python, "-I", "-B", "-c", code], _PROBE_SECONDS).facts
    return Path(folders.get("include", ""), "Python.h").is_file()


def job_count(gb_per_job: float, environ: Mapping[str, str] = os.environ, root: Path = Path("/")) -> int:
    """As many compile jobs as there are cores and memory for. The user's MAX_JOBS stands."""
    if chosen := _number(environ.get("MAX_JOBS", "")):
        return chosen
    cores = os.cpu_count() or 1
    if sys.platform == "linux":
        cores = len(os.sched_getaffinity(0))
    cores = min(cores, _number(environ.get("SLURM_CPUS_ON_NODE", "")) or cores)
    memory = usable_memory(environ, root)
    return max(1, min(cores, int(memory / (gb_per_job * _GB)))) if memory else 1


def usable_memory(environ: Mapping[str, str] = os.environ, root: Path = Path("/")) -> int | None:
    """Bytes: the least of what is free, what Slurm granted and what any enclosing cgroup allows."""
    per_cpu = _number(environ.get("SLURM_MEM_PER_CPU", "")) * _number(environ.get("SLURM_CPUS_ON_NODE", ""))
    limits = [_number(environ.get("SLURM_MEM_PER_NODE", "")) * 2**20, per_cpu * 2**20]
    if free := re.search(r"MemAvailable:\s*(\d+) kB", _read(root / "proc/meminfo")):
        limits.append(int(free[1]) * 2**10)
    for controllers, group in re.findall(r"(?m)^\d+:([^:]*):/(.*)$", _read(root / "proc/self/cgroup")):
        if controllers in ("", "memory"):
            base, filename = (
                root / "sys/fs/cgroup" / controllers,
                "memory.limit_in_bytes" if controllers else "memory.max",
            )
            limits += [_number(_read(base / folder / filename)) for folder in (Path(group), *Path(group).parents)]
    return min(filter(None, limits), default=None)


def _number(text: str) -> int:
    return int(text) if text.strip().isdecimal() else 0


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8")
    except OSError:
        return ""
