"""pip's requirements files, `pip freeze` output included."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from torchrig.base import paths
from torchrig.base.errors import InputError
from torchrig.base.files import read_user_text
from torchrig.requirements.lines import Line, bad_line, parse, source_line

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
# They change what is built, so the requirement cannot go ahead without them.
_BUILD_OPTIONS = ("--config-settings", "-C", "--global-option", "--install-option")
_SET_ASIDE = {
    "--trusted-host": "a file cannot turn off certificate checks; set trusted-host in pip's configuration",
    **dict.fromkeys(("--prefer-binary", "--require-hashes", "--use-feature", "--use-deprecated"), "only pip reads it"),
}


class PipFileReader:
    """Reads a file and those that it includes, each once."""

    def __init__(self) -> None:
        self._seen: set[tuple[str, bool]] = set()
        self._count = 0

    def read(self, path: Path, text: str, *, constraints: bool = False) -> list[Line]:
        if (identity := (os.path.realpath(path), constraints)) in self._seen:
            return []
        self._seen.add(identity)
        if len(self._seen) > MAX_INCLUDED_FILES:
            raise InputError("file-too-large", f"{path}: over {MAX_INCLUDED_FILES} files are included", "merge some")
        lines = [
            line
            for number, entry in logical_lines(text)
            for line in self.parse_line(entry, f"{path}:{number}", path.parent)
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
            return _requirement(text, written, place, folder)
        name, value = _LONG_NAMES.get(option[1], option[1]), option[2].strip().strip("\"'")
        if name in ("--requirement", "--constraint"):
            included = paths.absolute(folder / os.path.expanduser(value))
            if "://" in value:
                raise bad_line(place, f"`{written}` includes a URL", "download that file, and include it by its path")
            if not included.is_file():
                raise bad_line(place, f"the included file {value} is not there", "put it beside this file")
            content = read_user_text(included, "requirements file")
            return self.read(included, content, constraints=name == "--constraint")
        if name == "--editable":
            return [parse(value, place, folder, editable=True)]
        if name in _SOURCES and value:
            return [source_line(name, value, written, place, folder)]
        if name in _PASSED_ON:
            return [Line("option", written, place, url=value, option=name)]
        if name in _SET_ASIDE:
            return [Line("aside", written, place, why=_SET_ASIDE[name])]
        raise bad_line(place, f"`{written}` is not an option of a requirements file")


def _requirement(text: str, written: str, place: str, folder: Path) -> list[Line]:
    """`written` is `text` before its variables were filled in, which may hold a password."""
    body, *options = re.split(r"\s(?=--\w|-[A-Za-z]\b)", text)
    if any(option.startswith(_BUILD_OPTIONS) for option in options):
        hint = "build its wheel with `pip wheel` and those options, and name that wheel instead"
        raise bad_line(place, f"`{written}` has build options, which cannot be passed on", hint)
    hashes = tuple(re.sub(r"--hash[\s=]+", "", word).strip() for word in options if word.startswith("--hash"))
    line = parse(body, place, folder)
    lines = [replace(line, hashes=hashes, text=line.text if written == text else written)]
    if ignored := [re.split(r"[\s=]", option)[0] for option in options if not option.startswith("--hash")]:
        why = "as with pip, an option counts only on a line of its own"
        lines.append(Line("aside", f"{' '.join(ignored)} after {line.name or 'it'}", place, why=why))
    return lines


def logical_lines(text: str) -> Iterator[tuple[int, str]]:
    """Lines with their continuations joined and their comments dropped, numbered by where they start."""
    parts: list[str] = []
    for number, physical in enumerate([*text.splitlines(), ""], start=1):
        content = " ".join(re.split(r"(?:^|\s)#", physical, maxsplit=1)[0].split())
        parts.append(content.removesuffix("\\"))
        if not content.endswith("\\"):
            if joined := " ".join(parts).strip():
                yield number - len(parts) + 1, joined
            parts = []
