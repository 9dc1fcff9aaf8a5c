"""`env`: print the env block for a shell or a Slurm job."""

import argparse
import sys
from typing import Any

from torchrig.activate import block, entry, profiles, render, site, variables
from torchrig.activate.model import Setting, as_text
from torchrig.base import console
from torchrig.base.errors import InputError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands.options import add_prefix
from torchrig.store import prefix as prefixes
from torchrig.store.generation import Generation

_SHELL_ALIASES = {"sh": "bash", "zsh": "bash", "tcsh": "csh", "pwsh": "powershell"}


def _shell(name: str) -> str:
    return _SHELL_ALIASES.get(name.lower(), name.lower())


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_prefix(parser)
    parser.add_argument(
        "--shell", type=_shell, choices=list(render.SHELLS), help="default: bash, and powershell on Windows"
    )
    parser.add_argument("--slurm", action="store_true", help="add the rendezvous, RCCL or NCCL settings and caches")
    parser.add_argument("--profile", metavar="P", help=f"the fabric; implies --slurm: {', '.join(profiles.names())}")
    parser.add_argument("--gpus", metavar="LIST", help="the GPUs to use outside Slurm, as in 0,1,2,3")
    parser.add_argument(
        "--recipe", metavar="NAME|FILE", help="print only a recipe's settings, for an environment made some other way"
    )


def run(args: argparse.Namespace, settings: Settings) -> Result:
    slurm = args.slurm or args.profile is not None
    shell = args.shell or ("powershell" if sys.platform == "win32" and not slurm else "bash")
    given = site.site_settings(settings)
    if args.recipe is not None:
        if args.prefix:
            raise InputError("usage", "--recipe prints settings without an environment", "drop --prefix or --recipe")
        from torchrig.recipes.load import load

        recipe = load(args.recipe)
        generation, devices, os_name = None, None, _os_for(recipe.platforms, shell)
    else:
        generation = _environment(settings)
        receipt = entry.check(generation)
        recipe, devices, os_name = receipt.recipe, variables.usable_devices(receipt), receipt.target.os
        given = site.overlaid(receipt.site, given)
    _check_shell(shell, os_name, recipe.name, slurm=slurm, enters=generation is not None)
    if args.gpus is not None:
        devices = variables.chosen_devices(args.gpus, recipe.backend, os_name)
    made = block.make(
        recipe, given, os_name, generation=generation, devices=devices, slurm=slurm,
        windows_shell=shell in render.WINDOWS_SHELLS,
    )  # fmt: skip
    if made.job and made.job.profile.note:
        if args.gpus is not None:
            raise InputError("usage", f"the {made.job.profile.name} profile fixes the GPUs", "drop --gpus or --profile")
        console.report(*made.job.findings)
    text = render.script(made, shell)
    data = {
        "recipe": made.recipe,
        "shell": shell,
        "profile": made.job.profile.name if made.job else None,
        "variables": [_to_json(setting) for setting in made.settings],
        "script": text,
    }
    return Result(data, text.rstrip("\n"))


def _environment(settings: Settings) -> Generation:
    try:
        return prefixes.find(settings.prefix).active()
    except InputError as error:
        hint = f"{error.finding.hint}; `--recipe NAME` prints a recipe's settings without one"
        raise InputError(error.finding.code, error.finding.message, hint) from error


def _os_for(platforms: tuple[str, ...], shell: str) -> str:
    """The OS whose settings to print: the shell's, else this machine's, else the one that the recipe is for."""
    offered = [platform.partition("-")[0] for platform in platforms]
    posix = ["macos", "linux"] if sys.platform == "darwin" else ["linux"]
    wanted = ["windows"] if shell in render.WINDOWS_SHELLS else posix
    return next((name for name in wanted if name in offered), offered[0])


def _check_shell(shell: str, os_name: str, recipe: str, *, slurm: bool, enters: bool) -> None:
    if slurm and os_name == "windows":
        message = f"{recipe} is for Windows, which has no Slurm and no RCCL or NCCL"
        raise InputError("usage", message, "leave out --slurm and --profile")
    if slurm and shell != "bash":
        message = f"the Slurm block is written for sh, bash and zsh, not for {shell}"
        raise InputError("usage", message, "start the job script with #!/bin/bash; any login shell can submit it")
    if enters and os_name == "windows" and shell not in render.WINDOWS_SHELLS:
        message = f"{shell} cannot take this environment's Windows paths"
        raise InputError("usage", message, "use --shell powershell or cmd, or `torchrig run -- COMMAND`")


def _to_json(setting: Setting) -> dict[str, Any]:
    return {"name": setting.name, "value": as_text(setting.value), "mode": setting.mode, "reason": setting.reason}
