"""Short runs on the device, for what the hardware table cannot tell."""

from __future__ import annotations

import importlib.util
import os
import warnings

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from torchrig_runtime import timing, workarounds
from torchrig_runtime.tiers import HEAD_SIZE

FUSED_KERNELS = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION]


def compile_obstacle(device: str) -> str:
    """Why torch.compile cannot work here, or "". Launching a kernel takes a C compiler and Python's headers too."""
    for name in ("TORCHDYNAMO_DISABLE", "TORCH_COMPILE_DISABLE"):
        if os.environ.get(name) == "1":
            return f"{name} is set"
    if importlib.util.find_spec("triton") is None:
        return "Triton is not installed"
    try:
        from torchrig_runtime.triton_trial import add_one

        values = torch.arange(16.0, device=device)
        with torch.cuda.device(device):
            add_one[(1,)](values)
        return "" if values.tolist() == list(range(1, 17)) else "a Triton kernel gave a wrong result"
    except Exception as error:  # Triton, the compiler and the driver each raise their own kinds.
        return f"a Triton kernel does not run ({type(error).__name__}: {' '.join(str(error).split())[:200]})"


def fp32_speedup(device: str) -> float:
    """How many times as fast a matmul is in float32 as in float16."""

    def seconds(dtype: torch.dtype) -> float:
        rows = torch.linspace(-1, 1, 4096 * 1024, device=device).sin().view(4096, 1024).to(dtype)
        return min(timing.sample(lambda: rows @ rows[:1024], device, repeats=3, seconds=0.01))

    return seconds(torch.float16) / seconds(torch.float32)


def has_fused_attention(device: str, dtype: torch.dtype) -> bool:
    """Without a fused kernel, attention needs memory for every pair of tokens."""
    if device == "mps" or workarounds.is_on(workarounds.MATH_ATTENTION):
        return False
    query = torch.ones(1, 2, 256, HEAD_SIZE, device=device, dtype=dtype, requires_grad=True)
    try:
        with warnings.catch_warnings(), sdpa_kernel(FUSED_KERNELS):
            warnings.simplefilter("ignore")
            scaled_dot_product_attention(query, query, query, is_causal=True)
    except RuntimeError:
        return False
    return True
