"""Running a component's check in a generation.

A check is a script that takes the device, `cuda` or `cpu`, and runs in an empty folder. It exits 0 if it passes
and 77 if it needs a GPU to go further; its last line says what it saw.
"""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path
from typing import Any

from torchrig import console, process
from torchrig.activate.variables import child_environment
from torchrig.components.manifest import Manifest
from torchrig.errors import RigError
from torchrig.files import sha256_of
from torchrig.prove import child
from torchrig.settings import Settings
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import Receipt

_NEEDS_A_GPU = 77
# A check is one process, whatever job it is started from.
_RANK_VARIABLES = ("RANK", "LOCAL_RANK", "WORLD_SIZE", "LOCAL_WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE")


def folder_in(prefix: Prefix) -> Path:
    return prefix.own_files / "components"


def keep_script(prefix: Prefix, manifest: Manifest) -> str:
    """Copy the check into the prefix, where a later proof finds it without the manifest. Returns its name."""
    name = f"check-{manifest.package}-{sha256_of(manifest.check)[:8]}.py"
    folder_in(prefix).mkdir(exist_ok=True)
    if not (folder_in(prefix) / name).exists():
        shutil.copyfile(manifest.check, folder_in(prefix) / name)
    return name


def device_of(receipt: Receipt, *, on_gpu: bool) -> str:
    return {"cuda": "cuda", "rocm": "cuda", "mps": "mps"}.get(receipt.backend, "cpu") if on_gpu else "cpu"


def run(
    name: str, script: str, generation: Generation, receipt: Receipt, settings: Settings, device: str
) -> dict[str, Any]:
    """The outcome, in the form of a smoke check. One that fails also has its `evidence`."""
    path = folder_in(Prefix(generation.path.parents[1])) / script
    env = {key: value for key, value in child_environment(generation, receipt).items() if key not in _RANK_VARIABLES}
    with (
        console.step(f"Checking {name} on the {'CPU' if device == 'cpu' else 'GPU'}"),
        tempfile.TemporaryDirectory(prefix="torchrig-check-", ignore_cleanup_errors=True) as scratch,
    ):
        env["TRITON_CACHE_DIR"] = scratch
        command: process.Command = [generation.python, path, device]
        finished = process.run(command, env=env, cwd=Path(scratch), timeout=settings.smoke_timeout)
    outcome = {"name": name, "device": device, "script": script}
    if finished.ok or (finished.returncode == _NEEDS_A_GPU and device == "cpu"):
        return outcome | {"status": "pass" if finished.ok else "skip", "detail": _last_line(finished.stdout)}
    output = f"{finished.stdout}\n{finished.stderr}"
    ending = child.Answer({}, output, finished, settings.smoke_timeout).ending()
    detail = _last_line(output) if finished.returncode == 1 else ""
    return outcome | {"status": "fail", "detail": detail or f"it {ending}", "evidence": child.evidence(output)}


def rerun(generation: Generation, receipt: Receipt, settings: Settings, *, on_gpu: bool) -> dict[str, dict[str, Any]]:
    """Check each installed component again, as on a GPU node after an install on a login node. By package."""
    device = device_of(receipt, on_gpu=on_gpu)
    return {
        package: run(state["name"], state["check"]["script"], generation, receipt, settings, device)
        for package, state in receipt.components.items()
        if state["status"] == "installed"
    }


def error(outcome: dict[str, Any]) -> RigError:
    cause = child.known_cause(outcome["evidence"])
    message = f"its check failed: {outcome['detail']}"
    hint = cause.hint if cause and cause.hint else "mend what it reports above"
    return RigError("check-failed", message, hint, evidence=outcome["evidence"])


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:300]
