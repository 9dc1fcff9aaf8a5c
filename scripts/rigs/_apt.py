"""Debian and Ubuntu packages for the rigs."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from pathlib import Path

_APT = ["apt-get", "-qq", "-o", "DPkg::Lock::Timeout=600", "--no-install-recommends"]


def _as_root(command: list[str]) -> None:
    sudo = ["sudo"] if sys.platform != "win32" and os.geteuid() != 0 else []
    subprocess.run([*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command], check=True, stdout=subprocess.DEVNULL)


def _missing(packages: list[str]) -> list[str]:
    """What apt would install for these packages."""
    simulate = [*_APT, "--simulate", "install", *packages]
    if subprocess.run(simulate, capture_output=True).returncode:
        _as_root([*_APT, "update"])
    plan = subprocess.run(simulate, check=True, capture_output=True, encoding="utf-8").stdout
    return [line.split()[1] for line in plan.splitlines() if line.startswith("Inst ")]


def install(packages: list[str]) -> None:
    if _missing(packages):
        _as_root([*_APT, "update"])
        _as_root([*_APT, "install", *packages])


def unpack(packages: list[str], folder: Path) -> None:
    """Unpack packages and their missing dependencies, so that no service, user or system key is created."""
    _as_root([*_APT, "update"])
    with tempfile.TemporaryDirectory() as downloads:
        wanted = sorted({*packages, *_missing(packages)})
        subprocess.run([*_APT, "-o", "APT::Sandbox::User=root", "download", *wanted], check=True, cwd=downloads)
        folder.mkdir(parents=True, exist_ok=True)
        for package in Path(downloads).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, folder], check=True)
