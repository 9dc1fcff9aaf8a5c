"""Light generations, and real shells to source their env files in."""

import os
import shutil
import subprocess
import sys
import sysconfig
import time
import venv
from dataclasses import dataclass
from pathlib import Path

import pytest

from support.needs import RIGS, ROOT, program, rig_missing
from torchrig.activate import files, quoting
from torchrig.base.records import from_json
from torchrig.dist.target import host_platform
from torchrig.recipes.load import load
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import Receipt, Site

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
HOSTILE = "a b'c\"d$HOME`id`$(id);&|<>*?[x]{y}!z\\n#é\u2019%PATH%"


def add_generation(path, recipe="cpu", *, real_torch=False, switch=True, site=None, **receipt_fields):
    """Add a generation with its env files. With `real_torch` its Python reaches this one's packages."""
    prefix = Prefix(Path(path))
    prefix.create()
    generation = prefix.generation(len(prefix.generations()) + 1)
    if real_torch:
        venv.create(generation.path, symlinks=sys.platform != "win32")
        folders = [sysconfig.get_path("purelib"), str(ROOT / "installer")]
        (generation.site_packages / "outside.pth").write_text("\n".join(folders), encoding="utf-8")
    generation.scripts.mkdir(parents=True, exist_ok=True)
    if not real_torch:
        (generation.path / "pyvenv.cfg").write_text(f"home = {Path(sys._base_executable).parent}\n", encoding="utf-8")
        (shutil.copy if sys.platform == "win32" else os.symlink)(sys.executable, generation.python)
    generation.own_files.mkdir()
    generation.constraints.touch()
    generation.build_constraints.touch()
    fields = {"platform": host_platform(), "python_version": sys.version.split()[0], "base_python": sys.executable}
    receipt = Receipt(recipe=load(recipe), site=from_json(Site, site or {}), **fields | receipt_fields)
    files.store(files.compose(prefix, generation, receipt))
    receipt.write(generation.receipt_path)
    if switch:
        prefix.switch_to(generation, time.time())
    return generation


def _pwsh():
    found = shutil.which("pwsh") or shutil.which("pwsh", path=RIGS / "pwsh" / "bin")
    return found or rig_missing("PowerShell is not installed")


@dataclass
class Session:
    snapshots: list
    stdout: str
    stderr: str


SNAPSHOT = object()
_VOLATILE = ("_", "SHLVL", "PWD", "OLDPWD")


@dataclass
class Shell:
    """`shell.run(shell.enter(prefix), SNAPSHOT)` runs lines and gives the exported variables at each snapshot."""

    name: str
    scratch: Path

    @property
    def language(self):
        return {"tcsh": "csh", "fish": "fish", "pwsh": "powershell"}.get(self.name, "sh")

    @property
    def suffix(self):
        return {"powershell": "ps1"}.get(self.language, self.language)

    def quote(self, text):
        return getattr(quoting, self.language)(str(text))

    def source(self, path):
        return f"{'.' if self.language in ('sh', 'powershell') else 'source'} {self.quote(path)}"

    def enter(self, prefix):
        return self.source(Path(prefix) / f"env.{self.suffix}")

    def export(self, name, value):
        form = {"sh": "export {}={}", "csh": "setenv {} {}", "fish": "set -gx {} {}", "powershell": "$env:{} = {}"}
        return form[self.language].format(name, self.quote(value))

    def _command(self):
        if self.name == "pwsh":
            return [_pwsh(), "-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File"]
        if sys.platform == "win32":
            pytest.skip("needs a POSIX shell")
        options = {"bash": ["-euo", "pipefail"], "zsh": ["-feuo", "pipefail"], "dash": ["-eu"], "tcsh": ["-f"]}
        return [program(self.name), *options.get(self.name, ["--no-config"])]

    def _snapshot(self, path):
        if self.name != "pwsh":
            return f"/usr/bin/env -0 > {self.quote(path)}"
        pairs = '-join (Get-ChildItem env: | ForEach-Object { "$($_.Name)=$($_.Value)`0" })'
        return f"[IO.File]::WriteAllText({self.quote(path)}, ({pairs}))"

    def run(self, *lines, env=None, code=0):
        dumps = [self.scratch / f"snapshot-{number}" for number in range(lines.count(SNAPSHOT))]
        places = iter(dumps)
        strict = ["Set-StrictMode -Version Latest", "$ErrorActionPreference = 'Stop'"] if self.name == "pwsh" else []
        script = self.scratch / f"script.{self.suffix}"
        body = [self._snapshot(next(places)) if line is SNAPSHOT else line for line in lines]
        script.write_text("\n".join([*strict, *body, ""]), encoding="utf-8")
        plain = {"PATH": "/usr/bin:/bin", "HOME": str(self.scratch), "USER": "ada", "LANG": "C.UTF-8"}
        plain |= {"TMPDIR": str(self.scratch), "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
        base = os.environ if sys.platform == "win32" else plain
        variables = {name: str(value) for name, value in {**base, **(env or {})}.items() if value is not None}
        done = subprocess.run(
            [*self._command(), script], env=variables, cwd=self.scratch, capture_output=True, encoding="utf-8",
            errors="replace", timeout=120, stdin=subprocess.DEVNULL,
        )  # fmt: skip
        assert (done.returncode != 0) == (code != 0), done.stdout + done.stderr
        snapshots = [read_snapshot(dump) for dump in dumps if dump.exists()]
        for dump in dumps:
            dump.unlink(missing_ok=True)
        return Session(snapshots, done.stdout, done.stderr)


def read_snapshot(path):
    pairs = (entry.partition("=")[::2] for entry in path.read_text(encoding="utf-8").split("\0") if entry)
    normal = str.upper if sys.platform == "win32" else str
    return {normal(name): value for name, value in pairs if name not in _VOLATILE}
