"""The prefixes that this home has made or changed. Each has a file of its own, so that installs never race."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path

from torchrig.base import paths
from torchrig.base.errors import RigError
from torchrig.base.files import write_atomic
from torchrig.store import prefix as prefixes
from torchrig.store.prefix import Prefix

REGISTRY_FORMAT = 1


def _entry(prefix: Prefix) -> Path:
    return paths.home() / "prefixes" / f"{hashlib.sha256(os.fsencode(prefix.path)).hexdigest()[:16]}.json"


def _start_marker() -> Path:
    return paths.home() / "prefixes" / "since"


def add(prefix: Prefix) -> None:
    with suppress(OSError):  # `gc` has to work on a full disk.
        if not _entry(prefix).exists():
            write_atomic(_entry(prefix), json.dumps({"format": REGISTRY_FORMAT, "path": str(prefix.path)}) + "\n")
        if not _start_marker().exists():
            _start_marker().touch()


def forget(prefix: Prefix) -> None:
    _entry(prefix).unlink(missing_ok=True)
    if prefixes.last_installed() == prefix:
        prefixes.last_installed_file().unlink()


def complete_since() -> float:
    """The first release kept no list, so a prefix from before this moment may be missing from it."""
    return _start_marker().stat().st_mtime if _start_marker().exists() else time.time()


def known() -> list[Prefix]:
    """Each once, however many paths lead to it. Some may have been deleted."""
    found = [Prefix(folder.parent) for folder in paths.home().glob("envs/*/.torchrig")]
    found += filter(None, [prefixes.last_installed()])
    for entry in paths.home().glob("prefixes/*.json"):
        try:
            found.append(Prefix(Path(json.loads(entry.read_text(encoding="utf-8"))["path"])))
        except (ValueError, KeyError, TypeError) as error:
            hint = "delete that file; the next change to its environment lists it again"
            raise RigError("registry-damaged", f"{entry} does not name an environment", hint) from error
    return sorted({os.path.realpath(each.path): each for each in found}.values(), key=lambda each: each.path)
