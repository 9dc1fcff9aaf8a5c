"""Poetry's tables in a pyproject.toml, put into the standard ones and uv's."""

import re
from typing import Any

from packaging.version import Version

from torchrig.dist.layers import normalize

Table = dict[str, Any]
_CLAUSE = re.compile(r"(\^|~=?|[<>!=]=?)?\s*([\w*][\w.*+!-]*)")
_SOURCE_KEYS = {"develop": "editable", "source": "index"} | {
    key: key for key in ("git", "rev", "tag", "branch", "subdirectory", "url", "path")
}


def as_standard(content: Table) -> Table:
    """Where a project has both, the standard tables count, as they do for Poetry."""
    poetry = content["tool"]["poetry"]
    sources: dict[str, list[Table]] = {}

    def requirements(table: Table, *, optional: bool | None = None) -> list[str]:
        found = []
        for name, entry in table.items():
            for choice in entry if isinstance(entry, list) else [entry]:
                keys = {"version": choice} if isinstance(choice, str) else choice
                if name == "python" or optional not in (None, keys.get("optional", False)):
                    continue
                extras = f"[{','.join(keys['extras'])}]" if keys.get("extras") else ""
                marker = _marker(keys)
                found.append(name + extras + specifier(keys.get("version", "*")) + (marker and f"; {marker}"))
                source = {ours: keys[theirs] for theirs, ours in _SOURCE_KEYS.items() if theirs in keys}
                if source and (source := source | {"marker": marker}) not in sources.setdefault(name, []):
                    sources[name].append(source)
        return found

    main = poetry.get("dependencies", {})
    project: Table = {"name": poetry.get("name", ""), "optional-dependencies": {}}
    if main:
        project["dependencies"] = requirements(main, optional=False)
    if "python" in main:
        project["requires-python"] = _python(main["python"])
    for extra, names in poetry.get("extras", {}).items():
        chosen = {name: entry for name, entry in main.items() if normalize(name) in map(normalize, names)}
        project["optional-dependencies"][extra] = requirements(chosen, optional=True)
    groups = {name: group.get("dependencies", {}) for name, group in poetry.get("group", {}).items()}
    if "dev-dependencies" in poetry:
        groups["dev"] = poetry["dev-dependencies"] | groups.get("dev", {})
    grouped = {name: requirements(table) for name, table in groups.items()}
    indexes = [
        {"name": each["name"], "url": each["url"], "explicit": each.get("priority") in ("explicit", "supplemental")}
        for each in poetry.get("source", ())
        if "url" in each
    ]
    uv = {"sources": sources, "index": indexes} | content["tool"].get("uv", {})
    return {
        "project": project | content.get("project", {}),
        "dependency-groups": grouped | content.get("dependency-groups", {}),
        "tool": content["tool"] | {"uv": uv},
    }


def specifier(constraint: str) -> str:
    """pip has no `||`, so of several ranges the last counts."""
    clauses = _CLAUSE.findall(constraint.rpartition("|")[2])
    return ",".join(_clause(operator, version) for operator, version in clauses if version != "*")


def _clause(operator: str, version: str) -> str:
    if operator in ("", "=", "==", "!="):
        return ("!=" if operator == "!=" else "==") + version
    version = version.removesuffix(".*")
    if operator not in ("^", "~"):
        return operator + version
    parts = Version(version).release
    # `^` holds the first part that is not zero, and `~` the minor version.
    held = next((place for place, part in enumerate(parts) if part), len(parts)) if operator == "^" else 1
    *kept, last = parts[: held + 1]
    return f">={version},<{'.'.join(map(str, (*kept, last + 1)))}"


def _python(constraint: str) -> str:
    return re.sub(r"^==(\d+\.\d+)$", r"==\1.*", specifier(constraint))


def _marker(keys: Table) -> str:
    clauses = _CLAUSE.findall(_python(keys.get("python", "*")))
    parts = [f"python_full_version {operator} '{version}'" for operator, version in clauses]
    parts += [f"sys_platform == '{keys['platform']}'"] if "platform" in keys else []
    parts += [f"({keys['markers']})"] if "markers" in keys else []
    return " and ".join(parts)
