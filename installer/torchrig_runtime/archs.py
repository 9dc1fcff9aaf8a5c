"""What each GPU architecture can do, and whose code it runs. Names are as in `sm_61` and `gfx942`."""

import json
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any


@cache
def facts() -> dict[str, Any]:
    """The one table of architectures and torch builds. It is JSON because the runtime has no YAML reader."""
    table: dict[str, Any] = json.loads(Path(__file__).with_name("hardware.json").read_text(encoding="utf-8"))
    return table


def belongs(arch: str | None, group: str) -> bool:
    """Whether it is in one of the table's groups, whose members are written as glob patterns."""
    return any(fnmatchcase(arch or "", pattern) for pattern in facts()["groups"][group]["archs"].split())


def capability(arch: str | None) -> int:
    """An NVIDIA architecture's number, as in 61; 0 for any other."""
    match = re.match(r"sm_(\d+)", arch or "")
    return int(match[1]) if match else 0


def serves(built_for: Iterable[str], arch: str | None) -> bool:
    """Whether code runs on a GPU. Takes a recipe's list, or `torch.cuda.get_arch_list()`."""
    return arch is not None and any(_runs_on(built.partition(":")[0], arch) for built in built_for)


def _runs_on(built: str, arch: str) -> bool:
    if built.endswith("-generic"):
        return built in facts()["groups"] and belongs(arch, built)
    code, has = re.fullmatch(r"(sm|compute)_(\d+)([af]?)", built), capability(arch)
    if not (code and has):
        return built == arch
    needs = int(code[2])
    # A Jetson does not run the code of the desktop GPUs that it is numbered among.
    if code[3] == "a" or belongs(arch, "jetson"):
        return needs == has
    # PTX is compiled again for any later GPU; machine code runs on later minors of its own major.
    return needs <= has and ((code[1] == "compute" and not code[3]) or needs // 10 == has // 10)


def is_instinct(arch: str | None) -> bool:
    return belongs(arch, "instinct")


def is_radeon_apu(arch: str | None) -> bool:
    return belongs(arch, "radeon_apu")


def has_native_bf16(arch: str | None) -> bool:
    """torch.cuda.is_bf16_supported() also counts emulation, which is slower than fp32."""
    return belongs(arch, "native_bf16")


def runs_triton(arch: str | None) -> bool:
    return belongs(arch, "triton")


def runs_flash_attention(arch: str | None) -> bool:
    return belongs(arch, "flash_attention")
