"""The user's own proof: the script of `install --check`."""

from __future__ import annotations

import os
import sys
from dataclasses import replace
from pathlib import Path

from torchrig.base import console, hints
from torchrig.base.errors import Finding, InputError, RigError
from torchrig.base.settings import Settings
from torchrig.prove import checks, child
from torchrig.prove.checks import Ending
from torchrig.store.generation import Generation
from torchrig.store.receipt import OwnCheck, Receipt

_SHELL_SUFFIXES = (".sh", ".bash", ".sbatch", ".bat", ".cmd", ".ps1")


def require(script: str, *, named_now: bool) -> None:
    """Raises before anything is built if the script cannot be run."""
    path, error = Path(script), InputError if named_now else RigError
    if not os.path.isfile(path):
        install = hints.tool_command("install")
        hint = f"put it back, name another with `{install} --check SCRIPT`, or forget it with `{install} --no-check`"
        raise error("check-missing", f"your check {script} is not a file", "correct its path" if named_now else hint)
    if path.suffix in _SHELL_SUFFIXES and not _is_program(path):
        raise error("check-missing", f"your check {script} cannot be run", "make it executable, or name a Python file")


def _is_program(path: Path) -> bool:
    if sys.platform == "win32":
        return path.suffix.lower() in (".bat", ".cmd", ".exe")
    return path.suffix != ".py" and os.access(path, os.X_OK)


def command(script: str, generation: Generation) -> list[str]:
    """It gets no argument, so that a training script with a parser of its own serves as it is."""
    return [script] if _is_program(Path(script)) else [str(generation.python), script]


def run(script: str, generation: Generation, receipt: Receipt, settings: Settings) -> OwnCheck:
    """It runs in its own folder, on the receipt's GPU."""
    if not os.path.isfile(script):
        return OwnCheck(script, "fail", "there is no such file")
    try:
        with console.step(f"Running your check {script}"):
            folder, seconds = Path(script).parent, settings.smoke_timeout
            ending = checks.execute(command(script, generation), generation, receipt, seconds, folder)
    except RigError as error:
        return OwnCheck(script, "fail", str(error))
    return outcome(script, ending, receipt)


def outcome(script: str, ending: Ending, receipt: Receipt) -> OwnCheck:
    seen = OwnCheck(script, "pass", ending.last_line, receipt.gpu.label if receipt.gpu else "")
    if ending.code == 0:
        return seen
    output = f"{ending.stdout}\n{ending.stderr}"
    said = output.strip().rpartition("\n")[2][:300] if ending.code == 1 else ""
    return replace(seen, status="fail", detail=said or f"it {ending.how}", evidence=child.evidence(output))


def failure(check: OwnCheck) -> Finding:
    hint = f"mend what it reports; `{hints.tool_command('install', '--no-check')}` forgets the script"
    if check.detail.startswith("it hung"):
        hint += ". If it only takes longer, raise TORCHRIG_SMOKE_TIMEOUT (seconds)"
    return Finding(
        "own-check-failed", "error", f"your check {check.script} failed: {check.detail}", hint, check.evidence
    )


def waiting(check: OwnCheck) -> Finding:
    message = f"your check {check.script} has not run, as there is no GPU here"
    return Finding(
        "own-check-waits", "warning", message, "`torchrig smoke` on a GPU, or `torchrig check-cluster`, runs it"
    )
