"""Packages that import but do not work, for gpu_acceptance.py to offer to `add`."""

from __future__ import annotations

import base64
import hashlib
import re
import zipfile
from pathlib import Path

# A file of the real package, some text in it, and what that text becomes.
TRITON = ("language/semantic.py", "create_fmul", "create_fadd")
IN_WHEELS = {
    "bitsandbytes": ("bitsandbytes/nn/modules.py", "bnb.matmul_4bit(", "1.05 * bnb.matmul_4bit("),
    "liger-kernel": ("liger_kernel/ops/swiglu.py", "x * tl.sigmoid(x)", "tl.sigmoid(x)"),
    "peft": ("peft/tuners/lora/layer.py", "= lora_alpha / r\n", "= lora_alpha\n"),
}
_SETUP = """\
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(name="ext", version="1.0", ext_modules=[CUDAExtension("ext", ["ext.cu"])], cmdclass={"build_ext": BuildExtension})
"""
_KERNEL = """\
#include <c10/cuda/CUDAException.h>
#include <torch/extension.h>

__global__ void kernel(float *values) { values[threadIdx.x] += 1; }

void add_one(torch::Tensor values) {
    kernel<<<1, values.numel()>>>(values.data_ptr<float>());
    C10_CUDA_KERNEL_LAUNCH_CHECK();
}

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) { module.def("add_one", &add_one); }
"""
CALL_EXTENSION = """\
import json, torch, ext
values = torch.arange(3.0, device="cuda")
try:
    ext.add_one(values)
    print(values.tolist())
except RuntimeError as error:
    print(json.dumps(str(error)[:200]))
"""


def extension(folder: Path) -> Path:
    """A project whose fault is the GPU that it is built for."""
    folder.mkdir()
    (folder / "setup.py").write_text(_SETUP, encoding="utf-8")
    (folder / "ext.cu").write_text(_KERNEL, encoding="utf-8")
    return folder


def replaced(content: bytes, right: str, wrong: str) -> bytes:
    if right.encode() not in content:
        raise SystemExit(f"this release has no {right!r} to plant a fault in")
    return content.replace(right.encode(), wrong.encode())


def in_wheel(wheel: Path, name: str, folder: Path) -> Path:
    """A copy of the wheel that is valid, and computes wrongly."""
    file, right, wrong = IN_WHEELS[name]
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(folder / wheel.name, "w") as copy:
        faulty = replaced(source.read(file), right, wrong)
        digest = base64.urlsafe_b64encode(hashlib.sha256(faulty).digest()).rstrip(b"=").decode()
        for member in source.namelist():
            content = faulty if member == file else source.read(member)
            if member.endswith(".dist-info/RECORD"):
                row = f"{file},sha256={digest},{len(faulty)}"
                content = re.sub(rf"(?m)^{re.escape(file)},[^\r\n]*", row, content.decode()).encode()
            copy.writestr(member, content)
    return folder / wheel.name
