"""The shell's variables."""

import pytest

from support.patient import A100, GTX_1060, MI300X, RX_7900, STRIX_HALO, codes, machine, plant, run_checks
from torchrig.doctor.context import CheckContext
from torchrig.doctor.host import Host

ROCR, HIP, CUDA = "ROCR_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "CUDA_VISIBLE_DEVICES"
AMD_NODE = machine(*[MI300X] * 4, recorded=False)


@pytest.fixture
def judge(tmp_path):
    devices = ("net/lo", "net/docker0", "net/hsn0", "net/hsn1", "infiniband/mlx5_0")
    host = Host(plant(tmp_path / "root", {f"sys/class/{device}/uevent": "" for device in devices}))
    checks = ("slurm-masks", "device-masks", "arch-override", "build-archs")
    checks += ("network-interface", "collective-variables", "hf-home")
    return lambda variables, on=AMD_NODE: run_checks(CheckContext(on, variables, host), *checks)


def test_r24_two_masks_filter_twice(judge):
    (finding,) = judge({ROCR: "1", CUDA: "1"})
    assert (finding.code, finding.severity) == ("mask-conflict", "error")
    assert judge({ROCR: "1", CUDA: "0"}) == []


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({ROCR: "2,3", HIP: "0,1"}, []),
        ({ROCR: "2,3", CUDA: "2,3", HIP: "0,1"}, []),
        ({ROCR: "GPU-0123456789abcdef", HIP: "0"}, []),
        ({ROCR: "2, 3", HIP: "2,3"}, ["mask-conflict"]),
        ({HIP: "0", CUDA: "1"}, ["mask-conflict"]),
        ({HIP: "4"}, ["mask-out-of-range"]),
        ({CUDA: ""}, ["mask-hides-all"]),
        ({HIP: "-1"}, ["mask-hides-all"]),
        ({CUDA: "cuda:0"}, ["mask-hides-all"]),
        ({HIP: "[0,1]"}, ["mask-hides-all"]),
        ({ROCR: "2,3", "SLURM_JOB_GPUS": "2,3"}, []),
        ({ROCR: "0,1", "SLURM_JOB_GPUS": "2,3"}, []),
        ({ROCR: "0,1,2,3", "SLURM_GPUS_ON_NODE": "2"}, ["mask-against-slurm"]),
        ({ROCR: "2", "SLURM_JOB_GPUS": "2,3", "SLURM_STEP_GPUS": "3"}, ["mask-against-slurm"]),
    ],
)
def test_masks(judge, variables, expected):
    assert codes(judge(variables)) == expected


def test_masks_on_nvidia(judge):
    node = machine(*[A100] * 4, recorded=False)
    assert judge({ROCR: "1", CUDA: "1"}, node) == []
    assert codes(judge({CUDA: "0,0"}, node)) == ["mask-hides-all"]
    assert codes(judge({CUDA: "0,1", "SLURM_JOB_GPUS": "2,3"}, node)) == ["mask-against-slurm"]


@pytest.mark.parametrize(
    ("gpu", "value", "expected"),
    [
        (MI300X, "9.4.2", []),
        (MI300X, "9.0.10", ["arch-override"]),
        (MI300X, "11.0.0", ["arch-override"]),
        (RX_7900, "10.3.0", ["arch-override"]),
        (RX_7900, "gfx1100", ["arch-override"]),
        (STRIX_HALO, "11.0.0", []),
        (A100, "10.3.0", []),
    ],
)
def test_an_override_that_cannot_work(judge, gpu, value, expected):
    assert codes(judge({"HSA_OVERRIDE_GFX_VERSION": value}, machine(gpu))) == expected


def test_an_override_left_over_from_before_the_build_had_kernels(patient):
    patient.torch("2.11.0+rocm7.2", hip="7.2", archs="gfx1100 gfx1151")
    findings = patient.examine(machine(STRIX_HALO), {"HSA_OVERRIDE_GFX_VERSION": "11.0.0"})
    assert codes(findings, "warning") == ["arch-override"]


