"""The bundled model's four sizes, and how much of a batch goes through the GPU at once."""

from dataclasses import dataclass
from typing import Literal

TierName = Literal["high", "mid-high", "mid", "low"]
GIB = 2**30
# Cards report under their nominal size. With ECC on, a 16 GB T4 leaves torch about 14.6 GiB.
REPORTED_SHARE = 0.9
# The rest is for the driver's context, the desktop and the allocator's gaps.
_TENSOR_SHARE = 0.75
HEAD_SIZE = 128


@dataclass(frozen=True)
class Shape:
    depth: int
    width: int
    heads: int
    sequence: int
    vocabulary: int = 8192

    @property
    def parameters(self) -> int:
        return (12 * self.depth * self.width + 2 * self.vocabulary + self.sequence) * self.width

    def bytes_per_row(self, *, half: bool, fused_attention: bool) -> int:
        """What an eager forward and backward pass holds for one sequence. A compiled one holds less."""
        layers = self.depth * self.width * (36 if half else 64)
        logits = self.vocabulary * 12
        # Unfused attention keeps each layer's fp32 score matrix, and works on three more.
        scores = 0 if fused_attention else (self.depth + 3) * self.heads * self.sequence * 4
        return (layers + logits + scores) * self.sequence


@dataclass(frozen=True)
class Tier:
    name: TierName
    card_gb: int  # The smallest card that it must fit.
    depth: int
    device_batch: int
    tokens_per_step: int
    sequence: int

    @property
    def shape(self) -> Shape:
        width = 64 * self.depth
        return Shape(self.depth, width, width // HEAD_SIZE, self.sequence)

    @property
    def rows_per_step(self) -> int:
        return self.tokens_per_step // self.sequence

    def rows_per_pass(self, *, half: bool, fused_attention: bool) -> int:
        """The device batch, halved until it fits the smallest card. Accumulating the passes gives the same step."""
        state = 18 * self.shape.parameters  # Weights, their half copies, gradients and Adam's two moments.
        room = self.card_gb * GIB * REPORTED_SHARE * _TENSOR_SHARE - state
        rows = self.device_batch
        while rows > 1 and rows * self.shape.bytes_per_row(half=half, fused_attention=fused_attention) > room:
            rows //= 2
        return rows


TIERS: dict[str, Tier] = {
    tier.name: tier
    for tier in (
        Tier("high", 40, depth=8, device_batch=128, tokens_per_step=2**19, sequence=2048),
        Tier("mid-high", 16, depth=8, device_batch=64, tokens_per_step=2**18, sequence=2048),
        Tier("mid", 8, depth=6, device_batch=16, tokens_per_step=2**17, sequence=1024),
        Tier("low", 1, depth=4, device_batch=8, tokens_per_step=2**15, sequence=512),
    )
}


def tier_for(budget_gb: float) -> Tier:
    return next((tier for tier in TIERS.values() if budget_gb >= tier.card_gb * REPORTED_SHARE), TIERS["low"])
