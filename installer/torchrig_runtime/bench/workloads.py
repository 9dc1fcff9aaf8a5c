"""What the bench times. Inputs are random: a GPU draws less power on zeros, and runs faster."""

from __future__ import annotations

import math
import platform
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.functional import scaled_dot_product_attention

from torchrig_runtime import archs, probe, timing, workarounds
from torchrig_runtime.bench import Measurement, Unavailable
from torchrig_runtime.policy import Policy
from torchrig_runtime.tiers import GIB, TIERS
from torchrig_runtime.trainer import Trainer, rows_per_pass

Results = Iterator[Measurement | Unavailable]
_REPEATS = 5
_SAMPLE_SECONDS = 0.01
# Without a rest an H100 meets its power limit within 50 ms, and the later samples read up to 12% lower.
# The kernels' figures are thus peak rates; the training step shows what is sustained.
_REST_SECONDS = 0.06
_STEP_REPEATS = 3
_SQUARE = {"high": 8192, "mid-high": 8192, "mid": 4096, "low": 2048}
_COPY_MIB = {"high": 2048, "mid-high": 1024, "mid": 512, "low": 256}
_EXPERTS, _ROUTED = 32, 4
_SDPA_KERNELS = {
    "flash": SDPBackend.FLASH_ATTENTION,
    "efficient": SDPBackend.EFFICIENT_ATTENTION,
    "cudnn": SDPBackend.CUDNN_ATTENTION,
    "math": SDPBackend.MATH,
}


