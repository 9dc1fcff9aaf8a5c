"""Gathers the lines of a command: its own arguments and the files that it names."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from torchrig.requirements import conda_file, pyproject_file
from torchrig.requirements.lines import COMMAND_LINE, Line, bad_line, parse
from torchrig.requirements.pip_file import Reader


def gather(
    specs: Sequence[str] = (), editables: Sequence[str] = (), files: Sequence[Path] = (), extras: Sequence[str] = ()
) -> list[Line]:
    lines = []
    for spec in specs:
        if spec.lower().endswith((".txt", ".toml", ".yml", ".yaml")) and Path(spec).is_file():
            raise bad_line(COMMAND_LINE, f"{spec} is a file of requirements", f"use `-r {spec}`")
        lines.append(parse(spec, COMMAND_LINE, Path.cwd()))
    lines += [parse(folder, COMMAND_LINE, Path.cwd(), editable=True) for folder in editables]
    if extras and not any(path.suffix.lower() == ".toml" for path in files):
        raise bad_line(
            COMMAND_LINE, "--extra is for a pyproject.toml", "add `-r pyproject.toml`, or write `name[extra]`"
        )
    reader = Reader()
    for path in files:
        if path.suffix.lower() == ".toml":
            lines += pyproject_file.read(path, extras)
        elif path.suffix.lower() in (".yml", ".yaml"):
            lines += conda_file.read(path)
        else:
            lines += reader.read(path)
    return lines
