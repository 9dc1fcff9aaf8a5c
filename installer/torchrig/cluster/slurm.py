"""Slurm's commands."""

from __future__ import annotations

import re
import shutil
import time
from dataclasses import dataclass, replace

from torchrig.base import console, hints, process
from torchrig.base.errors import InputError, RigError, suggestion

_PATIENCE_SECONDS = 120
_LONGEST_POLL_SECONDS = 10
_USABLE = ("idle", "mixed", "allocated", "completing", "planned")
_ACTIVE = ("PENDING", "CONFIGURING", "RUNNING", "COMPLETING", "SUSPENDED", "RESIZING", "SIGNALING", "STAGE_OUT")
# A job that waits for one of these reasons would wait for ever.
_NEVER = re.compile(r"Partition(NodeLimit|TimeLimit|Config)|BadConstraints|Invalid(Account|QOS)|Max\w+PerJob")


@dataclass(frozen=True)
class SlurmNode:
    name: str
    partition: str
    in_default_partition: bool
    state: str
    gpus: int

    @property
    def usable(self) -> bool:
        """A `*` means that it does not respond. Other marks, as for power saving, do not keep a job off it."""
        return self.state.rstrip("~#%!+-") in _USABLE

    def within_reservation(self) -> SlurmNode:
        """As a job of its reservation finds it. `$` marks a node that is reserved for maintenance."""
        return replace(self, state=re.sub("^(maint|reserved)", "idle", self.state).replace("$", ""))


def require(program: str) -> None:
    if not shutil.which(program):
        hint = f"run this on a cluster's login node; `{hints.tool_command('smoke')}` proves a single machine"
        raise InputError("no-slurm", f"Slurm's `{program}` is not on PATH", hint)


def _ask(*command: str) -> str:
    require(command[0])
    finished = process.run(command, timeout=_PATIENCE_SECONDS)
    if not finished.ok:
        hint = "check that Slurm answers `sinfo`, then run the same command again"
        raise RigError("slurm-failed", f"`{command[0]}` failed", hint, evidence=finished.tail())
    return finished.stdout


def parse_nodes(listing: str) -> list[SlurmNode]:
    nodes = []
    for line in listing.splitlines():
        name, partition, state, gres = line.strip().split("|")
        # As in gpu:mi300x:8(S:0-1),shard:16.
        counts = re.findall(r"(?:^|,)gpu:(?:[^:,]+:)?(\d+)(?=,|$)", re.sub(r"\(.*?\)", "", gres))
        nodes.append(SlurmNode(name, partition.rstrip("*"), partition.endswith("*"), state, sum(map(int, counts))))
    return nodes


def nodes() -> list[SlurmNode]:
    """One entry for each node in each of its partitions."""
    return parse_nodes(_ask("sinfo", "--noheader", "--Node", "--all", "--format=%N|%P|%T|%G"))


def reserved(reservations: str) -> set[str]:
    """The nodes of one reservation, or of several with commas between them."""
    listing = _ask("scontrol", "--oneliner", "show", "reservation")
    known = dict(re.findall(r"(?m)^ReservationName=(\S+) .*? Nodes=(\S*)", listing))
    for name in set(reservations.split(",")) - known.keys():
        hint = suggestion(name, sorted(known)) if known else "`scontrol show reservation` lists none"
        raise InputError("no-nodes", f"there is no reservation named `{name}`", hint)
    return {node for name in reservations.split(",") for node in expand(known[name])}


def expand(hostlist: str) -> list[str]:
    require("scontrol")
    if not (
        names := process.run(["scontrol", "show", "hostnames", hostlist], timeout=_PATIENCE_SECONDS).stdout.split()
    ):
        raise InputError("usage", f"`{hostlist}` is not a list of nodes", "write it as in gpu[01-04,07]")
    return names


def submit(command: list[str]) -> str:
    """Run an `sbatch --parsable` command and return the job's id."""
    finished = process.run(command, timeout=_PATIENCE_SECONDS)
    if not finished.ok or not (match := re.search(r"(?m)^(\d+)(;.*)?$", finished.stdout)):
        hint = "check --partition, --account, --nodes and --gpus-per-node; --dry-run shows the whole request"
        raise InputError("job-refused", "Slurm refused the job", hint, evidence=finished.tail())
    return match[1]


def wait_for(job: str) -> None:
    """Follow a job to its end. If this process is stopped first, so is the job."""
    pause = 0.5
    try:
        with console.step(f"Waiting for job {job}") as progress:
            while state := _state(job):
                if _NEVER.search(state):
                    hint = "ask for less with --nodes, --gpus-per-node or --timeout, or name another --partition"
                    raise InputError("job-refused", f"job {job} could never start: {state}", hint)
                progress(state)
                time.sleep(pause)
                pause = min(pause * 1.1, _LONGEST_POLL_SECONDS)
    except BaseException:
        process.run(["scancel", job], timeout=_PATIENCE_SECONDS)
        raise


def _state(job: str) -> str | None:
    finished = process.run(["squeue", "--noheader", f"--jobs={job}", "--format=%T %r"], timeout=_PATIENCE_SECONDS)
    if not finished.ok:  # A busy controller drops a request now and then.
        return None if "Invalid job id" in finished.stderr else "Slurm does not answer"
    state, _, reason = finished.stdout.strip().partition(" ")
    return (f"pending ({reason})" if state == "PENDING" else state.lower()) if state in _ACTIVE else None
