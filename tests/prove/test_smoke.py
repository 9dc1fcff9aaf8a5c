"""The installer's side of the smoke run, against the stand-in torch."""

import os
from dataclasses import replace

import pytest

from support import proving
from torchrig.base.records import to_json
from torchrig.base.settings import Settings
from torchrig.dist.package import Package
from torchrig.prove.smoke import prove

MIOPEN = "miopenStatusUnknownError"


@pytest.fixture(scope="module")
def environments(tmp_path_factory):
    made = {}

    def environment(recipe):
        if recipe not in made:
            made[recipe] = proving.with_stand_in(tmp_path_factory.mktemp(recipe), recipe)
        return made[recipe]

    return environment


@pytest.fixture
def proof_of(environments, monkeypatch):
    def run(recipe, orders="", *, on_gpu=True, settings=None, **changes):
        _, generation, receipt = environments(recipe)
        monkeypatch.setenv("STANDIN_TORCH", orders)
        monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
        return prove(generation, replace(receipt, **changes), settings or Settings(), on_gpu=on_gpu)

    return run


def statuses(proof):
    return {check.name: check.status for check in proof.smoke.checks}


def failed(proof):
    return [name for name, status in statuses(proof).items() if status == "fail"]


def test_a_healthy_gpu_is_proven_under_its_own_policy(proof_of):
    proof = proof_of("pascal", settings=Settings(gpu_mem_gb=8))
    assert proof.passed
    assert proof.smoke.device == "cuda:0"
    assert list(statuses(proof))[:3] == ["build", "device", "requirements"]
    assert [proof.policy.dtype, proof.policy.compile, proof.policy.tier] == ["float16", False, "mid"]
    assert any(file.endswith(os.path.join("torch", "version.py")) for file in proof.imported)
    assert "imported" not in to_json(proof.smoke)


def test_without_a_gpu_the_checks_run_on_the_cpu_and_the_policy_is_the_planned_one(proof_of, monkeypatch):
    monkeypatch.setenv("TORCHRIG_COMPILE", "1")
    proof = proof_of("mi300", "no-gpu", on_gpu=False)
    assert proof.passed
    assert (proof.smoke.device, statuses(proof)["device"], statuses(proof)["training"]) == ("cpu", "skip", "pass")
    assert (proof.policy.dtype, proof.policy.tier) == ("bfloat16", "high")


def test_another_version_than_planned_fails_the_build_check(proof_of):
    proof = proof_of("mi300", torch="2.5.1+rocm6.2")
    assert failed(proof) == ["build"]
    assert "2.5.0+rocm6.2" in str(proof.error())
    assert proof.error().data["smoke"] == to_json(proof.smoke)


def test_another_backend_than_planned_fails_the_build_check(environments):
    _, generation, receipt = environments("pascal")
    proof = prove(generation, replace(receipt, recipe=environments("mi300")[2].recipe), Settings(), on_gpu=False)
    assert "is built for cuda, not for rocm" in str(proof.error())


@pytest.mark.parametrize(("orders", "words"), [("no-gpu", "finds no GPU"), ("gpu=gfx1036", "a gfx942 GPU was planned")])
def test_a_planned_gpu_that_torch_does_not_use_is_a_failure(proof_of, orders, words):
    proof = proof_of("mi300", orders)
    assert failed(proof) == ["device"]
    assert words in str(proof.error())
    assert statuses(proof)["training"] == "skip"


def test_a_gpu_disguised_on_purpose_is_accepted(proof_of, monkeypatch):
    monkeypatch.setenv("HSA_OVERRIDE_GFX_VERSION", "11.0.0")
    assert proof_of("mi300", "gpu=gfx1100").passed


def test_a_torch_that_does_not_import(proof_of):
    proof = proof_of("mi300", "broken=libamdhip64.so: cannot open shared object file")
    assert failed(proof) == ["build"]
    assert "libamdhip64" in proof.error().finding.evidence


def test_a_crash_names_its_step(proof_of):
    proof = proof_of("mi300", "crash=gradients")
    assert failed(proof) == ["gradients"]
    assert "in the `gradients` step" in str(proof.error())
    assert (statuses(proof)["training"], statuses(proof)["checkpoint"]) == ("pass", "skip")
    assert proof.smoke.losses


@pytest.mark.heavy
def test_a_hang_names_its_step(proof_of):
    proof = proof_of("mi300", "hang=training", settings=Settings(smoke_timeout=3))
    assert "hung (no answer in 3 s) in the `training` step" in str(proof.error())


def test_a_known_error_brings_its_cause(proof_of):
    proof = proof_of("pascal", "fail=kernels=CUDA error: no kernel image is available for execution on the device")
    assert "\ncause: " in str(proof.error())


def test_a_declared_fault_costs_a_warning_and_not_the_environment(proof_of):
    proof = proof_of("strix-halo", f"fail=conv={MIOPEN}")
    assert proof.passed
    assert failed(proof) == ["conv"]
    (warning,) = proof.findings
    assert "attention" in warning.message
    assert "cudnn.enabled" in warning.hint


@pytest.mark.parametrize(
    ("recipe", "orders"),
    [
        ("strix-halo", "fail=conv=out of memory"),
        ("strix-halo", f"fail=gradients={MIOPEN}"),
        ("pascal", f"fail=conv={MIOPEN}"),
    ],
)
def test_only_the_declared_fault_is_excused(proof_of, recipe, orders):
    assert not proof_of(recipe, orders).passed


def test_optional_checks_follow_the_receipt(proof_of, environments):
    assert statuses(proof_of("mi300"))["transformers"] == "skip"
    packages = [*environments("mi300")[2].packages, Package("transformers", "4.46.3", "ordinary")]
    assert failed(proof_of("mi300", "fail=transformers", packages=packages)) == ["requirements", "transformers"]


def test_a_torch_py_in_the_working_folder_is_not_imported(proof_of, tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise SystemExit(9)", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    assert proof_of("mi300").passed
