"""`calibrate`: run the bench a few times on a healthy device, and record what it does."""

import argparse
import os

from torchrig.base import console, paths
from torchrig.base.errors import InputError
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands.options import add_prefix
from torchrig.prove import bench
from torchrig.store.prefix import find
from torchrig.thresholds import store
from torchrig.thresholds.judge import figure


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_prefix(parser)
    bench.add_options(parser)
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="runs of the bench (default: %(default)s)")
    parser.add_argument("--margin", type=float, metavar="SHARE", help="how much worse still passes (default: 0.2)")
    parser.add_argument(
        "-o",
        "--output",
        "--thresholds",
        dest="thresholds",
        metavar="PATH",
        help="the folder or .yaml file to write to (default: the site's thresholds)",
    )


def run(args: argparse.Namespace, settings: Settings) -> Result:
    if args.runs < 1:
        raise InputError("usage", f"--runs {args.runs} would measure nothing", "use 1 or more")
    if args.margin is not None and not 0 < args.margin < 1:
        raise InputError("usage", f"--margin {args.margin:g} is not a share", "use 0.2 for 20%")
    generation = find(settings.prefix).active()
    location = store.site_location(settings)
    # A file that cannot take the records is refused before the minutes of measuring.
    store.read(location, allow_empty=True)
    folder = paths.nearest_existing(location.parent if location.is_file() else location)
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise InputError("bad-thresholds", f"cannot write records in {folder}", "name another place with -o")
    bench.refuse_unusable_gpu(generation, args)
    reports = []
    for number in range(1, args.runs + 1):
        with console.step(f"Measuring, run {number} of {args.runs}"):
            reports.append(bench.measure(generation, args, settings))
    records = store.from_runs([report["measurements"] for report in reports], reports[0], args.margin)
    file = store.save(records, location)
    rows = [["metric", "reference", "unit", "margin", "limit", "workload"]]
    rows += [
        [
            record.metric,
            figure(record.reference),
            record.unit,
            f"{record.margin:.0%}",
            figure(record.limit),
            record.workload,
        ]
        for record in records
    ]
    listed = [
        record.model_dump(mode="json") | {"reference": record.reference, "limit": record.limit} for record in records
    ]
    return Result(
        {"file": str(file), "records": listed}, f"{console.table(rows)}\nWrote {len(records)} records to {file}"
    )
