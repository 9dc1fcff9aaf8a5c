"""pip's settings, from its files and variables. install.py imports this, so it runs on Python 3.6."""

import configparser
import os
import sys
from pathlib import Path
from typing import Callable, Dict, List, Mapping


class Unparsable(Exception):
    pass


def read(environ: Mapping[str, str], text_of: Callable[[Path], str]) -> Dict[str, str]:
    """pip's own order: later files over earlier ones, [install] over [global], and variables over all."""
    parser = configparser.RawConfigParser(strict=False)
    for path in filter(os.path.isfile, _files(environ)):
        try:
            parser.read_string(text_of(path))
        except (configparser.Error, UnicodeError, OSError) as error:
            raise Unparsable(f"pip's configuration {path} cannot be parsed") from error
    options = [item for part in ("global", "install") if parser.has_section(part) for item in parser.items(part)]
    options += [(name[4:], value) for name, value in environ.items() if name.upper().startswith("PIP_")]
    return {name.lower().replace("_", "-").lstrip("-"): value.strip() for name, value in options if value.strip()}


def _files(environ: Mapping[str, str]) -> List[Path]:
    named = environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    home = Path(os.path.expanduser("~"))
    if sys.platform == "win32":
        name = "pip.ini"
        system = [Path(environ.get("PROGRAMDATA", "C:/ProgramData"), "pip")]
        user = [home / "pip", Path(environ.get("APPDATA", home), "pip")]
    else:
        name = "pip.conf"
        system = [Path(folder, "pip") for folder in (environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")]
        system += [Path("/etc"), Path("/Library/Application Support/pip")]
        user = [home / ".pip", Path(environ.get("XDG_CONFIG_HOME") or home / ".config", "pip")]
        user.append(home / "Library/Application Support/pip")
    if named and os.path.isfile(named):
        user = []
    return [folder / name for folder in (*system, *user, Path(sys.prefix))] + ([Path(named)] if named else [])
