"""Timing work that runs asynchronously on a device."""

from __future__ import annotations

import math
import time
from collections.abc import Callable

import torch

_MAX_CALLS = 2000


def synchronize(device: str) -> None:
    if device.startswith("cuda"):
        torch.cuda.synchronize(device)
    elif device == "mps":
        torch.mps.synchronize()


def time_calls(work: Callable[[], object], device: str, calls: int = 1) -> float:
    """Seconds per call, from an idle device to an idle device."""
    synchronize(device)
    started = time.perf_counter()
    for _ in range(calls):
        work()
    synchronize(device)
    return (time.perf_counter() - started) / calls


def sample(work: Callable[[], object], device: str, *, repeats: int, seconds: float, rest: float = 0) -> list[float]:
    """Seconds per call, `repeats` times after a warm-up. Each sample holds calls enough to last about `seconds`."""
    work()  # Loads the kernels and fills the allocator.
    calls = min(math.ceil(seconds / time_calls(work, device)), _MAX_CALLS)
    if calls > 1:
        time_calls(work, device, calls)  # Raises the clocks.
    samples = []
    for _ in range(repeats):
        if rest:
            time.sleep(rest)
            work()
        samples.append(time_calls(work, device, calls))
    return samples
