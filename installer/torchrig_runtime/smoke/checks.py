"""The checks that compute. Each returns what it saw, or raises."""

from __future__ import annotations

import copy
import importlib
import math
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from torchrig_runtime.model import GPT
from torchrig_runtime.policy import Policy
from torchrig_runtime.smoke import CheckFailed
from torchrig_runtime.tiers import Shape
from torchrig_runtime.trainer import Trainer

SHAPE = Shape(depth=2, width=64, heads=2, sequence=32, vocabulary=32)
# Relative errors. A healthy H200 shows about 8e-7, 1e-3 and 8e-3; a wrong kernel shows about 1.
TOLERANCE = {"float32": 1e-4, "float16": 1e-2, "bfloat16": 8e-2}
_ROWS = 4
_STEPS = 12
_LOSS_SCALE = 1024.0


@dataclass(frozen=True)
class Subject:
    policy: Policy
    losses: list[float]  # The training check adds to the report's list.

    @property
    def reference_dtype(self) -> torch.dtype:
        """float32 on the CPU would be its own reference."""
        return torch.float64 if (self.policy.device, self.policy.dtype) == ("cpu", "float32") else torch.float32

    def agree(self, what: str, pairs: Iterable[tuple[str, Tensor | None, Tensor | None]]) -> str:
        """Compare each named tensor with its reference, and describe the worst."""
        errors = {name: _relative_error(ours, reference) for name, ours, reference in pairs}
        worst, limit = max(errors, key=errors.__getitem__), TOLERANCE[self.policy.dtype]
        reference = f"the CPU's {str(self.reference_dtype).removeprefix('torch.')}"
        if errors[worst] > limit:
            difference = f"relative error {errors[worst]:.1e} in {worst}, limit {limit:.0e}"
            raise CheckFailed(f"{what} in {self.policy.dtype} differ from {reference}: {difference}")
        return f"{what} in {self.policy.dtype} are within {errors[worst]:.1e} of {reference} (limit {limit:.0e})"


def _relative_error(ours: Tensor | None, reference: Tensor | None) -> float:
    if ours is None or reference is None:
        return math.inf
    ours, reference = ours.detach().cpu().double(), reference.detach().double()
    error = float(torch.linalg.vector_norm(ours - reference) / torch.linalg.vector_norm(reference))
    return error if math.isfinite(error) else math.inf


def learnable_rows() -> Tensor:
    """Each token is the one before it plus 7."""
    return (torch.randint(SHAPE.vocabulary, (_ROWS, 1)) + 7 * torch.arange(SHAPE.sequence + 1)) % SHAPE.vocabulary


def _trainer(policy: Policy, seed: int = 0) -> Trainer:
    torch.manual_seed(seed)
    return Trainer(SHAPE, policy, _ROWS, learning_rate=5e-3)


def kernels(subject: Subject) -> str:
    """AMD ships matmul and fused attention in separate wheels, and torch sees the GPU without either."""
    torch.manual_seed(0)
    inputs = torch.randn(3, 1, 2, 128, 64).to(subject.policy.torch_dtype)
    query, key, value = inputs.to(subject.policy.device)
    product = query @ key.mT
    attended = functional.scaled_dot_product_attention(query, key, value, is_causal=True)
    query, key, value = inputs.to(subject.reference_dtype)
    scores = query @ key.mT
    weights = (scores / 8 + torch.full_like(scores, -math.inf).triu(1)).softmax(-1)
    return subject.agree("matmul and SDPA", [("matmul", product, scores), ("SDPA", attended, weights @ value)])


def training(subject: Subject) -> str:
    trainer, losses = _trainer(subject.policy), subject.losses
    for step in range(1, _STEPS + 1):
        loss = float(trainer.step(learnable_rows()))
        if not math.isfinite(loss):
            raise CheckFailed(f"the loss is {loss} at step {step}")
        losses.append(round(loss, 4))
    if not all(weight.isfinite().all() for weight in trainer.model.parameters()):
        raise CheckFailed(f"the weights are not finite after {_STEPS} steps")
    if losses[-1] > losses[0] / 2:
        raise CheckFailed(f"the loss went from {losses[0]:.2f} to {losses[-1]:.2f} in {_STEPS} steps; it should halve")
    return f"the loss fell from {losses[0]:.2f} to {losses[-1]:.2f} in {_STEPS} steps"


def _compare_gradients(subject: Subject, what: str, model: nn.Module, loss: Callable[[nn.Module], Tensor]) -> str:
    reference = copy.deepcopy(model).to(subject.reference_dtype)
    with subject.policy.autocast():
        ours = loss(model.to(subject.policy.device))
    torch.autograd.backward(ours * _LOSS_SCALE)
    with sdpa_kernel(SDPBackend.MATH):
        torch.autograd.backward(loss(reference) * _LOSS_SCALE)
    pairs = zip(model.named_parameters(), reference.parameters(), strict=True)
    return subject.agree(what, [(name, weight.grad, other.grad) for (name, weight), other in pairs])


