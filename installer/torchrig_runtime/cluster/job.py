"""The batch script's part of `check-cluster`: each GPU alone, the healthy nodes together, then the components."""

import os
import subprocess
import sys
import time
from pathlib import Path

from torchrig_runtime.cluster import blame, results
from torchrig_runtime.cluster.results import COLLECTIVE_ROUNDS, COMPONENTS, SMOKE, ClusterPlan, Step

# Beyond the plan's limit, for srun to start a step and for the nodes to write their answers.
GRACE_SECONDS = 60
# The allocation may be laid out as one task for each GPU. Our steps have one task for each node, with all its GPUs.
_TASK_LAYOUT = (
    "SLURM_NTASKS",
    "SLURM_NPROCS",
    "SLURM_GPUS_PER_TASK",
    "SLURM_TRES_PER_TASK",
    "SLURM_GPU_BIND",
    "SLURM_TRES_BIND",
    "SLURM_CPU_BIND",
    "SLURM_DISTRIBUTION",
)


def _run_step(folder: Path, plan: ClusterPlan, step: str, members: dict[str, int]) -> Step:
    results.write_members(folder, step, members)
    # srun reads the list from a file if its name has a slash; a thousand names may not fit an argument.
    (folder / step / "nodelist").write_text("\n".join(members) + "\n", encoding="utf-8")
    command = [
        *("srun", "--overlap", "--whole", "--cpu-bind=none", "--no-kill", "--kill-on-bad-exit=0", "--wait=0"),
        *(f"--nodes={len(members)}", f"--ntasks={len(members)}", "--ntasks-per-node=1", "--export=ALL"),
        *(f"--nodelist=./{step}/nodelist", f"--job-name={step}", *plan.srun_options),
        *(sys.executable, "-m", "torchrig_runtime.cluster.node", str(folder), step),
    ]
    environ = {name: value for name, value in os.environ.items() if not name.startswith(_TASK_LAYOUT)}
    print(f"{step}: {len(members)} nodes", flush=True)
    srun = subprocess.Popen(command, env=environ, cwd=folder, stdin=subprocess.DEVNULL)
    try:
        srun.wait(plan.limit(step) + GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        print(f"{step}: some nodes did not end by themselves", flush=True)
    finally:
        srun.terminate()  # srun then kills the step.
    deadline = time.monotonic() + (GRACE_SECONDS if srun.returncode == 0 else 0)
    while None in (answers := results.read_step(folder, step)).values() and time.monotonic() < deadline:
        time.sleep(1)  # Every node has written its answer, and a network filesystem is late in showing it.
    return answers


def main(folder: Path) -> None:
    plan = ClusterPlan.read(folder)
    listing = ["scontrol", "show", "hostnames", os.environ["SLURM_JOB_NODELIST"]]
    nodes = subprocess.run(listing, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.split()
    smoke = _run_step(folder, plan, SMOKE, dict.fromkeys(nodes, 0))
    faults = blame.after_smoke(smoke)
    members = {node: len(ranks or ()) for node, ranks in smoke.items()}
    # A node that breaks a collective must not cost the others their proof, so they try again without it.
    for step in COLLECTIVE_ROUNDS:
        members = {node: count for node, count in members.items() if node not in faults}
        if not members:
            return
        faults, shared = blame.after_collective(_run_step(folder, plan, step, members))
        if not faults:
            if (
                plan.components or plan.further
            ) and not shared:  # They are the same files on every node, so one is enough.
                _run_step(folder, plan, COMPONENTS, {next(iter(members)): 1})
            return


if __name__ == "__main__":
    main(Path(sys.argv[1]))
