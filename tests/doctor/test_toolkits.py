"""A GPU without its toolkit."""

import pytest

from support.patient import A100, MI300X, machine
from torchrig.explain.logs import explain

MISSING = "CUDA_HOME does not exist, unable to compile CUDA op(s)"


@pytest.mark.parametrize("line", [MISSING, "CUDA_HOME environment variable is not set. Please set it"])
def test_a_log_that_asks_for_cuda_home_may_mean_rocm_home(line):
    (finding,) = explain(f"OSError: {line}")
    assert "ROCM_HOME" in finding.hint


@pytest.mark.parametrize(
    ("gpu", "build", "variable"),
    [(MI300X, {"hip": "6.2.41133"}, "ROCM_HOME"), (A100, {"cuda": "12.1"}, "CUDA_HOME")],
)
def test_deepspeed_is_said_to_lack_the_toolkit_of_this_torch(patient, gpu, build, variable):
    patient.torch("2.5.0", **build)
    patient.install("deepspeed", "0.15.4", {"deepspeed/__init__.py": f"raise Exception({MISSING!r})"})
    (finding,) = patient.examine(machine(gpu, recorded=False), checks=["addons"])
    assert [name for name in ("ROCM_HOME", "CUDA_HOME") if name in finding.hint] == [variable]
    assert "replaced" not in finding.message
