"""The main job, end to end, on stand-in wheels."""

import json
import os
import sys

import pytest
from packaging.tags import platform_tags

from support import machines
from support.wheels import make_wheel
from support.world import TORCH, TRITON, snapshot

pytestmark = pytest.mark.heavy


def test_install_reports_its_layers_and_a_second_run_has_nothing_to_do(world):
    answer = world.install("--json").json
    assert (answer["recipe"], answer["status"], answer["generation"]) == ("site", "unproven", 1)
    assert answer["packages"]["torch"] == TORCH
    assert answer["packages"]["triton-rocm"] == TRITON
    assert "triton" not in answer["packages"]
    assert answer["python"] == str(world.active.python)
    assert "smoke --prefix" in answer["prove"]
    assert {"dtype", "attention", "compile", "tier"} <= answer["policy"].keys()
    torch = next(package for package in world.active.receipt().packages if package.name == "torch")
    assert torch.source.startswith("http://127.0.0.1") and len(torch.sha256) == 64
    assert not [request for request in world.public_index.requests if "torch" in request.path]
    assert "Installing" in next((world.tool.home / "logs").glob("*.log")).read_text(encoding="utf-8")

    world.vendor_index.requests.clear()
    again = world.tool("install", "--prefix", world.prefix.path, "--json").json
    assert (again["changed"], again["recipe"], again["generation"]) == (False, "site", 1)
    assert not world.vendor_index.requests
    assert world.tool("verify", "--json").json["prefix"] == str(world.prefix.path)


@pytest.mark.parametrize(
    ("fault", "said"),
    [("fail=conv", "`conv` check failed"), ("crash=training", "`training` step"), ("broken", "`build` check")],
)
def test_a_failed_proof_activates_nothing_and_leaves_no_prefix(world, fault, said):
    answer = world.install("--json", code=1, env={"STANDIN_TORCH": fault}).json
    assert said in answer["error"]["message"]
    assert not world.prefix.path.exists()


def test_a_new_build_that_fails_leaves_the_old_generation_active(world):
    world.install()
    world.vendor_torch("2.13.0+rocm7.14")
    world.write_recipe("2.13.0+rocm7.14")
    world.install(code=1, env={"STANDIN_TORCH": "2.13.0+rocm7.14@fail=gradients"})
    assert [generation.number for generation in world.prefix.generations()] == [1]
    assert world.install("--json").json["packages"]["torch"] == "2.13.0+rocm7.14"
    fingerprint = world.active.receipt().vendor_fingerprint
    assert fingerprint.before == world.prefix.generation(1).receipt().vendor_fingerprint.after
    assert fingerprint.after != fingerprint.before


def test_a_planned_gpu_is_proven_only_if_torch_uses_it(world, tmp_path):
    machine = machines.named(tmp_path, "linux-strix-halo")
    failed = world.install("--machine", machine, "--json", code=1, env={"STANDIN_TORCH": "no-gpu"}).json
    assert "`device` check failed" in failed["error"]["message"]
    assert world.install("--machine", machine, "--json").json["status"] == "proven"


def test_require_gpu_fails_before_any_download(world):
    assert world.install("--require-gpu", "--json", code=1).json["error"]["code"] == "gpu-required"
    assert not world.vendor_index.requests
    assert not world.prefix.path.exists()


def test_a_dry_run_writes_nothing_and_asks_no_server(world):
    answer = world.install("--dry-run", "--json").json
    assert (answer["status"], answer["packages"]["torch"]) == ("planned", TORCH)
    assert not (world.vendor_index.requests or world.public_index.requests)
    assert not (world.prefix.path.exists() or world.tool.home.exists())


@pytest.mark.parametrize(
    ("recipe", "torch", "transformers"),
    [
        ("mi300", "2.5.0+rocm6.2", "4.46.3"),
        ("strix-halo", "2.13.0+rocm10.0.0", "5.10.1"),
        ("pascal", "2.5.1+cu121", "5.18.0"),
    ],
)
def test_any_recipe_can_be_planned_here(tool, recipe, torch, transformers):
    packages = tool("--recipe", recipe, "--dry-run", "--json").json["packages"]
    assert (packages["torch"], packages["transformers"]) == (torch, transformers)


