"""Each check passes on the real torch, and fails on a fault planted for it."""

import json
import os
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest

from torchrig_runtime import events
from torchrig_runtime.preferences import Preferences
from torchrig_runtime.smoke import runner

pytestmark = pytest.mark.heavy


@pytest.fixture(autouse=True)
def torch(monkeypatch):
    import torch

    monkeypatch.setattr(os, "environ", os.environ.copy())
    return torch


@pytest.fixture
def outcome(monkeypatch):
    def run(name, dtype=None):
        monkeypatch.setattr(runner, "CHECK_NAMES", ("build", "device", name))
        expected = runner.Expectation(device="cpu", packages=[name])
        check = runner.SmokeRun(expected, Preferences(dtype=dtype), events.ignore).perform()["checks"][-1]
        return f"{check['status']}: {check['detail']}"

    return run


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("name", ["kernels", "training", "gradients", "checkpoint", "numpy", "transformers"])
def test_a_healthy_torch_passes(outcome, name, dtype):
    assert outcome(name, dtype).startswith("pass")


def test_kernels_notices_attention_that_ignores_the_mask(outcome, torch, monkeypatch):
    real = torch.nn.functional.scaled_dot_product_attention
    monkeypatch.setattr(torch.nn.functional, "scaled_dot_product_attention", lambda *inputs, is_causal: real(*inputs))
    assert "in SDPA" in outcome("kernels")


def test_training_notices_an_optimizer_that_does_nothing(outcome, torch, monkeypatch):
    monkeypatch.setattr(torch.optim.AdamW, "step", lambda self: None)
    assert "should halve" in outcome("training")


def test_training_notices_a_loss_that_is_not_finite(outcome, torch, monkeypatch):
    monkeypatch.setattr(torch.nn.functional, "gelu", lambda values: values / 0)
    assert outcome("training") == "fail: the loss is nan at step 1"


def skewed_backward(torch, operation, factor):
    """Right forward, and wrong backward in every dtype but the reference's."""

    def faulty(*arguments, **options):
        result = operation(*arguments, **options)
        if result.dtype != torch.float64:
            result.register_hook(lambda gradient: gradient * factor)
        return result

    return faulty


def test_gradients_notices_a_backward_kernel_that_still_learns(outcome, torch, monkeypatch):
    monkeypatch.setattr(torch.nn.functional, "gelu", skewed_backward(torch, torch.nn.functional.gelu, 1.01))
    assert outcome("training").startswith("pass")
    assert outcome("gradients").startswith("fail: gradients in float32 differ")


def test_checkpoint_notices_weights_that_do_not_come_back(outcome, torch, monkeypatch):
    real = torch.load

    def lossy(*arguments, **options):
        state = real(*arguments, **options)
        state["model"]["head.weight"][0] = 0
        return state

    monkeypatch.setattr(torch, "load", lossy)
    assert outcome("checkpoint").startswith("fail: the loss was")


def test_numpy_notices_a_torch_built_for_another_numpy(outcome, torch, monkeypatch):
    def unavailable(self):
        raise RuntimeError("Numpy is not available")

    monkeypatch.setattr(torch.Tensor, "numpy", unavailable)
    assert outcome("numpy") == "fail: RuntimeError: Numpy is not available"


def test_transformers_notices_a_model_class_that_does_not_import(outcome, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(LlamaConfig=object, __version__="5.10.1"))
    assert "LlamaForCausalLM" in outcome("transformers")


def test_transformers_notices_a_reload_that_loses_the_step(outcome, torch, monkeypatch):
    from transformers import LlamaConfig, LlamaForCausalLM

    def untrained(folder, **arguments):
        torch.manual_seed(0)
        return LlamaForCausalLM(LlamaConfig.from_pretrained(folder))

    monkeypatch.setattr(LlamaForCausalLM, "from_pretrained", untrained)
    assert outcome("transformers", "bfloat16").startswith("fail: the Llama's loss was")


def test_torchvision_notices_a_wrong_operator(outcome, torch, monkeypatch):
    def install(kept):
        ops = SimpleNamespace(nms=lambda boxes, scores, threshold: torch.tensor(kept))
        monkeypatch.setitem(sys.modules, "torchvision", SimpleNamespace(__version__="0.1", ops=ops))

    install([0, 2])
    assert outcome("torchvision").startswith("pass")
    install([0, 1, 2])
    assert outcome("torchvision").startswith("fail: nms")


