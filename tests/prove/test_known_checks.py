"""The shipped checks on real torch, with stand-ins that fail as the real packages do."""

import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.patient import plant
from torchrig.audit.model import PackageAudit
from torchrig.dist.layers import TRITON_NAMES
from torchrig.prove import known_checks
from torchrig.prove.additions import Trial
from torchrig.prove.checks import Ending

NO_FFMPEG = "FFmpeg version 8:\nOSError: Could not find module 'libtorchcodec_core8.dll' (or one of its dependencies)"
OTHER_TORCH = "FFmpeg version 7:\nOSError: [WinError 127] The specified procedure could not be found"


def verdict(name, ending, audit=None, backend="cpu"):
    receipt = SimpleNamespace(gpu=None, backend=backend, versions=lambda: {name: "1.0"})
    audits = {name: audit} if audit else {}
    return Trial(None, receipt, None, [name], audits, known={name: Path()}, endings={name: ending}).verdict(name)


def checked(name, folder, files):
    command = [sys.executable, known_checks.load()[name].path, "cpu"]
    environment = os.environ | {"PYTHONPATH": str(plant(folder, files))}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")
    return verdict(name, Ending(done.returncode, done.stdout, done.stderr))


def test_every_script_is_listed_and_every_triton_for_a_cuda_device_has_a_check():
    checks = known_checks.load()
    assert {check.path for check in checks.values()} == set(checks["peft"].path.parent.glob("*.py"))
    assert set(TRITON_NAMES) - set(checks) == {"pytorch-triton-xpu"}


@pytest.mark.parametrize(("code", "status"), [(0, "warn"), (77, "fail")])
def test_on_a_login_node_kernels_for_another_card_only_warn_if_the_check_passes_without_them(code, status):
    audit = PackageAudit("torchao", "1.0", runs=False, why="is built for sm_90a", torch_extension=True)
    assert verdict("torchao", Ending(code, "seen"), audit, "cuda").status == status


def test_a_triton_that_cannot_build_its_own_helper_only_warns():
    error = "subprocess.CalledProcessError: Command '['/usr/bin/gcc', '/tmp/x/cuda_utils.c']' returned non-zero exit"
    assert verdict("triton", Ending(1, "", f"Traceback (most recent call last):\n{error}")).status == "warn"


@pytest.mark.heavy
@pytest.mark.parametrize(("causes", "status"), [(NO_FFMPEG, "warn"), (f"{NO_FFMPEG}\n{OTHER_TORCH}", "fail")])
def test_torchcodec_on_windows_tells_a_missing_ffmpeg_from_another_torch(tmp_path, causes, status):
    message = f"Could not load libtorchcodec. Likely causes:\n{causes}"
    seen = checked("torchcodec", tmp_path, {"torchcodec/__init__.py": f"raise RuntimeError({message!r})"})
    assert (seen.status, "FFmpeg" in seen.detail) == (status, status == "warn")


@pytest.mark.heavy
def test_an_xformers_that_only_logs_its_lost_kernels_fails(tmp_path):
    library = "_cpp_library_load_exception = Exception('xFormers was built for PyTorch 2.8.0')"
    files = {"xformers/__init__.py": "from . import _cpp_lib", "xformers/_cpp_lib.py": library}
    seen = checked("xformers", tmp_path, files | {"xformers/ops.py": "memory_efficient_attention = None"})
    assert seen.status == "fail" and "built for PyTorch 2.8.0" in seen.detail
