"""A GPU that fails under our allocator setting or in fused attention still gets an environment that trains."""

import os
import subprocess
import sys
from dataclasses import replace

import pytest

from support import machines, proving
from support.tool import ROOT
from support.world import TORCH, World, run
from torchrig.base.settings import Settings
from torchrig.machine.detect import detect
from torchrig.plan import setup
from torchrig.plan.request import Request
from torchrig.prove import fallback
from torchrig.prove.smoke import prove
from torchrig_runtime import variables
from torchrig_runtime.workarounds import MATH_ATTENTION, PLAIN_ALLOCATOR

TUNED = "env: {PYTORCH_ALLOC_CONF: {value: 'expandable_segments:True', reason: less waste}}\n"
TRAIN = "import torchrig_runtime; torchrig_runtime.prepare(); import torch; torch.use_gpu()"


@pytest.mark.parametrize(
    ("version", "backend", "facts", "expected"),
    [
        ("2.13.0+cu130", "cuda", {}, True),
        ("2.13.0+cu130", "cuda", {"wsl": True}, False),
        ("2.13.0+rocm7.2", "rocm", {}, False),
        ("2.12.0+rocm7.14.0", "rocm", {}, False),
        ("2.13.0+rocm10.0.0", "rocm", {}, True),
        ("2.13.0+rocm10.0.0", "rocm", {"wsl": True}, False),
        ("2.13.0a0+gitfc14c65", "rocm", {}, False),
        ("2.13.0a0+gitfc14c65", "rocm", {"rocm": "10.0.0"}, True),
    ],
)
def test_segments_expand_only_where_that_is_known_to_work(version, backend, facts, expected):
    assert ("PYTORCH_ALLOC_CONF" in variables.import_variables(version, backend, "linux", **facts)) is expected


@pytest.mark.parametrize(
    ("more", "wsl", "expected"),
    [("", False, True), ("", True, False), ("vendor: {packages: {torch: 2.12.0+rocm7.14.0}}", False, False),
     (TUNED, True, True)],
)  # fmt: skip
def test_a_shipped_recipes_tuning_stays_out_of_a_plan_that_it_would_break(tmp_path, more, wsl, expected):
    (tmp_path / "site.yaml").write_text(f"extends: strix-halo-linux\n{more}", encoding="utf-8")
    machine = detect(machines.named(tmp_path, "linux-strix-halo", wsl=wsl))
    made = setup.make(Request(str(tmp_path / "site.yaml")), Settings(prefix=str(tmp_path / "env")), machine)
    assert ("PYTORCH_ALLOC_CONF" in made.recipe.env) is expected


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ("fused-fails", [MATH_ATTENTION]),
        ("expandable-fails", [PLAIN_ALLOCATOR]),
        ("fused-fails;expandable-fails", [PLAIN_ALLOCATOR, MATH_ATTENTION]),
        ("fail", None),
    ],
)
def test_only_the_workarounds_that_are_needed_are_kept(tmp_path, monkeypatch, orders, expected):
    _, generation, receipt = proving.with_stand_in(tmp_path, "cuda")
    monkeypatch.setenv("STANDIN_TORCH", orders)
    monkeypatch.setenv(MATH_ATTENTION, "1")  # One shell's variable must not pass for the environment's.
    failed = prove(generation, receipt, Settings(), on_gpu=True)
    found = fallback.find(generation, receipt, Settings(), failed)
    assert not failed.passed
    assert (found and found[0]) == expected


@pytest.mark.heavy
def test_workarounds_reach_the_environment_and_later_generations_until_torch_changes(tmp_path):
    gpu = ("--machine", machines.named(tmp_path, "linux-strix-halo"), "--json")
    faulty = {"STANDIN_TORCH": f"{TORCH}@fused-fails;{TORCH}@expandable-fails"}

    def trains():
        world("run", "--", "python", "-c", TRAIN, env=faulty)
        assert "expandable" not in (world.active.own_files / world.prefix.env_file.name).read_text(encoding="utf-8")
        assert run(world.active.python, "-I", "-c", "import torch; torch.use_gpu()", env=os.environ | faulty).code == 0

    with World(tmp_path) as world:
        world.write_recipe(TORCH, TUNED)
        answer = world.install(*gpu, env=faulty).json
        warnings = [finding for finding in answer["findings"] if finding["code"] == "workaround"]
        assert (answer["status"], [finding["severity"] for finding in warnings]) == ("proven", ["warning"] * 2)
        trains()
        world("add", "pillow", env=faulty)  # With no GPU in reach, nothing could find them again.
        trains()
        next(world.site.glob("*workarounds.pth")).unlink()
        world("verify", code=1)
        world("repair", env=faulty)
        trains()

        world.vendor_torch("2.13.0+rocm10.0.0")
        world.write_recipe("2.13.0+rocm10.0.0", TUNED)
        world.install(*gpu, env=faulty)
        assert world.python("import torch; print(torch.fused['flash'])") == "True"


@pytest.mark.heavy
def test_smoke_names_the_way_out_for_an_environment_that_was_installed_without_its_gpu(tool, tmp_path):
    prefix, generation, receipt = proving.with_stand_in(tmp_path / "env", "mi300")
    arguments = ("smoke", "--prefix", prefix.path, "--json", "--machine", machines.named(tmp_path, "linux-mi300x"))
    hint = tool(*arguments, env={"STANDIN_TORCH": "fused-fails"}, code=1).json["error"]["hint"]
    assert "math kernel" in hint and f"install --prefix {prefix.path}" in hint
    replace(receipt, workarounds=[MATH_ATTENTION]).write(generation.receipt_path)
    assert tool(*arguments, env={"STANDIN_TORCH": "fused-fails"}).json["status"] == "proven"


@pytest.mark.heavy
def test_the_real_torch_keeps_to_the_math_kernel_and_still_trains():
    script = (
        f"import sys; from torchrig_runtime import workarounds; workarounds.start([{MATH_ATTENTION!r}])\n"
        "assert 'torch' not in sys.modules\n"
        "import torch; from torchrig_runtime import trials\n"
        "query = torch.ones(1, 2, 64, 32, requires_grad=True)\n"
        "attended = torch.nn.functional.scaled_dot_product_attention(query, query, query)\n"
        "attended.sum().backward()\n"
        "print('Flash' in attended.grad_fn.name(), trials.has_fused_attention('cpu', torch.float32))"
    )
    env = os.environ | {"PYTHONPATH": str(ROOT / "installer")}
    assert subprocess.check_output([sys.executable, "-c", script], env=env).split() == [b"False"] * 2
    env[MATH_ATTENTION] = "0"
    assert subprocess.check_output([sys.executable, "-c", script], env=env).split() == [b"True"] * 2
