"""Runs a module of torchrig_runtime in a generation's Python, and reads what it reported."""

from __future__ import annotations

from torchrig.activate.site import site_settings
from torchrig.activate.variables import child_environment
from torchrig.base import child_python, process
from torchrig.base.child_python import Reply
from torchrig.base.errors import Finding
from torchrig.base.settings import Settings
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt
from torchrig_runtime import workarounds

_EVIDENCE_LINES = 15


def memory_budget(receipt: Receipt, settings: Settings) -> float | None:
    """Today's config file, then the one at install time, then TORCHRIG_GPU_MEM_GB."""
    return site_settings(settings).gpu_mem_gb or receipt.site.gpu_mem_gb or settings.gpu_mem_gb


def environment_for(generation: Generation, receipt: Receipt) -> dict[str, str]:
    environment = child_environment(generation, receipt)
    # What is proven is the environment as recorded, whatever this shell says.
    environment |= {name: "1" if name in receipt.workarounds else "0" for name in workarounds.NAMES}
    # The settings hold what this file says, and its path may be relative to another folder.
    environment.pop("TORCHRIG_CONFIG", None)
    # Python imports a few modules before our hook can keep their bytecode out of an adopted installation.
    environment["PYTHONDONTWRITEBYTECODE"] = "1" if receipt.adopted else ""
    return environment


def ask(generation: Generation, receipt: Receipt, settings: Settings, module: str, arguments: list[str]) -> Reply:
    if budget := memory_budget(receipt, settings):
        arguments = [*arguments, f"--memory-gb={budget}"]
    command: process.Command = [generation.python, "-m", f"torchrig_runtime.{module}", "--events", *arguments]
    # `-m` imports from the working folder first, and the user's may hold a torch.py.
    return child_python.ask(command, settings.smoke_timeout, environment_for(generation, receipt), cwd=generation.path)


def evidence(text: str) -> str:
    """The telling lines: the start of a crash's stack dump, else the end."""
    lines = [line[:300] for line in text.splitlines() if line.strip()]
    crash = next((n for n, line in enumerate(lines) if line.startswith(("Fatal Python", "Windows fatal"))), None)
    return "\n".join(lines[-_EVIDENCE_LINES:] if crash is None else lines[max(crash - 4, 0) :][:_EVIDENCE_LINES])


def known_cause(text: str) -> Finding | None:
    from torchrig.explain.logs import explain  # Slow to import, and needed only after a failure.

    return next((finding for finding in explain(text) if finding.severity == "error"), None)
