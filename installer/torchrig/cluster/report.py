"""The report of `check-cluster`, which stays on a screen or two at any size."""

import statistics
from collections import Counter
from typing import Any

from torchrig.base import console, records
from torchrig.cluster import hostlist
from torchrig.cluster.assess import Assessment, NodeResult
from torchrig.store.receipt import SmokeCheck
from torchrig.thresholds.judge import figure

_FULL_TABLE = 32
_PROBLEM_ROWS = 30
_NAMES_WIDTH, _REASON_WIDTH = 40, 140


def to_json(result: Assessment) -> dict[str, Any]:
    return {
        "recipe": result.plan.recipe,
        "device": "cpu" if result.plan.on_cpu else "gpu",
        "passed": result.passed,
        "nodes": [
            {
                "name": node.name,
                "status": node.status,
                "gpus": node.gpus,
                "reason": node.fault.reason if node.fault else None,
                "rank": node.fault.rank if node.fault else None,
                "matmul": node.matmul.to_json() if node.matmul else None,
                "link_gb_s": node.link,
            }
            for node in result.nodes
        ],
        "all_reduce": result.all_reduce.to_json() if result.all_reduce else None,
        "components": records.to_json(component_checks(result)),
        "exclude": hostlist.compress(result.excluded),
    }


def component_checks(result: Assessment) -> list[SmokeCheck]:
    return [records.from_json(SmokeCheck, outcome) for outcome in result.components]


def table(result: Assessment, *, every_node: bool = False) -> str:
    unit = "rank" if result.plan.on_cpu else "GPU"
    measured = next((node.matmul.unit for node in result.nodes if node.matmul), "")
    rows = [["node", "status", f"{unit}s", f"matmul {measured}".strip(), "link GB/s", "detail"]]
    if every_node or len(result.nodes) <= _FULL_TABLE:
        return console.table(rows + [_row([node], unit) for node in result.nodes])
    # Nodes with the same trouble share a row. The largest groups come first: they point at a common cause.
    groups: dict[tuple[str, str], list[NodeResult]] = {}
    for node in result.nodes:
        groups.setdefault((node.status, node.fault.reason if node.fault else ""), []).append(node)
    troubled = sorted(
        (group for group in groups.values() if group[0].fault), key=lambda g: (g[0].status == "slow", -len(g))
    )
    rows += [_row(group, unit) for group in troubled[:_PROBLEM_ROWS]]
    if hidden := sum(map(len, troubled[_PROBLEM_ROWS:])):
        rows.append([f"{hidden} more nodes", "", "", "", "", "at fault too; --verbose or --json lists every node"])
    return console.table(rows + [_row(group, unit) for group in groups.values() if not group[0].fault])


def _row(nodes: list[NodeResult], unit: str) -> list[str]:
    names, fault = hostlist.compress(node.name for node in nodes), nodes[0].fault
    if len(nodes) > 1 and (len(names) > _NAMES_WIDTH or not fault):
        names = f"{len(nodes)} nodes" + (f" from {nodes[0].name}" if fault else "")
    ranks = {node.fault.rank for node in nodes if node.fault}
    place = f"{unit} {fault.rank}: " if fault and len(ranks) == 1 and fault.rank is not None else ""
    detail = f"{place}{fault.reason}" if fault else "" if nodes[0].ranks else "passed alone only"
    return [
        names,
        nodes[0].status,
        str(sum(node.gpus for node in nodes) or "-"),
        _range([node.matmul.value for node in nodes if node.matmul]),
        _range([node.link for node in nodes if node.link is not None]),
        detail if len(detail) <= _REASON_WIDTH else f"{detail[: _REASON_WIDTH - 3]}...",
    ]


def _range(values: list[float]) -> str:
    return f"{figure(min(values))} to {figure(max(values))}" if len(values) > 1 else figure(next(iter(values), None))


def summary(result: Assessment) -> list[str]:
    lines = []
    if together := result.together:
        verdicts = [node.matmul for node in together if node.matmul]
        middle = statistics.median(verdict.value for verdict in verdicts)
        lines.append(f"slowest: {min(verdicts, key=lambda verdict: verdict.value).line()}; median {figure(middle)}")
        if result.all_reduce:
            lines.append(
                f"bus bandwidth: {result.all_reduce.line()} ({result.all_reduce.workload}; the sums are right)"
            )
            lines.append(f"DDP: all {sum(node.gpus for node in together)} ranks hold the same weights")
        else:
            lines.append("one rank ran alone, so nothing was exchanged")
    lines += [f"{outcome['name']}: {outcome['status']}, {outcome['detail']}" for outcome in result.components]
    if result.fault:
        lines.append(f"no single node is at fault: {result.fault.reason}")
    counts = Counter(node.status for node in result.nodes)
    tally = ", ".join(
        f"{counts[status]} {status}" for status in ("pass", "failed", "hung", "slow", "unproven") if counts[status]
    )
    device = "on the CPU, over gloo" if result.plan.on_cpu else f"{sum(node.gpus for node in result.nodes)} GPUs"
    return [*lines, f"{len(result.nodes)} node{'s' * (len(result.nodes) > 1)} ({device}): {tally}"]
