"""What the ranks of `check-cluster` do together."""

from __future__ import annotations

import hashlib
import itertools
from dataclasses import asdict
from datetime import timedelta
from typing import Any

import torch
from torch import distributed

from torchrig_runtime import events, timing
from torchrig_runtime.bench.workloads import Workloads, describe
from torchrig_runtime.policy import Policy
from torchrig_runtime.smoke.checks import SHAPE, learnable_rows
from torchrig_runtime.trainer import Trainer

# Large enough to be bound by bandwidth, not latency.
_GPU_MIB, _CPU_MIB = 256, 8
_REPEATS = 7


def check_together(policy: Policy, ranks_by_node: list[int], patience: float) -> None:
    on_cpu = policy.device == "cpu"
    if on_cpu:
        torch.set_num_threads(1)  # The ranks of a node share its cores.
    else:
        torch.cuda.set_device(policy.device)
    timeout = timedelta(seconds=patience)
    events.emit(stage="rendezvous", **describe(policy))
    distributed.init_process_group("gloo" if on_cpu else "nccl", timeout=timeout)
    _meet(policy.device)
    # All at once, as in a real job: a node that throttles under full load shows here.
    events.emit(stage="matmul")
    events.emit(matmul=asdict(Workloads(policy).square_matmul(policy.dtype)), stage="waiting for its peers")
    _meet(policy.device)
    mib = _CPU_MIB if on_cpu else _GPU_MIB
    events.emit(stage="link test")
    links = [_all_reduce(policy.device, mib, *pair) for pair in _neighbour_pairs(ranks_by_node, timeout)]
    events.emit(links=links, stage="all-reduce")
    events.emit(all_reduce=_all_reduce(policy.device, mib, list(range(sum(ranks_by_node))), None), stage="DDP step")
    events.emit(**_ddp_step(policy))
    _meet(policy.device)  # A rank that left now would break its peers' last exchange.


def _meet(device: str) -> None:
    distributed.all_reduce(torch.zeros(1, device=device))
    timing.synchronize(device)


def _neighbour_pairs(ranks_by_node: list[int], timeout: timedelta) -> list[tuple[list[int], Any]]:
    """This node with the one before it and with the one after it.

    One slow link slows the whole job's all-reduce for everyone alike. Here only its own node is slow in both pairs.
    """
    count = len(ranks_by_node)
    starts = [0, *itertools.accumulate(ranks_by_node)]
    pairs = []
    # Even pairs first, so that half of the pairs run at once instead of one after another round the ring.
    for left in (*range(0, count, 2), *range(1, count, 2)) if count > 2 else ():
        ranks = sorted(rank for node in (left, (left + 1) % count) for rank in range(starts[node], starts[node + 1]))
        group = distributed.new_group(ranks, timeout)  # Every rank has to make every group.
        if distributed.get_rank() in ranks:
            pairs.append((ranks, group))
    return pairs


def _all_reduce(device: str, mib: int, ranks: list[int], group: Any) -> dict[str, Any]:
    """Small whole numbers, whose sum is exact in float32 in any order, up to 20,000 ranks."""
    pattern = (torch.arange(mib * 2**18, device=device, dtype=torch.int32) % 101 + 1).float()
    expected = pattern * sum(rank % 7 + 1 for rank in ranks)
    buffer = torch.empty_like(pattern)
    correct, seconds = True, []
    for _ in range(1 + _REPEATS):
        torch.mul(pattern, distributed.get_rank() % 7 + 1, out=buffer)
        distributed.all_reduce(torch.zeros(1, device=device), group=group)  # The clock starts when all are here.
        seconds.append(timing.time_calls(lambda: distributed.all_reduce(buffer, group=group), device))
        correct = correct and torch.equal(buffer, expected)
    # Bus bandwidth, as nccl-tests define it: what each link carries, whatever the number of ranks.
    gigabytes = mib * 2**20 / 1e9 * 2 * (len(ranks) - 1) / len(ranks)
    return {"correct": correct, "mib": mib, "samples": [gigabytes / sample for sample in seconds[1:]]}


def _ddp_step(policy: Policy) -> dict[str, Any]:
    """Each rank starts from its own weights and data, so only a working exchange makes them end alike."""
    torch.manual_seed(distributed.get_rank())
    trainer = Trainer(SHAPE, policy, rows_per_pass=4, distributed=True)
    before = _digest(trainer)
    # With float16, the loss scaler may skip its first steps.
    for _ in range(8):
        loss = trainer.step(learnable_rows())
    after = _digest(trainer)
    if after == before or not loss.isfinite():
        raise ArithmeticError(f"the weights did not train (loss {float(loss):.3g})")
    return {"loss": float(loss), "weights": after}


def _digest(trainer: Trainer) -> str:
    weights = torch.nn.utils.parameters_to_vector(trainer.model.parameters()).detach().cpu()
    return hashlib.sha256(bytes(weights.view(torch.uint8).tolist())).hexdigest()[:16]
