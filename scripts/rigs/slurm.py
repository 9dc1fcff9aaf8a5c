"""Slurm and munge, unpacked. tests/support/slurm.py starts a two-node cluster from them."""

from __future__ import annotations

import shutil
from pathlib import Path

from scripts.rigs import _apt


def set_up(rigs: Path) -> None:
    root = rigs / "slurm-root"
    if not shutil.which("ip"):
        _apt.install(["iproute2"])
    if root.exists():
        return
    draft = rigs / "slurm-root.new"
    shutil.rmtree(draft, ignore_errors=True)
    _apt.unpack(["slurmctld", "slurmd", "slurm-client", "slurm-wlm-basic-plugins", "munge"], draft)
    # Started under their packaged names, the daemons find no GPUs.
    for daemon in ("slurmctld", "slurmd", "slurmstepd"):
        if not (plain := draft / "usr" / "sbin" / daemon).exists():
            plain.symlink_to(f"{daemon}-wlm")
    draft.rename(root)
