"""Keeps credentials out of everything that is shown or stored. install.py imports it, so it runs on Python 3.6."""

import re
from typing import Any, Callable

_HOST = r"(?:localhost|[\w.-]+\.[A-Za-z]{2,}|\d+(?:\.\d+){3}|\[[\w:]+\]|[\w.-]+(?=:\d))(?::\d+)?"
_AT_HOST = rf"(?<!\.git)@(?={_HOST}(?:[/'\"`,)]|[.:]?(?:\s|$)|\?\w+=[^@\s]*(?:\s|$)))"
_USER = r"[^/\s:'\"`\[]*:"
_NO_PORT = r"(?!\d+(?:[/?#]|['\"`)]?[,;]))"
_IN_URL = r"(?:(?!://)\S){0,4096}?"
# Users paste passwords as they are, with "/", "#" or "@" in them. Since a path may hold an "@" too, as in
# `host:8443/repo@v1`, such a password ends at the first "@" that a host's name follows.
_LOGIN = re.compile(
    rf"(?<=://)(?<!file://)(?:{_USER}(?:{_NO_PORT}|(?=\d+[/?#])){_IN_URL}{_AT_HOST}"
    rf"|[^/\s'\"`]+@|{_USER}{_NO_PORT}{_IN_URL}@+)"
)
_SECRET_PARAMETER = re.compile(
    r"(?i)([?&][\w.-]{0,40}(?:token|key|secret|password|sig|signature|credential|auth)=)[^&\s'\"`#]+"
)
_CONDA_TOKEN = re.compile(r"(https?://[^/\s]+/t/)[\w-]{8,}(?=/)")


def redact(text: str) -> str:
    """Drop the user name and password from every URL in `text`, and mask tokens in it."""
    if "://" not in text:
        return text
    text = _LOGIN.sub(lambda login: "git@" if login.group() == "git@" else "", text)
    return _CONDA_TOKEN.sub(r"\1****", _SECRET_PARAMETER.sub(r"\1****", text))


def redact_values(value: Any, clean: Callable[[str], str] = redact) -> Any:
    """Redact a nested structure. Do it before serialising: afterwards, a URL's end is lost among the escapes."""
    if isinstance(value, dict):
        return {redact_values(key): redact_values(item, clean) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [redact_values(item, clean) for item in value]
    return clean(value) if isinstance(value, str) else value


def escape_login(text: str) -> str:
    """Percent-encode the login of a URL, or of a requirement line's.

    Other programs would take a part of the password for the host, and print it.
    """
    found = _LOGIN.search(text) or (re.match(r"https?://\S+ .*@", text) and _LOGIN.search(text.replace(" ", "_")))
    if not found:
        return text
    start, end = found.start(), found.end() - 1
    login = re.sub(r"""[/?#@\[\]\\ "'`]""", lambda sign: f"%{ord(sign.group()):02X}", text[start:end])
    return text[:start] + login + text[end:]
