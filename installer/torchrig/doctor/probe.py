"""Asks the environment's own Python, in a child that may crash or hang without harm."""

from __future__ import annotations

import tempfile
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from torchrig.base import child_python
from torchrig.doctor import probe_script

# Libraries create these as they are imported or first used, and the doctor leaves nothing behind.
_CACHE_VARIABLES = (
    "TRITON_CACHE_DIR",
    "TORCH_EXTENSIONS_DIR",
    "TORCHINDUCTOR_CACHE_DIR",
    "MIOPEN_USER_DB_PATH",
    "MIOPEN_CUSTOM_CACHE_DIR",
    "CUDA_CACHE_PATH",
    "HF_HOME",
    "XDG_CACHE_HOME",
)
_FIXED = {"PYTHONDONTWRITEBYTECODE": "1", "PYTHONIOENCODING": "utf-8", "PYTHONFAULTHANDLER": "1", "HF_HUB_OFFLINE": "1"}


class ProbeReply(child_python.Reply):
    def passed(self, step: str) -> bool:
        return step in self.facts

    def died_in(self, step: str) -> bool:
        return self.facts.get("running") == step

    def failure(self, step: str) -> str:
        """The traceback of a step that raised, or the last words of one that died; else ""."""
        if self.died_in(step):
            return self.finished.stderr.strip() or self.cause
        return str(self.facts.get(f"{step}_error", "")).strip()


def ask(python: Path, arguments: list[str], variables: Mapping[str, str], timeout: float) -> ProbeReply:
    with ExitStack() as cleanup:
        caches: dict[str, str] = {}
        with suppress(OSError):  # A full temporary folder is a finding, not a reason to stop.
            scratch = cleanup.enter_context(tempfile.TemporaryDirectory(prefix="torchrig-", ignore_cleanup_errors=True))
            caches = dict.fromkeys(_CACHE_VARIABLES, scratch)
        command = [str(python), "-B", probe_script.__file__, *arguments]
        return ProbeReply(**vars(child_python.ask(command, timeout, {**variables, **_FIXED, **caches})))
