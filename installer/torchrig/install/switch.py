"""Making a complete generation the active one."""

from __future__ import annotations

import os
import time
from pathlib import Path

from torchrig.activate.files import next_line
from torchrig.errors import Finding
from torchrig.install.job import Job
from torchrig.store.generation import Generation


def activate(job: Job, generation: Generation) -> None:
    prefix = job.prefix
    prefix.switch_to(generation, time.time())
    entered = Path(os.environ.get("TORCHRIG_GENERATION") or os.environ.get("VIRTUAL_ENV") or generation.path)
    if entered.parent == generation.path.parent and entered != generation.path:
        message = f"this shell is still on generation {entered.name}"
        job.tell(Finding("old-generation", "note", message, f"to move it on: {next_line(prefix)}"))
