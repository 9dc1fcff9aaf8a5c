"""Tells from a failure's text whether a package does not fit this torch, or only lacks something on this machine."""

from __future__ import annotations

import re

_FAMILY = r"torch(?:vision|audio)?"
_TORCH_NAMES = re.compile(
    rf"No module named '{_FAMILY}\.|cannot import name '\w+' from '{_FAMILY}[.']"
    rf"|module '{_FAMILY}(\.[\w.]+)?' has no attribute|type object '(torch\.[\w.]+|Tensor)' has no attribute"
    r"|'_OpNamespace' '\w+' object has no attribute|operator \w+::\w+ does not exist|No such operator \w+::"
)
_TORCH_SYMBOLS = re.compile(
    r"(undefined symbol: |[Ss]ymbol not found[^\n]*?_)"
    r"(_Z\w*?(3c10|4c10d|N2at|NK2at|5torch|6caffe2)|aoti_torch_|torch_|THP[A-Z])"
    r"|\blib(torch|c10)(_[a-z_]+)?\.so: cannot open"
)
_LOADER = re.compile(r"undefined symbol|cannot open shared object|DLL load failed|Could not load|WinError 12[67]")
_MISSING_LIBRARY = re.compile(r"\b(lib[\w.+-]+): cannot open shared object")
_GPU_RUNTIME = re.compile(r"lib(torch|c10|cu(dart|blas|dnn|sparse|solver|fft|rand)|nvrtc|amdhip|hip|roc|bitsandbytes)")
_NO_TOOLKIT = re.compile(
    r"CUDA_HOME (does not exist|environment variable is not set)|Failed to find C compiler"
    # Triton compiles these for itself at first use, which takes Python's headers too.
    r"|CalledProcessError: Command .*(cuda|hip)_utils"
)
_NAMED_BY_A_CHECK = re.compile(r"(?m)^OSError: this machine lacks (.+)")
_NO_GPU = re.compile(
    r"libcuda\.so|libnvidia-ml|nvcuda\.dll|active drivers|NVIDIA driver|GPUs are available|no (CUDA|ROCm)-capable"
)
_HANDLED = "During handling of the above exception"


def in_torch(error: str) -> bool:
    """Whether an import failed on one of torch's names or symbols."""
    last = error.rpartition(_HANDLED)[2]
    if "ModuleNotFoundError" in last or lack(last):  # An earlier error was handled by turning to something else.
        error = last
    said = "\n".join(line for line in error.splitlines() if not line.startswith("    "))  # Not quoted source code.
    return bool(_TORCH_NAMES.search(said) or _TORCH_SYMBOLS.search(said))


def in_loader(error: str) -> bool:
    return _LOADER.search(error) is not None


def wants_a_gpu(error: str) -> bool:
    return _NO_GPU.search(error) is not None


def lack(error: str) -> str:
    """The library or tool that is missing, if it is the system's to give."""
    if named := _NAMED_BY_A_CHECK.search(error):
        return named[1]
    libraries = [name for name in _MISSING_LIBRARY.findall(error) if not _GPU_RUNTIME.match(name)]
    if libraries:
        return f"the system library {libraries[0]}"
    return "a compiler, its headers or a GPU toolkit" if _NO_TOOLKIT.search(error) else ""
