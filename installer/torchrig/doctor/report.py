"""The file that goes with a bug report: what a maintainer needs, without names or secrets."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from torchrig import __version__
from torchrig.base.errors import InputError
from torchrig.base.files import read_user_text, write_atomic
from torchrig.base.records import to_json
from torchrig.base.redact import redact_values
from torchrig.doctor.context import CheckContext
from torchrig.explain.privacy import Anonymiser, is_secret
from torchrig.machine.recording import Recording

REPORT_FORMAT = 1
_KIND = "torchrig-doctor-report"
# Only variables that bear on torch are copied, so that an unforeseen secret cannot be.
_VARIABLES = (
    *("CUDA_", "HIP_", "ROCR_", "ROCM_", "HSA_", "GPU_", "MIOPEN_", "BNB_", "TRITON_"),
    *("NCCL_", "RCCL_", "GLOO_", "FI_"),
    *("TORCH", "PYTORCH_", "PYTHON", "HF_HOME", "HF_HUB_", "LD_", "PATH", "TMPDIR", "VIRTUAL_ENV", "CONDA_PREFIX"),
    *("SLURM_GPUS", "SLURM_JOB_GPUS", "SLURM_STEP_GPUS", "SLURM_JOB_NUM_NODES", "SLURM_NTASKS", "UV_NO_SYNC"),
)


def _read(path: Path) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError, InputError):
        content = json.loads(read_user_text(path, "report"))
        return content if isinstance(content, dict) and content.get("kind") == _KIND else None
    return None


def check_destination(path: Path) -> None:
    """Refuse, before any slow work, to write over anything but an earlier report."""
    if path.exists() and not (path.is_file() and (path.stat().st_size == 0 or _read(path))):
        raise InputError("report-exists", f"{path} exists and is not a report", "give --report a new file name")


def write(path: Path, answer: dict[str, Any], context: CheckContext, recording: Recording) -> None:
    environment = context.examined
    receipt = environment.receipt if environment else None
    details = {
        **answer,
        "recorded_machine": recording.files,
        "variables": {
            name: value
            for name, value in sorted(context.variables.items())
            if name.startswith(_VARIABLES) and not is_secret(name)
        },
        "sys_path": list(map(str, environment.path)) if environment else [],
        "receipt": receipt
        and {"recipe": receipt.recipe_name, "status": receipt.status, "smoke": to_json(receipt.smoke)},
    }
    if context.machine.os == "linux" and not context.machine.recorded:
        host = context.shell_host
        details["host"] = {"memlock": host.memlock, "rdma_devices": host.rdma_devices}
    # Versions are left as they are: 10.3.5.147 is cuRAND's and not an address.
    packages = {dist.name: dist.version for dist in environment.installed.values()} if environment else {}
    head = {"kind": _KIND, "format": REPORT_FORMAT, "torchrig": __version__}
    anonymous = redact_values(details, Anonymiser(context.variables).text)
    content = head | anonymous | {"packages": dict(sorted(packages.items()))}
    write_atomic(path, json.dumps(content, indent=1) + "\n")


def recorded_machine(path: Path) -> Recording:
    """The machine inside a report."""
    content = _read(path) or {}
    files = content.get("recorded_machine")
    if not isinstance(files, dict) or not all(isinstance(text, str) for text in files.values()):
        hint = "give --machine a folder from `detect --save`, or a file from `doctor --report`"
        raise InputError("bad-machine", f"{path} is not a report", hint)
    if content.get("format") != REPORT_FORMAT:
        raise InputError("newer-format", f"{path} was written by another torchrig", "upgrade torchrig")
    return Recording(files, path)
