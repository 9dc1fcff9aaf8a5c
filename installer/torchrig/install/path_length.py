"""Paths that Windows or a vendor's programs cannot take, checked before anything is downloaded."""

from __future__ import annotations

import re
import sys
from pathlib import PurePath, PureWindowsPath

from torchrig.base.errors import Finding, InputError
from torchrig.doctor.host import Host
from torchrig.recipes.schema import Vendor

_MAX_PATH = 259  # And a closing NUL.
# The deepest file that Python has to open. torch's licence texts lie deeper still, but only uv and torchrig touch
# those, and both use paths that the limit does not bind.
_DEEPEST = (
    r"\generations\9999\Lib\site-packages\transformers\models\audio_spectrogram_transformer\__pycache__"
    r"\feature_extraction_audio_spectrogram_transformer.cpython-312.pyc"
)
LONGEST_PREFIX = _MAX_PATH - len(_DEEPEST)
# Before ROCm/TheRock#7078, which the 10.0 branch lacks, rocm_sdk_core/_cli.py starts its programs with no quotes.
# torch does not use those launchers: rocm_sdk asks offload-arch only where the libraries are packed by GPU family.
_FIRST_ROCM_THAT_QUOTES = (10, 1)


def check(prefix: PurePath) -> None:
    if sys.platform != "win32" or len(str(prefix)) <= LONGEST_PREFIX:
        return
    if not Host().long_paths:
        raise InputError(
            "path-too-long",
            f"{prefix} has {len(str(prefix))} characters; past {LONGEST_PREFIX}, files in it would exceed Windows' "
            "limit of 260",
            rf"choose a shorter folder, such as `--prefix {prefix.drive or 'C:'}\rig`, or have an administrator set "
            r"LongPathsEnabled to 1 under HKLM\SYSTEM\CurrentControlSet\Control\FileSystem",
        )


def spaces(prefix: PurePath, vendor: Vendor) -> list[Finding]:
    rocm = re.search(r"rocm(\d+)\.(\d+)", vendor.packages["torch"])
    if not (isinstance(prefix, PureWindowsPath) and " " in str(prefix) and rocm and vendor.channel == "stable"):
        return []
    if (int(rocm[1]), int(rocm[2])) >= _FIRST_ROCM_THAT_QUOTES:
        return []
    message = (
        f"{prefix} has a space in it, where ROCm {rocm[1]}.{rocm[2]}'s launchers for amdclang, hipconfig and "
        "offload-arch fail. torch trains without them, but compiling a GPU extension may need them"
    )
    hint = rf"to compile extensions, install with `--prefix {prefix.drive or 'C:'}\rig`"
    return [Finding("path-has-space", "warning", message, hint)]
