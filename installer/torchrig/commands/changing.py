"""What the commands that change an existing environment begin with."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from torchrig.base import console, paths
from torchrig.base.errors import Finding
from torchrig.base.settings import Settings
from torchrig.commands import options
from torchrig.store import lock, prefix

if TYPE_CHECKING:
    from torchrig.install.context import Context


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_prefix(parser)
    options.add_wait(parser)


def new_context(settings: Settings) -> Context:
    from torchrig.install.context import Context
    from torchrig.machine.detect import detect

    context = Context(prefix.find(settings.prefix), settings, detect(), options.command_line())
    entered = os.environ.get("TORCHRIG_GENERATION")
    if entered and not settings.prefix and (other := Path(entered).parent.parent) != context.prefix.path:
        message = f"this acts on {context.prefix.path}, the last one installed, while this shell is in {other}"
        context.tell(Finding("other-prefix", "warning", message, "name the one that you mean with --prefix"))
    return context


@contextmanager
def locked_context(name: str, args: argparse.Namespace, settings: Settings) -> Iterator[Context]:
    context = new_context(settings)
    context.prefix.check_usable()
    with suppress(OSError):  # On a full disk, `gc` matters more than its log.
        console.start_log(paths.home() / "logs", name)
    with lock.hold(context.prefix, context.command, args.wait):
        yield context
