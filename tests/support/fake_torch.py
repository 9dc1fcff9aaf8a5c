"""A stand-in `torch` that takes the smoke run through in a fraction of a second.

The real runner, policy, `build` and `device` checks run against it. The checks that compute are swapped for ones
that do as STANDIN_TORCH says:

    (unset)           all pass; a GPU build sees the GPU that the run was told to expect
    no-gpu            it sees no GPU
    gpu=ARCH          it sees a GPU of this architecture
    broken[=TEXT]     `import torch` raises
    fail=CHECK[=TEXT] that check raises (a bare `fail` means `training`)
    crash=CHECK       the process aborts there (a bare `crash` or `hang`: at import)
    hang=CHECK        it sleeps there
    fused-fails       on the GPU, attention raises unless its fused kernels are off (ROCm/TheRock#7992)
    expandable-fails  on the GPU, every check raises under expandable segments (pytorch#192330)
    known-checks      a package's known check goes on; otherwise it ends as untried, since nothing here computes

Prefix a value with `VERSION@` to confine it to that build; separate several with `;`.
"""

import re

_INIT = """
import os
import sys
import time
from types import ModuleType, SimpleNamespace

from torch import version
from torch.version import __version__

_orders = {}
for _order in os.environ.get("STANDIN_TORCH", "").split(";"):
    _only, _, _order = _order.rpartition("@")
    if _only in ("", __version__):
        _orders[_order.partition("=")[0]] = _order.partition("=")[2]


def _stumble(step):
    if _orders.get("crash") == step:
        os.abort()
    if _orders.get("hang") == step:
        time.sleep(600)


if "broken" in _orders:
    raise ImportError(_orders["broken"] or "the stand-in was told not to import")
_stumble("")
if os.path.dirname(sys.argv[0]).endswith(os.path.join("vendor", "checks")) and "known-checks" not in _orders:
    print("the stand-in torch computes nothing")
    sys.exit(77)

_planned = [word.partition("=")[2] for word in sys.argv if word.startswith("--arch=")]
_arch = _orders.get("gpu") or (_planned[0] if _planned else "gfx942" if version.hip else "sm_90")
_count = int(bool(version.hip or version.cuda) and "no-gpu" not in _orders)


def _properties(index):
    major, minor = divmod(int(_arch[3:]), 10) if _arch.startswith("sm_") else (9, 0)
    return SimpleNamespace(name="Stand-in GPU", gcnArchName=_arch, major=major, minor=minor, total_memory=64 << 30)


def _init():
    if not _count:
        raise RuntimeError("No HIP GPUs are available" if version.hip else "No CUDA GPUs are available")


cuda = SimpleNamespace(
    is_available=lambda: bool(_count),
    is_initialized=lambda: False,
    device_count=lambda: _count,
    get_device_properties=_properties,
    init=_init,
)
backends = SimpleNamespace(mps=SimpleNamespace(is_built=lambda: False, is_available=lambda: False))
fused = {"flash": True, "mem_efficient": True, "cudnn": bool(version.cuda)}
_switches = {f"enable_{name}_sdp": lambda on, name=name: fused.update({name: on}) for name in fused}
backends.cuda = SimpleNamespace(**_switches)


def use_gpu(attention=True):
    allocator = os.environ.get("PYTORCH_ALLOC_CONF", "") + os.environ.get("PYTORCH_CUDA_ALLOC_CONF", "")
    if "expandable-fails" in _orders and "expandable_segments:True" in allocator:
        raise RuntimeError("CUDA driver error: unknown error")
    if "fused-fails" in _orders and attention and any(fused.values()):
        raise RuntimeError("CUDA error: invalid argument. Search for `hipErrorInvalidValue`")


def set_num_threads(count):
    pass


class _Checks(dict):
    def __missing__(self, name):
        def check(subject):
            _stumble(name)
            if subject.device != "cpu":
                use_gpu(attention=name in ("kernels", "training", "gradients", "checkpoint", "transformers"))
            failing, _, text = _orders.get("fail", "-").partition("=")
            if (failing or "training") == name:
                raise RuntimeError(text or "the stand-in was told to fail")
            if name == "training":
                subject.losses.extend([3.5, 2.0, 0.8])
            return "answered by the stand-in"

        return check


def _swap(name, **members):
    sys.modules[name] = ModuleType(name)
    vars(sys.modules[name]).update(members)


if "torchrig_runtime.smoke.runner" in sys.modules:
    _swap(
        "torchrig_runtime.smoke.checks",
        CHECKS=_Checks(),
        Subject=lambda policy, losses: SimpleNamespace(losses=losses, device=policy.device),
    )
    _swap("torchrig_runtime.trials", compile_obstacle=lambda device: "", fp32_speedup=lambda device: 0.5)
"""


def files(version):
    """{path: text} for a torch of this version. A label such as +cu121 or +rocm6.2 makes it that kind of build."""
    cuda, hip = re.search(r"\+cu(\d+)(\d)", version), re.search(r"rocm(\d+\.\d+)", version)
    fields = {"__version__": version, "cuda": cuda and f"{cuda[1]}.{cuda[2]}", "hip": hip and f"{hip[1]}.0"}
    return {
        "torch/__init__.py": _INIT.lstrip(),
        "torch/version.py": "".join(f"{name} = {value!r}\n" for name, value in fields.items()),
    }
