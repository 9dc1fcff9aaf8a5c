"""`uninstall`: remove one environment."""

import argparse
import sys

from torchrig.base import console, hints, paths
from torchrig.base.errors import InputError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import options
from torchrig.disk import uninstall, usage
from torchrig.store import lock, registry, user_files
from torchrig.store import prefix as prefixes
from torchrig.store.prefix import Prefix


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prefix", metavar="DIR", help="the environment's folder; it has to be named")
    parser.add_argument("--yes", action="store_true", help="do not ask first")
    options.add_wait(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    if not args.prefix:
        raise InputError("usage", "uninstall needs --prefix DIR", "`torchrig envs` lists the environments")
    if not (prefix := Prefix(paths.absolute(args.prefix))).is_ours and prefix in registry.known():
        registry.forget(prefix)
        return _removed(prefix, [], [], [f"{prefix.path} was gone already, and is now off the list."])
    prefixes.find(args.prefix).check_usable()
    if not args.yes:
        uninstall.plan(prefix)  # A refusal comes before the question.
        _ask(prefix)
    with lock.hold(prefix, options.command_line(), args.wait):
        removal = uninstall.plan(prefix)
        with console.step(f"Removing {prefix.path}"):
            uninstall.remove(prefix, removal)
    others = [path for path in uninstall.finish(prefix) if path.name != "generations"]
    spared = {each: names for each, names in removal.generations.items() if names}
    others += [each.path for each in prefix.generations() if each not in spared]
    lines = [f"Removed {prefix.path}.", *(f"Removed the Jupyter kernel {folder}." for folder in removal.kernels)]
    lines += [
        f"Your own files stay in {each.path}: {user_files.summary(each, names)}" for each, names in spared.items()
    ]
    lines += [f"This is yours, and stays: {path}" for path in others]
    files = [*others, *(each.path / name for each, names in spared.items() for name in names)]
    return _removed(prefix, list(map(str, files)), list(map(str, removal.kernels)), lines)


def _ask(prefix: Prefix) -> None:
    again = hints.tool_command("uninstall", "--yes")
    if not (sys.stdin and sys.stdin.isatty()):
        raise InputError("not-confirmed", "there is no terminal to ask on, so nothing was removed", f"run `{again}`")
    console.say(f"Remove {prefix.path}, with all its generations? [y/N]")
    if sys.stdin.readline().strip().lower() not in ("y", "yes"):
        raise InputError("not-confirmed", "nothing was removed", f"answer `y`, or run `{again}`")


def _removed(prefix: Prefix, files_kept: list[str], kernels: list[str], lines: list[str]) -> Result:
    hints.repeated_options.pop("--prefix", None)
    if (cached := usage.measure([paths.home() / "cache"]).own) >= 1e6:
        lines.append(f"The cache holds {usage.in_words(cached)}. To free it: {hints.tool_command('gc', '--cache')}")
    return Result({"prefix": str(prefix.path), "files_kept": files_kept, "kernels": kernels}, "\n".join(lines))
