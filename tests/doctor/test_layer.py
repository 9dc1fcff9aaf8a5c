"""Damaged files, and packages that do not go together."""

import os
import shutil

import pytest

from support.patient import codes, plant
from torchrig.dist.distributions import PLACEHOLDER

ROCM = {"version": "2.5.0+rocm6.2", "hip": "6.2.41133"}


def test_an_environment_without_torch(patient):
    assert codes(patient.examine()) == ["torch-missing"]


def test_a_python_that_does_not_start(patient, tmp_path):
    (finding,) = patient.examine(variables={"PYTHONHOME": tmp_path})
    assert finding.code == "python-broken"
    assert "PYTHONHOME" in finding.hint


@pytest.mark.skipif(os.name == "nt", reason="a Windows environment's Python is not a link")
def test_a_python_whose_base_is_gone(patient):
    patient.python.unlink()
    patient.python.symlink_to("/gone/bin/python")
    assert codes(patient.examine()) == ["python-broken"]


def test_files_of_another_build_under_the_old_metadata(patient):
    patient.torch("2.5.0+cu124", metadata="2.5.0+rocm6.2", cuda="12.4")
    assert codes(patient.examine()) == ["torch-replaced"]


def test_r03_two_tritons_own_one_folder(patient):
    patient.torch(**ROCM, requires=["pytorch-triton-rocm==3.1.0"])
    patient.install("pytorch-triton-rocm", "3.1.0", {"triton/__init__.py": "# rocm"})
    assert patient.examine() == []
    patient.install("triton", "3.3.0")
    (finding,) = patient.examine()
    assert (finding.code, finding.severity) == ("folder-clash", "error")
    assert "uninstall pytorch-triton-rocm triton" in finding.hint


def test_r03_stock_triton_in_place_of_the_vendors(patient):
    patient.torch(**ROCM, requires=["pytorch-triton-rocm==3.1.0"])
    patient.install("triton", "3.3.0")
    (finding,) = patient.examine()
    assert finding.code == "runtime-package-mismatch"
    assert "triton 3.3.0" in finding.message


def test_a_placeholder_and_a_namespace_own_nothing(patient):
    patient.torch(**ROCM)
    patient.install("triton-rocm", "3.1.0", {"triton/__init__.py": ""})
    patient.install("triton", "3.1.0", {"triton-3.1.0.dist-info/INSTALLER": PLACEHOLDER})
    for name in ("nvidia-cublas-cu12", "nvidia-cufft-cu12", "backports-a", "backports-b"):
        patient.install(name, "1.0", {f"{name.partition('-')[0]}/__init__.py": ""})
    assert patient.examine() == []


def test_two_cuda_generations_write_one_library(patient):
    patient.torch()
    for name in ("nvidia-nccl-cu12", "nvidia-nccl-cu13"):
        patient.install(name, "2.27.5", {"nvidia/nccl/lib/libnccl.so.2": name})
    assert codes(patient.examine()) == ["folder-clash"]


def test_missing_code_is_damage_and_missing_headers_are_not(patient):
    patient.torch(files={"torch/lib/libtorch_cpu.so": "", "torch/include/a.h": "", "torch/test/t.py": ""})
    shutil.rmtree(patient.site / "torch/include")
    shutil.rmtree(patient.site / "torch/test")
    assert patient.examine() == []
    (patient.site / "torch/lib/libtorch_cpu.so").unlink()
    (finding,) = patient.examine()
    assert finding.code == "files-missing"
    assert "torch/lib/libtorch_cpu.so" in finding.evidence


def test_metadata_without_the_package(patient):
    patient.torch()
    shutil.rmtree(patient.site / "torch")
    assert codes(patient.examine()) == ["files-missing"]


