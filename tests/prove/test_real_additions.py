"""Real packages from the package index, added to the `cpu` recipe with real torch."""

import subprocess
import sys

import pytest

from scripts import planted_faults
from support import machines
from support.tool import Tool
from support.wheels import real_torch_wheel
from torchrig.dist.target import host_platform

pytestmark = [pytest.mark.slow, pytest.mark.skipif(host_platform() != "linux-x86_64", reason="wheels for Linux")]
PURE = ["accelerate", "datasets", "diffusers", "einops", "librosa", "lightning", "peft", "tensorboard"]
COMPILED = ["matplotlib", "numba", "opencv-python-headless", "pandas", "scikit-learn", "sentencepiece", "wandb"]
OPTIONAL_CUDA = ["bitsandbytes", "deepspeed", "onnxruntime", "torchao", "xgboost"]


@pytest.fixture(scope="module")
def tool(tmp_path_factory):
    folder = tmp_path_factory.mktemp("real")
    (folder / "vendor").mkdir()
    (folder / "vendor" / real_torch_wheel().name).symlink_to(real_torch_wheel())
    made = Tool(folder / "home")
    made("--recipe", "cpu", "--machine", machines.named(folder, "no-gpu"), "--vendor-index", folder / "vendor")
    return made


def refusal(tool, *arguments):
    error = tool("add", *arguments, "--json", code=1).json["error"]
    assert error["code"] == "addition-misfit", error
    return error


def published(requirement, folder):
    subprocess.run([sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder, requirement], check=True)
    return next(folder.glob("*.whl"))


def test_a_torchcodec_for_another_torch_is_stopped_by_name_and_as_a_file(tool, tmp_path):
    assert "torchcodec>=0.12" in tool("add", "torchcodec==0.7.0", "--json", code=1).json["error"]["hint"]
    error = refusal(tool, published("torchcodec==0.7.0", tmp_path))
    assert "torchcodec 0.7.0" in error["message"] and "torchcodec>=0.12" in error["hint"]
    assert "torchcodec" not in tool("run", "--", "pip", "freeze").stdout


def test_a_torchao_that_imports_without_its_kernels_is_stopped(tool, tmp_path):
    assert "without its compiled kernels" in refusal(tool, published("torchao==0.16.0", tmp_path))["message"]


@pytest.mark.parametrize("name", ["bitsandbytes", "peft"])
def test_a_planted_fault_is_stopped(tool, tmp_path, name):
    faulty = planted_faults.in_wheel(published(name, tmp_path), name, tmp_path / "faulty")
    assert "differs from plain torch" in refusal(tool, faulty)["message"]


def test_twenty_popular_packages_raise_no_alarm(tool):
    wanted = [*PURE, *COMPILED, *OPTIONAL_CUDA]
    answer = tool("add", *wanted, "--json", timeout=3600).json
    seen = {each["name"]: each for each in answer["additions"]}
    assert answer["status"] == "proven" and set(wanted) <= set(seen)
    assert [each for each in seen.values() if each["status"] != "pass"] == []
    checked = ("bitsandbytes", "deepspeed", "onnxruntime", "peft", "torchao")
    assert all("match" in seen[name]["detail"] for name in checked)
    findings = [*answer["findings"], *tool("doctor", "--json", code=None).json["findings"]]
    assert [finding for finding in findings if finding["severity"] != "note"] == []
