"""From a job's results to a verdict on each node."""

import statistics
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from torchrig.base.records import from_json
from torchrig.store.receipt import SmokeReport
from torchrig.thresholds.judge import Verdict, figure, judge
from torchrig.thresholds.record import Record
from torchrig_runtime.cluster import blame, results
from torchrig_runtime.cluster.blame import Fault
from torchrig_runtime.cluster.results import COLLECTIVE_ROUNDS, COMPONENTS, SMOKE, ClusterPlan, Rank

# A policy, not a measurement: how far below its peers a node must be. CPUs and shared networks vary more than GPUs.
SLOW_RATIO_GPU, SLOW_RATIO_CPU, SLOW_RATIO_LINK = 0.75, 0.4, 0.5


@dataclass
class NodeResult:
    name: str
    gpus: int = 0
    fault: Fault | None = None
    ranks: list[Rank] = field(default_factory=list)  # Its ranks' results in the collective round that succeeded.
    matmul: Verdict | None = None  # Its slowest GPU's.
    link: float | None = None  # GB/s with the better of its two neighbours.

    @property
    def status(self) -> str:
        """`unproven`: it passed alone, and the collective broke for a cause that is not known to be its own."""
        return self.fault.status if self.fault else "pass" if self.ranks else "unproven"


@dataclass
class Assessment:
    plan: ClusterPlan
    nodes: list[NodeResult]
    fault: Fault | None = None  # One that no single node can be blamed for.
    all_reduce: Verdict | None = None
    smoke: SmokeReport | None = None  # One GPU's report, for the receipt.
    components: list[dict[str, str]] = field(default_factory=list)  # Each one's outcome, once nodes have run together.
    further: list[Rank] = field(default_factory=list)  # How each other check ended.

    @property
    def failed_components(self) -> list[dict[str, str]]:
        return [outcome for outcome in self.components if outcome["status"] == "fail"]

    @property
    def excluded(self) -> list[str]:
        return [node.name for node in self.nodes if node.fault]

    @property
    def passed(self) -> bool:
        return not (self.fault or self.failed_components) and all(node.status == "pass" for node in self.nodes)

    @property
    def together(self) -> list[NodeResult]:
        return [node for node in self.nodes if node.ranks]


def assess(folder: Path, records: Sequence[Record], slow_ratio: float | None = None) -> Assessment:
    plan = ClusterPlan.read(folder)
    smoke = results.read_step(folder, SMOKE)
    faults = blame.after_smoke(smoke)
    nodes = {name: NodeResult(name, len(ranks or ()), faults.get(name)) for name, ranks in smoke.items()}
    result = Assessment(plan, list(nodes.values()))
    reports = (rank["smoke"] for ranks in smoke.values() for rank in ranks or () if "smoke" in rank)
    result.smoke = next((from_json(SmokeReport, report) for report in reports), None)
    for step in (step for step in results.steps_begun(folder) if step in COLLECTIVE_ROUNDS):
        answers = results.read_step(folder, step)
        faults, result.fault = blame.after_collective(answers)
        for name, fault in faults.items():
            nodes[name].fault = fault
        if not faults and not result.fault:
            for name, ranks in answers.items():
                nodes[name].ranks = ranks or []
    if result.together:
        ratio = slow_ratio if slow_ratio is not None else SLOW_RATIO_CPU if plan.on_cpu else SLOW_RATIO_GPU
        _judge_gpus(result.together, records, ratio)
        _judge_links(result.together, min(ratio, SLOW_RATIO_LINK))
        _judge_all_reduce(result, records)
        answered = _last_step(folder, plan)
        result.components = [answer for answer in answered if "status" in answer]
        result.further = [answer for answer in answered if "status" not in answer]
    elif result.fault is None and any(node.status == "unproven" for node in result.nodes):
        result.fault = Fault("failed", "the job ended before the remaining nodes had run together")
    return result


def _last_step(folder: Path, plan: ClusterPlan) -> list[Rank]:
    answers = results.read_step(folder, COMPONENTS) if COMPONENTS in results.steps_begun(folder) else {}
    unanswered = {"status": "fail", "detail": "the job ended before it had answered", "output": ""}
    cut_off = {"code": None, "stdout": "", "stderr": "", "how": "had not answered when the job ended"}
    silent: list[Rank] = [{"name": name, **unanswered} for name in plan.components]
    return next(filter(None, answers.values()), silent + [{"name": name, **cut_off} for name in plan.further])


def _speed(measurement: Rank) -> float:
    return float(statistics.median(measurement["samples"]))


def _kind(rank: Rank) -> Hashable:
    return rank["hardware"]["name"], rank["hardware"]["processors"], rank["matmul"]["workload"]


def _usual(
    items: Sequence[Any], kind: Callable[[Any], Hashable], value: Callable[[Any], float]
) -> dict[Hashable, float]:
    """The median for each kind. The upper one, so that of two nodes the slow one is held against the other."""
    values: dict[Hashable, list[float]] = {}
    for item in items:
        values.setdefault(kind(item), []).append(value(item))
    return {key: statistics.median_high(group) for key, group in values.items()}


def _judge_gpus(nodes: list[NodeResult], records: Sequence[Record], ratio: float) -> None:
    usual = _usual([rank for node in nodes for rank in node.ranks], _kind, lambda rank: _speed(rank["matmul"]))
    for node in nodes:
        shares = [_speed(rank["matmul"]) / usual[_kind(rank)] for rank in node.ranks]
        index = shares.index(min(shares))
        rank = node.ranks[index]
        node.matmul = verdict = judge(rank["matmul"], rank["hardware"], records)
        if shares[index] < ratio:
            peers = f"{shares[index]:.0%} of its peers' {figure(usual[_kind(rank)])}"
            node.fault = Fault("slow", f"matmul at {figure(verdict.value)} {verdict.unit}, {peers}", index)
        elif verdict.status == "fail":
            node.fault = Fault(
                "slow", f"matmul is under the recorded limit of {figure(verdict.limit)} {verdict.unit}", index
            )


def _judge_links(nodes: list[NodeResult], ratio: float) -> None:
    linked = [node for node in nodes if node.ranks[0]["links"]]
    for node in linked:
        node.link = max(map(_speed, node.ranks[0]["links"]))
    usual = _usual(linked, lambda node: (_kind(node.ranks[0]), node.gpus), lambda node: node.link)
    for node in linked:
        peers = usual[_kind(node.ranks[0]), node.gpus]
        if node.fault is None and node.link is not None and node.link < ratio * peers:
            reason = f"link at {figure(node.link)} GB/s, {node.link / peers:.0%} of its peers' {figure(peers)}"
            node.fault = Fault("slow", reason)


def all_reduce_measurement(result: Assessment) -> dict[str, Any] | None:
    """The slowest rank's figures. One rank alone exchanges nothing."""
    ranks = [rank for node in result.together for rank in node.ranks]
    if len(ranks) < 2:
        return None
    slowest = min((rank["all_reduce"] for rank in ranks), key=_speed)
    workload = f"{slowest['mib']} MiB of float32, {len(ranks)} ranks on {len(result.together)} nodes"
    return {
        "metric": "all_reduce",
        "workload": workload,
        "unit": "GB/s",
        "better": "higher",
        "samples": slowest["samples"],
    }


def _judge_all_reduce(result: Assessment, records: Sequence[Record]) -> None:
    if measurement := all_reduce_measurement(result):
        result.all_reduce = judge(measurement, result.together[0].ranks[0]["hardware"], records)
        if result.all_reduce.status == "fail":
            result.fault = Fault("slow", f"the all-reduce is under its recorded limit: {result.all_reduce.line()}")