def test_torchaudio_notices_an_extension_for_another_torch(outcome, tmp_path, monkeypatch):
    (tmp_path / "torchaudio.py").write_text("raise OSError('undefined symbol: _ZN3c10')", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert outcome("torchaudio") == "fail: OSError: undefined symbol: _ZN3c10"


def test_conv_notices_a_wrong_batch_norm(outcome, torch, monkeypatch):
    assert outcome("conv").startswith("pass")
    monkeypatch.setattr(torch.nn.functional, "batch_norm", skewed_backward(torch, torch.nn.functional.batch_norm, -1))
    assert outcome("conv").startswith("fail: conv and BatchNorm gradients")


@pytest.fixture
def halo():
    from torchrig_runtime import Policy, planned

    return replace(Policy(**planned("rocm", "gfx1151", 98304, True, "windows")), device="cpu")


def test_on_windows_the_smoke_run_reloads_without_mapping_the_file(halo, monkeypatch):
    from transformers import modeling_utils

    from torchrig_runtime.smoke import checks

    def exhausted(*arguments, **options):
        raise OSError(1450, "Insufficient system resources")

    monkeypatch.setattr(modeling_utils, "safe_open", exhausted)
    assert checks.transformers(checks.Subject(halo, [])).endswith("without mmap")
    with pytest.raises(OSError, match="1450"):
        checks.transformers(checks.Subject(replace(halo, os="linux"), []))


@pytest.fixture
def mxfp4_checkpoint(torch, tmp_path):
    """A tiny gpt-oss whose experts are packed as in the published ones."""
    from safetensors.torch import load_file, save_file
    from transformers import GptOssConfig, GptOssForCausalLM

    sizes = {"vocab_size": 64, "hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "head_dim": 32}
    config = GptOssConfig(num_attention_heads=2, num_key_value_heads=1, num_local_experts=4, **sizes)
    GptOssForCausalLM(config).save_pretrained(tmp_path / "plain")
    weights = load_file(tmp_path / "plain" / "model.safetensors")
    for name in [name for name in weights if name.endswith(("gate_up_proj", "down_proj"))]:
        experts, inputs, outputs = weights.pop(name).shape
        weights[f"{name}_blocks"] = torch.ones(experts, outputs, inputs // 32, 16, dtype=torch.uint8)
        weights[f"{name}_scales"] = torch.full((experts, outputs, inputs // 32), 120, dtype=torch.uint8)
    save_file(weights, tmp_path / "model.safetensors", {"format": "pt"})
    saved = json.loads((tmp_path / "plain" / "config.json").read_text(encoding="utf-8"))
    saved["quantization_config"] = {"quant_method": "mxfp4"}
    (tmp_path / "config.json").write_text(json.dumps(saved), encoding="utf-8")
    return tmp_path


def test_mxfp4_loads_widened_and_is_counted_at_that_size(halo, torch, mxfp4_checkpoint):
    from transformers import AutoModelForCausalLM

    model = AutoModelForCausalLM.from_pretrained(mxfp4_checkpoint, **halo.load_arguments(mxfp4_checkpoint))
    assert {weight.dtype for weight in model.parameters()} == {torch.bfloat16}
    size = sum(weight.nbytes for weight in model.parameters()) / 2**30
    with pytest.warns(UserWarning, match=f"take {size:.3g} GB once MXFP4 is widened"):
        replace(halo, memory_budget_gb=size * 0.99).load_arguments(mxfp4_checkpoint)


def test_load_arguments_suit_an_older_transformers_and_fp16_training(halo, torch, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", SimpleNamespace(__version__="4.46.3"))
    pascal = replace(halo, os="linux", dtype="float16")
    assert pascal.load_arguments() == {"attn_implementation": "sdpa", "torch_dtype": torch.float16}
    assert pascal.load_arguments(train=True)["torch_dtype"] == torch.float32
    with pytest.warns(UserWarning, match="1450"):
        assert "disable_mmap" not in halo.load_arguments()


def test_a_card_behind_an_igpu_is_the_default_and_a_rank_takes_its_own(torch, monkeypatch):
    from torchrig_runtime import PolicyError, probe

    cards = [("gfx1036", 32 << 30), ("gfx1100:xnack-", 24 << 30), ("gfx1100", 24 << 30)]
    cards = [SimpleNamespace(name="Radeon", gcnArchName=arch, total_memory=size) for arch, size in cards]
    monkeypatch.setattr(torch.version, "hip", "7.2")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: len(cards))
    monkeypatch.setattr(torch.cuda, "get_device_properties", cards.__getitem__)
    assert (probe.hardware().device, probe.hardware().arch) == ("cuda:1", "gfx1100")
    assert probe.hardware(0).shared_mib
    os.environ["LOCAL_RANK"] = "2"
    assert probe.hardware().device == "cuda:2"
    del cards[:2]  # As with one GPU per Slurm task.
    assert probe.hardware().device == "cuda:0"
    with pytest.raises(PolicyError, match="no GPU 3"):
        probe.hardware(3)
