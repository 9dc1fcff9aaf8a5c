"""Checks for packages, programs and libraries that are found before the environment's own."""

import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from torchrig.base import paths
from torchrig.base.errors import Finding, Severity
from torchrig.dist.layers import TORCH_FAMILY
from torchrig.doctor.context import CheckContext
from torchrig.doctor.environment import KEY_MODULES

_WHEEL_LIBRARIES = ("torch/lib", "nvidia/*/lib", "_rocm_sdk*/lib")
_VENDOR_LIBRARY = re.compile(r"lib(cu|nv|nccl|torch|c10|amd|hip|hsa|roc|rccl|MIOpen).*\.so[.\d]*")


def entries(context: CheckContext, name: str) -> list[str]:
    return [entry for entry in context.variables.get(name, "").split(os.pathsep) if entry]


def without_entries_command(context: CheckContext, name: str, dropped: list[str]) -> str:
    kept = [entry for entry in entries(context, name) if entry not in dropped]
    return context.set_command(name, os.pathsep.join(kept)) if kept else context.unset_command(name)


def _holds(folder: Path, module: str) -> bool:
    return os.path.isfile(folder / module / "__init__.py") or os.path.isfile(folder / f"{module}.py")


def _hidden_by(context: CheckContext, folder: Path) -> dict[str, str]:
    """The key modules that come from this folder although a later one has them too, with the evidence."""
    environment = context.environment
    hidden = {}
    for module in environment.origins:
        if environment.folder_of(module) != folder:
            continue
        others = [other for other in environment.path if _holds(other, module) and not other.samefile(folder)]
        if others:
            hidden[module] = f"{module} is loaded from {folder}, not from {others[0]}"
    home = environment.folder_of("torch")
    for module in _dependencies(context) if home and home != folder else ():
        holders = [other for other in environment.path if _holds(other, module)]
        if home in holders and holders[0] == folder and not folder.samefile(str(home)):
            hidden.setdefault(module, f"{module} is loaded from {folder}, not from {home}")
    return hidden


def _dependencies(context: CheckContext) -> list[str]:
    """Those of torch and transformers, by their usual import names."""
    environment = context.environment
    dists = filter(None, map(environment.installed.get, ("torch", "transformers")))
    return [need.name.replace("-", "_") for dist in dists for need in environment.needs(dist)]


def user_site(context: CheckContext) -> Iterator[Finding]:
    """Packages in the user's site-packages that hide the environment's."""
    folder = context.environment.user_site
    hidden = _hidden_by(context, folder) if folder else {}
    # After `pip install --user torch` that folder is the environment, and rightly comes before the system's.
    if hidden and ("torch" in hidden or context.environment.folder_of("torch") != folder):
        yield Finding(
            "user-site-shadows",
            "error" if "torch" in hidden else "warning",
            f"{', '.join(hidden)} in your user site-packages is loaded in place of the environment's own",
            f"`{context.set_command('PYTHONNOUSERSITE', '1')}`",
            "\n".join(hidden.values()),
        )


def python_path(context: CheckContext) -> Iterator[Finding]:
    """A PYTHONPATH entry, or a file in this folder, that hides the environment's packages."""
    environment = context.environment
    minor = environment.version.rpartition(".")[0]
    for entry in entries(context, "PYTHONPATH"):
        folder, hint = paths.absolute(entry), f"`{without_entries_command(context, 'PYTHONPATH', [entry])}`"
        made_for = re.search(r"python(\d\.\d+)[\\/](site|dist)-packages", entry)
        if hidden := _hidden_by(context, folder):
            message = f"{', '.join(hidden)} on PYTHONPATH is loaded in place of the environment's own"
            severity: Severity = "error" if "torch" in hidden else "warning"
            yield Finding("pythonpath-shadows", severity, message, hint, "\n".join(hidden.values()))
        elif made_for and made_for[1] != minor and os.path.isdir(folder):
            message = f"PYTHONPATH puts packages for Python {made_for[1]} before those of this Python {minor}"
            yield Finding("pythonpath-shadows", "warning", message, hint, entry)
    for module in KEY_MODULES:
        if _holds(context.folder, module) and environment.folder_of(module) not in (
            None,
            paths.absolute(context.folder),
        ):
            yield Finding(
                "folder-shadows",
                "error" if module in TORCH_FAMILY else "warning",
                f"this folder has its own `{module}`, which a script or `python` started here imports first",
                "rename it, or work in another folder",
                str(paths.absolute(context.folder)),
            )


def second_python(context: CheckContext) -> Iterator[Finding]:
    """A python, pip or torchrun on PATH that belongs to another environment."""
    environment = context.environment
    own = [os.path.realpath(folder) for folder in (environment.python.parent, environment.python.parent / "Scripts")]
    active = context.variables.get("VIRTUAL_ENV") or context.variables.get("CONDA_PREFIX")
    activated = bool(active) and os.path.realpath(str(active)) == os.path.realpath(str(environment.prefix))
    # The system's Python is on every PATH, and is rightly hidden by any other.
    isolated = any(Path(str(environment.prefix), mark).exists() for mark in ("pyvenv.cfg", "conda-meta"))
    meant = activated or (isolated and any(os.path.realpath(entry) in own for entry in entries(context, "PATH")))
    if not meant and not active:
        return
    strangers = {}
    for program in ("python", "pip", "torchrun") if meant else ("python",):
        found = shutil.which(program, path=context.variables.get("PATH", ""))
        if found and os.path.realpath(os.path.dirname(found)) not in own:
            strangers[program] = found
    if strangers:
        # uv makes environments without pip, so only a program that this one has too counts as hidden.
        hidden = meant and any(shutil.which(program, path=os.pathsep.join(own)) for program in strangers)
        yield Finding(
            "second-python",
            "warning" if hidden else "note",
            f"in this shell, {' and '.join(f'`{program}`' for program in strangers)} is not this environment's",
            f"activate the environment after any `module load`, or run {environment.python} by its path",
            "\n".join(f"{program}: {path}" for program, path in strangers.items()),
        )


def rival_libraries(context: CheckContext) -> dict[str, list[str]]:
    """By LD_LIBRARY_PATH entry: the libraries in it that the wheels also carry."""
    site = context.build.folder.parent
    own = {file.name: file for pattern in _WHEEL_LIBRARIES for file in site.glob(f"{pattern}/lib*.so*")}
    rivals: dict[str, list[str]] = {}
    for entry in entries(context, "LD_LIBRARY_PATH"):
        for name in sorted(name for name in own if _VENDOR_LIBRARY.fullmatch(name)):
            # The first entry that has a name decides.
            if os.path.exists(other := Path(entry, name)) and own.pop(name).resolve() != other.resolve():
                rivals.setdefault(entry, []).append(name)
    return rivals


def library_path(context: CheckContext) -> Iterator[Finding]:
    """An LD_LIBRARY_PATH entry with other copies of the wheels' libraries."""
    for entry, names in rival_libraries(context).items():
        yield Finding(
            "library-shadowed",
            "warning",
            f"{entry} on LD_LIBRARY_PATH has its own {names[0]}, which can be loaded in place of the wheel's",
            f"`{without_entries_command(context, 'LD_LIBRARY_PATH', [entry])}`",
            f"in both places: {' '.join(names[:8])}",
        )
