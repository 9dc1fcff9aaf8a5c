"""Reading users' text files, and changing ours so that a crash never leaves half of one."""

import io
import json
import os
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from torchrig.base.errors import InputError, RigError

MAX_INPUT_BYTES = 8 * 2**20
_BUSY_WAITS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 2.0)
_VERBATIM = "\\\\?\\"
_Result = TypeVar("_Result")


def read_user_text(path: Path, what: str, *, limit: int = MAX_INPUT_BYTES) -> str:
    """Read a file that a user wrote. `what` names its kind in errors, as in "recipe"."""
    try:
        # UTF-8, or UTF-16 as Windows PowerShell's `>` writes it.
        with path.open("rb") as raw, io.TextIOWrapper(raw, json.detect_encoding(raw.peek(4))) as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise InputError(
            "file-unreadable", f"cannot read the {what} {path}: {error.strerror}", "check the path and its permissions"
        ) from error
    except UnicodeError as error:
        raise _not_utf8(path, what) from error
    if "\0" in text:
        raise _not_utf8(path, what)
    if len(text) > limit:
        raise InputError(
            "file-too-large", f"the {what} {path} is over {limit // 2**20} MiB", "check that this is the right file"
        )
    return text


def _not_utf8(path: Path, what: str) -> InputError:
    return InputError("file-encoding", f"the {what} {path} is not UTF-8 text", "save it as UTF-8")


def write_atomic(path: Path, text: str, *, newline: str = "\n", durable: bool = True) -> None:
    """Replace a file in one step; a reader sees the old text or the new. Unless `durable`, a power cut may lose it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("w", encoding="utf-8", newline=newline) as file:
            file.write(text)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        with suppress(FileNotFoundError):  # In a shared prefix, others must stay able to read it whatever the umask.
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        retry_while_busy(lambda: os.replace(draft, path), path)
    finally:
        draft.unlink(missing_ok=True)


def retry_while_busy(action: Callable[[], _Result], path: Path) -> _Result:
    """Wait out a virus scanner or an editor: Windows refuses to replace or delete an open file."""
    if sys.platform != "win32":
        return action()
    for wait in _BUSY_WAITS:
        try:
            return action()
        except PermissionError as error:
            busy = str(error.filename2 or error.filename or path).removeprefix(_VERBATIM)
            time.sleep(wait)
    raise RigError(
        "file-in-use",
        f"another program holds {busy} open",
        "close the programs that use this environment, then run the same command again",
    )


def any_length(path: str | Path) -> str:
    """The path in the form that may exceed Windows' 260 characters, as those of torch's licence texts do."""
    if sys.platform != "win32" or str(path).startswith(_VERBATIM):
        return str(path)
    whole = os.path.abspath(path)
    return _VERBATIM + (f"UNC{whole[1:]}" if whole.startswith("\\") else whole)


def remove_tree(folder: Path) -> None:
    """Delete a folder of ours, write-protected parts included. Links are removed, never followed."""
    if not os.path.lexists(folder):
        return
    if folder.is_symlink():
        folder.unlink()
        return
    for parent, _, _ in os.walk(any_length(folder)):
        os.chmod(parent, os.stat(parent).st_mode | stat.S_IRWXU)
    retry_while_busy(lambda: shutil.rmtree(any_length(folder)), folder)


@contextmanager
def scratch_folder(parent: Path, prefix: str) -> Iterator[Path]:
    """A temporary folder in `parent`, from where its content can be renamed into place."""
    folder = parent / f"{prefix}{os.urandom(4).hex()}"
    folder.mkdir(mode=0o700, parents=True)
    try:
        yield folder
    finally:
        remove_tree(folder)


def link_or_copy(source: str | Path, destination: str | Path) -> None:
    """Hard-link a file, or copy it with its times where the filesystem has no links or is another one."""
    source, destination = any_length(source), any_length(destination)
    try:
        os.link(source, destination)
    except (FileExistsError, FileNotFoundError):
        raise
    except OSError:
        copy_file(source, destination)


def copy_file(source: str | Path, destination: str | Path) -> None:
    """shutil.copy2 without Windows' CopyFile2, which wine lacks."""
    shutil.copyfile(source, destination)
    shutil.copystat(source, destination)


def sha256_of(path: str | Path) -> str:
    import hashlib  # It loads OpenSSL, which `list` does without.

    digest = hashlib.sha256()
    with open(any_length(path), "rb") as file:
        while chunk := file.read(2**20):
            digest.update(chunk)
    return digest.hexdigest()


def text_or_empty(path: Path) -> str:
    """Empty where there is no such file or it is denied, as the kernel denies the GPUs outside a job's cgroup."""
    with suppress(OSError):
        return path.read_text(encoding="utf-8", errors="replace")
    return ""


def names_in(folder: str | Path) -> list[str]:
    """Empty where the folder cannot be listed."""
    with suppress(OSError):
        return sorted(os.listdir(folder))
    return []
