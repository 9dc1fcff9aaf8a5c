"""Checkpoints of the bundled model, written so that a kill never leaves half of one."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path
from typing import Any

import torch

from torchrig_runtime.preferences import PolicyError
from torchrig_runtime.tiers import TIERS
from torchrig_runtime.trainer import Trainer

CHECKPOINT_FORMAT = 1


def find(path: Path, *, resume: bool) -> dict[str, Any] | None:
    """The checkpoint to go on from, if any. Refuses now what would otherwise fail after hours of training."""
    if path.is_dir():
        raise PolicyError(f"{path} is a folder: name a file for the checkpoint, such as {path / 'run.pt'}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise PolicyError(f"cannot write to {path.parent}: {error.strerror}; choose another --checkpoint") from None
    if not path.exists():
        return None
    if not resume:
        raise PolicyError(f"{path} exists: add --resume to go on from it, or choose another --checkpoint")
    with path.open("rb") as file:
        try:
            saved: dict[str, Any] = torch.load(file, map_location="cpu", weights_only=True)
            version, known = saved["format"], saved["tier"] in TIERS and saved["step"] >= 0
        except Exception as error:  # The unpickler raises whatever the bytes lead it to.
            raise _not_a_checkpoint(path) from error
    if version != CHECKPOINT_FORMAT or not known:
        raise PolicyError(f"{path} was written by another version of torchrig: resume it with that one")
    return saved


def restore(trainer: Trainer, saved: dict[str, Any], path: Path) -> None:
    try:
        trainer.restore(saved)
    except torch.cuda.OutOfMemoryError:
        raise
    except (KeyError, RuntimeError, ValueError) as error:
        raise _not_a_checkpoint(path) from error


def _not_a_checkpoint(path: Path) -> PolicyError:
    return PolicyError(f"{path} is damaged, or is not a checkpoint of the bundled model: choose another --checkpoint")


def save(path: Path, trainer: Trainer, tier: str, step: int) -> None:
    draft = path.with_name(f".{path.name}.partial")
    try:
        with draft.open("wb") as file:
            torch.save({"format": CHECKPOINT_FORMAT, "tier": tier, "step": step, **trainer.state()}, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except RuntimeError as error:  # How torch's writer passes on a failed write.
        raise OSError(f"cannot write {path}: {error.__context__ or error}; the last checkpoint is intact") from error
    finally:
        draft.unlink(missing_ok=True)