def test_a_recipe_for_another_gpu_is_refused_and_names_the_right_one(world, tmp_path):
    machine = machines.named(tmp_path, "linux-gtx1060")
    assert "`pascal` serves" in world.install("--machine", machine, code=2).stderr
    assert not world.vendor_index.requests
    assert world.install("--machine", machine, "--force", "--json").json["status"] == "unproven"


def test_someone_elses_folder_is_left_alone(world):
    world.prefix.path.mkdir()
    (world.prefix.path / "thesis.tex").write_text("years of work", encoding="utf-8")
    error = world.install("--json", code=2).json["error"]
    assert error["code"] == "prefix-not-empty" and "thesis.tex" in error["message"]
    assert snapshot(world.prefix.path) == {"thesis.tex": b"years of work"}


@pytest.mark.skipif(sys.platform != "linux", reason="/proc is a folder that not even root can write to")
def test_an_unwritable_prefix_is_refused(world):
    error = world.tool("--recipe", world.recipe, "--prefix", "/proc/torchrig", "--json", code=2).json["error"]
    assert error["code"] == "prefix-unwritable" and error["hint"]


def test_an_unreachable_index_or_a_missing_wheel_changes_nothing(world):
    world.write_recipe("2.99.0+rocm7.13")
    assert "2.99.0" in world.install("--json", code=1).json["error"]["message"]
    world.write_recipe(TORCH)
    world.vendor_index.__exit__()
    assert world.install("--json", code=1).json["error"]["code"] == "index-unreachable"
    assert not world.prefix.path.exists()


def test_a_wrong_hash_in_the_ordinary_layer_stops_the_install(world):
    world.public_index.ranges = False
    (world.folder / "wanted.txt").write_text(f"pillow==11.0.0 --hash=sha256:{'0' * 64}\n", encoding="utf-8")
    assert world.install("-r", world.folder / "wanted.txt", "--json", code=1).json["error"]["code"] == "hash-mismatch"
    assert not world.prefix.path.exists()


def test_vendor_wheels_in_find_links_spare_the_index(world):
    world.install()
    text = json.dumps(world.active.receipt().versions())
    world.vendor_index.requests.clear()
    links = {"PIP_FIND_LINKS": f"{world.public} {world.vendor}", "TORCHRIG_HOME": world.folder / "home2"}
    other = world.tool("--recipe", world.recipe, "--prefix", world.folder / "other", "--json", env=links).json
    assert other["packages"] == json.loads(text)
    assert not world.vendor_index.requests


def test_no_credential_reaches_a_log_a_receipt_or_the_screen(world):
    world.vendor_index.auth = world.public_index.auth = "ada:s3cr3t-pw"
    vendor, public = (
        index.url.replace("://", "://ada:s3cr3t-pw@") for index in (world.vendor_index, world.public_index)
    )
    world.publish("einops")
    outputs = [
        world.install("--vendor-index", vendor, "-v", env={"PIP_INDEX_URL": public}).output,
        world("add", "einops", "-v", "--json", env={"PIP_INDEX_URL": public}).output,
    ]
    stored = snapshot(world.prefix.path) | snapshot(world.tool.home)
    assert not [name for name, content in stored.items() if b"s3cr3t-pw" in content]
    assert "s3cr3t-pw" not in "".join(outputs)


def test_too_little_space_is_found_before_the_download(tmp_path):
    import shutil

    from torchrig.base.errors import RigError
    from torchrig.install.vendor_layer import check_space

    check_space(tmp_path / "new", 1)
    with pytest.raises(RigError, match="MB free"):
        check_space(tmp_path / "new", shutil.disk_usage(tmp_path).free)


def test_a_second_generation_shares_its_files_with_the_first(world):
    world.install()
    world.publish("einops")
    world("add", "einops")
    first, second = (world.prefix.generation(number).site_packages / "torch/lib/kernels.bin" for number in (1, 2))
    assert os.path.samefile(first, second)


def test_the_python_is_the_one_that_a_torch_wheel_at_hand_is_for(tool, tmp_path):
    other = "13" if sys.version_info[:2] != (3, 13) else "12"
    make_wheel(tmp_path / "links", "torch", "2.13.0+cpu", tag=f"cp3{other}-cp3{other}-{next(platform_tags())}")
    answer = tool("--recipe", "cpu", "--dry-run", "--json", env={"PIP_FIND_LINKS": tmp_path / "links"}).json
    assert answer["python_version"].split(".")[:2] == ["3", other]
