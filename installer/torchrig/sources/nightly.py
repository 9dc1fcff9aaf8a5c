"""Nightly builds: which night a version is from, and the sets that each night offers."""

import datetime
import re
from collections.abc import Iterable, Mapping, Sequence

from packaging.version import Version

# AMD writes 2.15.0a0+rocm10.1.0a20260831, PyTorch 2.11.0.dev20260118+rocm7.1.
_DATE = re.compile(r"(?:(?<=\da)|(?<=\drc)|(?<=dev))20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(?!\d)")
# AMD's companions do not pin torch. The compatibility matrix in TheRock's RELEASES.md pairs torch 2.13 with
# torchvision 0.28, and so on, and every torch from 2.11 with torchaudio 2.11.
_VISION_AHEAD = 15
_LAST_AUDIO_LINE = (2, 11)
# Within 2.11, AMD builds one torchaudio for each torch. These pairs are from AMD's vLLM page, TheRock#7839, SD.Next's
# ROCm guide and Comfy-Org/ComfyUI#16375.
_AMD_AUDIO: dict[tuple[int, ...], tuple[str, ...]] = {
    (2, 11): ("2.11.0",),
    (2, 12): ("2.11.0",),
    (2, 13): ("2.11.0.2",),
    (2, 14): ("2.11.0.3",),
    (2, 15): ("2.11.0.3",),
}


def date_of(version: Version) -> str | None:
    """The night, as in "20260831"; None for a release."""
    match = _DATE.search(str(version))
    return match[0] if match else None


def spelled(night: str) -> str:
    return f"{night[:4]}-{night[4:6]}-{night[6:]}"


def nearest(gone: Version, available: Iterable[Version]) -> Version | None:
    """The nightly closest in time; then one of the same release line, then the newer."""
    dated = [version for version in available if date_of(version) and version != gone]
    return max(
        dated,
        key=lambda version: (-abs(_day(version) - _day(gone)), version.release[:2] == gone.release[:2], version),
        default=None,
    )


def nights(offered: Mapping[str, Sequence[Version]]) -> list[str]:
    """Every night on which any of these packages was built, the newest first."""
    return sorted({night for versions in offered.values() for night in map(date_of, versions) if night}, reverse=True)


def of_night(offered: Mapping[str, Sequence[Version]], night: str) -> dict[str, list[Version]]:
    return {
        name: sorted({version for version in versions if date_of(version) == night}, reverse=True)
        for name, versions in offered.items()
    }


def torch_lines(built: Sequence[Version], pinned: Version) -> list[Version]:
    """A night holds several torch releases: first those of the recipe's own line, then from the newest down."""
    return sorted(built, key=lambda torch: (torch.release[:2] == pinned.release[:2], torch), reverse=True)


def companions(torch: Version, name: str, built: Sequence[Version], pins: Mapping[str, str]) -> list[Version]:
    """The versions of a package that go with this torch by their release line, the surest first."""
    line = torch.release[:2]
    own = [Version(pins[name]).public] if line == Version(pins["torch"]).release[:2] else []
    lines = [Version(release).release[:2] for release in own]
    others: set[str] = set()
    if name == "torchvision":
        lines.append((0, torch.minor + _VISION_AHEAD))
    elif name == "torchaudio":
        lines.append(min(line, _LAST_AUDIO_LINE))
        own += _AMD_AUDIO.get(line, ())
        others = {release for releases in _AMD_AUDIO.values() for release in releases if line in _AMD_AUDIO} - {*own}
    else:
        return sorted(built, key=lambda version: version.release[:2] not in lines)
    fitting = (version for version in built if version.release[:2] in lines and version.public not in others)
    return sorted(fitting, key=lambda version: version.public not in own)


def _day(version: Version) -> int:
    night = date_of(version) or ""
    return datetime.date(int(night[:4]), int(night[4:6]), 1).toordinal() + int(night[6:])
