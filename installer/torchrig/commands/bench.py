"""`bench`: measure the device, and judge each figure against the record for the same hardware and workload."""

import argparse

from torchrig.base import console, hints
from torchrig.base.errors import Finding
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands.options import add_prefix
from torchrig.prove import bench
from torchrig.store.prefix import find
from torchrig.thresholds import store
from torchrig.thresholds.judge import figure, judge
from torchrig_runtime.policy import Policy


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_prefix(parser)
    bench.add_options(parser)
    parser.add_argument("--thresholds", metavar="PATH", help="the site's records: a folder or a file")


def run(args: argparse.Namespace, settings: Settings) -> Result:
    generation = find(settings.prefix).active()
    records = store.load(settings)
    bench.refuse_unusable_gpu(generation, args)
    with console.step("Measuring"):
        report = bench.measure(generation, args, settings)
    verdicts = [judge(measurement, report["hardware"], records) for measurement in report["measurements"]]
    rows = [["metric", "value", "unit", "spread", "reference", "limit", "verdict", "workload"]]
    for verdict in verdicts:
        found = [verdict.metric, figure(verdict.value), verdict.unit, f"{verdict.spread:.1%}"]
        rows.append([*found, figure(verdict.reference), figure(verdict.limit), verdict.status, verdict.workload])
    lines = [Policy(**report["policy"]).banner(), console.table(rows)]
    lines += [f"{item['metric']}: {item['reason']}" for item in report["unavailable"]]
    lines += [f"References: recorded {when}" for when in sorted({v.recorded for v in verdicts if v.recorded})]
    statuses = {verdict.status for verdict in verdicts}
    if "not measured" in statuses:
        calibrate = hints.tool_command("calibrate")
        lines.append(f"`not measured` has no record for this hardware and workload; `{calibrate}` makes one.")
    status = next((status for status in ("fail", "pass") if status in statuses), "not measured")
    data = {**report, "status": status, "measurements": [verdict.to_json() for verdict in verdicts]}
    if status != "fail":
        return Result(data, "\n".join(lines))
    missed = Finding(
        "threshold-missed",
        "error",
        f"{report['hardware']['name']} missed its thresholds",
        "look for another process on the device, a power or heat limit, or a changed driver or torch",
        "\n".join(verdict.line() for verdict in verdicts if verdict.status == "fail"),
    )
    console.report(missed)
    return Result({**data, "error": missed.to_json()}, "\n".join(lines), 1)
