"""Notices a GPU build of torch that the user already has, which `--adopt` would spare them downloading."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from torchrig.base.errors import Finding
from torchrig.base.hints import tool_command
from torchrig.dist import torch_build
from torchrig.store.generation import Generation

_NAMES = {"rocm": "ROCm", "cuda": "CUDA"}


def notice(backend: str) -> list[Finding]:
    """Look in this Python and in the active environment."""
    for python, site in _places() if backend in _NAMES else ():
        build = torch_build.read(site)
        if build and build.backend == backend and not Generation(python.parent.parent).own_files.is_dir():
            message = f"{python} already has a {_NAMES[backend]} torch, {build.version}; it is left as it is"
            command = tool_command("install", "--adopt", python)
            return [Finding("torch-present", "note", message, f"to build on that one, with no download: `{command}`")]
    return []


def _places() -> Iterator[tuple[Path, Path]]:
    """Each interpreter, with each folder that it imports from."""
    yield from ((Path(sys.executable), Path(entry)) for entry in sys.path if entry)
    for root in map(Path, filter(None, map(os.environ.get, ("VIRTUAL_ENV", "CONDA_PREFIX")))):
        environment = Generation(root)  # Any environment is laid out as ours are, but conda's python.exe is at the top.
        python = next(filter(os.path.exists, (environment.python, root / "python.exe")), None)
        if python:
            yield python, environment.site_packages
