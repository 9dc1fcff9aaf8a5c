"""What goes wrong on Windows only."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from torchrig.base import hints
from torchrig.base.errors import Finding
from torchrig.dist.layers import is_vendor
from torchrig.dist.torch_build import version_numbers
from torchrig.doctor.context import CheckContext, Skipped
from torchrig.doctor.host import dll_version
from torchrig.machine.builds import dotted

_RUNTIME_DLLS = ("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140.dll")
# Code from Visual Studio 17.10 on crashes in std::mutex under an older msvcp140. Reports begin with torch 2.9.
_RUNTIME_NEEDED, _FROM_TORCH = (14, 40), (2, 9)
_GET_RUNTIME = "`winget install Microsoft.VCRedist.2015+.x64`, or run Microsoft's vc_redist.x64.exe"
_OPENMP_DLL = "libomp140.x86_64.dll"
_MAX_PATH = 259
_LEAST_MANAGED_PAGE_FILE_MIB = 4096  # Windows lets a page file of its own grow at least this far.


def runtime_dlls(context: CheckContext) -> Iterator[Finding]:
    """A Visual C++ runtime that is missing or too old, in the system or inside a package."""
    system32 = context.host("windows").system32
    environment = context.examined
    build = environment.build if environment else None
    folders = [system32]
    if environment:  # The base installation is on sys.path, and conda keeps its own runtime there.
        folders = [environment.python.parent, *environment.path, *([build.folder / "lib"] if build else []), system32]
    needed = list(_RUNTIME_DLLS)
    if build and build.release[:2] == (2, 4):
        with suppress(OSError):
            needed += [_OPENMP_DLL] * (_OPENMP_DLL.encode() in (build.folder / "lib/fbgemm.dll").read_bytes())
    found = {name: next((folder / name for folder in folders if (folder / name).is_file()), None) for name in needed}
    if missing := [name for name, path in found.items() if path is None]:
        hint = f"{_GET_RUNTIME}; never copy a DLL from a download site"
        if missing == [_OPENMP_DLL]:
            hint = f"take another torch release: {context.right_build_hint()}"
        message = f"torch's DLLs need {', '.join(missing)} of Microsoft's C++ runtime, which is not installed"
        yield Finding("vc-runtime-missing", "error", message, hint, f"not in {system32}")
        return
    release = build.release if build else version_numbers(context.planned.torch) if context.planned else ()
    if release < _FROM_TORCH:
        return
    copies = [found["msvcp140.dll"]]
    if build:
        copies += build.folder.parent.glob("Py[QS]*/**/msvcp140.dll")
    for position, copy in enumerate(filter(None, copies)):
        if (version := dll_version(copy)) and version < _RUNTIME_NEEDED:
            whose = "a package carries a" if position else "this computer has a"
            yield Finding(
                "dll-init-failed",
                "warning",
                f"{whose} C++ runtime older than {dotted(_RUNTIME_NEEDED)}, under which c10.dll fails to start",
                "import torch before that package" if position else _GET_RUNTIME,
                f"{copy}: {dotted(version)}",
            )


def page_file(context: CheckContext) -> Iterator[Finding]:
    """A page file that is switched off or held small."""
    entries = context.host("windows").page_files
    if entries is None:
        raise Skipped("the registry does not describe the page file")
    limits = [int(limit[1]) if (limit := re.search(r" \d+ (\d+)\s*$", entry)) else 0 for entry in entries]
    if 0 not in limits and sum(limits) < _LEAST_MANAGED_PAGE_FILE_MIB:  # 0 is "managed by Windows".
        yield Finding(
            "page-file-small",
            "warning",
            f"the page file is {f'held to {sum(limits)} MiB' if limits else 'switched off'}, "
            "so loading a large model can fail with error 1455",
            "run `SystemPropertiesAdvanced`; under Performance, Advanced, Virtual memory let Windows manage its size",
            "\n".join(entries),
        )


def path_length(context: CheckContext) -> Iterator[Finding]:
    """Files of the environment beyond the limit of 260 characters."""
    if context.host("windows").long_paths:
        return
    vendor = (dist for dist in context.environment.installed.values() if is_vendor(dist.name))
    # torch's licence texts lie deepest, and nothing opens them.
    used = (f"{dist.folder.parent}/{file}" for dist in vendor for file in dist.record() if ".dist-info/" not in file)
    longest = max(used, key=len, default="")
    if len(longest) > _MAX_PATH:
        yield Finding(
            "path-too-long",
            "error",
            f"a path in this environment has {len(longest)} characters, and long paths are switched off",
            f"use a shorter folder, as in `{hints.tool_command('install', '--prefix', 'C:/rig')}`",
            os.path.normpath(longest),
        )


def code_page(context: CheckContext) -> Iterator[Finding]:
    """A Python that reads text in the legacy code page."""
    if context.machine.os != "windows":
        raise Skipped("it applies to Windows only")
    if (
        context.variables.get("PYTHONUTF8") != "1"
        and not context.ours
        and version_numbers(context.environment.version) < (3, 15)
    ):
        message = "Python reads text files in the legacy code page, which breaks libraries that ship UTF-8 files"
        yield Finding("code-page", "note", message, "`setx PYTHONUTF8 1`, then open a new terminal")
