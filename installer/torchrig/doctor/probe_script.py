"""Runs inside the environment under examination, which may be as old as Python 3.6 and has none of torchrig.

It answers line by line, so that a crash or a hang still tells how far it came.
"""

import sys

# Python put this file's folder first, where its neighbours would shadow the environment's modules.
if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    del sys.path[0]

import contextlib
import importlib
import importlib.util
import json
import os
import site
import traceback
from collections.abc import Callable

MARK = "@torchrig-1 "  # That of torchrig_runtime.events.


def answer(**facts: object) -> None:
    sys.stdout.write("\n" + MARK + json.dumps(facts) + "\n")
    sys.stdout.flush()


def attempt(name: str, step: "Callable[..., object]", *arguments: str) -> bool:
    answer(running=name)
    try:
        result = step(*arguments)
    except (Exception, SystemExit):
        answer(running=None, **{name + "_error": traceback.format_exc()})
        return False
    answer(running=None, **{name: result})
    return True


def origin(module: str) -> "str | None":
    spec = importlib.util.find_spec(module)
    return spec.origin if spec and spec.has_location else None


def layout(*modules: str) -> "dict[str, object]":
    return {
        "version": ".".join(map(str, sys.version_info[:3])),
        "prefix": sys.prefix,
        "path": [os.path.abspath(entry) for entry in sys.path],
        "user_site": site.USER_SITE if site.ENABLE_USER_SITE else None,
        "origins": {module: origin(module) for module in modules},
    }


def import_torch() -> str:
    return str(importlib.import_module("torch").__version__)


def archs() -> "list[str]":
    torch = sys.modules["torch"]
    try:  # An older get_arch_list() is empty on a machine without a GPU.
        return list(torch.cuda.get_arch_list() or torch._C._cuda_getArchFlags().split())
    except AttributeError:
        return []


def gpu_count() -> int:
    torch = sys.modules["torch"]
    return int(torch.cuda.device_count()) if torch.cuda.is_available() else 0


def distributed() -> bool:
    return bool(importlib.import_module("torch.distributed").is_available())


def numpy_round_trip() -> None:
    if origin("numpy"):
        sys.modules["torch"].from_numpy(importlib.import_module("numpy").ones(2)).numpy()


def kernel() -> bool:
    ones = sys.modules["torch"].ones(8, 8, device="cuda")
    if (ones @ ones).sum().item() != 512:
        raise ArithmeticError("a matrix product on the GPU gave a wrong result")
    return True


def batch_norm() -> None:
    """A matrix product never reaches MIOpen or cuDNN."""
    torch = sys.modules["torch"]
    layers = torch.nn.Sequential(torch.nn.Conv2d(2, 2, 3), torch.nn.BatchNorm2d(2)).to("cuda")
    layers(torch.randn(2, 2, 8, 8, device="cuda")).sum().backward()
    torch.cuda.synchronize()


def examine_torch(device: str) -> None:
    if not attempt("import", import_torch):
        return
    attempt("archs", archs)
    attempt("distributed", distributed)
    attempt("numpy", numpy_round_trip)
    if device == "gpu" and attempt("gpus", gpu_count) and gpu_count() and attempt("kernel", kernel):
        attempt("batch_norm", batch_norm)


def use_addon(device: str, *modules: str) -> None:
    torch = importlib.import_module("torch")
    for name in modules:
        module = importlib.import_module(name)
        if name == "transformers":  # It imports its models, and with them torch, only when asked.
            for model in ("PreTrainedModel", "LlamaForCausalLM"):
                if model in dir(module):
                    getattr(module, model)
        if name == "bitsandbytes" and device == "gpu" and gpu_count():
            weights = torch.randn(64, 64, device="cuda", dtype=torch.float16)
            restored = module.functional.dequantize_4bit(*module.functional.quantize_4bit(weights))
            if not torch.isfinite(restored).all():
                raise ArithmeticError("4-bit quantisation gave numbers that are not finite")


def main(task: str, *arguments: str) -> None:
    with contextlib.suppress(ImportError):
        resource = importlib.import_module("resource")
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # A crash must leave no core file.
    if task == "torch":
        examine_torch(*arguments)
    else:
        attempt(task, layout if task == "layout" else use_addon, *arguments)
    sys.stderr.flush()
    os._exit(0)  # A driver can hang at exit too.


if __name__ == "__main__":
    main(*sys.argv[1:])
