"""A few seconds of compiling and linking, to learn whether the compilers that are there also work."""

from __future__ import annotations

import os
import re
import shlex
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from torchrig.base import console, process
from torchrig.components import toolchain

_SECONDS = 300
# torch's headers are C++17, and a compiler without its standard library fails at the first of them.
_HOST_CODE = "#include <cmath>\n#include <optional>\nstd::optional<double> root(double x) { return std::sqrt(x); }\n"
_KERNEL = "__global__ void fill(float* x) { x[threadIdx.x] = 1; }\nvoid launch(float* x) { fill<<<1, 1>>>(x); }\n"
_CAUSE = re.compile(r"(?i)\b(error|fatal)\b")


def failures(needs: Collection[str], variables: Mapping[str, str]) -> list[str]:
    """Each compiler that fails under the build's variables, in the words of `toolchain.missing`."""
    if sys.platform == "win32":  # MSVC runs only in an environment that the build itself sets up.
        return []
    env, failed = {**os.environ, **variables}, []
    with tempfile.TemporaryDirectory(prefix="torchrig-trial-") as scratch:
        for what, command, filename, code in _trials(needs, env):
            Path(scratch, filename).write_text(code, encoding="utf-8")
            with console.step(f"Trying {command[0]}"):
                arguments = [*command, "-std=c++17", "-shared", filename, "-o", "trial.so"]
                finished = process.run(arguments, env=env, cwd=Path(scratch), timeout=_SECONDS)
            if not finished.ok:
                lines = (finished.stderr + finished.stdout).strip().splitlines() or ["it fails without a word"]
                cause = "it does not end" if finished.timed_out else next(filter(_CAUSE.search, lines), lines[0])
                failed.append(f"{what} ({command[0]}: {cause.strip()[:300]})")
    return failed


def _trials(needs: Collection[str], env: Mapping[str, str]) -> Iterator[tuple[str, list[str], str, str]]:
    """The compilers and targets are those that torch.utils.cpp_extension takes from these variables."""
    if "compiler" in needs:
        yield "a C++ compiler that works", [*shlex.split(env.get("CXX") or "c++"), "-fPIC"], "trial.cpp", _HOST_CODE
    if {"rocm", "same-rocm"} & set(needs) and (rocm := toolchain.rocm_root(env)):
        archs = re.findall(r"gfx[^;, ]+", env.get("PYTORCH_ROCM_ARCH", ""))
        command = [str(rocm / "bin/hipcc"), "-fPIC", *(f"--offload-arch={arch}" for arch in archs)]
        code = f"#include <hip/hip_runtime.h>\n{_HOST_CODE}{_KERNEL}"
        yield f"a hipcc that compiles for {', '.join(archs) or 'a GPU'}", command, "trial.hip", code
    if "cuda" in needs and (cuda := toolchain.cuda_root(env)):
        archs = [arch.replace(".", "") for arch in re.findall(r"\d+\.\d[af]?", env.get("TORCH_CUDA_ARCH_LIST", ""))]
        command = [str(cuda / "bin/nvcc"), "-Xcompiler=-fPIC", *(["-ccbin", env["CC"]] if env.get("CC") else [])]
        command += [f"-gencode=arch=compute_{arch},code=sm_{arch}" for arch in archs]
        targets = ", ".join(f"sm_{arch}" for arch in archs) or "a GPU"
        yield f"an nvcc that compiles for {targets}", command, "trial.cu", _HOST_CODE + _KERNEL
