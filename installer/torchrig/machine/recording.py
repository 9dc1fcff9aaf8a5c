"""The probes' raw output, by file name: in memory for a live machine, or as a folder that replays on any OS."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from torchrig.base.errors import InputError
from torchrig.base.files import read_user_text, write_atomic

FORMAT = 1
SYSTEM = "machine.json"
UNAME = "uname-m.txt"
MEMINFO = "meminfo.txt"
DEVICE_NODES = "device-nodes.json"
NVIDIA_QUERY = "nvidia-smi-query.csv"
NVIDIA_LIST = "nvidia-smi-L.txt"
NVIDIA_FAILURE = "nvidia-smi.txt"
NVIDIA_MODULE = "nvidia-module-version.txt"
AMDGPU_MODULE = "amdgpu-module-version.txt"
ROCMINFO = "rocminfo.txt"
WINDOWS_ADAPTERS = "windows-adapters.json"
WINDOWS_DEVICES = "windows-devices.json"
KFD_NODES = "kfd/topology/nodes"
PCI = "sys-pci"
KFD_FILES = ("properties", "mem_banks/*/properties")
PCI_FILES = ("vendor", "device", "class", "uevent", "product_name", "mem_info_vram_total", "mem_info_gtt_total")

_PATTERNS = (
    *(SYSTEM, UNAME, MEMINFO, DEVICE_NODES, AMDGPU_MODULE, ROCMINFO, WINDOWS_ADAPTERS, WINDOWS_DEVICES),
    *(NVIDIA_QUERY, NVIDIA_LIST, NVIDIA_FAILURE, NVIDIA_MODULE),
    *(f"{KFD_NODES}/*/{name}" for name in KFD_FILES),
    *(f"{PCI}/*/{name}" for name in PCI_FILES),
)
_Value = TypeVar("_Value")


@dataclass
class Recording:
    files: dict[str, str] = field(default_factory=dict)
    folder: Path | None = None  # Where it was read from; None for the live machine.

    def text(self, name: str) -> str:
        return self.files.get(name, "").strip()

    def children(self, folder: str) -> list[str]:
        inside = (name.removeprefix(f"{folder}/") for name in self.files if name.startswith(f"{folder}/"))
        return sorted({name.partition("/")[0] for name in inside})

    def put_json(self, name: str, content: dict[str, Any]) -> None:
        self.files[name] = json.dumps(content, indent=1) + "\n"

    def json(self, name: str) -> dict[str, Any]:
        try:
            content = json.loads(self.text(name) or "{}")
        except (ValueError, RecursionError) as error:
            raise self.damaged(name, f"it is not valid JSON: {error}") from error
        if not isinstance(content, dict):
            raise self.damaged(name, "it is not a JSON object")
        return content

    def records(self, name: str) -> dict[str, dict[str, Any]]:
        """A JSON file that maps names to objects."""
        content = self.json(name)
        if not all(isinstance(record, dict) for record in content.values()):
            raise self.damaged(name, "each of its values must be a JSON object")
        return content

    def fact(self, key: str, kind: type[_Value]) -> _Value | None:
        """One value of machine.json."""
        value = self.json(SYSTEM).get(key)
        if value is not None and not isinstance(value, kind):
            raise self.damaged(SYSTEM, f"`{key}` must be of type {kind.__name__}, not {json.dumps(value)}")
        return value

    def damaged(self, name: str, why: str) -> InputError:
        place = self.folder / name if self.folder else name
        return InputError("bad-machine", f"cannot use {place}: {why}", "record it again: `torchrig detect --save DIR`")


def load(folder: Path) -> Recording:
    if not folder.is_dir():
        hint = "give --machine a folder that `detect --save DIR` wrote"
        raise InputError("bad-machine", f"{folder} is not a folder", hint)
    paths = {path.relative_to(folder).as_posix(): path for path in _known(folder)}
    recording = Recording({name: _read(name, path) for name, path in paths.items()}, folder)
    if (recording.fact("format", int) or FORMAT) > FORMAT:
        raise InputError("newer-format", f"{folder} was recorded by a newer torchrig", "upgrade torchrig")
    return recording


def _read(name: str, path: Path) -> str:
    if name.startswith((PCI, KFD_NODES)):
        # sysfs gives every file the size of a page, and an archiver that believes it pads its copy with NULs.
        return path.read_text(encoding="utf-8-sig", errors="replace").rstrip("\0")
    return read_user_text(path, "probe output")


def save(recording: Recording, folder: Path) -> None:
    """Write into a new or empty folder, or over an earlier recording."""
    if folder.exists() and not (folder.is_dir() and (_is_recording(folder) or not any(folder.iterdir()))):
        raise InputError("save-not-empty", f"{folder} holds something else", "give --save a new or empty folder")
    for stale in _known(folder):
        stale.unlink()
    for name, text in {SYSTEM: json.dumps({"format": FORMAT}) + "\n", **recording.files}.items():
        write_atomic(folder / name, text)


def _is_recording(folder: Path) -> bool:
    return (folder / SYSTEM).is_file() and "format" in load(folder).json(SYSTEM)


def _known(folder: Path) -> list[Path]:
    return [path for pattern in _PATTERNS for path in folder.glob(pattern) if path.is_file()]
