"""Carries the files that users put into a generation on to the next one, and names those that stay."""

from __future__ import annotations

import os
from pathlib import Path

from torchrig.base.errors import Finding
from torchrig.base.files import any_length, copy_file, link_or_copy
from torchrig.install.draft import Draft
from torchrig.store import fingerprint, user_files

_COMPILED = (".so", ".pyd")


def carry(draft: Draft) -> None:
    """Call it once the packages are in place."""
    previous = draft.previous
    if previous is None or previous.inspection.wiped:
        return
    old, site = previous.generation, f"{user_files.site_path(previous.generation)}/"
    in_place = user_files.used_in_place(old, old)
    paths = [path for path in user_files.find(old) if path.partition("/")[0] not in in_place]
    owners = {path: fingerprint.owner_of(path.removeprefix(site)) for path in paths if path.startswith(site)}
    barred = _barred_folders(draft) if draft.plan.request.own_site_files and owners else set(owners.values())
    if not previous.receipt.same_build(draft.receipt):
        barred |= {owner for path, owner in owners.items() if path.endswith(_COMPILED)}
    carried = {path for path in paths if owners.get(path) not in barred and _bring(draft, path)}
    if carried:
        draft.context.tell(
            Finding("files-carried", "note", f"your own files come along: {user_files.summary(old, carried)}")
        )
    if left := [path for path in paths if path not in carried and not _is_same(draft, path)]:
        message = f"these files of yours stay behind in {old.path}: {user_files.summary(old, left)}"
        draft.context.tell(Finding("dropped", "warning", message, "copy over what you need; `gc` leaves them there"))


def _barred_folders(draft: Draft) -> set[str]:
    """The vendor's folders, and those of packages that are gone: a file in one would make it importable still."""
    assert draft.previous is not None
    old, site = draft.previous, draft.generation.site_packages
    vendor = (
        draft.fingerprints[each.name] for each in draft.receipt.layer("vendor") if each.name in draft.fingerprints
    )
    earlier = (fingerprint.read(old.generation, name) for name in old.receipt.versions())
    folders = {folder for taken in earlier if taken and not taken.root for folder in taken.owned}
    folders |= {fingerprint.owner_of(path) for dist in old.inspection.by_hand.values() for path in dist.record()}
    return {name for name in folders if not (site / name).exists()} | {name for taken in vendor for name in taken.owned}


def _ends(draft: Draft, path: str) -> tuple[Path, Path]:
    assert draft.previous is not None
    old = draft.previous.generation
    return Path(any_length(old.path / path)), Path(any_length(user_files.place_in(draft.generation, old, path)))


def _bring(draft: Draft, path: str) -> bool:
    source, destination = _ends(draft, path)
    if os.path.lexists(destination):
        return False
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        if source.is_symlink():
            destination.symlink_to(source.readlink(), target_is_directory=source.is_dir())
        elif path.startswith(f"{draft.generation.scripts.name}/") and _is_script(source):
            copy_script(draft, source, destination)
        else:
            link_or_copy(source, destination)
    except OSError:  # Such as another user's file, or a folder where a package has a file. It is named as left.
        return False
    return True


def _is_script(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(2) == b"#!"


def _is_same(draft: Draft, path: str) -> bool:
    """The first release kept no list of the launchers that it wrote for adopted packages. They are made anew."""
    source, destination = _ends(draft, path)
    return source.is_file() and destination.is_file() and source.read_bytes() == destination.read_bytes()


def copy_script(draft: Draft, source: Path, destination: Path) -> None:
    assert draft.previous is not None
    old, moved_from = draft.previous.generation.path, draft.previous.inspection.moved_from
    folders = [old, *([moved_from / "generations" / old.name] if moved_from else [])]
    copy_file(source, destination)
    destination.write_bytes(user_files.repointed(source.read_bytes(), folders, draft.generation))
