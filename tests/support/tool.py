"""Runs the tool as a user does."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from support.needs import ROOT

SLOW_LIBRARIES = {"pydantic", "requests", "jinja2", "rich", "yaml", "filelock", "torch", "packaging.specifiers"}
SLOW_LIBRARIES |= {"elftools", "pefile", "msgpack", "zstandard"}


@dataclass
class Run:
    code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)

    @property
    def output(self):
        return self.stdout + self.stderr


@dataclass
class Tool:
    """`tool("detect", "--json")` runs it in a private home and checks the exit code."""

    home: Path
    env: dict = field(default_factory=dict)

    def command(self, *arguments):
        return [sys.executable, "-m", "torchrig", *map(str, arguments)]

    def environment(self, extra=None):
        """A value of None unsets the variable."""
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(("TORCHRIG_", "SLURM_"))}
        own = {"TORCHRIG_HOME": self.home, "PYTHONPATH": ROOT / "installer", "PYTHONDONTWRITEBYTECODE": None}
        own["TORCHRIG_ADDON_MIRROR"] = ROOT / "tests"  # It holds no wheel, and keeps every run from the publishers.
        merged = inherited | own | self.env | (extra or {})
        return {name: str(value) for name, value in merged.items() if value is not None}

    def slow_imports(self, *arguments, code=0, env=None):
        """Python names each module on stderr as it enters sys.modules, even in a command that ends in an exec."""
        run = self(*arguments, code=code, env={**(env or {}), "PYTHONPROFILEIMPORTTIME": "1"})
        modules = set(re.findall(r"(?m)^import time:.*\| +(\S+)$", run.stderr))
        assert "torchrig.cli" in modules
        return modules & SLOW_LIBRARIES

    def __call__(self, *arguments, code=0, env=None, cwd=None, stdin="", timeout=900):
        done = subprocess.run(
            self.command(*arguments),
            env=self.environment(env),
            cwd=cwd,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )
        run = Run(done.returncode, done.stdout, done.stderr)
        assert code is None or run.code == code, f"exit {run.code}, expected {code}\n{run.output}"
        assert 'torchrig/cli.py", line' not in run.stderr.replace("\\", "/"), run.stderr
        return run
