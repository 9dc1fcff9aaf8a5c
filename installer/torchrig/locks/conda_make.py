"""Making the conda lock with conda-lock."""

import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from torchrig.base import process, yamlfile
from torchrig.base.errors import RigError
from torchrig.dist.target import PLATFORMS
from torchrig.locks import conda
from torchrig.locks.conda import CondaLock, CondaPackage
from torchrig.recipes.schema import Recipe
from torchrig.sources import tool_packages

# pip reaches an environment through the ordinary lock; conda's copy would only be in the way.
_PIP_AND_ITS_NEEDS = ("pip", "setuptools", "wheel", "packaging")


def resolve(recipe: Recipe) -> CondaLock:
    subdirs = {platform: PLATFORMS[platform][1] for platform in recipe.platforms}
    wanted = {"channels": [conda.CHANNEL], "dependencies": [conda.match_spec(recipe)], "platforms": [*subdirs.values()]}
    with tempfile.TemporaryDirectory(prefix="torchrig-lock-") as scratch:
        source, output = Path(scratch, "environment.yml"), Path(scratch, "conda-lock.yml")
        source.write_text(json.dumps(wanted), encoding="utf-8")
        finished = _conda_lock(["lock", "--file", source, "--lockfile", output], Path(scratch))
        if not finished.ok:
            raise RigError(
                "conda-lock-failed",
                f"conda-lock could not lock `{conda.match_spec(recipe)}` for {', '.join(subdirs.values())}",
                f"check that your {conda.CHANNEL} mirror has that Python for each of the recipe's platforms",
                evidence=finished.tail(),
            )
        entries = yamlfile.load(output, "conda-lock file").data["package"]
    return {
        platform: [
            CondaPackage.at(entry["url"], entry["hash"]["sha256"], entry["hash"]["md5"])
            for entry in entries
            if entry["platform"] == subdir and entry["name"] not in _PIP_AND_ITS_NEEDS
        ]
        for platform, subdir in subdirs.items()
    }


def _conda_lock(arguments: list[str | Path], folder: Path) -> process.Finished:
    tool_packages.require("conda_lock")
    # conda-lock drives a solver program, and fetches one itself if it is given none.
    if solver := next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None):
        arguments = [*arguments, "--conda", solver]
    env = {**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return process.run([sys.executable, "-m", "conda_lock", *arguments], env=env, cwd=folder)
