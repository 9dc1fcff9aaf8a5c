"""What the commands that change an existing environment begin with."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from torchrig import console, paths
from torchrig.commands import options
from torchrig.errors import Finding
from torchrig.settings import Settings
from torchrig.store import lock, prefix

if TYPE_CHECKING:
    from torchrig.install.job import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_prefix(parser)
    options.add_wait(parser)


def new_job(settings: Settings) -> Job:
    from torchrig.install.job import Job
    from torchrig.machine.detect import detect

    job = Job(prefix.find(settings.prefix), settings, detect(), options.command_line())
    entered = os.environ.get("TORCHRIG_GENERATION")
    if entered and not settings.prefix and (other := Path(entered).parent.parent) != job.prefix.path:
        message = f"this acts on {job.prefix.path}, the last one installed, while this shell is in {other}"
        job.tell(Finding("other-prefix", "warning", message, "name the one that you mean with --prefix"))
    return job


@contextmanager
def locked_job(name: str, args: argparse.Namespace, settings: Settings) -> Iterator[Job]:
    job = new_job(settings)
    job.prefix.check_usable()
    with suppress(OSError):  # On a full disk, `gc` matters more than its log.
        console.start_log(paths.home() / "logs", name)
    with lock.hold(job.prefix, job.command, args.wait):
        yield job
