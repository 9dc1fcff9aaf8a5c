"""The policy's decisions, which need no torch."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import fake_torch
from support.needs import ROOT
from torchrig_runtime import TIERS, Policy, PolicyError, planned, variables
from torchrig_runtime.policy import Abilities, Device, decide
from torchrig_runtime.preferences import Preferences, gather

VARIABLES = ("TORCHRIG_CONFIG", "TORCHRIG_GPU_MEM_GB", "TORCHRIG_DTYPE", "TORCHRIG_COMPILE", *variables.ALLOCATOR_NAMES)
GTX_1060 = Device("cuda", "linux", "sm_61", "GTX 1060", "cuda:0", 6078)
H100 = Device("cuda", "linux", "sm_90", "H100", "cuda:0", 81079)


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    monkeypatch.setattr(os, "environ", {name: value for name, value in os.environ.items() if name not in VARIABLES})


@pytest.mark.parametrize(
    ("backend", "arch", "mib", "os_name", "expected"),
    [
        ("cuda", "sm_61", 6144, "linux", ("float16", False, "low")),
        ("cuda", "sm_61", 7611, "linux", ("float16", False, "mid")),  # A P4 with ECC.
        ("cuda", "sm_70", 16160, "linux", ("float16", True, "mid-high")),
        ("cuda", "sm_75", 14918, "linux", ("float16", True, "mid-high")),  # A T4 with ECC.
        ("cuda", "sm_80", 40326, "linux", ("bfloat16", True, "high")),
        ("cuda", "sm_86", 12282, "windows", ("bfloat16", False, "mid")),
        ("cuda", "sm_120", 32607, "linux", ("bfloat16", True, "mid-high")),
        ("rocm", "gfx906", 32752, "linux", ("float16", False, "mid-high")),
        ("rocm", "gfx90a", 65520, "linux", ("bfloat16", True, "high")),
        ("rocm", "gfx942", None, "linux", ("bfloat16", True, "high")),
        ("rocm", "gfx1030", 16368, "linux", ("float16", False, "mid-high")),
        ("rocm", "gfx1151", 98304, "windows", ("bfloat16", False, "high")),
        ("rocm", "gfx1201", None, "linux", ("bfloat16", True, "low")),
        ("mps", None, 12288, "macos", ("float16", False, "mid")),
        ("cpu", "sm_90", 81079, "linux", ("float32", False, "low")),
    ],
)
def test_each_card_gets_its_dtype_compile_and_tier(backend, arch, mib, os_name, expected):
    policy = planned(backend, arch, mib, False, os_name)
    assert (policy["dtype"], policy["compile"], policy["tier"]) == expected
    assert policy["attention"] == "sdpa"


def test_a_small_carve_out_is_not_the_budget():
    policy = planned("rocm", "gfx1151", 512, True, "windows", name="Radeon 8060S", shared_mib=65000)
    banner = "Radeon 8060S (rocm, gfx1151) | 63.48 GB unified | bfloat16 | sdpa | eager | tier high"
    assert Policy(**policy).banner() == banner


def test_the_budget_comes_from_the_config_then_the_variable_then_the_device(tmp_path):
    def budget(**arguments):
        return decide(H100, Abilities(), gather(**arguments)).memory_budget_gb

    assert budget() == 79.18
    os.environ["TORCHRIG_GPU_MEM_GB"] = "16"
    assert budget() == 16
    (tmp_path / "site.yaml").write_bytes(b"\xef\xbb\xbfgpu_mem_gb: 8\r\n")
    os.environ["TORCHRIG_CONFIG"] = str(tmp_path / "site.yaml")
    assert (budget(), budget(memory_gb=4)) == (8, 4)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("TORCHRIG_GPU_MEM_GB", value) for value in ("lots", "0", "-4", "nan", "inf")),
        ("TORCHRIG_DTYPE", "int8"),
        ("TORCHRIG_COMPILE", "maybe"),
        ("TORCHRIG_CONFIG", "absent.yaml"),
    ],
)
def test_a_bad_setting_is_named(name, value):
    os.environ[name] = value
    with pytest.raises(PolicyError, match=value):
        gather()


def test_float32_wins_where_it_was_measured_faster_unless_the_user_chose():
    faster = Abilities(fp32_faster=True)
    assert decide(GTX_1060, faster, Preferences()).dtype == "float32"
    assert decide(GTX_1060, faster, Preferences(dtype="float16")).loss_scaling


def test_compile_needs_a_working_triton_and_is_never_dropped_in_silence():
    broken = Abilities(compile_obstacle="Triton is not installed")
    assert decide(H100, broken, Preferences()).reasons["compile"] == "Triton is not installed"
    assert not decide(H100, Abilities(), Preferences(compile=False)).compile
    with pytest.raises(PolicyError, match="sm_61"):
        decide(GTX_1060, Abilities(), Preferences(compile=True))


def test_flash_attention_needs_the_package_the_card_and_half_precision():
    installed = Abilities(flash_attention=True)
    assert decide(H100, installed, Preferences()).attention == "flash_attention_2"
    assert decide(GTX_1060, installed, Preferences()).attention == "sdpa"
    assert decide(H100, installed, Preferences(dtype="float32")).attention == "sdpa"


@given(st.sampled_from(list(TIERS.values())), st.booleans(), st.booleans())
def test_a_pass_fits_the_smallest_card_and_divides_the_step(tier, half, fused):
    rows = tier.rows_per_pass(half=half, fused_attention=fused)
    assert tier.device_batch % rows == tier.rows_per_step % tier.device_batch == 0
    assert rows * tier.shape.bytes_per_row(half=half, fused_attention=fused) < tier.card_gb * 0.7e9


@pytest.mark.parametrize(
    ("version", "backend", "os_name", "arch", "expected"),
    [
        ("2.5.1+cu121", "cuda", "linux", "sm_61", {"PYTORCH_CUDA_ALLOC_CONF"}),
        ("2.9.1+cu130", "cuda", "linux", "sm_90", {"PYTORCH_CUDA_ALLOC_CONF"}),
        ("2.10.0+cu130", "cuda", "linux", "sm_90", {"PYTORCH_ALLOC_CONF"}),
        ("2.5.0+rocm6.2", "rocm", "linux", "gfx942", {"PYTORCH_TUNABLEOP_ENABLED"}),
        (
            "2.12.0a0+rocm7.13",
            "rocm",
            "windows",
            "gfx1151",
            {"PYTORCH_ALLOC_CONF", "PYTORCH_TUNABLEOP_ENABLED", "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"},
        ),
        ("2.13.0+cpu", "cpu", "linux", None, set()),
    ],
)
def test_variables_have_the_names_that_this_torch_reads(version, backend, os_name, arch, expected):
    found = variables.import_variables(version, backend, os_name, arch)
    assert set(found) == expected
    assert os_name != "windows" or not any("expandable" in value for value, _ in found.values())


def test_prepare_sets_variables_without_importing_torch_and_keeps_the_users_values(tmp_path):
    (tmp_path / "torch").mkdir()
    for name, text in fake_torch.files("2.5.0+rocm6.2").items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    script = (
        "import os, sys, torchrig_runtime; torchrig_runtime.prepare();"
        "print('torch' in sys.modules, *map(os.getenv, sys.argv[1:]))"
    )
    names = ["PYTORCH_CUDA_ALLOC_CONF", "PYTORCH_TUNABLEOP_ENABLED", "TORCH_ROCM_AOTRITON_ENABLE_EXPERIMENTAL"]
    own = {"PYTORCH_ALLOC_CONF": "mine", "PYTORCH_TUNABLEOP_ENABLED": "1", "PYTHONPATH": str(ROOT / "installer")}
    output = subprocess.check_output([sys.executable, "-c", script, *names], cwd=tmp_path, env=os.environ | own)
    assert output.split() == [b"False", b"mine", b"1", b"1"]
