"""A build as a Slurm job: writing the job, and what the job runs (`python -m torchrig.components.batch ORDER`)."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from torchrig.activate import quoting
from torchrig.activate.sbatch import site_options
from torchrig.base import console, hints, paths
from torchrig.base.errors import RigError
from torchrig.base.files import write_atomic
from torchrig.components import manifest
from torchrig.components.build import ComponentBuild
from torchrig.dist.package import Package
from torchrig.prove import checks
from torchrig.sources import user_config
from torchrig.sources.uv import Uv
from torchrig.store.prefix import Prefix

ORDER_FORMAT = 1
_SHORT_BUILD_HOURS = 1
_SCRIPT = """\
#!/bin/bash
{options}
# Builds {name} into torchrig's cache. It needs no GPU. If it is cut short, submit it again: it goes on from there.
set -e
. {env_file}
export TORCHRIG_HOME={home} PYTHONPATH={path}
exec {python} -m torchrig.components.batch {order}
"""


def write_job(prefix: Prefix, build: ComponentBuild, requirements: Sequence[Package]) -> str:
    """Write the job into the prefix, and return the command that submits it and waits for it."""
    name, spec = build.manifest.name, build.manifest.spec
    stem = checks.folder_in(prefix) / f"build-{spec.package}"
    order: dict[str, object] = {
        "format": ORDER_FORMAT,
        "prefix": str(prefix.path),
        "manifest": str(build.manifest.folder),
    }
    order |= {"cache": str(build.cache), "requirements": list(map(asdict, requirements))}
    write_atomic(Path(f"{stem}.json"), json.dumps(order, indent=1) + "\n")
    site = site_options(replace(build.receipt.site.slurm, gpus_per_node=0), build.receipt.backend)
    # A whole node is the one request that fits every cluster, unless the site says how to share one.
    sized = any(option[0].startswith(("--mem", "--cpus-per-task", "-c")) for option in site)
    own = [
        f"--job-name=build-{spec.package}",
        "--nodes=1",
        "--ntasks=1",
        *(() if sized else ("--exclusive", "--mem=0")),
    ]
    own += [f"--time={spec.build.hours or _SHORT_BUILD_HOURS}:00:00", f"--output={str(stem).replace('%', '%%')}.log"]
    options = [*([option] for option in own), *site]
    script = _SCRIPT.format(
        options="\n".join(f"#SBATCH {' '.join(map(quoting.sbatch, words))}" for words in options),
        name=quoting.comment(name),
        env_file=quoting.sh(str(prefix.path / "env.sh")),
        home=quoting.sh(str(paths.home())),
        path=quoting.sh(os.pathsep.join(folder for folder in sys.path if os.path.isabs(folder))),
        python=quoting.sh(sys.executable),
        order=quoting.sh(f"{stem}.json"),
    )
    write_atomic(Path(f"{stem}.sbatch"), script)
    return hints.pasteable(["sbatch", "--wait", f"{stem}.sbatch"])


def carry_out(order_file: Path) -> None:
    order = json.loads(order_file.read_text(encoding="utf-8"))
    prefix, cache = Prefix(Path(order["prefix"])), Path(order["cache"])
    finish = hints.tool_command("install", "--prefix", prefix.path)
    if order["format"] != ORDER_FORMAT:
        raise RigError("newer-format", f"{order_file} is from another torchrig", f"`{finish}` writes it again")
    generation = prefix.active()
    uv = Uv(cache / "uv", user_config.read())
    build = ComponentBuild(manifest.load(Path(order["manifest"])), generation, generation.receipt(), cache, uv)
    if not build.cached() and (lacks := build.missing_to_fetch() + build.missing_to_compile()):
        hint = "load its module before `sbatch`, or name it under `modules` in the config file"
        raise RigError("missing-tools", f"this node lacks {' and '.join(lacks)}", hint)
    wheel = build.run([Package(**{**item, "hashes": tuple(item["hashes"])}) for item in order["requirements"]])
    console.say(f"Built {wheel.path}\n`{finish}` installs it")


def main(order_file: str) -> int:
    console.verbose = True  # The job's output file is its log.
    os.environ.pop("PYTHONPATH", None)  # It leads to this Python's library, which would break the environment's.
    try:
        carry_out(Path(order_file))
    except RigError as error:
        console.report(error.finding)
        return error.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
