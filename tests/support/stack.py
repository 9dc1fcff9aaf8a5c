"""A site with its own recipe, manifests and wheel folder, which needs no index."""

import json
import os
import subprocess
from pathlib import Path

from support import fake_torch
from support.needs import program
from support.wheels import make_sdist, make_wheel
from torchrig.base.files import sha256_of
from torchrig.dist.target import host_platform

TORCH = "2.5.0+rocm6.2"
IMPORTS = "import sys, {module}\nprint('imported on', sys.argv[1])\n"


class Site:
    def __init__(self, folder, torch=TORCH):
        self.folder = Path(folder)
        self.wheels, self.prefix = self.folder / "wheels", self.folder / "prefix"
        self.recipe_file = self.folder / "site.yaml"
        for name, version in (("transformers", "5.10.1"), ("numpy", "2.0"), ("pip", "26.0"), ("setuptools", "80.0")):
            make_wheel(self.wheels, name, version)
        self.recipe = {
            "backend": "rocm",
            "platforms": [host_platform()],
            "python": ">=3.10,<3.15",
            "hardware": {"archs": ["gfx942"]},
            "components": [],
        }
        self.use_torch(torch)

    @property
    def env(self):
        return {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(self.wheels)}

    def use_torch(self, version):
        make_wheel(self.folder / "vendor-wheels", "torch", version, fake_torch.files(version))
        self.change(vendor={"index": "vendor-wheels", "packages": {"torch": version}})

    def change(self, **keys):
        self.recipe |= keys
        self.recipe_file.write_text(json.dumps(self.recipe), encoding="utf-8")

    def manifest(self, name, *, default=True, check=None, **keys):
        folder = self.folder / "vendor" / name
        folder.mkdir(parents=True, exist_ok=True)
        keys = {"package": name, "version": "1.0", **keys}
        (folder / "manifest.yaml").write_text(json.dumps(keys), encoding="utf-8")
        (folder / "check.py").write_text(check or IMPORTS.format(module=keys["package"]), encoding="utf-8")
        if default and name not in self.recipe["components"]:
            self.change(components=[*self.recipe["components"], name])
        return folder

    def component(self, name, *, files=None, requires=(), on_build="", **keys):
        """A component whose source archive lies in the wheel folder. Each build of it adds a line to `builds`."""
        package, version = keys.get("package", name), keys.get("version", "1.0")
        count = f"open({str(self.folder / 'builds')!r}, 'a').write({name!r} + '\\n')\n"
        sdist = make_sdist(self.wheels, package, version, files, requires, on_build=count + on_build)
        return self.manifest(name, source={"file": sdist.name, "sha256": sha256_of(sdist)}, **keys)

    def builds(self):
        path = self.folder / "builds"
        return path.read_text(encoding="utf-8").split() if path.exists() else []

    def install(self, tool, *arguments, env=None, code=0):
        options = ("--recipe", self.recipe_file, "--prefix", self.prefix, "--json")
        return tool("install", *options, *arguments, env=self.env | (env or {}), code=code)


def statuses(run):
    return {package: state["status"] for package, state in run.json["components"].items()}


def git(folder, *arguments):
    settings = (
        "user.name=test",
        "user.email=test@example.invalid",
        "protocol.file.allow=always",
        "commit.gpgsign=false",
    )
    command = [program("git"), *(word for setting in settings for word in ("-c", setting)), *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, encoding="utf-8").stdout.strip()


def commit(folder, files):
    """Write files into a repository, which is made if need be, and return the commit."""
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text, encoding="utf-8", newline="\n")
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--message", "A change")
    return git(folder, "rev-parse", "HEAD")
