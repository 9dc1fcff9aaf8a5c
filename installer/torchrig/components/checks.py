"""Running a component's check in a generation."""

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
from torchrig_runtime import component_check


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
    with (
        console.step(f"Checking {name} on the {'CPU' if device == 'cpu' else 'GPU'}"),
        tempfile.TemporaryDirectory(prefix="torchrig-check-", ignore_cleanup_errors=True) as scratch,
    ):
        env = component_check.environment(child_environment(generation, receipt), scratch)
        command: process.Command = [generation.python, _path_of(script, generation), device]
        finished = process.run(command, env=env, cwd=Path(scratch), timeout=settings.smoke_timeout)
    ending = child.Answer({}, "", finished, settings.smoke_timeout).ending()
    outcome = component_check.outcome(device, finished.returncode, finished.stdout, finished.stderr, ending)
    return {"name": name, "device": device, "script": script} | with_evidence(outcome)


def with_evidence(outcome: dict[str, str]) -> dict[str, str]:
    """A failed check's output, cut to what tells its cause."""
    kept = {key: value for key, value in outcome.items() if key != "output"}
    return kept | {"evidence": child.evidence(outcome["output"])} if "output" in outcome else kept


def _path_of(script: str, generation: Generation) -> Path:
    return folder_in(Prefix(generation.path.parents[1])) / script


def scripts(generation: Generation, receipt: Receipt) -> dict[str, str]:
    """The path of each installed component's check, by the component's name."""
    installed = (state for state in receipt.components.values() if state["status"] == "installed")
    return {state["name"]: str(_path_of(state["check"]["script"], generation)) for state in installed}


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
