"""The dependencies of a pyproject.toml."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from torchrig import layers
from torchrig.errors import InputError, suggestion
from torchrig.files import read_user_text
from torchrig.requirements.lines import Line, bad_line, parse

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib


def read(path: Path, extras: Sequence[str]) -> list[Line]:
    """`extras` names optional dependencies or dependency groups to read as well."""
    text = read_user_text(path, "project file")
    try:
        return _Project(path, text).lines(extras)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise bad_line(str(path), f"not valid TOML: {error}") from error
    except (AttributeError, TypeError, KeyError, ValueError) as error:
        raise bad_line(str(path), "its dependency tables do not have the standard form", "correct them") from error


class _Project:
    def __init__(self, path: Path, text: str) -> None:
        self.path, self.text = path, text
        self.content = tomllib.loads(text)
        self.project = self.content.get("project", {})
        self.uv = self.content.get("tool", {}).get("uv", {})
        self.sources = {layers.normalize(name): source for name, source in self.uv.get("sources", {}).items()}
        self.groups = self.content.get("dependency-groups", {}) | self.project.get("optional-dependencies", {})
        self.read_groups: set[str] = set()

    def place(self, snippet: str) -> str:
        """TOML parsers keep no positions, so this is where the text first stands."""
        before, found, _ = self.text.partition(snippet)
        return f"{self.path}:{before.count(chr(10)) + 1}" if found else str(self.path)

    def lines(self, extras: Sequence[str]) -> list[Line]:
        if "dependencies" not in self.project and not extras:
            hint = f"to install the project with whatever its build declares, use `torchrig add {self.path.parent}`"
            raise bad_line(str(self.path), "there is no [project] dependencies list", hint)
        lines = self.requirements([*self.project.get("dependencies", []), *({"include-group": e} for e in extras)])
        if python := self.project.get("requires-python"):
            lines.append(Line("python", f"requires-python {python}", self.place("requires-python"), specifier=python))
        used = {self.source(line.name).get("index") for line in lines if not layers.is_vendor(line.name)} - {None}
        for index in self.uv.get("index", []):
            url = index["url"]
            line = Line("option", f"index {url}", self.place(url), url=url, option="--extra-index-url")
            if index.get("explicit") and index.get("name") not in used:
                line = replace(line, kind="aside", why="nothing that is added comes from it")
            lines.append(line)
        for name in filter(layers.is_vendor, self.sources):
            place = self.place("[tool.uv.sources")
            lines.append(Line("aside", f"[tool.uv.sources] {name}", place, why="it chooses a torch build"))
        return lines

    def requirements(self, entries: list[Any]) -> list[Line]:
        lines = []
        for entry in entries:
            if isinstance(entry, dict):
                lines += self.group(entry["include-group"])
                continue
            line = parse(entry, self.place(f'"{entry}"' if f'"{entry}"' in self.text else entry), self.path.parent)
            if line.name == layers.normalize(self.project.get("name", "")):
                lines += [inner for extra in line.extras.strip("[]").split(",") if extra for inner in self.group(extra)]
            else:
                lines.append(self.with_source(line))
        return lines

    def group(self, name: str) -> list[Line]:
        if name not in self.groups:
            message = f"{self.path} has no extra or dependency group `{name}`"
            raise InputError("bad-requirement", message, suggestion(name, list(self.groups)))
        if name in self.read_groups:
            return []
        self.read_groups.add(name)
        return self.requirements(self.groups[name])

    def source(self, name: str) -> dict[str, Any]:
        source = self.sources.get(name) or {}
        return dict(source[0] if isinstance(source, list) else source)

    def with_source(self, line: Line) -> Line:
        """Follow [tool.uv.sources]: the index may hold a stranger's package of the same name."""
        source = self.source(line.name)
        if not source or layers.is_vendor(line.name) or "index" in source:
            return line
        if "git" in source:
            revision = source.get("rev") or source.get("tag") or source.get("branch")
            location = f"git+{source['git']}" + (f"@{revision}" if revision else "")
            location += f"#subdirectory={source['subdirectory']}" if "subdirectory" in source else ""
        elif "url" in source or "path" in source:
            location = source.get("url") or f"{self.path.parent / source['path']}"
        else:
            return replace(line, kind="missing", why="a workspace member; add its folder with `torchrig add -e FOLDER`")
        direct = parse(location, line.place, self.path.parent, editable=source.get("editable", False))
        return replace(direct, text=line.text, name=line.name, extras=line.extras, marker=line.marker)
