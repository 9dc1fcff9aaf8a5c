"""`envs`: every environment, with its size."""

import argparse

from torchrig.base import console, hints, paths
from torchrig.base.records import to_json
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.disk import usage
from torchrig.disk.environments import overview
from torchrig.store import prefix, registry


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It has none of its own."""


def run(args: argparse.Namespace, settings: Settings) -> Result:
    found, default = list(map(overview, registry.known())), prefix.last_installed()
    cache = usage.measure([paths.home() / "cache"])
    rows = [["  prefix", "recipe", "torch", "status", "size", "last used"]]
    for each in found:
        mark = "*" if default and str(default.path) == each.prefix else " "
        size = usage.in_words(each.bytes) if each.bytes else ""
        rows.append(
            [f"{mark} {each.prefix}", each.recipe or "", each.torch or "", each.status, size, each.last_used or ""]
        )
    lines = [console.table(rows) if found else "No environment has been installed yet."]
    if cache.own >= 1e6:
        lines.append(f"\nSizes overlap, since environments share files. The cache adds {usage.in_words(cache.own)}.")
        lines.append(f"To free that: {hints.tool_command('gc', '--cache')}")
    data = {"environments": to_json(found), "default": default and str(default.path), "cache_bytes": cache.own}
    return Result(data, "\n".join(lines))
