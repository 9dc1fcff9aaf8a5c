"""`gc`: delete the generations that nobody needs."""

import argparse
import time

from torchrig.base.errors import InputError
from torchrig.base.files import remove_tree
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands import changing
from torchrig.components import leftovers
from torchrig.sources import unpacked_bundle
from torchrig.store import cleanup, user_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--job-days", metavar="N", type=float, default=14, help="how long a job may hold a generation (default: 14)"
    )
    parser.add_argument("--all", action="store_true", help="keep only the active one, and any that is in use")
    parser.add_argument("--dry-run", action="store_true", help="show what would be deleted")
    changing.add_arguments(parser)


def run(args: argparse.Namespace, settings: Settings) -> Result:
    if not args.job_days >= 0:  # Written so that `nan` is refused too.
        raise InputError("usage", f"--job-days cannot be {args.job_days:g}", "give a number of days, 0 or more")
    with changing.locked_context("gc", args, settings) as context:
        prefix = context.prefix
        job_days = 0 if args.all else args.job_days
        kept = cleanup.reasons_to_keep(prefix, now=time.time(), job_days=job_days, keep_previous=not args.all)
        doomed = [generation for generation in prefix.generations() if generation.number not in kept]
        spared = {each: user_files.missing_from(prefix.active(), each) for each in doomed}
        names = {each: user_files.summary(each, paths) for each, paths in spared.items() if paths}
        if not args.dry_run:
            for generation in doomed:
                cleanup.delete(prefix, generation, spared[generation])
            remove_tree(prefix.own_files / "trash")
            unpacked_bundle.delete_unused(prefix)
        # Not shortened by --all: the cache serves other prefixes too, and a queued job needs its tree.
        trees = leftovers.sweep(
            context.cache, untouched_since=time.time() - args.job_days * 86_400, dry_run=args.dry_run
        )
    lines = [f"Keeping generation {number}: {why}." for number, why in kept.items()]
    lines += [f"{'Would delete' if args.dry_run else 'Deleted'} generation {each.number}." for each in doomed]
    lines += [f"Your own files stay in {each.path}: {summary}" for each, summary in names.items()]
    lines += [f"{'Would delete' if args.dry_run else 'Deleted'} the unfinished build {tree}." for tree in trees]
    data = {
        "prefix": str(prefix.path),
        "dry_run": args.dry_run,
        "deleted": [generation.number for generation in doomed],
        "files_kept": [str(each.path / path) for each, paths in spared.items() for path in paths],
        "deleted_builds": list(map(str, trees)),
        "kept": [{"number": number, "why": why} for number, why in kept.items()],
    }
    return Result(data, "\n".join(lines))
