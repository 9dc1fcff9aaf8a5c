"""Packages whose published builds work with CUDA alone."""

import re
from collections.abc import Collection

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from torchrig.base.errors import RigError
from torchrig.requirements import labels

# By name: the first version that has a ROCm build on the index, or None where none has.
KNOWN: dict[str, str | None] = {
    "bitsandbytes": "0.49.0",
    "mamba-ssm": "2",
    **dict.fromkeys(
        (
            *("xformers", "vllm", "vllm-flash-attn", "flashinfer-python", "autoawq-kernels", "auto-gptq"),
            *("onnxruntime-gpu", "faiss-gpu", "tensorrt", "torch-tensorrt", "pycuda", "cuda-python", "numba-cuda"),
            *("flashinfer-cubin", "nvidia-cutlass-dsl", "nvidia-cudnn-frontend", "tensorflow-gpu"),
        )
    ),
}
# Later floors: (package, OS, from this ROCm on, first version), newest ROCm first. They follow the libraries in the
# published wheels. bitsandbytes 0.49 also works out a wrong file name for a ROCm such as 7.12 (bitsandbytes#1890 and
# #2014); 0.50.0 does not, and falls back to another library of the same major version.
_FLOORS = (
    ("bitsandbytes", "windows", "0", "0.50.0"),
    ("bitsandbytes", "linux", "7.3", "0.50.0"),
    ("bitsandbytes", "linux", "7.2", "0.49.2"),
)
# Whatever computes with CUDA needs one of these. NCCL is not among them: xgboost asks for it and runs without.
RUNTIME_WHEELS = tuple(
    f"nvidia-{library}{suffix}"
    for library in ("cuda-runtime", "cublas", "cudnn")
    for suffix in ("", "-cu11", "-cu12", "-cu13")
)
_NAMED_FOR_CUDA = re.compile(r"(?!nvidia-nccl).+-(cu\d\d+|cuda\d+x?)(-.+)?")


def always(name: str) -> bool:
    return KNOWN.get(name, "") is None or _NAMED_FOR_CUDA.fullmatch(name) is not None


def floor(name: str, torch: str, platform: str) -> str | None:
    """The first version with a library for the ROCm that this torch's version names."""
    rocm = Version(labels.device(torch).partition("rocm")[2] or "0")
    for package, system, since, first in _FLOORS:
        if package == name and platform.startswith(system) and rocm >= Version(since):
            return first
    return KNOWN.get(name)


def stays_below(specifier: str, first: str) -> bool:
    caps = (item for item in SpecifierSet(specifier) if item.operator in ("==", "~=", "<=", "<"))
    return any(Version(cap.version.rstrip(".*")) <= Version(first) and first not in cap for cap in caps)


def constraints(torch: str, platform: str, exempt: Collection[str] = ()) -> list[str]:
    """Constraints that keep CUDA-only builds out of a resolution at any depth."""
    floors = {name: floor(name, torch, platform) for name in (*KNOWN, *RUNTIME_WHEELS) if name not in exempt}
    return [f"{name}>={first}" if first else f"{name}<0" for name, first in floors.items()]


def refuse(name: str, needed_by: str, own_builds: Collection[str]) -> None:
    """For a ROCm environment. A build that the user gives by path or URL may well be for ROCm."""
    if always(name) and name not in own_builds:
        message = f"{with_asker(name, needed_by)} is CUDA-only, and this torch is a ROCm build"
        raise RigError("cuda-only", message, "leave it out, or add a ROCm build of it by path or URL")


def with_asker(name: str, needed_by: str) -> str:
    return f"{name} (needed by {needed_by})" if needed_by else name
