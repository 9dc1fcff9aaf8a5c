"""Running a check in a generation, and keeping those of its components."""

from __future__ import annotations

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from torchrig.base import child_python, console, process
from torchrig.base.errors import RigError
from torchrig.base.files import sha256_of
from torchrig.base.settings import Settings
from torchrig.prove import child
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import ComponentCheck, Receipt
from torchrig_runtime import component_check


@dataclass(frozen=True)
class Ending:
    code: int | None  # None: it hung.
    stdout: str = ""
    stderr: str = ""
    how: str = ""  # As in "crashed (Segmentation fault)".

    @property
    def last_line(self) -> str:
        return component_check.last_line(self.stdout)


def folder_in(prefix: Prefix) -> Path:
    return prefix.own_files / "components"


def keep_script(prefix: Prefix, package: str, script: Path) -> str:
    """Copy the check into the prefix, where a later proof finds it without the manifest. Returns its name."""
    name = f"check-{package}-{sha256_of(script)[:8]}.py"
    folder_in(prefix).mkdir(exist_ok=True)
    if not (folder_in(prefix) / name).exists():
        shutil.copyfile(script, folder_in(prefix) / name)
    return name


def device_of(receipt: Receipt, *, on_gpu: bool) -> str:
    return {"cuda": "cuda", "rocm": "cuda", "mps": "mps"}.get(receipt.backend, "cpu") if on_gpu else "cpu"


def execute(
    command: process.Command, generation: Generation, receipt: Receipt, seconds: float, folder: Path | None = None
) -> Ending:
    """Run any check with the generation's variables; by default in an empty folder."""
    with tempfile.TemporaryDirectory(prefix="torchrig-check-", ignore_cleanup_errors=True) as scratch:
        env = component_check.environment(child.environment_for(generation, receipt), scratch)
        reply = child_python.ask(command, seconds, env, cwd=folder or Path(scratch))
    finished = reply.finished
    return Ending(None if finished.timed_out else finished.returncode, finished.stdout, finished.stderr, reply.ending)


def run(
    name: str, script: str, generation: Generation, receipt: Receipt, settings: Settings, device: str
) -> ComponentCheck:
    with console.step(f"Checking {name} on the {'CPU' if device == 'cpu' else 'GPU'}"):
        command: process.Command = [generation.python, _path_of(script, generation), device]
        ending = execute(command, generation, receipt, settings.smoke_timeout)
    outcome = component_check.outcome(device, ending.code, ending.stdout, ending.stderr, ending.how)
    evidence = child.evidence(outcome.get("output", ""))
    return ComponentCheck(name, device, script, outcome["status"], outcome["detail"], evidence)


def _path_of(script: str, generation: Generation) -> Path:
    return folder_in(Prefix(generation.path.parents[1])) / script


def scripts(generation: Generation, receipt: Receipt) -> dict[str, str]:
    """The path of each installed component's check, by the component's name."""
    return {check.name: str(_path_of(check.script, generation)) for check in _of_installed(receipt)}


def rerun(generation: Generation, receipt: Receipt, settings: Settings, *, on_gpu: bool) -> list[ComponentCheck]:
    """Check each installed component again, as on a GPU node after an install on a login node."""
    device = device_of(receipt, on_gpu=on_gpu)
    return [run(check.name, check.script, generation, receipt, settings, device) for check in _of_installed(receipt)]


def _of_installed(receipt: Receipt) -> list[ComponentCheck]:
    return [state.check for state in receipt.components.values() if state.status == "installed" and state.check]


def error(detail: str, evidence: str) -> RigError:
    cause = child.known_cause(evidence)
    hint = cause.hint if cause and cause.hint else "mend what it reports above"
    return RigError("check-failed", f"its check failed: {detail}", hint, evidence=evidence)
