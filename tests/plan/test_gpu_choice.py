"""Every command takes the same GPU, or passes over it for the same reason."""

import os
from dataclasses import replace

import pytest

from support import fake_torch, machines, proving
from support.wheels import make_wheel
from support.world import World
from torchrig.base.errors import RigError
from torchrig.dist import torch_build
from torchrig.machine.detect import detect
from torchrig.plan import adopted
from torchrig.prove.gpu_choice import gpu_to_run_on, select_for
from torchrig.pythons.adopted import AdoptedInstallation

T4 = {"name": "Tesla T4", "memory": 15360, "cap": "7.5"}
OLD_T4 = machines.nvidia(T4, driver="535.183.01")
TORCH = "2.13.0+cu130"


@pytest.fixture
def world(tmp_path):
    with World(tmp_path / "world") as made:
        make_wheel(made.vendor, "torch", TORCH, fake_torch.files(TORCH))
        packages = f"{{torch: {TORCH}, torchvision: null, torchaudio: null}}"
        vendor = f"vendor: {{index: {made.vendor_index.url}, packages: {packages}}}"
        made.recipe.write_text(f"extends: cuda\npackages: {{tokenizers: '*'}}\n{vendor}\n", encoding="utf-8")
        yield made


def here(world, query, *programs):
    """Variables under which the probes find this nvidia-smi, and these other programs."""
    folder = world.folder / "bin"
    folder.mkdir(exist_ok=True)
    for name in ("nvidia-smi", *programs):
        text = query["nvidia-smi-query.csv"] if name == "nvidia-smi" else ""
        (folder / name).write_text(f"#!/bin/sh\nprintf '%s' '{text}'\n", encoding="utf-8")
        (folder / name).chmod(0o755)
    return {"PATH": f"{folder}{os.pathsep}{os.environ['PATH']}"}


with_programs = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


@pytest.mark.heavy
@with_programs
def test_no_command_tries_a_login_nodes_unusable_gpu(world):
    env = here(world, OLD_T4, "sbatch") | {"STANDIN_TORCH": "no-gpu"}
    assert world.install("--json", env=env).json["status"] == "unproven"
    assert world("add", "pillow", "--json", env=env).json["status"] == "unproven"
    (world.site / "pillow" / "__init__.py").unlink()
    world("repair", env=env)
    assert (world.active.number, world.active.receipt().gpu) == (3, None)
    assert world("smoke", "--json", env=env).json["status"] == "unproven"
    for command in ("bench", "calibrate"):
        assert "535.183.01 is too old" in world(command, "--json", env=env, code=1).json["error"]["message"]


@pytest.mark.heavy
@with_programs
def test_a_proven_environment_is_not_made_unproven_by_a_broken_driver(world):
    world.install(env=here(world, machines.nvidia(T4)))
    run = world("add", "pillow", "--json", env=here(world, OLD_T4), code=1)
    assert (run.json["error"]["code"], world.active.receipt().status) == ("driver-too-old", "proven")


def test_a_forced_build_is_tried_by_smoke_and_trusted_once_it_has_trained(tmp_path):
    machine = detect(machines.machine(tmp_path, OLD_T4))
    receipt = proving.receipt_for("cuda")
    assert select_for(receipt, machine).gpu is None
    gpu, _ = gpu_to_run_on(receipt, machine)
    receipt = replace(receipt, status="proven", gpu=gpu)
    assert select_for(receipt, machine).gpu == gpu


def test_an_adopted_build_is_judged_by_its_own_cuda(tmp_path):
    def chosen(cuda, *parts, **facts):
        build = torch_build.TorchBuild("2.10.0", "cuda", cuda, None, tmp_path / "torch")
        machine = detect(machines.machine(tmp_path / str(len(list(tmp_path.iterdir()))), *parts, **facts))
        return adopted.choose_for(
            AdoptedInstallation(tmp_path, "3.11.9", build, [], [], None), machine, None, force=False
        ).gpu

    assert chosen("13.0", OLD_T4, slurm=True) is None
    assert chosen("12.8", OLD_T4, slurm=True).arch == "sm_75"
    assert chosen("13.0", OLD_T4).arch == "sm_75", "a container's compatibility libraries may do"
    with pytest.raises(RigError, match="driver"):
        chosen("13.0", machines.pci(1, 0x10DE, 0x1EB8, driver=""), pci_listed=True)
