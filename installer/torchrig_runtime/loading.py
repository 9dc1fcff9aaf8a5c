"""Arguments for transformers' `from_pretrained` that suit the device, the OS and the installed transformers."""

from __future__ import annotations

import json
import math
import os
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch

from torchrig_runtime.archs import belongs
from torchrig_runtime.tiers import GIB
from torchrig_runtime.variables import release

_MAX_HEADER_BYTES = 100_000_000  # safetensors' own limit.
_FLOATS = ("F64", "F32", "F16", "BF16")


def load_arguments(
    checkpoint: str | os.PathLike[str] | None,
    train: bool,
    dtype: torch.dtype,
    attention: str,
    system: str,
    arch: str | None,
    budget_gb: float | None,
) -> dict[str, Any]:
    import transformers

    version = release(transformers.__version__)
    if train and dtype == torch.float16:
        dtype = torch.float32  # Updates vanish in float16 weights, and the loss scaler refuses them.
    arguments: dict[str, Any] = {}
    if system == "windows":
        # Mapping a 40 GB checkpoint exhausts the paged pool (OSError 1450) though RAM is free.
        if version >= (5, 6):
            arguments["disable_mmap"] = True
        else:
            problem = f"transformers {transformers.__version__} always maps checkpoints"
            warnings.warn(f"{problem}, and a large one may raise OSError 1450: use 5.6 or later", stacklevel=3)
    folder, config = _find(checkpoint) if checkpoint is not None else (None, {})
    if _supports(config, attention):
        arguments["attn_implementation"] = attention
    mxfp4 = (config.get("quantization_config") or {}).get("quant_method") == "mxfp4"
    widened = mxfp4 and (train or not _runs_mxfp4(arch))
    if widened and hasattr(transformers, "Mxfp4Config"):
        arguments["quantization_config"] = transformers.Mxfp4Config(dequantize=True)
        dtype = torch.bfloat16  # What transformers widens to; the other weights must match.
    arguments["dtype" if version >= (4, 56) else "torch_dtype"] = dtype
    needed = weights_gb(folder, dtype, widen_mxfp4=widened) if folder else 0
    if budget_gb is not None and needed > budget_gb:
        cause = " once MXFP4 is widened to bfloat16" if widened else ""
        warnings.warn(
            f"the weights of {checkpoint} take {needed:.3g} GB{cause}, over the {budget_gb:g} GB budget:"
            " use a smaller model, or set TORCHRIG_GPU_MEM_GB if the GPU can use more",
            stacklevel=3,
        )
    return arguments


def weights_gb(folder: Path, dtype: torch.dtype, *, widen_mxfp4: bool) -> float:
    """The size of a checkpoint once loaded, from the headers of its safetensors files."""
    total = 0
    for file in folder.glob("*.safetensors"):
        for name, tensor in _header(file).items():
            count = math.prod(tensor["shape"])
            if tensor["dtype"] in _FLOATS:
                total += count * dtype.itemsize
            elif widen_mxfp4 and name.endswith("blocks"):
                total += count * 2 * torch.bfloat16.itemsize  # Two weights to a byte.
            elif not (widen_mxfp4 and name.endswith("scales")):
                total += tensor["data_offsets"][1] - tensor["data_offsets"][0]
    return total / GIB


def _header(file: Path) -> dict[str, Any]:
    with file.open("rb") as stream:
        size = int.from_bytes(stream.read(8), "little")
        try:
            header = json.loads(stream.read(min(size, _MAX_HEADER_BYTES)))
        except ValueError:
            raise OSError(
                f"{file} is not a safetensors file: download it again, with Git LFS if it is a clone"
            ) from None
    return {name: tensor for name, tensor in header.items() if name != "__metadata__"}


def _find(checkpoint: str | os.PathLike[str]) -> tuple[Path | None, dict[str, Any]]:
    """The folder and the config of a local checkpoint, or of one on the Hub."""
    from transformers.utils import cached_file

    name = cached_file(os.fspath(checkpoint), "config.json", _raise_exceptions_for_missing_entries=False)
    return (Path(name).parent, json.loads(Path(name).read_text(encoding="utf-8"))) if name else (None, {})


def _supports(config: dict[str, Any], attention: str) -> bool:
    """Naming an attention that the model lacks is an error, where naming none gets its best."""
    import transformers

    if not config:
        return True
    model = getattr(transformers, next(iter(config.get("architectures") or ()), ""), None)
    flags = ("_supports_sdpa",) if attention == "sdpa" else ("_supports_flash_attn", "_supports_flash_attn_2")
    return any(getattr(model, flag, False) for flag in flags)


def _runs_mxfp4(arch: str | None) -> bool:
    """Its kernels are written in Triton for NVIDIA cards, and come through the `kernels` package."""
    return belongs(arch, "mxfp4") and all(map(find_spec, ("triton", "kernels", "accelerate")))
