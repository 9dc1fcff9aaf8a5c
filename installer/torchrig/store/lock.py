"""One writer per prefix.

The operating system's lock ends with its holder, so on one host it is all that is needed. Some shared
filesystems keep such locks per host, so a holder file is created exclusively as well, and one that names
another host is never taken over: nothing here can tell whether that process lives.
"""

import json
import os
import platform
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from torchrig.base import console
from torchrig.base.errors import RigError, is_disk_full
from torchrig.base.files import retry_while_busy
from torchrig.base.redact import redact
from torchrig.store import registry
from torchrig.store.prefix import Prefix

_POLL_SECONDS = 0.2
_WAIT_HINT = "let it finish, or add --wait to queue behind it"


@contextmanager
def hold(prefix: Prefix, command: str, wait: bool = False) -> Iterator[None]:
    import filelock

    lock = filelock.FileLock(prefix.own_files / "lock", fallback_to_soft=False)
    holder_file = prefix.own_files / "holder.json"
    told = False
    while True:
        try:
            lock.acquire(blocking=False)
            if _claim(holder_file, command):
                break
            lock.release()
        except filelock.Timeout:
            pass
        except (OSError, NotImplementedError) as error:
            lock.release()
            raise RigError(
                "cannot-lock",
                f"cannot lock {prefix.path}: {error}",
                "changing it needs write access and a filesystem with file locks (on Lustre: -o flock)",
            ) from error
        busy = _busy(prefix, holder_file)
        if not wait:
            raise busy
        if not told:
            console.say(f"Waiting: {busy}")
            told = True
        time.sleep(_POLL_SECONDS)
    try:
        registry.add(prefix)  # So that `gc --cache` knows whom to wait for, and whose wheels to keep.
        yield
    finally:
        retry_while_busy(lambda: holder_file.unlink(missing_ok=True), holder_file)
        lock.release()


def _claim(holder_file: Path, command: str) -> bool:
    """Become the holder. The caller has this host's lock, so a holder from this host is dead."""
    if holder_file.exists():
        if _holder(holder_file).get("host", platform.node()) != platform.node():
            return False
        holder_file.unlink(missing_ok=True)
    holder = {"format": 1, "pid": os.getpid(), "host": platform.node(), "command": redact(command)}
    try:
        with holder_file.open("x", encoding="utf-8") as file:
            json.dump(holder | {"since": time.strftime("%Y-%m-%d %H:%M:%S")}, file)
    except FileExistsError:
        return False
    except OSError as error:  # `gc` and `rollback` must work on a full disk. The file stays empty, if it is there.
        if not is_disk_full(error):
            raise
    return True


def _holder(holder_file: Path) -> dict[str, Any]:
    """Who holds the prefix. A holder that has only just started gets a moment to say so."""
    for _ in range(5):
        with suppress(OSError, ValueError, TypeError):
            return dict(json.loads(holder_file.read_text(encoding="utf-8")))
        time.sleep(_POLL_SECONDS)
    return {}


def _busy(prefix: Prefix, holder_file: Path) -> RigError:
    holder = _holder(holder_file)
    if not holder:
        return RigError("prefix-busy", f"another process is changing {prefix.path}", _WAIT_HINT)
    hint = _WAIT_HINT
    if holder.get("host") != platform.node():
        hint += f"; if that process is dead, run this command on {holder.get('host')} or delete {holder_file}"
    who = f"pid {holder.get('pid')} on {holder.get('host')} (`{holder.get('command')}`, since {holder.get('since')})"
    return RigError("prefix-busy", f"{prefix.path} is being changed by {who}", hint, data={"holder": holder})
