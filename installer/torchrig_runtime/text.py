"""Text as training data. A token is a byte of UTF-8, so no tokenizer has to be downloaded."""

from __future__ import annotations

from pathlib import Path

import torch
from torch import Tensor

from torchrig_runtime.preferences import PolicyError

MAX_BYTES = 2**30  # Every rank holds the whole text in RAM.


def read(path: Path) -> Tensor:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise PolicyError(f"{path} is over {MAX_BYTES >> 30} GiB: train on a part of it")
        with path.open(encoding="utf-8-sig") as file:
            content = file.read(MAX_BYTES)
    except OSError as error:
        raise PolicyError(f"cannot read {path}: {error.strerror}; check the path and its permissions") from None
    except UnicodeDecodeError:
        content = "\0"
    if "\0" in content:
        raise PolicyError(f"{path} is not UTF-8 text: save it as UTF-8")
    if not content.strip():
        raise PolicyError(f"{path} is empty: name a file with text in it")
    return _tokens(content)


def table_of_sums() -> Tensor:
    return _tokens("".join(f"{one} plus {other} is {one + other}.\n" for one in range(100) for other in range(100)))


def _tokens(content: str) -> Tensor:
    return torch.frombuffer(bytearray(content, "utf-8"), dtype=torch.uint8)


def sample(corpus: Tensor, rows: int, length: int, *, seed: int) -> Tensor:
    """Rows from random places. One that runs off the end goes on from the start."""
    starts = torch.randint(len(corpus), (rows, 1), generator=torch.Generator().manual_seed(seed))
    return corpus[(starts + torch.arange(length)) % len(corpus)].long()
