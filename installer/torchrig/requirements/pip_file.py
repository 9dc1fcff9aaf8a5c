"""pip's requirements files, `pip freeze` output included."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from torchrig import paths
from torchrig.errors import InputError
from torchrig.files import read_user_text
from torchrig.requirements.lines import Line, bad_line, parse

MAX_INCLUDED_FILES = 100
MAX_LINES = 10_000
_LONG_NAMES = {
    "-r": "--requirement",
    "-c": "--constraint",
    "-e": "--editable",
    "-i": "--index-url",
    "-f": "--find-links",
}
_OPTION = re.compile(r"(--[\w-]+|-\w)[\s=]*(.*)")
_SOURCES = ("--index-url", "--extra-index-url", "--find-links")
_PASSED_ON = ("--no-index", "--no-binary", "--only-binary", "--pre")
_SET_ASIDE = {
    "--trusted-host": "a file cannot turn off certificate checks; set trusted-host in pip's configuration",
    **dict.fromkeys(("--prefer-binary", "--require-hashes", "--use-feature"), "only pip reads it"),
}


class Reader:
    """Reads a file and those that it includes, each once."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, bool]] = set()
        self._count = 0

    def read(self, path: Path, *, constraints: bool = False) -> list[Line]:
        if (identity := (os.path.realpath(path), constraints)) in self._seen:
            return []
        self._seen.add(identity)
        if len(self._seen) > MAX_INCLUDED_FILES:
            raise InputError("file-too-large", f"{path}: over {MAX_INCLUDED_FILES} files are included", "merge some")
        lines = [
            line
            for number, text in _logical_lines(read_user_text(path, "requirements file"))
            for line in self.parse_line(text, f"{path}:{number}", path.parent)
        ]
        if constraints:
            return [replace(line, kind="constraint") if line.kind == "requirement" else line for line in lines]
        return lines

    def parse_line(self, text: str, place: str, folder: Path) -> list[Line]:
        self._count += 1
        if self._count > MAX_LINES:
            raise InputError("file-too-large", f"{place}: over {MAX_LINES} requirements", "check that this is the file")
        written = text
        text = re.sub(r"\$\{([A-Z0-9_]+)\}", lambda match: os.environ.get(match[1], match[0]), text)
        option = _OPTION.fullmatch(text)
        if option is None:
            body, *options = re.split(r"\s(?=--)", text)
            hashes = tuple(re.sub(r"--hash[\s=]+", "", word).strip() for word in options if word.startswith("--hash"))
            if len(hashes) != len(options):
                hint = "only --hash may follow a requirement; put an index option on a line of its own"
                raise bad_line(place, f"an option after `{body.strip()}` is not supported", hint)
            line = parse(body, place, folder)
            return [replace(line, hashes=hashes, text=line.text if written == text else written)]
        name, value = _LONG_NAMES.get(option[1], option[1]), option[2].strip().strip("\"'")
        if name in ("--requirement", "--constraint"):
            included = paths.absolute(folder / os.path.expanduser(value))
            if "://" in value or not included.is_file():
                raise bad_line(place, f"the included file {value} is not there", "put it beside this file")
            return self.read(included, constraints=name == "--constraint")
        if name == "--editable":
            return [parse(value, place, folder, editable=True)]
        if name in _SOURCES and value:
            url = value if "://" in value else paths.absolute(folder / os.path.expanduser(value)).as_uri()
            return [Line("option", written, place, url=url, option=name)]
        if name in _PASSED_ON:
            return [Line("option", written, place, url=value, option=name)]
        if name in _SET_ASIDE:
            return [Line("aside", written, place, why=_SET_ASIDE[name])]
        raise bad_line(place, f"`{written}` is not an option of a requirements file")


def _logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines with their continuations joined and their comments dropped, numbered by where they start."""
    parts: list[str] = []
    for number, physical in enumerate([*text.splitlines(), ""], start=1):
        content = " ".join(re.split(r"(?:^|\s)#", physical, maxsplit=1)[0].split())
        parts.append(content.removesuffix("\\"))
        if not content.endswith("\\"):
            if joined := " ".join(parts).strip():
                yield number - len(parts) + 1, joined
            parts = []
