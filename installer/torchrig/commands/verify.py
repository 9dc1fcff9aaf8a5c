"""`verify`: everything that differs from the receipt."""

import argparse
import os

from torchrig.base.errors import Finding
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import options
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
    if os.path.realpath(current := place.path / "current") != os.path.realpath(generation.path) and (
        current.is_symlink() or generation.python.is_symlink()  # Some drives have no links.
    ):
        message = f"{current}, which editors use, does not lead to generation {generation.number}"
        found.findings.append(Finding("current-stale", "warning", message, "run `torchrig repair`"))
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
