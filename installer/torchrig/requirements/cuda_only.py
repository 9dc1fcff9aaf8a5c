"""Packages whose published builds work with CUDA alone."""

from __future__ import annotations

import mmap
import re
from collections.abc import Iterable
from pathlib import Path

# By name: the first version that has a ROCm build on the index, or None where none has.
KNOWN: dict[str, str | None] = {
    "bitsandbytes": "0.49",
    "mamba-ssm": "2",
    **dict.fromkeys(
        (
            *("xformers", "vllm", "vllm-flash-attn", "flashinfer-python", "autoawq-kernels", "auto-gptq"),
            *("onnxruntime-gpu", "faiss-gpu", "tensorrt", "torch-tensorrt", "pycuda", "cuda-python", "numba-cuda"),
            *("flashinfer-cubin", "nvidia-cutlass-dsl", "nvidia-cudnn-frontend", "tensorflow-gpu"),
        )
    ),
}
# Their wheels are compiled against one torch release.
TIED_TO_ONE_TORCH = (
    *("xformers", "vllm", "vllm-flash-attn", "autoawq-kernels"),
    *("torchtext", "torchcodec", "torch-tensorrt"),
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


def constraints() -> list[str]:
    """Constraints that keep CUDA-only builds out of a resolution at any depth."""
    return [
        f"{name}>={first}" if first else f"{name}<0" for name, first in (KNOWN | dict.fromkeys(RUNTIME_WHEELS)).items()
    ]


def links_cuda_alone(files: Iterable[Path]) -> bool:
    """Whether a package's libraries ask for CUDA's and none for HIP's."""
    cuda = False
    for path in files:
        if path.suffix not in (".so", ".pyd", ".dll") or not path.stat().st_size:
            continue
        with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            if content.find(b"amdhip64") >= 0:
                return False
            cuda = cuda or any(content.find(name) >= 0 for name in (b"c10_cuda.", b"libcudart.so", b"cudart64_"))
    return cuda
