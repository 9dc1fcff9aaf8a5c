"""One line of a dependency file, whatever the file's format."""

import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import unquote

from packaging.requirements import InvalidRequirement, Requirement

from torchrig.base import paths
from torchrig.base.errors import InputError
from torchrig.base.redact import escape_login
from torchrig.dist.layers import normalize
from torchrig.sources.user_config import local_path

# The places of lines that stand in no file.
COMMAND_LINE, EARLIER = "the command line", "added earlier"
OWN_NEED = "torchrig"  # The place of a line that torchrig adds for itself.
BUILD_CHOICE = "it chooses a torch build"
MAX_LINE_CHARACTERS = 4096
MAX_BRACKETS = 32
_ARCHIVES = (".whl", ".tar.gz", ".zip", ".tar.bz2", ".tgz")
_CONDA_BUILD_FOLDER = re.compile(r"_\d{10,}/work(/|$)|/conda-bld/")
_EXTRAS = re.compile(r"\[[\w.,\s-]*\]$")

# "option" is an index or find-links line, "python" a requirement on Python itself, "aside" a line that does
# not apply outside its own tool, and "missing" one that names a path that is not there.
Kind = Literal["requirement", "constraint", "option", "python", "aside", "missing"]


@dataclass(frozen=True)
class Line:
    kind: Kind
    text: str  # As the user wrote it.
    place: str  # "file:line".
    name: str = ""  # Normalised; empty for a path or URL that does not say.
    specifier: str = ""
    extras: str = ""  # With its brackets.
    url: str = ""  # A direct reference, or an option's value.
    editable: bool = False
    marker: str = ""
    unless: str = ""  # A marker under which another line stands in for this one.
    hashes: tuple[str, ...] = ()
    option: str = ""
    why: str = ""  # Why it is "aside" or "missing", or what of a requirement is not followed.
    from_conda: bool = False  # Its name is conda's, and may be that of a program.

    @property
    def named(self) -> str:
        """The requirement without its source, as a receipt keeps it."""
        return f"{self.name}{self.extras}{self.specifier}"

    @property
    def sha256s(self) -> tuple[str, ...]:
        return tuple(digest.removeprefix("sha256:").lower() for digest in self.hashes if digest.startswith("sha256:"))

    @property
    def folder(self) -> Path | None:
        """The project folder that a requirement names."""
        path = local_path(self.url) if self.kind == "requirement" and self.url.startswith("file:") else None
        return path if path and path.is_dir() else None

    def for_uv(self) -> str:
        if self.kind == "option":
            return f"{self.option} {self.url}".strip()
        if self.editable:
            return f"-e {self.url}{self.extras}"
        if self.url:
            body = f"{self.name}{self.extras} @ {self.url}" if self.name else f"{self.url}{self.extras}"
        else:
            body = self.named
        return " ".join((body, *(f"--hash={digest}" for digest in self.hashes)))


def bad_line(place: str, problem: str, hint: str = "correct that line, then run the same command again") -> InputError:
    return InputError("bad-requirement", f"{place}: {problem}", hint)


def parse(text: str, place: str, folder: Path, *, editable: bool = False) -> Line:
    """Parse a requirement, path or URL. A relative path is looked for in `folder`, then in the current one."""
    text = escape_login(text.strip())
    if len(text) > MAX_LINE_CHARACTERS or text.count("(") > MAX_BRACKETS or "\n" in text:
        limits = f"one line of at most {MAX_LINE_CHARACTERS} characters and {MAX_BRACKETS} brackets"
        raise bad_line(place, f"a requirement must be {limits}")
    shown = f"-e {text}" if editable else text
    if editable or _is_location(text):
        return _parse_location(text, shown, place, folder, editable)
    try:
        requirement = Requirement(text)
    except InvalidRequirement as error:
        hint = "write it as `name`, `name==1.0`, `name @ URL` or `./folder`"
        raise bad_line(place, f"`{text}` is not a requirement: {str(error).splitlines()[0]}", hint) from error
    name, marker = normalize(requirement.name), str(requirement.marker or "")
    extras = f"[{','.join(sorted(requirement.extras))}]" if requirement.extras else ""
    url, why = requirement.url or "", ""
    specifier = _wheel_pin(url)[1] or str(requirement.specifier)
    if url and (path := local_path(url) if "://" in url else _find(url, folder)):
        if path.exists():
            url = path.as_uri()
        elif _CONDA_BUILD_FOLDER.search(url):  # `pip freeze` in a conda environment names its build folders.
            url, why = "", "that is conda's build folder; the package comes from the index"
        else:
            return Line("missing", shown, place, name, specifier, marker=marker, why=f"{path} does not exist")
    return Line("requirement", shown, place, name, specifier, extras, url, marker=marker, why=why)


def parse_stored(text: str, place: str, folder: Path) -> Line:
    """Parse a line as recipes and receipts keep it, where `-e ` is the only option."""
    return parse(text.removeprefix("-e "), place, folder, editable=text.startswith("-e "))


def source_line(option: str, location: str, text: str, place: str, folder: Path) -> Line:
    """An index or find-links line. pip passes over a folder that is not there, where uv would stop."""
    path = local_path(location) if "://" in location else _find(location, folder)
    if path and not path.exists():
        return Line("aside", text, place, why=f"{path} does not exist")
    return Line("option", text, place, url=path.as_uri() if path else escape_login(location), option=option)


def _is_location(text: str) -> bool:
    first = re.split(r"[\s@;=<>!]", text, maxsplit=1)[0]
    return first.startswith((".", "~")) or "/" in first or "\\" in first or first.lower().endswith(_ARCHIVES)


def _parse_location(text: str, shown: str, place: str, folder: Path, editable: bool) -> Line:
    location, _, marker = (part.strip() for part in text.partition("; "))
    extras = match[0] if (match := _EXTRAS.search(location)) else ""
    location = location.removesuffix(extras).strip("\"'")
    egg = re.search(r"[#&]egg=([\w.-]+)", location)
    if location.startswith("file:") or "://" not in location:
        path = local_path(location) if location.startswith("file:") else _find(location, folder)
        assert path is not None
        if not path.exists():
            name, specifier = _wheel_pin(path.name)
            return Line("missing", shown, place, name, specifier, marker=marker, why=f"{path} does not exist")
        if path.is_dir() and not any((path / name).exists() for name in ("pyproject.toml", "setup.py")):
            why = f"{path} holds no pyproject.toml or setup.py (an empty submodule?)"
            return Line("missing", shown, place, marker=marker, why=why)
        location, why = path.as_uri(), ""
    else:
        why = "installed as a copy: only a local folder can be editable" if editable else ""
        editable = False
    name, specifier = _wheel_pin(location)
    name = name or (normalize(egg[1]) if egg else "")
    return Line("requirement", shown, place, name, specifier, extras, location, editable, marker, why=why)


def _find(location: str, folder: Path) -> Path:
    beside = paths.absolute(folder / os.path.expanduser(location))
    return beside if beside.exists() or not os.path.exists(location) else paths.absolute(location)


def _wheel_pin(url: str) -> tuple[str, str]:
    """The name and `==version` that a wheel's file name gives."""
    match = re.fullmatch(r"([\w.]+)-(\d[^-]*)-.+\.whl", unquote(re.split(r"[#?]", url)[0].rpartition("/")[2]))
    return (normalize(match[1]), f"=={match[2]}") if match else ("", "")
