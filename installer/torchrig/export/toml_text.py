"""Writes the TOML values that the exports need; the standard library only reads TOML."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping


def table(title: str, values: Mapping[str, object]) -> str:
    """A table under `title`, brackets included. Empty values are left out, and lists get a line for each item."""
    lines = [title] if title else []
    for name, value in values.items():
        if isinstance(value, list) and len(value) > 1:
            lines += [f"{_key(name)} = [", *(f"    {_value(item)}," for item in value), "]"]
        elif value:
            lines.append(f"{_key(name)} = {_value(value)}")
    return "\n".join(lines) + "\n"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{_key(name)} = {_value(item)}" for name, item in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_value, value))}]"
    return json.dumps(value, ensure_ascii=False)
