"""Files in a generation that neither torchrig nor a package put there: checkouts, data, scripts, settings."""

import filecmp
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from torchrig.base.files import any_length
from torchrig.dist import distributions
from torchrig.store import fingerprint
from torchrig.store.generation import Generation

# What uv and torchrig make without a fingerprint, and what pip moves aside while it uninstalls.
_SKELETON = re.compile(
    r"pyvenv\.cfg|receipt\.json|in-use|CACHEDIR\.TAG|\.gitignore|\.lock|lib64|torchrig/.*"
    r"|(bin|Scripts)/((python|pypy|graalpy)[\d.]*w?(\.exe)?|(de)?activate(_this)?(\.\w+)?|pydoc\.bat)"
    r"|.*/site-packages/(_virtualenv\.(py|pth)|~.*)"
)
_NAMES_SHOWN = 8


def find(generation: Generation) -> list[str]:
    """The user's files, as paths from the generation's folder, with `/` between the parts. Bytecode is left out."""
    site = site_path(generation)
    listed = [path for dist in distributions.scan([generation.site_packages]) for path in dist.record()]
    for stored in (generation.own_files / "fingerprints").glob("*.json"):
        if (taken := fingerprint.load(stored)) and not taken.root:
            listed += taken.files
    known = {
        os.path.normpath(f"{site}/{path}").replace(os.sep, "/") if ".." in path else f"{site}/{path}" for path in listed
    }
    found = (path.removeprefix("./") for path in fingerprint.files_under(generation.path, "."))
    return sorted(path for path in found if path not in known and not _SKELETON.fullmatch(path))


def missing_from(keeper: Generation, generation: Generation) -> list[str]:
    """The user's files that deleting `generation` would lose: `keeper` has no copy, or imports them from there."""
    if not (paths := find(generation)):
        return []
    in_place = used_in_place(keeper, generation)
    return [path for path in paths if path.partition("/")[0] in in_place or not _has_copy(keeper, generation, path)]


def used_in_place(user: Generation, generation: Generation) -> set[str]:
    """The generation's top folders that `user` imports from by their full path, as it does pip's checkouts in `src`."""
    site = user.site_packages
    pointers = (path for pattern in ("*.pth", "__editable__*.py") for path in site.glob(pattern) if path.is_file())
    text = "\n".join(path.read_text(encoding="utf-8", errors="replace") for path in pointers).replace("\\\\", "\\")
    spellings = (str(generation.path), os.path.realpath(generation.path))
    tops = set(os.listdir(generation.path)) - {site_path(generation).partition("/")[0]}
    return {top for top in tops if any(os.path.join(spelling, top) in text for spelling in spellings)}


def place_in(new: Generation, old: Generation, path: str) -> Path:
    """Where a file of `old` belongs in `new`, whose site folder is named after another Python, perhaps."""
    site = f"{site_path(old)}/"
    return new.site_packages / path.removeprefix(site) if path.startswith(site) else new.path / path


def repointed(script: bytes, old_folders: Iterable[Path], new: Generation) -> bytes:
    """A script with the old Python's full path, which pip and people write into it, changed to the new one's."""
    for folder in old_folders:
        for spelling in (folder, folder.parents[1] / "current"):
            script = script.replace(os.fsencode(spelling / new.scripts.name), os.fsencode(new.scripts))
    return script


def _has_copy(keeper: Generation, generation: Generation, path: str) -> bool:
    original, copy = (Path(any_length(each)) for each in (generation.path / path, place_in(keeper, generation, path)))
    with suppress(OSError):
        if original.is_symlink() or copy.is_symlink():
            return original.readlink() == copy.readlink()
        if original.samefile(copy) or filecmp.cmp(original, copy, shallow=False):
            return True
        if path.startswith(f"{generation.scripts.name}/"):
            return repointed(original.read_bytes(), [generation.path], keeper) == copy.read_bytes()
    return False


def site_path(generation: Generation) -> str:
    return generation.site_packages.relative_to(generation.path).as_posix()


def summary(generation: Generation, paths: Iterable[str]) -> str:
    """A short list for a message, which names a folder in place of the files in it."""
    site = f"{site_path(generation)}/"
    names = set()
    for path in paths:
        start = next((each for each in (site, f"{generation.scripts.name}/") if path.startswith(each)), "")
        top, _, rest = path.removeprefix(start).partition("/")
        names.add(path if start == site and "/" not in rest else f"{start}{top}{'/' * bool(rest)}")
    shown = sorted(names)[:_NAMES_SHOWN]
    return ", ".join(shown) + (f" and {len(names) - len(shown)} more" if len(names) > len(shown) else "")