class Workloads:
    """Has one method for each of the bench's groups."""

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.tier = TIERS[policy.tier]
        self.shape = self.tier.shape
        # A CPU would take minutes over the tier's batch. Each workload's text says what it was.
        self.on_cpu = policy.backend == "cpu"
        self.rows = 1 if self.on_cpu else self.tier.rows_per_pass(half=False, fused_attention=True)
        self.tokens = self.rows * self.shape.sequence

    def _random(self, *size: int, dtype: str | None = None) -> Tensor:
        return torch.randn(size, device=self.policy.device, dtype=getattr(torch, dtype or self.policy.dtype))

    def _rate(self, metric: str, workload: str, unit: str, amount: float, work: Callable[[], object]) -> Measurement:
        rest = 0 if self.on_cpu else _REST_SECONDS
        samples = timing.sample(work, self.policy.device, repeats=_REPEATS, seconds=_SAMPLE_SECONDS, rest=rest)
        return Measurement(metric, workload, unit, [_rounded(amount / seconds) for seconds in samples])

    def _product(self, metric: str, dtype: str, *size: int) -> Measurement:
        *batch, rows, inner, columns = size
        left, right = self._random(*batch, rows, inner, dtype=dtype), self._random(*batch, inner, columns, dtype=dtype)
        workload = f"{'x'.join(map(str, size))} {dtype}"
        return self._rate(metric, workload, "TFLOP/s", 2 * math.prod(size) / 1e12, lambda: left @ right)

    def square_matmul(self, dtype: str) -> Measurement:
        side = 512 if self.on_cpu else _SQUARE[self.tier.name]
        return self._product(f"matmul_{dtype}", dtype, side, side, side)

    def matmul(self) -> Results:
        yield self.square_matmul(self.policy.dtype)
        for dtype in ("bfloat16", "float16", "float32"):
            emulated = self.on_cpu or (dtype == "bfloat16" and not archs.has_native_bf16(self.policy.arch))
            if dtype == self.policy.dtype:
                continue
            if emulated and dtype != "float32":
                yield Unavailable(f"matmul_{dtype}", "not native here; ask for the dtype to measure it")
            else:
                yield self.square_matmul(dtype)
        yield self._product("matmul_mlp", self.policy.dtype, self.tokens, self.shape.width, 4 * self.shape.width)

    def bandwidth(self) -> Results:
        mib = 64 if self.on_cpu else _COPY_MIB[self.tier.name]
        source = torch.rand(mib * 2**18, device=self.policy.device)
        target = torch.empty_like(source)
        workload = f"copy of {mib} MiB, read plus written"
        yield self._rate("bandwidth", workload, "GB/s", 2 * source.nbytes / 1e9, lambda: target.copy_(source))

    def attention(self) -> Results:
        for name, kernel in _SDPA_KERNELS.items():
            yield self._attention(f"sdpa_{name}", kernel)

    def _attention(self, metric: str, kernel: SDPBackend) -> Measurement | Unavailable:
        if kernel != SDPBackend.MATH and workarounds.is_on(workarounds.MATH_ATTENTION):
            return Unavailable(metric, f"{workarounds.MATH_ATTENTION} keeps attention to the math kernel")
        rows = min(self.rows, self.tier.rows_per_pass(half=False, fused_attention=kernel != SDPBackend.MATH))
        size = (rows, self.shape.heads, self.shape.sequence, self.shape.width // self.shape.heads)
        query, key, value = inputs = [self._random(*size).requires_grad_() for _ in range(3)]
        upstream = self._random(*size)

        def work() -> object:
            return torch.autograd.grad(
                scaled_dot_product_attention(query, key, value, is_causal=True), inputs, upstream
            )

        # Two products forward and five backward, over the causal half.
        operations = 7 * math.prod(size) * self.shape.sequence
        workload = f"{'x'.join(map(str, size))} {self.policy.dtype} causal, forward and backward"
        with sdpa_kernel(kernel), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                return self._rate(metric, workload, "TFLOP/s", operations / 1e12, work)
            except RuntimeError as error:
                if "No available kernel" in str(error) or "No viable backend" in str(error):
                    return Unavailable(metric, f"this build has no such kernel for this device in {self.policy.dtype}")
                raise

    def experts(self) -> Results:
        share = self.tokens * _ROUTED // _EXPERTS
        yield self._product("experts", self.policy.dtype, _EXPERTS, share, self.shape.width, 4 * self.shape.width)

    def paging(self) -> Results:
        """Fetch one layer's experts into a working buffer, as a model that is too large for the GPU does."""
        bank = self._random(_EXPERTS, 8 * self.shape.width**2)
        buffer = torch.empty_like(bank)
        order = torch.randperm(_EXPERTS, device=self.policy.device)
        workload, gigabytes = f"{_EXPERTS} experts of {bank[0].nbytes / 2**20:g} MiB", bank.nbytes / 1e9
        yield self._rate(
            "paging_device", workload, "GB/s", gigabytes, lambda: torch.index_select(bank, 0, order, out=buffer)
        )

        def from_host(metric: str, host: Tensor) -> Measurement:
            pairs = list(zip(buffer, host, strict=True))
            return self._rate(
                metric, workload, "GB/s", gigabytes, lambda: [to.copy_(page, non_blocking=True) for to, page in pairs]
            )

        if self.on_cpu:
            yield Unavailable("paging_host", "the host is the device")
            return
        yield from_host("paging_host", bank.cpu())
        if self.policy.device_type == "cuda":
            yield from_host("paging_host_pinned", bank.cpu().pin_memory())

    def training(self) -> Results:
        policy, on_gpu = self.policy, self.policy.device_type == "cuda"
        per_pass = 1 if self.on_cpu else rows_per_pass(self.tier, policy)
        count = 1 if self.on_cpu else self.tier.rows_per_step
        torch.manual_seed(0)
        trainer = Trainer(self.shape, policy, per_pass)
        rows = torch.randint(self.shape.vocabulary, (count, self.shape.sequence + 1), device=policy.device)
        tokens = count * self.shape.sequence
        # Two passes compile, and allocate all that a full step does.
        trainer.step(rows[: 2 * per_pass])
        speeds, peaks, losses = [], [], []
        for _ in range(_STEP_REPEATS):
            if on_gpu:
                torch.cuda.reset_peak_memory_stats(policy.device)
            seconds = timing.time_calls(lambda: losses.append(trainer.step(rows)), policy.device)
            speeds.append(_rounded(tokens / seconds))
            if on_gpu:
                peaks.append(_rounded(torch.cuda.max_memory_allocated(policy.device) / GIB))
        if not torch.stack(losses).isfinite().all():
            raise ArithmeticError("the loss is not finite, so the speed means nothing")
        mode = "compiled" if policy.compile else "eager"
        workload = f"tier {self.tier.name}, {tokens} tokens in passes of {per_pass} rows, {policy.dtype} {mode}"
        yield Measurement("training_speed", workload, "tokens/s", speeds)
        if on_gpu:
            yield Measurement("training_memory", workload, "GiB", peaks, "lower")
        else:
            yield Unavailable("training_memory", "torch keeps no peak for this device")


def _rounded(value: float) -> float:
    return float(f"{value:.4g}")


def describe(policy: Policy) -> dict[str, Any]:
    """The hardware and the versions, as a threshold records them. Nothing in it names a host or a user."""
    on_gpu = policy.device_type == "cuda"
    hardware = {
        "backend": policy.backend,
        "arch": policy.arch or policy.backend,
        "name": policy.name,
        # A MIG slice or a compute partition bears its card's name, with fewer processors.
        "processors": torch.cuda.get_device_properties(policy.device).multi_processor_count
        if on_gpu
        else torch.get_num_threads(),
        "memory_gb": round((probe.hardware(policy.device).memory_mib or 0) / 1024, 1),
    }
    versions = {
        "torch": str(torch.__version__),
        "cuda": torch.version.cuda,
        "hip": torch.version.hip,
        "python": platform.python_version(),
        "os": policy.os,
    }
    return {"hardware": hardware, "versions": {name: value for name, value in versions.items() if value}}
