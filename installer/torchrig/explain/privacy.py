"""Takes credentials out of evidence, and names as well out of a report."""

import getpass
import os
import re
import socket
from collections.abc import Mapping
from contextlib import suppress

from torchrig.base.redact import redact

_SECRET_NAME = r"(?:token(?!s|iz)|secret|passw(?:or)?d|credentials?|api[_-]?key|access[_-]?key|[_-]key\b|jwt)"
_CREDENTIALS = (
    (re.compile(r"\b(?:hf_|gh[pousr]_|github_pat_|glpat-|pypi-|sk-|xox[abp]-)[\w-]{16,}|\bAKIA\w{16}\b"), "****"),
    (re.compile(r"(?i)\b(bearer|basic) [\w.~+/=-]{12,}"), r"\1 ****"),
    (re.compile(rf"""(?i)({_SECRET_NAME}\w{{0,20}}['"]?(?:=|: ?)['"]?)[^\s'",&]+"""), r"\1****"),
    (re.compile(rf"(?i)(--[\w-]{{0,20}}{_SECRET_NAME} )\S+"), r"\1****"),
)
_IDENTIFIERS = (
    (
        re.compile(r"(?i)((?:[\\/]home\d*|[\\/]Users)[\\/]+)(?!<)[^\\/\s'\":;]+(?: [^\\/\s'\":;]+(?=[\\/]))?"),
        r"\1<user>",
    ),
    (re.compile(r"\b[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)*\.[A-Za-z]{2,}\b"), "<email>"),
    (re.compile(r"(?<=://)(?![\w.-]*\b(?:pytorch\.org|amd\.com|huggingface\.co)(?![\w.-]))[\w.-]+"), "<host>"),
    (re.compile(r"(?i)(\bhost(?:name)?\s*[=:]\s*['\"]?)[\w.-]+"), r"\1<host>"),
    (re.compile(r"\b[A-Za-z][\w.-]{0,80}(?=:\d+:\d+ \[\d+\])"), "<host>"),  # NCCL's line prefix.
    (re.compile(r"(\*\*\* (?:JOB|STEP) [\d.]+ ON |srun: error: )[\w.,\[\]-]+(?= CANCELLED|: task)"), r"\1<host>"),
    (re.compile(r"(?<![\w.+-])(?<!==)(?:\d{1,3}\.){3}\d{1,3}(?![\w+-]|\.\w)"), "<address>"),
)
_SERIAL_NUMBER = re.compile(r"\b(GPU-|MIG-|unique_id |hive_id )([0-9a-f]{8}[0-9a-f-]*)")
_NAME_VARIABLES = {
    "user": ("USER", "LOGNAME", "USERNAME", "SUDO_USER", "SLURM_JOB_USER"),
    "host": ("HOSTNAME", "COMPUTERNAME", "MASTER_ADDR", "SLURMD_NODENAME", "SLURM_SUBMIT_HOST", "SLURM_JOB_NODELIST"),
    "site": ("USERDOMAIN", "SLURM_CLUSTER_NAME", "SLURM_JOB_ACCOUNT"),
}


def without_credentials(text: str) -> str:
    text = redact(text)
    for pattern, replacement in _CREDENTIALS:
        text = pattern.sub(replacement, text)
    return text


def is_secret(variable: str) -> bool:
    return re.search(f"(?i){_SECRET_NAME}", variable) is not None


class Anonymiser:
    """Replaces this user's, host's and site's names, and anything that looks like someone else's."""

    def __init__(self, variables: Mapping[str, str]) -> None:
        names = {variables.get(name, ""): f"<{kind}>" for kind, keys in _NAME_VARIABLES.items() for name in keys}
        host = socket.gethostname()
        names |= dict.fromkeys((host, host.partition(".")[0]), "<host>")
        with suppress(KeyError, OSError):  # A container's user may have no name.
            names[getpass.getuser()] = "<user>"
        names[os.path.expanduser("~").rstrip("\\/")] = "~"
        names |= {value: "****" for name, value in variables.items() if is_secret(name) and len(value) > 5}
        self._serials: dict[str, int] = {}
        self._replacements = [
            (re.compile(rf"(?i)(?<![A-Za-z0-9<]){re.escape(name)}(?![A-Za-z0-9>])"), names[name])
            for name in sorted(names, key=len, reverse=True)
            if len(name) > 1
        ]

    def text(self, text: str) -> str:
        text = without_credentials(text)
        for pattern, replacement in (*self._replacements, *_IDENTIFIERS):
            text = pattern.sub(replacement, text)
        return _SERIAL_NUMBER.sub(self._renumber, text)

    def _renumber(self, serial: re.Match[str]) -> str:
        """Equal numbers stay equal, which is how partitions are matched to their GPU."""
        return f"{serial[1]}{self._serials.setdefault(serial[2], len(self._serials) + 1):08}"
