"""What each GPU architecture can do. Names are as in `sm_61` and `gfx942`."""

from __future__ import annotations

import re


def capability(arch: str | None) -> int:
    """An NVIDIA architecture's number, as in 61; 0 for any other."""
    match = re.match(r"sm_(\d+)", arch or "")
    return int(match[1]) if match else 0


def _matches(pattern: str, arch: str | None) -> bool:
    return re.fullmatch(pattern, arch or "") is not None


def is_instinct(arch: str | None) -> bool:
    return _matches(r"gfx(908|90a|9[45].)", arch)


def is_radeon_apu(arch: str | None) -> bool:
    return _matches(r"gfx(90[29c]|103[3567]|1103|115.)", arch)


def has_native_bf16(arch: str | None) -> bool:
    """torch.cuda.is_bf16_supported() also counts emulation, which is slower than fp32."""
    return capability(arch) >= 80 or is_instinct(arch) or _matches(r"gfx1[1-9]..", arch)


def runs_triton(arch: str | None) -> bool:
    return capability(arch) >= 70 or is_instinct(arch) or _matches(r"gfx1[1-9]..", arch)


def runs_flash_attention(arch: str | None) -> bool:
    return capability(arch) >= 80 or _matches(r"gfx(90a|9[45].)", arch)


def always_has_40_gb(arch: str | None) -> bool:
    """Every card of this architecture does, so a login node can plan for one that it cannot see."""
    return capability(arch) in (90, 100, 103) or _matches(r"gfx(90a|9[45].)", arch)
