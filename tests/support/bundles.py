"""Making bundles in the small world, running them with no network, and spoiling them."""

import functools
import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import warnings
import zipfile
from pathlib import Path

from support.needs import RIGS, rig_missing
from support.world import run
from torchrig.base import paths
from torchrig.bundle.wheels import WheelFetcher
from torchrig.dist import pins
from torchrig.dist.target import Target, host_platform
from torchrig.sources import user_config
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore

HERE = Target(host_platform(), "{}.{}.{}".format(*sys.version_info))
# Read at import: tests go on to change pip's settings.
_SOURCES = user_config.read()


def tool_wheels(target=HERE):
    """A folder with the locked wheels that the tool itself needs on a target. They are fetched once."""
    locks = (paths.data() / "envs/tool" / name for name in ("requirements.txt", "rattler.txt"))
    text = "".join(lock.read_text(encoding="utf-8") for lock in locks)
    key = hashlib.sha256(text.encode()).hexdigest()[:8]
    folder = RIGS / "bundle" / f"{target.platform}-{target.python_minor}-{key}"
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as name:
            scratch = Path(name)
            fetcher = WheelFetcher(target, Uv(scratch / "uv", _SOURCES), WheelStore(scratch / "store"), scratch)
            (scratch / "wheels").mkdir()
            for wheel in fetcher.wheels(pins.parse(text, target), "the tool's wheels"):
                shutil.copy(wheel.path, scratch / "wheels")
            if not folder.is_dir():
                (scratch / "wheels").rename(folder)
    return folder


def pack(world, *arguments, target=HERE, python=False, name="site.bundle", env=None, **options):
    """Returns the run; the bundle is world.folder / name."""
    env = {"PIP_FIND_LINKS": tool_wheels(target)} | (env or {})
    arguments = ("--recipe", world.recipe, "-o", world.folder / name, "--json", *arguments)
    return world.tool("bundle", *arguments, *(() if python else ("--no-python",)), env=env, **options)


@functools.cache
def _no_network():
    for command in (["unshare", "-n"], ["unshare", "-rn"]):
        if shutil.which("unshare") and subprocess.run([*command, "true"], capture_output=True).returncode == 0:
            return [shutil.which("unshare"), *command[1:]]
    return None


class Island:
    """A machine with no route, no pip settings and no checkout. `python3` there is a Python without any package."""

    def __init__(self, folder, python=None):
        self.unshare = _no_network() or rig_missing("no network namespace can be made here")
        self.folder, self.home, self.prefix = Path(folder), Path(folder, "home"), Path(folder, "the prefix")
        (self.folder / "bin").mkdir(parents=True)
        if python is None:
            venv = [getattr(sys, "_base_executable", sys.executable), "-m", "venv", "--without-pip"]
            subprocess.run([*venv, self.folder / "bare"], check=True)
            self.path = self.folder / "bare/bin"
        else:
            self.path = self.folder / "bin"
            (self.path / "python3").symlink_to(python)
        self.env = {"HOME": str(self.folder), "TORCHRIG_HOME": str(self.home), "PATH": str(self.path)}
        self.env |= {"PIP_CONFIG_FILE": os.devnull, "LC_ALL": "C.UTF-8"}

    def __call__(self, *command, code=0, env=None):
        done = run(*self.unshare, *command, env=self.env | (env or {}), cwd=self.folder)
        assert code in (None, done.code), done.output
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def install(self, bundle, *arguments, **options):
        return self("python3", bundle, "--prefix", self.prefix, "--json", *arguments, **options)

    def tool(self, command, *arguments, **options):
        """The tool that the bundle has left behind."""
        (launcher,) = self.home.glob("tool/bundled-*/install.py")
        return self("python3", launcher, command, "--prefix", self.prefix, *arguments, **options)

    @property
    def site(self):
        return next(self.prefix.glob("current/lib/python*/site-packages"))


def manifest_of(bundle):
    with zipfile.ZipFile(bundle) as archive:
        return json.loads(archive.read("bundle.json"))


def rewrite(bundle, copy, *, add=(), drop=(), listed=True, **facts):
    """Copy a bundle with other entries: (name or ZipInfo, bytes) pairs. `facts` go into the manifest."""
    manifest = manifest_of(bundle)
    for member, content in add if listed else ():
        entry = {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
        manifest["files"][getattr(member, "orig_filename", member)] = entry
    with zipfile.ZipFile(bundle) as source, zipfile.ZipFile(copy, "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About names that come twice.
        for member in source.infolist():
            if member.filename not in ("bundle.json", *drop):
                archive.writestr(member.filename, source.read(member))
        for member, content in add:
            archive.writestr(member, content)
        if "bundle.json" not in drop:
            archive.writestr("bundle.json", json.dumps(manifest | facts))
    return copy


def flip_a_byte(bundle, copy, part):
    """Copy a bundle with one bit changed inside the first entry whose name has `part`."""
    with zipfile.ZipFile(bundle) as archive:
        member = next(member for member in archive.infolist() if part in member.filename)
    content = bytearray(bundle.read_bytes())
    content[member.header_offset + 30 + len(member.filename) + member.compress_size // 2] ^= 1
    copy.write_bytes(content)
    return copy
