"""Real projects' dependency files against a vendor build."""

import pytest

from support.needs import shared
from support.world import TORCH, vendor_files
from torchrig.addons import screen
from torchrig.base.errors import RigError
from torchrig.dist.target import Target
from torchrig.requirements import triage
from torchrig.requirements.read import gather


def judge(file, torch="2.13.0+rocm10.0.0", *, backend="rocm", platform="linux-x86_64", **builds):
    builds = {"torch": torch, "torchvision": "0.22.0+x", "torchaudio": "2.7.0+x", "triton-rocm": "3.7.0"} | builds
    ours = triage.ProtectedVersions(Target(platform, "3.11.7"), backend, builds, {"transformers": "==5.10.1"})
    return screen.judge(gather(files=[shared("user-files", file)]), ours)


def texts(entries):
    return [line.text for line, _ in entries]


def names(judged):
    return {line.name for line in judged.wanted}


@pytest.mark.parametrize(
    ("version", "specifier", "met"),
    [
        ("2.12.0a0+rocm7.13", ">=2.12", True),
        ("2.12.0a0+rocm7.13", "==2.12.0", True),
        ("2.12.0a0+rocm7.13", ">2.12.0", False),
        ("2.11.0.dev20260118+rocm7.1", "~=2.11.0", True),
        ("2.5.1+cu121", "==2.5.1+cu124", True),
        ("2.5.1+cu121", "==2.5.0", False),
    ],
)
def test_what_a_vendor_build_meets(version, specifier, met):
    assert triage.meets(version, specifier) is met


def test_a_freezes_triton_stays_out_where_our_build_has_none():
    ours = triage.ProtectedVersions(Target("linux-x86_64", "3.11.7"), "cpu", {"torch": "2.13.0+cpu"}, {})
    judged = triage.judge(gather(files=[shared("user-files", "cuda-pip-freeze/requirements.txt")]), ours)
    assert "triton==2.3.0" in texts(judged.set_aside)


def test_comfyui_has_no_conflict_and_torchsde_is_ordinary():
    judged = judge("comfyui/requirements.txt")
    assert not (judged.conflicts or judged.set_aside)
    assert "torchsde" in names(judged)


def test_whispers_triton_is_met_by_the_vendors():
    for platform in ("linux-x86_64", "windows-x86_64"):
        judged = judge("whisper/requirements.txt", platform=platform)
        assert not (judged.conflicts or judged.set_aside)
        assert names(judged) == {"numba", "numpy", "torch", "tqdm", "more-itertools", "tiktoken"}


def test_axolotl_keeps_custom_builds_and_names_cuda_add_ons():
    judged = judge("axolotl-0.5.2/requirements.txt", bitsandbytes="0.44.1.dev0", deepspeed="0.15.4")
    assert texts(judged.conflicts) == [
        "transformers==4.46.3",
        "xformers>=0.0.23.post1",
        "mamba-ssm==1.2.0.post1",
        "torchao==0.5.0",
    ]
    assert "5.10.1" in judged.conflicts[0][1]
    assert "cu118" in texts(judged.set_aside)[0]
    assert "bitsandbytes==0.44.1" in texts(judge("axolotl-0.5.2/requirements.txt").conflicts)


def test_vllm_is_met_by_any_build_of_its_torch_and_by_no_other_version():
    judged = judge("vllm-rocm/rocm-build.txt", "2.7.0+rocm6.3")
    assert not judged.conflicts
    assert texts(judged.set_aside) == ["--extra-index-url https://download.pytorch.org/whl/rocm6.2.4", "triton==3.2"]
    assert "xgrammar" in names(judged)
    assert texts(judge("vllm-rocm/rocm-build.txt").conflicts) == ["torch==2.7.0"]


def test_kohya_gets_one_report_with_the_cu128_lines_and_the_missing_folder():
    judged = judge("kohya_ss/requirements_linux.txt", "2.7.0+rocm6.3")
    assert {"lion-pytorch", "open-clip-torch", "pytorch-optimizer"} <= names(judged)
    with pytest.raises(RigError) as refusal:
        triage.settle(judged, keep_ours=False)
    for words in ("torch==2.7.0+cu128", "whl/cu128", "onnxruntime-gpu", "transformers==4.54.1", "-e ./sd-scripts"):
        assert words in refusal.value.finding.evidence
    with pytest.raises(RigError, match=r"requirements.txt:\d+: `-e ./sd-scripts`"):
        triage.settle(judged, keep_ours=True)


def test_stable_diffusion_is_read_as_a_conda_file():
    judged = judge("stable-diffusion/environment.yaml")
    assert texts(judged.conflicts) == ["python=3.8.5", "pytorch=1.11.0", "torchvision=0.12.0", "transformers==4.19.2"]
    assert "cudatoolkit=11.3" in texts(judged.set_aside)
    assert {"taming-transformers", "clip"} <= names(judged) and "pytorch" not in names(judged)


@pytest.mark.parametrize("backend", ["rocm", "cuda"])
def test_a_cuda_freeze_names_its_torch_and_the_add_ons_tied_to_it(backend):
    judged = judge("cuda-pip-freeze/requirements.txt", backend=backend)
    assert {line.name for line, _ in judged.conflicts} == {
        "torch",
        "transformers",
        "xformers",
        "vllm",
        "vllm-flash-attn",
    }
    assert sum(text.startswith("nvidia-") for text in texts(judged.set_aside)) == 12
    assert "nvidia-ml-py" in names(judged)


def test_nanochat_takes_its_own_torch_version_from_no_index_of_its_own():
    judged = judge("nanochat/pyproject.toml", "2.9.1+rocm6.4")
    assert not judged.conflicts and len(judged.set_aside) == 3
    assert not [line for line in judged.wanted if line.kind == "option"]
    assert texts(judge("nanochat/pyproject.toml").conflicts) == ["torch==2.9.1"]


@pytest.mark.heavy
def test_the_files_end_to_end(world):
    """The packages that they name are stand-ins here; the vendor layer has to come through untouched."""
    world.vendor_torch(TORCH)
    world.install()
    before = vendor_files(world)
    for name in ("numba", "tqdm", "more-itertools", "tiktoken"):
        world.publish(name, "9.0")
    assert "numba" in world("add", "-r", shared("user-files/whisper/requirements.txt"), "--json").json["packages"]

    refused = ["axolotl-0.5.2/requirements.txt", "vllm-rocm/rocm-build.txt", "kohya_ss/requirements_linux.txt"]
    refused += ["stable-diffusion/environment.yaml", "cuda-pip-freeze/requirements.txt", "nanochat/pyproject.toml"]
    for file in refused:
        assert world("add", "-r", shared("user-files", file), code=1).stderr.count("error:") == 1
    assert world.active.number == 2

    for name in ("filelock", "kernels", "psutil", "pyarrow", "rustbpe", "wandb"):
        world.publish(name, "99.0")
    assert "`uv sync`" in world("add", "-r", shared("user-files/nanochat/pyproject.toml"), "--keep-ours").stderr
    assert vendor_files(world) == before
