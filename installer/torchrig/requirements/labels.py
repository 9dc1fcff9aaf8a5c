"""What a version's local label or an index's address says of the torch build that its wheels are for."""

from __future__ import annotations

import re
from urllib.parse import unquote

# As in "+cu128torch2.10", "+pt113cu117" and "torch-2.4.0+cpu.html". "torch2.9.0andhigher" names no one release.
_TORCH = re.compile(r"(?<![a-z])(?:torch-?(\d)\.(\d+)(?![\d.]*andhigher)|pt(\d)(\d\d?)(?!\d))")
_DEVICE = re.compile(r"(?<![a-z])(cu\d{2,3}|rocm\d+(?:\.\d+)?|cpu|xpu)")
_TORCH_INDEX = re.compile(
    r"pytorch\.org|pytorch-wheels|[./](amd|radeon|nvidia)\.com|/(cu\d{2,3}|rocm[\d.]*|xpu|whl/cpu)(/|$)|\+cu\d{2,3}"
)


def torch_release(text: str) -> str:
    """As in "2.10"; empty if none is named."""
    match = _TORCH.search(text)
    return ".".join(filter(None, match.groups())) if match else ""


def device(text: str) -> str:
    """As in "cu128", "rocm6.2" or "cpu"; empty if none is named."""
    match = _DEVICE.search(text)
    return match[1] if match else ""


def is_for_another_release(text: str, torch: str) -> bool:
    return torch_release(text) not in ("", torch_release(f"torch{torch}"))


def is_for_another_build(text: str, torch: str) -> bool:
    return is_for_another_release(text, torch) or device(text) not in ("", device(torch))


def index_chooses_a_build(url: str, torch: str, backend: str) -> bool:
    """An index of add-ons for our very build does not, and nor does NVIDIA's of CUDA libraries beside a CUDA torch."""
    url = unquote(url)
    if torch_release(url):
        return is_for_another_build(url, torch)
    if "//wheels.astral.sh/" in url:
        return is_for_another_build(url, torch)
    return _TORCH_INDEX.search(url) is not None and not (backend == "cuda" and "//pypi.nvidia.com" in url)
