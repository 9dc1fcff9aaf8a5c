"""What `check-cluster` asks Slurm for: unless told otherwise, every GPU of every node that is up."""

import math
from dataclasses import dataclass, replace

from torchrig.activate import sbatch
from torchrig.base import console
from torchrig.base.errors import Finding, InputError, suggestion
from torchrig.base.settings import SlurmSettings
from torchrig.cluster import hostlist, slurm
from torchrig_runtime.cluster.job import GRACE_SECONDS
from torchrig_runtime.cluster.results import STEPS, ClusterPlan


@dataclass(frozen=True)
class NodeChoice:
    count: int | None = None
    nodelist: str | None = None
    exclude: str | None = None
    options: tuple[str, ...] = ()  # Further words for sbatch.


def options(plan: ClusterPlan, site: SlurmSettings, selection: NodeChoice) -> list[str]:
    """The sbatch options. The site's come last, since the last of two wins."""
    given = [word for option in site.options for word in sbatch.words(option)] + list(selection.options)
    # The request names its nodes, so it has to heed whatever else narrows them.
    excluded = ",".join(filter(None, (selection.exclude, sbatch.value_of(given, "--exclude", "-x"))))
    candidates = _candidates(
        sbatch.value_of(given, "--partition", "-p") or site.partition,
        replace(selection, nodelist=sbatch.value_of(given, "--nodelist", "-w") or selection.nodelist, exclude=excluded),
        sbatch.value_of(given, "--reservation"),
        needs_gpus=not plan.on_cpu or bool(site.gpus_per_node),
    )
    minutes = math.ceil(sum(plan.limit(step) + GRACE_SECONDS for step in STEPS) / 60) + 1
    own = ["--job-name=torchrig-check", "--ntasks-per-node=1", "--no-kill", "--no-requeue", f"--time={minutes}"]
    site = replace(site, partition=site.partition or candidates[0].partition)
    if not any(option.startswith(("--nodes", "-N", "--nodelist", "-w")) for option in given):
        own.append(f"--nodes={selection.count or len(candidates)}")
        if selection.nodelist or not selection.count:
            own.append(f"--nodelist={hostlist.compress(node.name for node in candidates)}")
    if selection.exclude:
        own.append(f"--exclude={selection.exclude}")
    if site.gpus_per_node is not None or sbatch.asks_for_gpus(given):
        own.append(f"--cpus-per-task={site.gpus_per_node or 1}")
    elif not plan.on_cpu:
        site = replace(site, gpus_per_node=_gpus_on_each(candidates))
        own.append("--exclusive")  # Whole nodes, so that no other job's load makes one look slow.
    return own + [word for option in sbatch.site_options(site, "cpu") for word in option] + list(selection.options)


def _candidates(
    partition: str | None, selection: NodeChoice, reservation: str | None, *, needs_gpus: bool
) -> list[slurm.SlurmNode]:
    everything = slurm.nodes()
    partitions = sorted({node.partition for node in everything})
    for name in set(partition.split(",") if partition else ()) - set(partitions):
        raise InputError("no-nodes", f"there is no partition named `{name}`", suggestion(name, partitions))
    listed = set(slurm.expand(selection.nodelist)) if selection.nodelist else None
    if unknown := (listed or set()) - {node.name for node in everything}:
        raise InputError("no-nodes", f"Slurm knows no node {hostlist.compress(unknown)}", "`sinfo -N` lists the nodes")
    excluded = set(slurm.expand(selection.exclude)) if selection.exclude else set()
    wanted = [node for node in everything if node.name not in excluded and (listed is None or node.name in listed)]
    if reservation:
        reserved = slurm.reserved(reservation)
        wanted = [node.within_reservation() for node in wanted if node.name in reserved]
    fitting = [node for node in wanted if node.gpus or not needs_gpus]
    offered = sorted({node.partition for node in fitting})
    default = next((node.partition for node in fitting if node.in_default_partition), None)
    chosen = partition.split(",") if partition else [default] if default else offered if len(offered) == 1 else []
    found = list({node.name: node for node in fitting if node.partition in chosen}.values())
    usable = [node for node in found if node.usable]
    if not usable:
        place = f"partition {partition or default}" if chosen else "the default partition"
        hint = (
            f"name a --partition ({', '.join(offered)}), or see `sinfo`"
            if offered
            else "`sinfo -N -o '%N %G %T'` shows the nodes and their GPUs"
        )
        raise InputError("no-nodes", f"{place} has no such node{' with a GPU' if needs_gpus else ''} that is up", hint)
    if not selection.count and (down := [node.name for node in found if not node.usable]):
        message = f"not checked, since Slurm would start no job there: {hostlist.compress(down)}"
        console.report(Finding("nodes-unavailable", "warning", message, "`sinfo -R` says why"))
    return usable


def _gpus_on_each(nodes: list[slurm.SlurmNode]) -> int:
    fewest = min(node.gpus for node in nodes)
    if larger := [node.name for node in nodes if node.gpus > fewest]:
        message = f"the job takes {fewest} GPUs on each node, and some have more"
        hint = f"check those apart with --nodelist={hostlist.compress(larger)}"
        console.report(Finding("uneven-nodes", "warning", message, hint))
    return fewest
