"""What `envs` says of a prefix."""

import time
from contextlib import suppress
from dataclasses import dataclass, replace

from torchrig.base.errors import RigError
from torchrig.disk import usage
from torchrig.store.prefix import Prefix


@dataclass(frozen=True)
class Overview:
    prefix: str
    status: str  # Its receipt's; or "missing", "unfinished" or "unreadable".
    recipe: str | None = None
    torch: str | None = None
    bytes: int = 0
    own_bytes: int = 0
    last_used: str | None = None


def overview(prefix: Prefix) -> Overview:
    if not prefix.is_ours:
        return Overview(str(prefix.path), "missing")
    # On Windows `current` is a junction, which a walk would follow.
    size = usage.measure(path for path in prefix.path.iterdir() if path.name != "current")
    found = Overview(str(prefix.path), "unfinished", bytes=size.total, own_bytes=size.own, last_used=_last_use(prefix))
    if (generation := prefix.last_active()) is None:
        return found
    try:
        receipt = generation.receipt()
    except RigError:
        return replace(found, status="unreadable")
    return replace(found, status=receipt.status, recipe=receipt.recipe_name, torch=receipt.torch)


def _last_use(prefix: Prefix) -> str | None:
    moments = [when for _, when in prefix.history()]
    for path in (path for each in prefix.generations() for path in (each.used_marker, each.in_use_file)):
        with suppress(OSError):
            moments.append(path.stat().st_mtime)
    return time.strftime("%Y-%m-%d", time.localtime(max(moments))) if moments else None
