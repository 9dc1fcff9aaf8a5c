"""Keeps credentials out of everything that is shown or stored."""

from __future__ import annotations

import re

# Greedy up to the last "@" of the authority: users paste passwords that hold one.
_USER_INFO = re.compile(r"(?<=://)[^/\s'\"`]+@")
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&][\w.-]{0,40}(?:token|key|secret|password|sig|signature|credential|auth)=)[^&\s'\"`#]+"
)
_CONDA_TOKEN = re.compile(r"(https?://[^/\s]+/t/)[\w-]{8,}(?=/)")


def redact(text: str) -> str:
    """Drop the user name and password from every URL in `text`, and mask tokens in it."""
    if "://" not in text:
        return text
    text = _USER_INFO.sub(lambda match: "git@" if match[0] == "git@" else "", text)
    return _CONDA_TOKEN.sub(r"\1****", _SECRET_PARAMETER.sub(r"\1****", text))
