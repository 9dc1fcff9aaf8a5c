"""Progress that a parent process can read even if this one crashes or hangs: one marked JSON line per event."""

import json
import os
import sys
from typing import Any, NoReturn

# Drivers and libraries write to stdout too.
MARK = "@torchrig-1 "


def emit(**event: object) -> None:
    sys.stdout.write(f"\n{MARK}{json.dumps(event)}\n")
    sys.stdout.flush()


def ignore(**event: object) -> None:
    """For a run that no parent watches."""


def parse(output: str) -> tuple[list[dict[str, Any]], str]:
    """The events in a child's output, and the rest of it."""
    events, rest = [], []
    for line in filter(None, output.splitlines()):
        try:
            events.append(json.JSONDecoder().raw_decode(line.partition(MARK)[2])[0])
        except ValueError:
            rest.append(line)
    return events, "\n".join(rest)


def leave(code: int) -> NoReturn:
    """Exit without the interpreter's teardown, which is slow with torch loaded and can hang in a driver."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)
