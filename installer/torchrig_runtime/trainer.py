"""One optimizer step under a policy. The smoke run, the bench and `train` all take their steps here."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor

from torchrig_runtime import trials
from torchrig_runtime.model import GPT
from torchrig_runtime.policy import Policy
from torchrig_runtime.tiers import Shape, Tier


def rows_per_pass(tier: Tier, policy: Policy) -> int:
    fused = trials.has_fused_attention(policy.device, policy.torch_dtype)
    return tier.rows_per_pass(half=policy.dtype != "float32", fused_attention=fused)


class Trainer:
    """Weights and optimizer state are fp32 whatever the policy's dtype, which only the forward pass takes."""

    def __init__(
        self,
        shape: Shape,
        policy: Policy,
        rows_per_pass: int,
        *,
        learning_rate: float = 5e-4,
        distributed: bool = False,
    ) -> None:
        self.policy = policy
        self.rows_per_pass = rows_per_pass
        self.model = GPT(shape).to(policy.device)
        self.optimizer = torch.optim.AdamW(
            self.model.parameters(), learning_rate, betas=(0.9, 0.95), fused=policy.backend == "cuda" or None
        )
        self.scaler = policy.grad_scaler()
        # torch.distributed is missing from some Windows builds, so it is touched only on request.
        self._replicated = torch.nn.parallel.DistributedDataParallel(self.model) if distributed else None
        module = self._replicated or self.model
        self._loss: Callable[[Tensor], Tensor] = torch.compile(module, dynamic=False) if policy.compile else module

    def step(self, rows: Tensor) -> Tensor:
        """Train on these rows, a few at a time. Returns their mean loss, still on the device."""
        passes = torch.split(rows.to(self.policy.device), self.rows_per_pass)
        total = torch.zeros((), device=self.policy.device)
        for number, part in enumerate(passes, start=1):
            # Ranks exchange gradients once, in the last pass.
            with self._replicated.no_sync() if self._replicated and number < len(passes) else nullcontext():
                with self.policy.autocast():
                    loss = self._loss(part) * (len(part) / len(rows))
                torch.autograd.backward(self.scaler.scale(loss))
            total += loss.detach()
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), 1.0)
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.optimizer.zero_grad()
        return total

    def evaluate(self, rows: Tensor) -> float:
        with torch.no_grad(), self.policy.autocast():
            return float(self.model(rows.to(self.policy.device)))

    def state(self) -> dict[str, Any]:
        moments = self.optimizer.state_dict()["state"]
        return {"model": self.model.state_dict(), "moments": moments, "scaler": self.scaler.state_dict()}

    def restore(self, state: dict[str, Any]) -> None:
        """The state may come from another device or dtype, so the optimizer keeps its own options."""
        self.model.load_state_dict(state["model"])
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state["moments"]})
        if state["scaler"]:
            self.scaler.load_state_dict(state["scaler"])
