"""`verify`: everything that differs from the receipt."""

from __future__ import annotations

import argparse

from torchrig.commands import options
from torchrig.result import Result
from torchrig.settings import Settings
from torchrig.store import prefix
from torchrig.store.verify import inspect


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--deep", action="store_true", help="hash every file, not only those whose size or time changed"
    )
    options.add_prefix(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    place = prefix.find(settings.prefix)
    generation = place.active()
    receipt = generation.receipt()
    found = inspect(generation, receipt, deep=args.deep)
    subject = f"Generation {generation.number} of {place.path}"
    count = sum(len(taken.files) for taken in found.intact.values())
    if found.damage:
        verdict = f"{subject} is damaged."
    else:
        verdict = (
            f"{subject} is intact: torch {receipt.torch}, {count:,} files {'hashed' if args.deep else 'compared'}."
        )
    data = {
        "prefix": str(place.path),
        "generation": generation.number,
        "intact": not found.damage,
        "deep": args.deep,
        "findings": [finding.to_json() for finding in found.findings],
        "files": found.damaged_files,
    }
    if found.damage:
        data["error"] = found.damage[0].to_json()
    return Result(
        data, "\n".join([*(finding.render() for finding in found.findings), verdict]), 1 if found.damage else 0
    )
