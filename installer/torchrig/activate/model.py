"""What activation does to a variable, in a form that every shell's template can write."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Literal

MASKS = ("CUDA_VISIBLE_DEVICES", "HIP_VISIBLE_DEVICES", "ROCR_VISIBLE_DEVICES", "GPU_DEVICE_ORDINAL")
GUARDS = ("UV_CONSTRAINT", "UV_BUILD_CONSTRAINT")


class Placeholder(Enum):
    """Filled in when the file is sourced, since an admin writes it and others source it."""

    HOME = "home"
    USER = "user"
    JOB = "job"
    LOCAL = "local"  # The job's private folder on the node's own disk.


Value = tuple[str | Placeholder, ...]
_PLACEHOLDER = re.compile(r"\{(" + "|".join(placeholder.value for placeholder in Placeholder) + r")\}")


def with_placeholders(text: str) -> Value:
    """Split `{home}/cache` into its parts. Any other braces are text."""
    pieces = _PLACEHOLDER.split(text)
    return tuple(Placeholder(piece) if position % 2 else piece for position, piece in enumerate(pieces) if piece)


def as_text(value: Value) -> str:
    return "".join(part if isinstance(part, str) else f"{{{part.value}}}" for part in value)


def is_search_path(name: str) -> bool:
    return name in ("PATH", "LD_LIBRARY_PATH", "LIBRARY_PATH", "PYTHONPATH", "CPATH", "MANPATH", "CMAKE_PREFIX_PATH")


def separator(name: str, path_separator: str = ":") -> str:
    """What stands between a list's items. The undoing code in the templates goes by the same `UV_`."""
    return " " if name.startswith("UV_") else path_separator


@dataclass(frozen=True)
class Setting:
    """`default` yields to a value that the user has; `prepend` adds an item to a list."""

    name: str
    value: Value
    reason: str
    mode: Literal["default", "set", "prepend", "unset"] = "default"

    @property
    def needs_job(self) -> bool:
        return Placeholder.JOB in self.value or Placeholder.LOCAL in self.value


@dataclass(frozen=True)
class Section:
    title: str
    settings: tuple[Setting, ...]
    unless: tuple[str, ...] = ()  # The whole section is passed over if one of these variables is set.
    chosen: bool = False  # Asked for on top of the environment, so `run` and the smoke run keep it.
