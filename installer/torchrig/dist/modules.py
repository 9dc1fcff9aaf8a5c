"""The modules that a distribution is there to provide, told from its own files."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from torchrig.dist.distributions import Distribution
from torchrig.dist.layers import normalize

# Wheels ship these by accident, and importing one may run a script.
_STRAY = re.compile(
    r"(?i)(unit_?|integration_?)?tests?(_.*)?|.*_tests?|testing|conftest|examples?|samples?|demos?|tutorials?|docs?"
    r"|bench(marks?)?|scripts?|tools|bin|build|setup|noxfile|versioneer|csrc|third_party|sitecustomize|usercustomize"
)
# A bare `.so` is more often a plain library than a module, so only one at the top counts.
_MODULE_FILE = re.compile(r"([^.]+)\.(py|pyd|(?:cpython-[^.]+|abi3)\.so|cp\d+[^.]*\.pyd)|(?!.*/|lib)([^.]+)\.so")
_MOST = 8


def importable(distribution: Distribution) -> list[str]:
    """Empty for a package of data, libraries or programs."""
    paths = list(distribution.record())
    if distribution.origin().startswith("-e "):
        paths += _editable_files(distribution, paths)
    found = _outermost(paths)
    meant = [name for name in found if not any(_is_stray(part, distribution.name) for part in name.split("."))]
    public = [name for name in meant if not name.startswith("_") and "._" not in name]
    chosen = public or [name for name in meant if "." not in name]
    if namesakes := [name for name in chosen if _bare(name) == _bare(distribution.name)]:
        # Other top folders beside it are its helpers, but a compiled module there is what it was built for.
        chosen = [*namesakes, *(name for name in chosen if found[name] and name not in namesakes)]
    return chosen[:_MOST]


def _outermost(paths: Iterable[str]) -> dict[str, bool]:
    """The first real package or module on each path, below any namespace folders, and whether it is compiled."""
    matches = filter(None, map(_MODULE_FILE.fullmatch, paths))
    files = {tuple((match[1] or match[3]).split("/")): match[2] != "py" for match in matches}
    packages = {parts[:-1] for parts in files if parts[-1] == "__init__" and len(parts) > 1}
    found = {}
    for parts, compiled in sorted(files.items()):
        outer = next((parts[:depth] for depth in range(1, len(parts)) if parts[:depth] in packages), parts)
        if all(map(str.isidentifier, outer)):
            found[".".join(outer)] = compiled and outer == parts
    return found


def _editable_files(distribution: Distribution, paths: list[str]) -> Iterator[str]:
    """RECORD lists only the hook. Its folders may hold anything, so only the modules that the metadata names count."""
    if declared := distribution.text("top_level.txt").split():
        yield from (f"{name}.py" for name in declared)
        return
    name = distribution.name.replace("-", "_")
    for hook in (distribution.folder.parent / path for path in paths if path.endswith(".pth")):
        lines = hook.read_text(encoding="utf-8", errors="replace").splitlines() if hook.is_file() else []
        folders = [Path(line) for line in lines if not line.startswith(("import", "#"))]
        if any((folder / name).is_dir() or (folder / f"{name}.py").is_file() for folder in folders):
            yield f"{name}.py"


def _is_stray(part: str, distribution: str) -> bool:
    hook = part.startswith(("__", "_editable_")) or part.endswith("__mypyc")
    return hook or (bool(_STRAY.fullmatch(part)) and normalize(part) != distribution)


def _bare(name: str) -> str:
    return normalize(name).replace("-", "")
