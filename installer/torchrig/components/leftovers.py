"""The trees of builds that failed, or that waited for a job that never came. Each can take gigabytes."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import filelock

from torchrig.base.files import remove_tree


def sweep(cache: Path, *, untouched_since: float, dry_run: bool) -> list[Path]:
    """Delete those that no build has gone on with since then, and return them. Finished wheels stay."""
    swept = []
    for tree in sorted((cache / "components" / "work").glob("*")):
        if tree.is_dir() and tree.stat().st_mtime < untouched_since:
            with suppress(filelock.Timeout), filelock.FileLock(f"{tree}.lock", timeout=0):
                if not dry_run:
                    remove_tree(tree)
                swept.append(tree)
    return swept