@pytest.mark.parametrize(
    ("name", "version", "requires", "reason"),
    [
        ("torchvision", "0.20.1+cu124", ["torch==2.5.1+cu124"], "needs torch==2.5.1+cu124"),
        ("torchvision", "0.19.0+cu124", ["torch (==2.4.0)"], "cu124 build"),
        ("torchvision", "0.19.0+cpu", [], "cpu build"),
        ("torchaudio", "2.5.1", [], "torchaudio 2.4"),
    ],
)
def test_r18_a_family_from_different_builds(patient, name, version, requires, reason):
    patient.torch("2.4.0+cu121", cuda="12.1")
    patient.install(name, version, requires=requires)
    (finding,) = patient.examine(may_import=False)
    assert (finding.code, finding.severity) == ("family-mismatch", "error")
    assert reason in finding.message


def test_versions_that_differ_by_design(patient):
    patient.torch("2.12.0a0+rocm7.13.0a20260501", hip="7.13")
    patient.install("torchvision", "0.27.0a0+rocm7.13.0a20260501", requires=["torch"])
    patient.install("torchaudio", "2.11.0.2+rocm7.13.0a20260501", requires=["torch>=2.11"])
    patient.install("peft", "1.0", requires=["torch>=2.12", 'torch<2; extra == "old"', "not a requirement ("])
    assert patient.examine(may_import=False) == []


def test_r18_metadata_and_the_import_tell_of_one_fault_once(patient):
    patient.torch()
    broken = {"torchvision/__init__.py": "raise RuntimeError(\n'operator torchvision::nms ' + 'does not exist')"}
    patient.install("torchvision", "0.20.1", broken, ["torch==2.5.1"])
    (finding,) = patient.examine()
    assert finding.code == "family-mismatch"
    assert "torchvision::nms does not exist" in finding.evidence


def test_r19_numpy_2_under_an_old_torch(patient):
    patient.torch("2.2.2+cpu")
    patient.install("numpy", "2.1.0")
    (finding,) = patient.examine(may_import=False)
    assert finding.code == "numpy-abi"
    assert "numpy<2" in finding.hint


def test_r19_numpy_that_only_the_round_trip_shows_to_be_wrong(patient):
    patient.torch(then="from_numpy = fail('Numpy is not available')")
    patient.install("numpy", "2.1.0", {"numpy/__init__.py": "ones = lambda size: size"})
    assert codes(patient.examine()) == ["numpy-abi"]


@pytest.mark.parametrize(
    ("name", "version", "requires", "code"),
    [
        ("flash-attn", "2.7.4+cu12torch2.4cxx11abifalse", ["torch"], "extension-mismatch"),
        ("xformers", "0.0.28", ["torch==2.5.1"], "extension-mismatch"),
        ("unsloth", "1.0", ["torch<2.11"], "torch-conflict"),
    ],
)
def test_a_package_for_another_torch(patient, name, version, requires, code):
    patient.torch()
    patient.install(name, version, {f"{name}/_C.so": ""}, requires)
    assert codes(patient.examine(may_import=False)) == [code]


@pytest.mark.parametrize(
    ("torch", "transformers", "expected"),
    [
        ("2.5.1", "5.10.1", ["transformers-too-new"]),
        ("2.6.0", "5.10.1", ["transformers-too-new"]),
        ("2.5.1", "5.27.1", ["transformers-too-new"]),
        ("2.3.1", "5.9.0", ["transformers-too-new"]),
        ("2.5.1", "4.46.3", []),
        ("2.13.0", "5.10.1", []),
    ],
)
def test_a_transformers_that_this_torch_cannot_run(patient, torch, transformers, expected):
    patient.torch(torch)
    patient.install("transformers", transformers, requires=['torch>=2.4; extra == "torch"'])
    assert codes(patient.examine(may_import=False)) == expected


def test_r23_transformers_refuses_pickles_on_torch_2_5(patient):
    patient.torch("2.5.1")
    patient.install("transformers", "4.52.3")
    (finding,) = patient.examine()
    assert finding.code == "transformers-torch-load"
    assert "safetensors" in finding.hint


def test_odd_metadata_does_not_stop_the_checks(patient):
    patient.torch()
    plant(patient.site, {"odd-x.y.dist-info/METADATA": b"\xff\nRequires-Dist: torch=?\n", "old-1.egg-info": "\0"})
    patient.install("transformers", "unknown", requires=["odd>=1"])
    assert codes(patient.examine(may_import=False)) == ["dependency-version"]
