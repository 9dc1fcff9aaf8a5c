"""A torch, or a package beside it, that fails when it is run."""

import ast
import os
from pathlib import Path

import pytest

from support.patient import A100, STRIX_HALO, codes, machine
from torchrig.doctor import probe_script

pytestmark = pytest.mark.heavy  # Each case starts Python several times.
CUDA = {"version": "2.13.0+cu130", "cuda": "13.0", "archs": "sm_80"}
PROBES = ["torch-import", "torch-gpu", "addons"]


@pytest.mark.parametrize(
    ("code", "expected", "evidence"),
    [
        ("raise ValueError('odd')", "torch-import", "ValueError: odd"),
        ("raise SystemExit(0)", "torch-import", "SystemExit"),
        ("import os; os._exit(0)", "torch-crashes", "exit code 0"),
        ("import ctypes; ctypes.CDLL('libcudnn.so.0')", "library-missing", "libcudnn.so.0"),
        ("import ctypes; ctypes.string_at(0)", "torch-crashes", "__init__.py"),
    ],
)
def test_an_import_that_fails(patient, code, expected, evidence):
    if os.name == "nt" and "ctypes" in code:
        pytest.skip("Windows turns these into other errors")
    patient.torch(then=code)
    (finding,) = patient.examine()
    assert (finding.code, finding.severity) == (expected, "error")
    assert evidence in finding.evidence


def test_a_hang_ends_at_the_limit_and_the_other_checks_still_run(patient):
    patient.torch(then="import time; time.sleep(600)")
    findings = patient.examine(variables={"RCCL_TRANSPORT": "SHM"}, timeout=0.3)
    assert codes(findings) == ["torch-hangs", "variable-unread"]


def test_chatter_and_a_hang_at_exit_are_harmless(patient):
    patient.torch(then="import atexit, os, time; os.write(1, b'{\\xff banner'); atexit.register(time.sleep, 600)")
    assert patient.examine() == []


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ("", []),
        ("cuda.is_available = lambda: False", ["no-gpu-visible"]),
        (
            "cuda.is_available = lambda: print('NVIDIA driver on your system is too old', file=sys.stderr)",
            ["driver-too-old"],
        ),
        ("ones = fail('CUDA error: no kernel image is available for execution on the device')", ["no-kernels"]),
        ("_Anything.item = lambda self: 0", ["gpu-step-failed"]),
    ],
)
def test_a_kernel_is_launched(patient, fault, expected):
    patient.torch(**CUDA, then=fault)
    assert codes(patient.examine(machine(A100, recorded=False), checks=PROBES)) == expected


def test_r11_only_a_batchnorm_reaches_miopen(patient):
    said = "MIOpen: Error [BuildHip] HIPRTC status = HIPRTC_ERROR_COMPILATION (6)"
    patient.torch("2.13.0+rocm10.0.0", hip="7.15", then=f"randn = fail({said!r})")
    (finding,) = patient.examine(machine(STRIX_HALO, os="windows", recorded=False), checks=PROBES)
    assert finding.code == "miopen-compile"
    assert "cudnn.enabled" in finding.hint


def test_r16_the_library_that_imports_distributed_is_named(patient):
    c10d = {"torch/_C.py": "", "torch/c10d.py": "from torch._C._distributed_c10d import Work"}
    patient.torch(files=c10d, then="sys.modules['torch.distributed'].is_available = lambda: False")
    patient.install("transformers", "4.55.0", {"transformers/__init__.py": "import torchao"})
    patient.install("torchao", "0.17.0", {"torchao/__init__.py": "import torch.c10d"})
    (finding,) = patient.examine()
    assert (finding.code, finding.severity) == ("no-distributed", "error")
    assert "torchao uses it" in finding.message


def test_one_addon_that_crashes_does_not_hide_another(patient):
    patient.torch()
    patient.install("xformers", "1", {"xformers/__init__.py": "import os; os._exit(3)"})
    patient.install("deepspeed", "1", {"deepspeed/__init__.py": "raise KeyError('x')"})
    patient.install("torchao", "1")
    assert [finding.message.split()[0] for finding in patient.examine()] == ["xformers", "deepspeed"]


def test_an_addon_that_needs_a_driver_is_not_blamed_on_a_login_node(patient):
    patient.torch(**CUDA)
    patient.install("xformers", "1", {"xformers/__init__.py": "raise ImportError('libcuda.so.1: cannot open')"})
    assert patient.examine() == []


def test_nothing_is_written(patient, tmp_path):
    patient.torch(then="import os; open(os.environ['TRITON_CACHE_DIR'] + '/kernel', 'w').close()")
    before = sorted(tmp_path.rglob("*"))
    assert patient.examine(variables={"TRITON_CACHE_DIR": tmp_path}) == []
    assert sorted(tmp_path.rglob("*")) == before


def test_the_probe_is_plain_enough_for_python_3_6():
    tree = ast.parse(Path(probe_script.__file__).read_text(encoding="utf-8"), feature_version=(3, 6))
    assert [node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)] == ["collections.abc"]
