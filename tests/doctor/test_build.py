"""A build that does not fit the machine."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from support.patient import A100, GTX_1060, MI300X, RAPHAEL, RX_6600, RX_7900, STRIX_HALO, codes, machine, plant
from torchrig.dist import torch_build
from torchrig.doctor.examine import examine

CU130 = {"version": "2.14.0+cu130", "cuda": "13.0", "archs": "sm_75 sm_80 sm_90 sm_120"}
CU126 = {"version": "2.14.0+cu126", "cuda": "12.6", "archs": "sm_50 sm_60 sm_70 sm_80 sm_90"}
ROCM = {"version": "2.9.1+rocm6.4", "hip": "6.4.43484", "archs": "gfx90a gfx942:xnack- gfx1030 gfx1100"}
DEVICE_EXTRA = ['amd-torch-device-gfx1151==2.13.0+rocm10.0.0; extra == "device-gfx1151"']


@pytest.mark.parametrize(
    ("files", "backend"),
    [
        ({"version.py": "__version__ = '2.8.0a0+gitfc14c65'\ncuda = None\nhip: Optional[str] = '6.4'\n"}, "rocm"),
        ({"version.py": '__version__ = "2.13.0"\r\ncuda: Optional[str] = "13.0"\r\nhip = None\r\n'}, "cuda"),
        ({"version.py": "__version__ = '2.5.0+rocm6.2'\ncuda = None\nhip = None\n"}, "cpu"),
        ({"version.py": "__version__ = '2.5.0'\n", "lib/libtorch_hip.so": ""}, "rocm"),
    ],
)
def test_a_build_is_judged_by_its_files(tmp_path, files, backend):
    assert torch_build.read(tmp_path) is None
    plant(tmp_path / "torch", files)
    assert torch_build.read(tmp_path).backend == backend


@pytest.mark.parametrize(
    ("build", "gpus"),
    [
        ({}, ()),
        ({}, (replace(RAPHAEL, arch="gfx90c"),)),
        (CU130, ()),
        (CU130, (A100, RAPHAEL)),
        (CU126, (GTX_1060,)),
        ({**CU126, "archs": "sm_80 compute_90"}, (replace(A100, arch="sm_120"),)),
        (ROCM, (MI300X,) * 8),
        (ROCM, (RX_7900, RAPHAEL)),
    ],
)
def test_a_build_that_fits_gets_no_warning(patient, build, gpus):
    patient.torch(**build)
    assert codes(patient.examine(machine(*gpus))) == []


def test_r01_a_cuda_torch_on_an_amd_machine_is_a_replaced_build(patient):
    patient.torch("2.9.1+cu128", metadata="2.9.1", cuda="12.8")
    (finding,) = patient.examine(machine(MI300X))
    assert (finding.code, finding.severity) == ("cuda-build-on-amd", "error")
    assert "replaced" in finding.message
    assert "install --recipe" in finding.hint


def test_r02_a_plain_torch_among_the_remains_of_a_rocm_one(patient):
    patient.torch("2.10.0+cpu", metadata="2.10.0")
    patient.install("rocm-sdk-core", "7.13.0")
    findings = patient.examine(machine(STRIX_HALO, os="windows"))
    assert codes(findings) == ["torch-replaced", "cpu-build-on-gpu"]
    assert "rocm-sdk-core 7.13.0" in findings[0].message
    assert "strix-halo" in findings[0].hint


def test_a_release_without_a_label_is_judged_by_its_cuda(patient):
    patient.torch("2.9.1", cuda="12.8")
    assert codes(patient.examine(machine(GTX_1060), may_import=False)) == ["no-kernels"]


@pytest.mark.parametrize(
    ("build", "arch", "cpu", "expected"),
    [
        ({"version": "2.10.0+rocm7.0", "hip": "7.0.1"}, "gfx1151", "x86_64", False),
        ({"version": "2.13.0+rocm7.2", "hip": "7.2.1"}, "gfx1103", "x86_64", False),
        ({"version": "2.13.0+cu130", "cuda": "13.0"}, "sm_110", "aarch64", False),
        ({"version": "2.13.0+cu130", "cuda": "13.0"}, "sm_75", "aarch64", True),
        ({"version": "2.11.0+cu128", "cuda": "12.8"}, "sm_70", "x86_64", True),
    ],
)
def test_without_importing_torch_its_kernels_are_those_of_its_version_and_platform(patient, build, arch, cpu, expected):
    patient.torch(**build)
    gpu = replace(A100 if "cuda" in build else RX_7900, arch=arch)
    assert ("no-kernels" in codes(patient.examine(machine(gpu, cpu=cpu), may_import=False))) is expected


def test_a_marker_that_cannot_be_evaluated_does_not_stop_the_checks(patient):
    patient.torch("2.3.1+cpu")
    patient.install("odd", "1", requires=['torch; os_name ~= "posix"'])
    patient.install("torchvision", "0.20.1+cpu")
    assert codes(patient.examine(may_import=False)) == ["family-mismatch"]


@pytest.mark.parametrize(("recorded", "severity"), [(False, "note"), (True, "error")])
def test_the_cpu_recipe_was_chosen_for_this_machine_only(patient, recorded, severity):
    patient.torch()
    case = patient.case(machine(MI300X, recorded=recorded))
    case.examined.receipt = SimpleNamespace(backend="cpu")
    assert codes(examine(case, ["backend"]).findings, severity) == ["cpu-build-on-gpu"]


def test_a_rocm_torch_on_an_nvidia_machine(patient):
    patient.torch(**ROCM)
    assert codes(patient.examine(machine(A100))) == ["rocm-build-on-nvidia"]


@pytest.mark.parametrize("may_import", [True, False])
def test_r04_no_kernels_for_pascal(patient, may_import):
    patient.torch(**CU130)
    findings = patient.examine(machine(GTX_1060), may_import=may_import)
    assert codes(findings) == ["no-kernels"]
    assert "sm_61" in findings[0].message
    assert "sm_75" in findings[0].evidence


def test_one_unserved_card_among_others_is_a_warning_until_it_is_masked(patient):
    patient.torch(**CU130)
    assert codes(patient.examine(machine(A100, GTX_1060)), "warning") == ["no-kernels"]
    assert codes(patient.examine(machine(A100, GTX_1060), {"CUDA_VISIBLE_DEVICES": 0})) == []


def test_r04_a_uv_lock_would_undo_the_install(patient):
    patient.torch(**CU126)
    plant(patient.folder.parent, {"uv.lock": '[[package]]\r\nname = "torch"\r\nversion = "2.14.0"\r\n'})
    assert codes(patient.examine()) == ["uv-lock-reverts"]
    assert codes(patient.examine(variables={"UV_NO_SYNC": 1})) == []


def test_r05_a_driver_older_than_the_wheel(patient):
    patient.torch("2.1.0+cu121", cuda="12.1")
    (finding,) = patient.examine(machine(replace(A100, driver="470.182.03")))
    assert finding.code == "driver-too-old"
    assert finding.hint.index("--recipe cuda118") < finding.hint.index("newer driver")


def test_r06_compile_on_pascal(patient):
    patient.torch(**CU126)
    assert codes(patient.examine(machine(GTX_1060)), "note") == ["compile-unsupported"]
    assert patient.examine(machine(GTX_1060), {"TORCHDYNAMO_DISABLE": 1}) == []


def test_r07_the_integrated_gpu_comes_first(patient):
    patient.torch(**ROCM)
    (finding,) = patient.examine(machine(RAPHAEL, RX_7900))
    assert (finding.code, finding.severity) == ("integrated-gpu-first", "error")
    assert "HIP_VISIBLE_DEVICES" in finding.hint
    assert "1" in finding.hint
    assert patient.examine(machine(RAPHAEL, RX_7900), {"HIP_VISIBLE_DEVICES": 1}) == []


def test_r07_strix_halo_is_never_hidden_by_rule(patient):
    patient.torch(**{**ROCM, "archs": "gfx1100 gfx1151"})
    assert patient.examine(machine(STRIX_HALO, RX_7900)) == []


def test_r07_the_only_gpu_is_missing_from_the_wheel(patient):
    patient.torch(**ROCM)
    assert codes(patient.examine(machine(STRIX_HALO))) == ["no-kernels"]


def test_a_card_that_torch_lists_and_its_rocblas_has_dropped(patient):
    patient.torch("2.13.0+rocm7.2", hip="7.2", archs="gfx906 gfx942")
    plant(patient.site, {"torch/lib/rocblas/library/TensileLibrary_lazy_gfx942.dat": ""})
    (finding,) = patient.examine(machine(replace(MI300X, arch="gfx906")))
    assert finding.code == "no-kernels" and "--recipe vega" in finding.hint
    assert patient.examine(machine(MI300X)) == []


def test_an_override_to_a_near_relative_supplies_the_kernels(patient):
    patient.torch(**ROCM)
    assert codes(patient.examine(machine(RX_6600))) == ["no-kernels"]
    assert patient.examine(machine(RX_6600), {"HSA_OVERRIDE_GFX_VERSION": "10.3.0"}) == []


def test_r08_the_device_package_is_named(patient):
    patient.torch("2.13.0+rocm10.0.0", hip="7.15", archs="gfx1151", requires=DEVICE_EXTRA)
    windows = machine(STRIX_HALO, os="windows")
    findings = patient.examine(windows)
    assert codes(findings) == ["device-package-missing"]
    assert "amd-torch-device-gfx1151" in findings[0].message
    patient.install("amd-torch-device-gfx1151", "2.13.0+rocm10.0.0", {"torch/.kpack/gfx1151.kpack": ""})
    assert codes(patient.examine(windows)) == []


def test_r21_bitsandbytes_turns_rocm_7_14_into_84(patient):
    patient.torch("2.12.0+rocm7.14", hip="7.14.0", archs="gfx942")
    binaries = {f"bitsandbytes/libbitsandbytes_rocm{number}.so": "" for number in (64, 71, 72)}
    patient.install("bitsandbytes", "0.49.2", {"bitsandbytes/__init__.py": "", **binaries})
    (finding,) = patient.examine(checks=["bitsandbytes"])
    assert (finding.code, finding.severity) == ("bitsandbytes-binary", "error")
    assert "rocm84" in finding.message
    assert "72" in finding.hint
    overridden = patient.examine(variables={"BNB_ROCM_VERSION": 72}, checks=["bitsandbytes"])
    assert codes(overridden, "note") == ["bitsandbytes-4bit"]


def test_r22_deepspeed_needs_nvcc_but_on_amd_the_build_is_the_cause(patient):
    patient.torch(**CU126)
    patient.install("deepspeed", "0.15.4")
    checks = ["backend", "cuda-compiler"]
    assert codes(patient.examine(machine(A100, recorded=False), checks=checks)) == ["cuda-compiler-missing"]
    assert codes(patient.examine(machine(MI300X, recorded=False), checks=checks)) == ["cuda-build-on-amd"]
    plant(patient.host.root, {"usr/local/cuda/bin/nvcc": ""})
    assert patient.examine(machine(A100, recorded=False), checks=checks) == []
