"""Shell completion, made from the command line's own parsers."""

from __future__ import annotations

import argparse
from dataclasses import dataclass

from torchrig.export.templates import render
from torchrig.recipes import load

SHELLS = ("bash", "zsh", "fish", "powershell")
DEFAULT_COMMAND = "install"
_PATH_WORDS = ("FILE", "DIR", "PYTHON", "SPEC", "CMD")


@dataclass(frozen=True)
class Argument:
    flags: tuple[str, ...]  # Empty for a positional one.
    help: str
    takes_value: bool
    words: tuple[str, ...]
    takes_path: bool


@dataclass(frozen=True)
class Command:
    name: str
    help: str
    options: list[Argument]
    positional: Argument

    @property
    def flags(self) -> list[str]:
        return [flag for option in self.options for flag in option.flags]


def script(shell: str, parsers: dict[str, argparse.ArgumentParser]) -> str:
    commands = [_command(name, parser) for name, parser in parsers.items()]
    return render(f"completion.{shell}.j2", commands=commands, default=DEFAULT_COMMAND)


def _command(name: str, parser: argparse.ArgumentParser) -> Command:
    actions = parser._actions  # argparse has no public list of a parser's arguments.
    arguments = [_argument(action) for action in actions if action.help != argparse.SUPPRESS]
    nothing = Argument((), "", False, (), False)
    positional = next((argument for argument in arguments if not argument.flags), nothing)
    return Command(name, str(parser.description), [argument for argument in arguments if argument.flags], positional)


def _argument(action: argparse.Action) -> Argument:
    metavar = str(action.metavar or "")
    names_recipe = action.dest in ("recipe", "recipes") or metavar == "NAME|FILE"
    words = load.shipped_names() if names_recipe else map(str, action.choices or ())
    takes_path = names_recipe or any(word in metavar for word in _PATH_WORDS)
    summary = " ".join((action.help or "").replace("%%", "%").split())
    return Argument(tuple(action.option_strings), summary, action.nargs != 0, tuple(words), takes_path)
