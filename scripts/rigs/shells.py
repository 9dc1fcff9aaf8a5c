"""The shells and module systems that the env files are tested in."""

from __future__ import annotations

import shutil
import subprocess
from pathlib import Path

from scripts.rigs import _apt


def set_up(rigs: Path) -> None:
    _apt.install(["lmod", "tcl", "tcsh", "fish", "zsh", "shellcheck"])
    if not any((rigs / "envmod").glob("usr/lib/**/modulecmd.tcl")):
        _apt.unpack(["environment-modules"], rigs / "envmod")  # Its package conflicts with Lmod's.
    if not (shutil.which("pwsh") or (rigs / "pwsh" / "bin" / "pwsh").exists()):
        _install_powershell(rigs / "pwsh")


def _install_powershell(folder: Path) -> None:
    if micromamba := shutil.which("micromamba"):
        subprocess.run([micromamba, "create", "-qy", "-p", str(folder), "-c", "conda-forge", "powershell"], check=True)
        return
    import asyncio

    import rattler

    async def solve_and_install() -> None:
        virtual = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], ["powershell"], virtual_packages=virtual)
        await rattler.install(records, folder, show_progress=False)

    asyncio.run(solve_and_install())
