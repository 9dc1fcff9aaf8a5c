"""Runs Windows programs under the wine rig, as a user whose name has a space and accents."""

import os
import re
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import filelock

from scripts.rigs import wine as rig
from support.needs import RIGS, ROOT, program, rig_missing
from support.tool import Run

DRIVE_C = RIGS / "wine/prefix/drive_c"
DRIVE_D = RIGS / "wine/prefix/dosdevices/d:"
_ADAPTERS = r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}"


def windows_path(path):
    path = Path(path)
    drives = (("C:", DRIVE_C), ("D:", DRIVE_D), ("Z:", "/"))
    drive, root = next((drive, root) for drive, root in drives if path.is_relative_to(root))
    return "\\".join([drive, *path.relative_to(root).parts])


@dataclass
class Windows:
    profile: Path
    env: dict = field(default_factory=dict)

    @property
    def home(self):
        return self.profile / "AppData/Local/torchrig"

    def start(self, *command, env=None):
        """Paths become Windows paths. Output has to be a pipe: wine's Python dies on a file."""
        variables = {name: os.environ[name] for name in ("PATH", "HOME", "USER") if name in os.environ}
        variables |= rig.environment(RIGS) | {"TORCHRIG_HOME": self.home, "PIP_NO_INDEX": "1"}
        variables |= {"PIP_FIND_LINKS": RIGS / "wine/wheels"} | self.env | (env or {})
        return subprocess.Popen(
            ["wine", *map(_spelled, command)],
            env={name: _spelled(value) for name, value in variables.items()},
            cwd=self.profile,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="cp1252",
            errors="replace",
        )

    def run(self, *command, code=0, env=None):
        return finish(self.start(*command, env=env), code)

    def start_tool(self, *arguments, env=None):
        return self.start(RIGS / "wine/python/python.exe", ROOT / "install.py", *arguments, env=env)

    def tool(self, *arguments, code=0, env=None):
        return finish(self.start_tool(*arguments, env=env), code)

    def batch(self, *lines, code=0, env=None):
        (self.profile / "script.bat").write_text("\n".join(["@echo off", *lines, ""]), "ascii", newline="\r\n")
        return self.run("cmd", "/c", "script.bat", code=code, env=env)

    def add_adapter(self, key, name, device_id, memory, driver):
        values = {"DriverDesc": name, "MatchingDeviceId": device_id, "DriverVersion": driver}
        for value, text in values.items():
            self.run("reg", "add", rf"{_ADAPTERS}\{key}", "/f", "/v", value, "/d", text)
        size = ["/v", "HardwareInformation.qwMemorySize", "/t", "REG_QWORD", "/d", memory]
        self.run("reg", "add", rf"{_ADAPTERS}\{key}", "/f", *size)

    def remove_adapters(self):
        """All but wine's own. The registry outlasts a wineserver."""
        for key in set(re.findall(r"(?m)\\(\d{4})$", self.run("reg", "query", _ADAPTERS, code=None).stdout)) - {"0000"}:
            self.run("reg", "delete", rf"{_ADAPTERS}\{key}", "/f")


def _spelled(word):
    return windows_path(word) if isinstance(word, Path) else str(word)


def finish(child, code=0):
    try:
        output = child.communicate(timeout=900)
    finally:
        child.kill()
    run = Run(child.returncode, *output)
    assert code is None or run.code == code, f"exit {run.code}, expected {code}\n{run.output}"
    assert 'torchrig\\cli.py", line' not in run.stderr, run.stderr
    return run


@contextmanager
def second_drive():
    """D:, on another filesystem than C:."""
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        DRIVE_D.unlink(missing_ok=True)
        DRIVE_D.symlink_to(folder)
        try:
            yield DRIVE_D
        finally:
            DRIVE_D.unlink()


@contextmanager
def session():
    """A wineserver for the rig's prefix alone. It starts with no GPU."""
    program("wine")
    if not (RIGS / "wine/booted").exists():
        rig_missing("wine is not set up; run `python -m scripts.rigs wine`")
    quietly = {"env": os.environ | rig.environment(RIGS), "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with filelock.FileLock(RIGS / "wine/in-use"):
        folder = Path(tempfile.mkdtemp(dir=DRIVE_C))
        (folder / "Zoë Åström").mkdir(exist_ok=True)
        try:
            subprocess.run(["wineserver", "-p"], **quietly)
            subprocess.run(["wineboot"], check=True, **quietly)
            windows = Windows(folder / "Zoë Åström")
            windows.remove_adapters()
            yield windows
        finally:
            subprocess.run(["wineserver", "-k"], **quietly)
            subprocess.run(["wineserver", "-w"], **quietly)
            shutil.rmtree(folder, ignore_errors=True)
