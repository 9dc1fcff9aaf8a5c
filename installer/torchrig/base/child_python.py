"""Asking another Python. It answers in marked lines, so that a crash or a hang still tells how far it came."""

from __future__ import annotations

import signal
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torchrig.base import process
from torchrig_runtime import events

# Windows reports a crash as an NTSTATUS exit code.
_FIRST_NT_ERROR = 0xC0000000


@dataclass(frozen=True)
class Reply:
    facts: dict[str, Any]  # The last value that it gave for each key.
    noise: str  # Whatever else it printed.
    finished: process.Finished
    timeout: float

    @property
    def cause(self) -> str:
        """What ended a child that did not finish its work."""
        code = self.finished.returncode
        if self.finished.timed_out:
            return f"no answer in {self.timeout:g} s"
        if code < 0:
            return signal.strsignal(-code) or f"signal {-code}"
        return f"status {code:#x}" if code >= _FIRST_NT_ERROR else f"exit code {code}"

    @property
    def ending(self) -> str:
        crashed = not 0 <= self.finished.returncode < _FIRST_NT_ERROR
        return f"{'hung' if self.finished.timed_out else 'crashed' if crashed else 'stopped'} ({self.cause})"


def ask(
    command: process.Command, timeout: float, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Reply:
    finished = process.run(command, env=env, cwd=cwd, timeout=timeout)
    told, rest = events.parse(finished.stdout)
    facts = {key: value for event in told for key, value in event.items()}
    return Reply(facts, f"{rest}\n{finished.stderr}".strip(), finished, timeout)


def answering(json_text: str) -> str:
    """The statement with which a child that lacks torchrig_runtime answers. `json_text` is an expression."""
    return f"print('\\n{events.MARK}' + {json_text})"
