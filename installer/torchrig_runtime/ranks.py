"""This process among the others that torchrun started. Alone, it never touches torch.distributed."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import torch
from torch import distributed

from torchrig_runtime.policy import Policy
from torchrig_runtime.preferences import PolicyError
from torchrig_runtime.tiers import TIERS


class Ranks:
    def __init__(self, policy: Policy, environ: Mapping[str, str]) -> None:
        # A batch script may export WORLD_SIZE and still start one plain process, which has no RANK.
        self.count = int(environ.get("WORLD_SIZE", 1)) if "RANK" in environ else 1
        self.rank = int(environ["RANK"]) if self.count > 1 else 0
        self._policy = policy
        self._device = "cpu"

    @property
    def is_first(self) -> bool:
        return self.rank == 0

    def __enter__(self) -> Ranks:
        if self._policy.device_type == "cuda":
            torch.cuda.set_device(self._policy.device)
        if self.count > 1:
            if not distributed.is_available():
                raise PolicyError(
                    f"torch {torch.__version__} has no torch.distributed: run one process, without torchrun"
                )
            nccl = self._policy.device_type == "cuda" and distributed.is_nccl_available()
            self._device = self._policy.device if nccl else "cpu"
            distributed.init_process_group("nccl" if nccl else "gloo")
        return self

    def __exit__(self, failure: type[BaseException] | None, *details: object) -> None:
        # After a failure the others may be stuck in a collective, and leaving in order would hang too.
        if self.count > 1 and failure is None:
            distributed.destroy_process_group()

    def agree(self, policy: Policy, step: int) -> Policy:
        """Different GPUs must still train one model: take the smallest tier, and compile only if all can."""
        if self.count == 1:
            return policy
        answers: list[Any] = [None] * self.count
        distributed.all_gather_object(answers, (policy.tier, policy.compile, step))
        tiers, compiles, steps = zip(*answers, strict=True)
        if len(set(steps)) > 1:
            raise PolicyError("the ranks see different checkpoints: put the file on a filesystem that all nodes share")
        return replace(policy, tier=min(tiers, key=lambda name: TIERS[name].card_gb), compile=all(compiles))

    def mean(self, *values: float) -> list[float]:
        if self.count == 1:
            return list(values)
        totals = torch.tensor(values, device=self._device)
        distributed.all_reduce(totals)
        return [total / self.count for total in totals.tolist()]
