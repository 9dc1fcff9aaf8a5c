"""The policy: from what the hardware is and what works on it, to how to train. Importable without torch."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal

from torchrig_runtime import archs, preferences
from torchrig_runtime.preferences import Dtype, PolicyError, Preferences
from torchrig_runtime.tiers import TIERS, TierName, tier_for

if TYPE_CHECKING:
    import torch

Attention = Literal["sdpa", "flash_attention_2"]


@dataclass(frozen=True)
class Device:
    backend: str  # "cuda", "rocm", "mps" or "cpu".
    os: str
    arch: str | None = None
    name: str = ""
    device: str = "cpu"  # As torch spells it; ROCm's are "cuda:N" too.
    memory_mib: int | None = None  # As reported.
    unified: bool = False
    shared_mib: int | None = None  # The RAM that an APU may use beside its carve-out.


@dataclass(frozen=True)
class Abilities:
    """What was tried on the device. A plan assumes these defaults."""

    compile_obstacle: str = ""
    flash_attention: bool = False
    fp32_faster: bool = False


@dataclass(frozen=True)
class Policy:
    backend: str
    os: str
    arch: str | None
    name: str
    device: str
    unified: bool
    memory_budget_gb: float | None
    dtype: Dtype
    attention: Attention
    compile: bool
    tier: TierName
    reasons: dict[str, str]  # Why, for "memory_budget_gb", "dtype" and "compile".

    @property
    def device_type(self) -> str:
        return self.device.partition(":")[0]

    @property
    def loss_scaling(self) -> bool:
        return self.dtype == "float16"

    @property
    def torch_dtype(self) -> torch.dtype:
        import torch

        dtype: torch.dtype = getattr(torch, self.dtype)
        return dtype

    def autocast(self) -> AbstractContextManager[object]:
        """Wrap the forward pass in this, and keep the weights in fp32."""
        import torch

        return nullcontext() if self.dtype == "float32" else torch.autocast(self.device_type, self.torch_dtype)

    def grad_scaler(self) -> torch.GradScaler:
        """A loss scaler that does nothing unless the dtype is float16."""
        import torch

        return torch.GradScaler(self.device_type, enabled=self.loss_scaling)

    def load_arguments(self, checkpoint: str | PathLike[str] | None = None, *, train: bool = False) -> dict[str, Any]:
        """Keyword arguments for transformers' `from_pretrained(checkpoint, ...)`."""
        from torchrig_runtime import loading

        return loading.load_arguments(
            checkpoint, train, self.torch_dtype, self.attention, self.os, self.arch, self.memory_budget_gb
        )

    def banner(self) -> str:
        kind = ", ".join(filter(None, (self.backend, self.arch)))
        budget = "unknown memory" if self.memory_budget_gb is None else f"{self.memory_budget_gb:g} GB"
        return " | ".join(
            (
                f"{self.name or self.device} ({kind})",
                budget + (" unified" if self.unified else ""),
                self.dtype + (" with loss scaling" if self.loss_scaling else ""),
                self.attention,
                "compiled" if self.compile else "eager",
                f"tier {self.tier}",
            )
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def planned(
    backend: str,
    arch: str | None,
    memory_mib: int | None,
    unified: bool,
    os: str,
    *,
    name: str = "",
    shared_mib: int | None = None,
    gpu_mem_gb: float | None = None,
    dtype: str | None = None,
    flash_attention: bool = False,
) -> dict[str, Any]:
    """The policy that such a device is expected to get. Reads neither torch nor the environment."""
    device = {"cuda": "cuda:0", "rocm": "cuda:0", "mps": "mps"}.get(backend, "cpu")
    if backend == "cpu":
        hardware = Device(backend, os, name="CPU")
    else:
        hardware = Device(backend, os, arch, name, device, memory_mib, unified, shared_mib)
    obstacle = "the Windows builds of torch come without Triton" if os == "windows" else ""
    wanted = Preferences(preferences.parse_dtype(dtype), None, gpu_mem_gb, "config")
    return decide(hardware, Abilities(obstacle, flash_attention), wanted).to_json()


def decide(hardware: Device, abilities: Abilities, wanted: Preferences) -> Policy:
    budget, budget_reason = _budget(hardware, wanted)
    dtype, dtype_reason = _dtype(hardware, abilities, wanted)
    obstacle = hardware_compile_obstacle(hardware) or abilities.compile_obstacle
    if wanted.compile and obstacle:
        raise PolicyError(f"torch.compile was asked for, but {obstacle}: leave it to the policy, or turn it off")
    if wanted.compile is False:
        obstacle = "turned off by the user"
    flash = abilities.flash_attention and archs.runs_flash_attention(hardware.arch) and dtype != "float32"
    if budget is None:
        # Where every card of an architecture has 40 GB, a login node can plan for one that it cannot see.
        tier = TIERS["high" if archs.belongs(hardware.arch, "40_gb") else "low"]
    else:
        # RAM would hold a larger tier, but a CPU would take minutes for one step of it.
        tier = TIERS["low"] if hardware.backend == "cpu" and wanted.budget_gb is None else tier_for(budget)
    return Policy(
        backend=hardware.backend,
        os=hardware.os,
        arch=hardware.arch,
        name=hardware.name,
        device=hardware.device,
        unified=hardware.unified,
        memory_budget_gb=None if budget is None else round(budget, 2),
        dtype=dtype,
        attention="flash_attention_2" if flash else "sdpa",
        compile=not obstacle,
        tier=tier.name,
        reasons={"memory_budget_gb": budget_reason, "dtype": dtype_reason, "compile": obstacle or "Triton runs on it"},
    )


def hardware_compile_obstacle(hardware: Device) -> str:
    if hardware.backend not in ("cuda", "rocm"):
        return "there is no CUDA or ROCm device"
    if hardware.backend == "rocm" and hardware.os == "windows":
        return "ROCm has no Triton on Windows"
    if not archs.runs_triton(hardware.arch):
        return f"Triton needs sm_70, gfx908 or gfx1100 and later, not {hardware.arch}"
    return ""


def _budget(hardware: Device, wanted: Preferences) -> tuple[float | None, str]:
    if wanted.budget_gb is not None:
        return wanted.budget_gb, f"from {wanted.budget_source}"
    reported, shared = hardware.memory_mib or 0, hardware.shared_mib or 0
    if not reported and not shared:
        return None, "the device's memory is not known"
    if not hardware.unified:
        return reported / 1024, "reported by the device"
    # Whether the two pools add up depends on the driver. The larger one is safe everywhere.
    pool = "the RAM that the GPU may share" if shared > reported else "the reported part of unified memory"
    return max(reported, shared) / 1024, f"{pool}; TORCHRIG_GPU_MEM_GB sets another budget"


def _dtype(hardware: Device, abilities: Abilities, wanted: Preferences) -> tuple[Dtype, str]:
    if wanted.dtype:
        return wanted.dtype, "chosen by the user"
    if hardware.backend == "cpu":
        return "float32", "half precision is slow on most CPUs"
    if archs.has_native_bf16(hardware.arch):
        return "bfloat16", f"native on {hardware.arch}"
    if abilities.fp32_faster:
        return "float32", "measured to be faster than float16 on this device"
    return "float16", "no native bfloat16, so fp32 master weights and loss scaling"
