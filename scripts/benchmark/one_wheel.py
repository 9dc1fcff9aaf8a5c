"""Gives the CUDA wheels the shape of ROCm's: one torch wheel that holds every GPU library."""

from __future__ import annotations

import copy
import re
import zipfile
from collections.abc import Callable
from pathlib import Path

from torchrig.base.files import link_or_copy


def repack(source: Path, destination: Path) -> None:
    """The libraries keep their paths, so that torch finds them. In the archive they lie where torch/lib does."""
    destination.mkdir()
    torch, libraries = next(source.glob("torch-*.whl")), sorted(source.glob("nvidia_*.whl"))
    for wheel in set(source.glob("*.whl")) - {torch, *libraries}:
        link_or_copy(wheel, destination / wheel.name)
    info = "-".join(torch.name.split("-")[:2]) + ".dist-info"
    with zipfile.ZipFile(destination / torch.name, "w", zipfile.ZIP_DEFLATED) as whole:
        _copy(torch, whole, lambda name: name < "torch/lib/" and not name.startswith(info))
        for wheel in libraries:
            _copy(wheel, whole, lambda name: ".dist-info/" not in name)
        _copy(torch, whole, lambda name: name not in (f"{info}/METADATA", f"{info}/RECORD"))
        metadata = re.sub(r"(?m)^Requires-Dist: (nvidia-|cuda-toolkit).*\n", "", _text(torch, "METADATA"))
        whole.writestr(f"{info}/METADATA", metadata)
        rows = [row for wheel in libraries for row in _text(wheel, "RECORD").splitlines() if ".dist-info/" not in row]
        whole.writestr(f"{info}/RECORD", "".join(f"{row}\n" for row in rows) + _text(torch, "RECORD"))


def _text(wheel: Path, filename: str) -> str:
    with zipfile.ZipFile(wheel) as archive:
        return archive.read(f"{'-'.join(wheel.name.split('-')[:2])}.dist-info/{filename}").decode()


def _copy(wheel: Path, whole: zipfile.ZipFile, wanted: Callable[[str], bool]) -> None:
    """Copy members as they are compressed, for which zipfile has no call."""
    assert whole.fp is not None
    with zipfile.ZipFile(wheel) as source, wheel.open("rb") as raw:
        members = sorted(source.infolist(), key=lambda member: member.header_offset)
        for member, end in zip(members, [*(each.header_offset for each in members[1:]), source.start_dir], strict=True):
            if wanted(member.filename) and member.filename not in whole.NameToInfo:
                moved = whole.NameToInfo[member.filename] = copy.copy(member)
                moved.header_offset = whole.fp.tell()
                raw.seek(member.header_offset)
                whole.fp.write(raw.read(end - member.header_offset))
                whole.filelist.append(moved)
    whole.start_dir = whole.fp.tell()
