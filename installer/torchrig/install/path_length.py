"""Windows' limit of 260 characters, checked before anything is downloaded."""

from __future__ import annotations

import sys
from pathlib import PurePath

from torchrig.errors import InputError

_MAX_PATH = 259  # And a closing NUL.
# The deepest file that Python has to open. torch's licence texts lie deeper still, but only uv and torchrig touch
# those, and both use paths that the limit does not bind.
_DEEPEST = (
    r"\generations\9999\Lib\site-packages\transformers\models\audio_spectrogram_transformer\__pycache__"
    r"\feature_extraction_audio_spectrogram_transformer.cpython-312.pyc"
)
LONGEST_PREFIX = _MAX_PATH - len(_DEEPEST)


def check(prefix: PurePath) -> None:
    if sys.platform != "win32" or len(str(prefix)) <= LONGEST_PREFIX:
        return
    from torchrig.doctor.host import Host

    if not Host().long_paths:
        raise InputError(
            "path-too-long",
            f"{prefix} has {len(str(prefix))} characters; past {LONGEST_PREFIX}, files in it would exceed Windows' "
            "limit of 260",
            rf"choose a shorter folder, such as `--prefix {prefix.drive or 'C:'}\rig`, or have an administrator set "
            r"LongPathsEnabled to 1 under HKLM\SYSTEM\CurrentControlSet\Control\FileSystem",
        )
