"""The trial of a long build's compilers."""

import subprocess
import sys

import pytest

from support.needs import program
from support.patient import plant
from support.stack import Site, statuses
from torchrig.components import compiler_trial, toolchain

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(sys.platform == "win32", reason="there is no trial on Windows")]


def test_a_long_build_waits_for_a_hipcc_that_knows_its_gpu(tool, tmp_path):
    site = Site(tmp_path / "site")
    site.component("attention", build={"hours": 12, "needs": ["rocm"]})
    refusal = "clang: error: invalid target ID 'gfx942'"
    script = f'#!/bin/sh\ncase "$*" in *=gfx942*) echo "{refusal}" >&2; exit 1;; esac\n'
    hipcc = plant(tmp_path, {"rocm/bin/hipcc": script}) / "rocm/bin/hipcc"
    hipcc.chmod(0o755)
    env = {"ROCM_HOME": str(tmp_path / "rocm")}

    state = site.install(tool, env=env).json["components"]["attention"]

    assert (state["status"], site.builds()) == ("pending", [])
    assert refusal in state["reason"]
    hipcc.write_text("#!/bin/sh\n", encoding="utf-8")
    assert statuses(site.install(tool, env=env)) == {"attention": "installed"}


@pytest.mark.parametrize(("flags", "cause"), [("", None), ("-nostdinc++", "cmath"), ("-lnot-there", "error")])
def test_a_real_compiler_has_to_compile_and_link(flags, cause):
    failures = compiler_trial.failures(["compiler"], {"CXX": f"{program('c++')} {flags}"})
    assert [cause in failure for failure in failures] == [True] * bool(cause)


def test_a_real_nvcc_has_to_know_the_gpu():
    if not (cuda := toolchain.cuda_root()):
        pytest.skip("there is no CUDA toolkit")
    known = subprocess.check_output([cuda / "bin/nvcc", "--list-gpu-code"], encoding="utf-8").split()[0]
    assert compiler_trial.failures(["cuda"], {"TORCH_CUDA_ARCH_LIST": f"{known[3:-1]}.{known[-1]}+PTX"}) == []
    (failure,) = compiler_trial.failures(["cuda"], {"TORCH_CUDA_ARCH_LIST": "2.0"})
    assert "sm_20" in failure and "compute_20" in failure
