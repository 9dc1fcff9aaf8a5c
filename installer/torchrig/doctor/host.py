"""Facts about the running host that GPU detection does not gather. Each is read when first asked for."""

import os
import re
import shutil
import socket
import struct
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from torchrig.base import paths
from torchrig.base.files import names_in, text_or_empty

_FILE_VERSION = re.compile(rb"\xbd\x04\xef\xfe.{4}(.{8})", re.DOTALL)  # VS_FIXEDFILEINFO


@dataclass(frozen=True)
class Space:
    total: int
    free: int
    out_of_inodes: bool = False


@dataclass
class Host:
    root: Path = Path("/")  # Where /proc, /sys and /dev are.

    @cached_property
    def interfaces(self) -> list[str]:
        return names_in(self.root / "sys/class/net") or [name for _, name in socket.if_nameindex()]

    @cached_property
    def rdma_devices(self) -> list[str]:
        return names_in(self.root / "sys/class/infiniband") + names_in(self.root / "sys/class/cxi")

    @cached_property
    def memlock(self) -> tuple[int | None, int | None]:
        """The soft and the hard limit in bytes; None is unlimited."""
        limits = re.search(r"Max locked memory +(\w+) +(\w+)", text_or_empty(self.root / "proc/self/limits"))
        soft, hard = (int(limit) if limit.isdecimal() else None for limit in (limits.groups() if limits else ("", "")))
        return soft, hard

    @cached_property
    def memory(self) -> int | None:
        total = re.search(r"MemTotal: +(\d+) kB", text_or_empty(self.root / "proc/meminfo"))
        return int(total[1]) * 1024 if total else None

    def filesystem(self, path: Path) -> str:
        """The type of the filesystem that holds, or would hold, this path."""
        real = Path(os.path.realpath(path))
        types = {}
        for fields in map(str.split, text_or_empty(self.root / "proc/self/mounts").splitlines()):
            if len(fields) > 2:
                types[Path(fields[1].replace("\\040", " "))] = fields[2]
        return next((types[folder] for folder in (real, *real.parents) if folder in types), "")

    def space(self, path: Path) -> Space | None:
        folder = paths.nearest_existing(path)
        try:
            usage = shutil.disk_usage(folder)
            out_of_inodes = False
            if sys.platform != "win32":
                counts = os.statvfs(folder)
                out_of_inodes = counts.f_files > 0 and counts.f_favail == 0
        except OSError:
            return None
        return Space(usage.total, usage.free, out_of_inodes) if usage.total else None

    @cached_property
    def system32(self) -> Path:
        return Path(os.environ.get("SYSTEMROOT", r"C:\Windows"), "System32")

    @cached_property
    def long_paths(self) -> bool:
        return bool(_registry_value("FileSystem", "LongPathsEnabled"))

    @cached_property
    def page_files(self) -> list[str] | None:
        """Entries such as `C:\\pagefile.sys 1024 2048` (MiB); None where the registry does not say."""
        entries = _registry_value(r"Session Manager\Memory Management", "PagingFiles")
        return [entry for entry in entries if entry.strip()] if isinstance(entries, list) else None


def _registry_value(key: str, name: str) -> object:
    with suppress(OSError):
        if sys.platform == "win32":
            import winreg

            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, rf"SYSTEM\CurrentControlSet\Control\{key}") as opened:
                return winreg.QueryValueEx(opened, name)[0]
    return None


def dll_version(path: Path) -> tuple[int, ...] | None:
    try:
        found = _FILE_VERSION.search(path.read_bytes())
    except OSError:
        return None
    if not found:
        return None
    minor, major, revision, build = struct.unpack("<4H", found[1])
    return major, minor, build, revision
