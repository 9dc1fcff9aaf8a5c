"""Applying settings to a process environment, and taking an earlier activation back.

Every activation, in any shell, leaves the same record in exported variables, so that any other can undo it:
a batch job inherits the submitting shell's variables, but not its `deactivate` function.

    _TORCHRIG_NAMES     the variables that it may have changed
    _TORCHRIG_NEW_X     what it did to X: `set:VALUE`, `unset`, or `item:ITEM` for a list
    _TORCHRIG_OLD_X     the value that X had before, if any
    _TORCHRIG_CHOSEN    the names that belong to a job's block or to `--gpus`
"""

import getpass
import os
from collections.abc import Iterable, Mapping

from torchrig.activate.model import Placeholder, Section, Setting, separator

NAMES, CHOSEN, NEW, OLD = "_TORCHRIG_NAMES", "_TORCHRIG_CHOSEN", "_TORCHRIG_NEW_", "_TORCHRIG_OLD_"


def _assign(environ: dict[str, str], name: str, value: str | None) -> None:
    if value is None:
        environ.pop(name, None)
    else:
        environ[name] = value


def _state(environ: Mapping[str, str], name: str) -> str:
    return f"set:{environ[name]}" if name in environ else "unset"


def set_by_activation(environ: Mapping[str, str], name: str) -> bool:
    return environ.get(NEW + name) == _state(environ, name)


def _remove_item(environ: dict[str, str], name: str, item: str) -> None:
    gap = separator(name, os.pathsep)
    padded = f"{gap}{environ.get(name, '')}{gap}"
    _assign(environ, name, padded.replace(f"{gap}{item}{gap}", gap, 1)[1:-1] or None)


def _undo(environ: dict[str, str], name: str) -> None:
    """A variable that the user has changed since stays as they left it."""
    new, old = environ.pop(NEW + name, ""), environ.pop(OLD + name, None)
    if new.startswith("item:"):
        _remove_item(environ, name, new.removeprefix("item:"))
    elif new == _state(environ, name):
        _assign(environ, name, old)


def _text(setting: Setting) -> str:
    def fill(placeholder: Placeholder) -> str:
        return os.path.expanduser("~") if placeholder is Placeholder.HOME else getpass.getuser()

    return "".join(part if isinstance(part, str) else fill(part) for part in setting.value)


def _apply(environ: dict[str, str], setting: Setting) -> None:
    name = setting.name
    if setting.mode == "prepend":
        _assign(environ, OLD + name, environ.get(name))  # For cmd.exe, which restores a list as a whole.
        environ[name] = separator(name, os.pathsep).join(filter(None, (_text(setting), environ.get(name))))
        environ[NEW + name] = f"item:{_text(setting)}"
    elif setting.mode != "default" or name not in environ:
        if NEW + name not in environ:
            _assign(environ, OLD + name, environ.get(name))
        _assign(environ, name, None if setting.mode == "unset" else _text(setting))
        environ[NEW + name] = _state(environ, name)


def activated(sections: Iterable[Section], inherited: Mapping[str, str]) -> dict[str, str]:
    """`inherited`, with its own activation replaced by `sections`."""
    environ = dict(inherited)
    chosen = environ.get(CHOSEN, "").split()
    for name in environ.get(NAMES, "").split():
        if name not in chosen:
            _undo(environ, name)
    names = dict.fromkeys(chosen)
    for section in sections:
        if not any(name in environ for name in section.unless):
            for setting in section.settings:
                _apply(environ, setting)
                names[setting.name] = None
                chosen += [setting.name] if section.chosen else []
    environ[NAMES] = " ".join(names)
    _assign(environ, CHOSEN, " ".join(dict.fromkeys(chosen)) or None)
    return environ
