"""The bench's command line. `torchrig bench` runs it, and judges its figures against thresholds."""

from __future__ import annotations

import argparse
import faulthandler
import json
import statistics
import sys
from collections.abc import Callable, Iterable
from dataclasses import asdict
from typing import Any

from torchrig_runtime import events, options
from torchrig_runtime.bench import GROUPS, Measurement
from torchrig_runtime.policy import Policy
from torchrig_runtime.preferences import PolicyError


def measure(policy: Policy, groups: Iterable[str], notify: Callable[..., None]) -> dict[str, Any]:
    import torch

    from torchrig_runtime.bench.workloads import Workloads, describe

    report = {"policy": policy.to_json(), **describe(policy), "measurements": [], "unavailable": []}
    workloads = Workloads(policy)
    for group in groups:
        notify(step=group)
        for result in getattr(workloads, group)():
            report["measurements" if isinstance(result, Measurement) else "unavailable"].append(asdict(result))
        torch.cuda.empty_cache()
    return report


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m torchrig_runtime.bench", description="Measure the device.")
    options.add_policy_options(parser)
    parser.add_argument("--memory-gb", type=float, help="the memory budget")
    parser.add_argument("--only", nargs="+", choices=GROUPS, default=GROUPS, help="measure only these")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--events", action="store_true", help="print a marked JSON line as each group starts")
    args = parser.parse_args()
    faulthandler.enable()
    notify = events.emit if args.events else events.ignore
    notify(step="device")
    try:
        policy = options.policy_from(args)
    except PolicyError as error:
        notify(refusal=str(error))
        print(f"error: {error}", file=sys.stderr)
        return 2
    report = measure(policy, [group for group in GROUPS if group in args.only], notify)
    notify(report=report)
    if args.json:
        print(json.dumps({"schema": 1, **report}))
    elif not args.events:
        print(policy.banner())
        for item in report["measurements"]:
            samples = item["samples"]
            figure = f"{statistics.median(samples):,.7g} {item['unit']} ({min(samples):,.7g} to {max(samples):,.7g})"
            print(f"{item['metric']:20}{figure:48}{item['workload']}")
        for item in report["unavailable"]:
            print(f"{item['metric']:20}{item['reason']}")
    return 0


if __name__ == "__main__":
    events.leave(main())