def gradients(subject: Subject) -> str:
    torch.manual_seed(0)
    rows = learnable_rows()
    return _compare_gradients(subject, "gradients", GPT(SHAPE), lambda model: model(rows.to(_weight(model).device)))


def _weight(model: nn.Module) -> Tensor:
    return next(model.parameters())


def checkpoint(subject: Subject) -> str:
    saved, restored = _trainer(subject.policy), _trainer(subject.policy, seed=1)
    rows = learnable_rows()
    saved.step(rows)
    with tempfile.TemporaryFile() as file:
        torch.save(saved.state(), file)
        file.seek(0)
        restored.restore(torch.load(file, map_location="cpu", weights_only=True))
    before, after = saved.evaluate(rows), restored.evaluate(rows)
    if not math.isclose(before, after, rel_tol=1e-5):
        raise CheckFailed(f"the loss was {before:.6f} when saved and is {after:.6f} after reloading")
    return f"the loss is {after:.4f} before saving and after reloading"


def numpy(subject: Subject) -> str:
    import numpy

    array = (torch.arange(4.0, device=subject.policy.device) * 2).cpu().numpy()
    back = torch.from_numpy(array + 1).tolist()
    if back != [1, 3, 5, 7]:
        raise CheckFailed(f"[1, 3, 5, 7] came back from numpy {numpy.__version__} as {back}")
    return f"tensors go to numpy {numpy.__version__} and back"


def transformers(subject: Subject) -> str:
    # A transformers that is too new for this torch imports, and fails only when a model class does.
    from transformers import LlamaConfig, LlamaForCausalLM, __version__

    policy = subject.policy
    torch.manual_seed(0)
    sizes = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 1, "num_attention_heads": 2}
    model = LlamaForCausalLM(LlamaConfig(vocab_size=SHAPE.vocabulary, use_cache=False, **sizes)).to(policy.device)
    tokens = learnable_rows().to(policy.device)

    def loss_of(model: nn.Module) -> Tensor:
        with policy.autocast():
            return cast(Tensor, model(input_ids=tokens, labels=tokens).loss)

    optimizer = torch.optim.AdamW(model.parameters(), 5e-3)
    scaler = torch.GradScaler(policy.device_type, _LOSS_SCALE, enabled=policy.loss_scaling)
    loss = loss_of(model)
    torch.autograd.backward(scaler.scale(loss))
    scaler.step(optimizer)
    with torch.no_grad():
        before, after = float(loss), float(loss_of(model))
        if not after < before:
            raise CheckFailed(f"a step took the Llama's loss from {before:.3f} to {after:.3f}")
        with tempfile.TemporaryDirectory(prefix="torchrig-smoke-", ignore_cleanup_errors=True) as folder:
            model.save_pretrained(folder)
            arguments = policy.load_arguments(folder)
            reloaded = float(loss_of(LlamaForCausalLM.from_pretrained(folder, **arguments).to(policy.device)))
    if not abs(reloaded - after) <= min(TOLERANCE[policy.dtype] * after, (before - after) / 2):
        raise CheckFailed(f"the Llama's loss was {after:.4f} when saved and is {reloaded:.4f} after reloading")
    how = " without mmap" if arguments.get("disable_mmap") else ""
    return f"a Llama of transformers {__version__} trained a step ({before:.2f} to {after:.2f}) and reloaded{how}"


def torchvision(subject: Subject) -> str:
    """Its compiled operators are what breaks when it was built for another torch."""
    from torchvision import __version__, ops

    boxes = torch.tensor([[0.0, 0, 10, 10], [1, 1, 10, 10], [20, 20, 30, 30]], device=subject.policy.device)
    kept = ops.nms(boxes, torch.tensor([0.9, 0.8, 0.7], device=subject.policy.device), 0.5).tolist()
    if kept != [0, 2]:
        raise CheckFailed(f"nms of torchvision {__version__} kept the boxes {kept}, not [0, 2]")
    return f"nms of torchvision {__version__} runs on {subject.policy.device}"


def torchaudio(subject: Subject) -> str:
    """Importing it loads its extension, which must match this torch and its CUDA."""
    importlib.import_module("torchaudio")
    return "torchaudio and its extension load"


def conv(subject: Subject) -> str:
    torch.manual_seed(0)
    images, targets = torch.randn(4, 3, 8, 8), torch.randn(4, 8, 8, 8)
    model = nn.Sequential(nn.Conv2d(3, 8, 3, padding=1, bias=False), nn.BatchNorm2d(8))

    def loss(model: nn.Module) -> Tensor:
        return functional.mse_loss(model(images.to(_weight(model))).to(_weight(model)), targets.to(_weight(model)))

    # cuDNN rounds float32 to TF32 by default.
    torch.backends.cudnn.allow_tf32 = False
    return _compare_gradients(subject, "conv and BatchNorm gradients", model, loss)


CHECKS: dict[str, Callable[[Subject], str]] = {
    check.__name__: check
    for check in (kernels, training, gradients, checkpoint, numpy, transformers, torchvision, torchaudio, conv)
}