@pytest.mark.parametrize(
    ("gpu", "variables", "wrong"),
    [
        (MI300X, {"TORCH_CUDA_ARCH_LIST": "9.0"}, True),
        (MI300X, {"PYTORCH_ROCM_ARCH": "gfx90a"}, True),
        (MI300X, {"PYTORCH_ROCM_ARCH": "gfx90a;gfx942", "GPU_ARCHS": "native"}, False),
        (GTX_1060, {"TORCH_CUDA_ARCH_LIST": "8.0 9.0+PTX"}, True),
        (A100, {"TORCH_CUDA_ARCH_LIST": "7.5+PTX"}, False),
    ],
)
def test_build_architectures(judge, gpu, variables, wrong):
    assert codes(judge(variables, machine(gpu))) == ["build-arch-variable"] * wrong


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"NCCL_SOCKET_IFNAME": "hsn"}, []),
        ({"NCCL_SOCKET_IFNAME": "eth0,hsn1"}, []),
        ({"NCCL_SOCKET_IFNAME": "^lo,docker"}, []),
        ({"NCCL_SOCKET_IFNAME": "eth0"}, ["interface-missing"]),
        ({"NCCL_SOCKET_IFNAME": "=hsn"}, ["interface-missing"]),
        ({"GLOO_SOCKET_IFNAME": "hsn"}, ["interface-missing"]),
        ({"NCCL_SOCKET_IFNAME": "^docker0"}, ["wrong-interface"]),
        ({"NCCL_IB_HCA": "=mlx5_0:1"}, []),
        ({"NCCL_IB_HCA": "bnxt_re"}, ["interface-missing"]),
    ],
)
def test_r25_interfaces(judge, variables, expected):
    assert codes(judge(variables)) == expected


def test_a_login_node_need_not_have_the_compute_nodes_interface(judge):
    assert codes(judge({"NCCL_SOCKET_IFNAME": "ib0"}, machine(slurm=True, recorded=False))) == []


def test_names_that_nothing_reads(judge):
    unread = ["RCCL_DEBUG", "RCCL_ENABLE_DIRECT", "RCCL_ENABLE_NUMA_BINDING", "RCCL_TRANSPORT", "NCCL_SOCKET_IFNAM"]
    read = ["NCCL_DEBUG", "RCCL_MSCCL_ENABLE", "NCCL_P2P_DISABLE", "NCCL_ASYNC_ERROR_HANDLING", "NCCL_VERSION"]
    hints = {finding.message.split()[0]: finding.hint for finding in judge(dict.fromkeys(unread + read, "1"))}
    assert sorted(hints) == sorted(unread)
    assert "NCCL_DEBUG" in hints["RCCL_DEBUG"]
    assert "NCCL_SOCKET_IFNAME" in hints["NCCL_SOCKET_IFNAM"]


def test_a_name_that_only_the_installed_library_knows(patient):
    patient.torch(files={"torch/lib/librccl.so": b"\x7fELF\0RCCL_BRAND_NEW\0"})
    findings = patient.examine(variables={"RCCL_BRAND_NEW": 1, "RCCL_BRAND": 1}, may_import=False)
    assert [finding.evidence for finding in findings] == ["RCCL_BRAND=1"]


@pytest.mark.parametrize(
    ("name", "value", "cure"),
    [
        ("HF_HOME", "huggingface", None),
        ("HF_HOME", "new", None),
        ("HF_HUB_CACHE", "huggingface/hub", None),
        ("HF_HOME", "huggingface/hub", "huggingface"),
        ("HF_HOME", "", "huggingface"),
        ("HF_HUB_CACHE", "huggingface", "hub"),
    ],
)
def test_hf_home_at_the_wrong_level(judge, tmp_path, name, value, cure):
    plant(tmp_path, {"huggingface/hub/models--gpt2/refs": ""})
    findings = judge({name: str(tmp_path / value)})
    assert codes(findings) == ["hf-home-level"] * bool(cure)
    assert not cure or findings[0].hint.rstrip("`'\"").endswith(cure)
