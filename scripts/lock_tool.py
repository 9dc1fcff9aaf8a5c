"""Remakes envs/tool/, the locks of the tool's own dependencies: `python -m scripts.lock_tool [--upgrade]`."""

from __future__ import annotations

import subprocess
import sys
from pathlib import Path

import uv

ROOT = Path(__file__).resolve().parents[1]
_HEAD = "# Made by `python -m scripts.lock_tool`.\n# format: 1\n"
# Each is locked alone: conda-lock runs as a child, and needs older releases of what the tool uses.
_EXTRAS = {"rattler.txt": "py-rattler>=0.30,<0.31", "conda-lock.txt": "conda-lock>=4"}


def _lock(name: str, source: str | Path, requirement: str, options: list[str]) -> None:
    lock = ROOT / "envs" / "tool" / name
    lock.parent.mkdir(exist_ok=True)
    command: list[str | Path] = [uv.find_uv_bin(), "pip", "compile", source, "--output-file", lock, *options]
    command += ["--universal", "--python-version", "3.10", "--generate-hashes", "--no-header", "--no-annotate", "-q"]
    subprocess.run(command, input=requirement, encoding="utf-8", check=True)
    lock.write_text(_HEAD + lock.read_text(encoding="utf-8"), encoding="utf-8", newline="\n")


def main(options: list[str]) -> None:
    _lock("requirements.txt", ROOT / "pyproject.toml", "", options)
    _lock("dev.txt", ROOT / "pyproject.toml", "", ["--group", f"{ROOT / 'pyproject.toml'}:dev", *options])
    for name, requirement in _EXTRAS.items():
        _lock(name, "-", requirement, options)


if __name__ == "__main__":
    main(sys.argv[1:])
