"""A command's result, as text and as JSON."""

from dataclasses import dataclass
from typing import Any

JSON_SCHEMA_VERSION = 1


@dataclass(frozen=True)
class Result:
    """`data` is printed for `--json`, else `text`. Both go to stdout."""

    data: dict[str, Any]
    text: str
    exit_code: int = 0
