"""The machine: its devices, limits and disks."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from torchrig.base import hints, paths
from torchrig.base.errors import Finding
from torchrig.doctor.checks.masks import OVERRIDE
from torchrig.doctor.context import CheckContext
from torchrig.machine import problems

_MIB = 2**20
_CONTAINER_SHM = 64 * _MIB  # What Docker gives a container unless told otherwise.
_NEARLY_FULL = 1024 * _MIB  # Less than any GPU build of torch takes.
_NETWORK_FILESYSTEMS = ("nfs", "nfs4", "lustre", "gpfs", "beegfs", "cifs", "smb3", "ceph", "panfs", "wekafs", "dvs")


def _size(count: int) -> str:
    return f"{count // _MIB} MiB" if count >= _MIB else f"{count // 1024} KiB"


def devices(context: CheckContext) -> Iterator[Finding]:
    """What detection ran into: a missing or mismatched driver, or no permission on a device."""
    for problem in context.machine.problems:
        if problem.code == "gfx-override" and OVERRIDE in context.variables:
            continue  # The `arch-override` check knows the build, and so whether the override does harm.
        expected = problem.code == problems.HIDDEN and context.machine.login_node
        yield replace(problem, severity="note") if expected else problem


def locked_memory(context: CheckContext) -> Iterator[Finding]:
    """A limit on locked memory, where there is RDMA."""
    host = context.host("linux")
    if not host.rdma_devices or context.variables.get("NCCL_IB_DISABLE") == "1":
        return
    soft, hard = (None if limit and host.memory and limit >= host.memory else limit for limit in host.memlock)
    # Our job files raise the soft limit as far as the hard one allows.
    if soft is None or (hard is None and context.ours and not context.machine.in_job):
        return
    hint = "put `ulimit -l unlimited` in the job script"
    if hard is not None:
        hint = (
            "the hard limit is low too, so ask the administrator for `* - memlock unlimited` in limits.conf and "
            "LimitMEMLOCK=infinity on slurmd; a container needs `--ulimit memlock=-1`"
        )
    yield Finding(
        "memlock-low",
        "warning",
        f"locked memory is limited to {_size(soft)}, and RDMA needs it to register its buffers",
        hint,
        f"ulimit -l: {soft // 1024}\nRDMA devices: {' '.join(host.rdma_devices)}",
    )


def shared_memory(context: CheckContext) -> Iterator[Finding]:
    """A /dev/shm too small for data loaders and NCCL."""
    host = context.host("linux")
    space = host.space(host.root / "dev/shm")
    if space is None or space.free > _CONTAINER_SHM:
        return
    small = space.total <= _CONTAINER_SHM
    yield Finding(
        "shm-small",
        "warning" if context.machine.gpus or not small else "note",
        f"/dev/shm has {_size(space.free)} free, and data loader workers and NCCL pass their data through it",
        "start the container with `--shm-size=8g` or `--ipc=host`"
        if small
        else "`ls -lS /dev/shm` shows what fills it",
        f"size: {_size(space.total)}",
    )


def _place(context: CheckContext, default: str, *names: str) -> Path:
    return paths.absolute(next((context.variables[name] for name in names if context.variables.get(name)), default))


def network_caches(context: CheckContext) -> Iterator[Finding]:
    """Kernel caches on a network filesystem, where jobs corrupt them for each other."""
    host = context.host("linux")
    if context.ours and context.machine.login_node:
        return  # slurm.sh moves them, in the job.
    caches = {}
    if context.backend == "rocm" or (context.backend is None and context.gpus("amd")):
        caches = {"MIOPEN_USER_DB_PATH": "~/.config/miopen", "MIOPEN_CUSTOM_CACHE_DIR": "~/.cache/miopen"}
    if context.machine.in_job and context.examined and "triton" in context.examined.origins:
        caches["TRITON_CACHE_DIR"] = "~/.triton/cache"
    places = {name: _place(context, default, name) for name, default in caches.items()}
    shared = {name: path for name, path in places.items() if host.filesystem(path) in _NETWORK_FILESYSTEMS}
    if shared:
        folder = "/tmp/kernels-$USER-$SLURM_JOB_ID"
        exports = " ".join(f"{name}={folder}" for name in shared)
        yield Finding(
            "cache-on-network",
            "warning",
            "kernel caches lie on a network filesystem, where processes on several nodes corrupt or lock them",
            f"on each node, `mkdir -p {folder}; export {exports}`; `{hints.tool_command('env', '--slurm')}` does it",
            "\n".join(f"{name}: {path} ({host.filesystem(path)})" for name, path in shared.items()),
        )


def disk_space(context: CheckContext) -> Iterator[Finding]:
    """A full disk under the temporary folder, a cache or the environment."""
    host = context.host()
    windows = context.machine.os == "windows"
    caches = _place(context, "~/.cache", "LOCALAPPDATA" if windows else "XDG_CACHE_HOME")
    places = {
        "the temporary folder": (_place(context, "/tmp", "TMPDIR", "TEMP", "TMP"), "TEMP" if windows else "TMPDIR"),
        "pip's cache": (_place(context, str(caches / "pip"), "PIP_CACHE_DIR"), "PIP_CACHE_DIR"),
        "uv's cache": (_place(context, str(caches / "uv"), "UV_CACHE_DIR"), "UV_CACHE_DIR"),
        "the model cache": (_place(context, "~/.cache/huggingface", "HF_HUB_CACHE", "HF_HOME"), "HF_HOME"),
    }
    if context.examined and context.examined.prefix:
        places["the environment"] = (context.examined.prefix, "")
    if context.planned:  # An install has a cache of its own, beside the prefix, and checks the space there.
        places = {"the temporary folder": places["the temporary folder"]}
    full: dict[int, list[str]] = {}
    spaces = {}
    for what, (path, _) in places.items():
        existing = paths.nearest_existing(path)
        space = host.space(path) if os.access(existing, os.W_OK) else None  # A read-only image is always full.
        if space and (space.free < _NEARLY_FULL or space.out_of_inodes):
            full.setdefault(existing.stat().st_dev, []).append(what)
            spaces[what] = space
    for group in full.values():
        space = spaces[group[0]]
        left = "no inodes" if space.out_of_inodes else _size(space.free)
        movable = [places[what][1] for what in group if places[what][1]]
        yield Finding(
            "disk-full",
            "error" if space.out_of_inodes or space.free < _MIB else "warning",
            f"the disk that holds {' and '.join(group)} has {left} left",
            "free some space" + (f", or point {' and '.join(movable)} at a larger disk" if movable else ""),
            "\n".join(f"{what}: {places[what][0]}" for what in group),
        )
