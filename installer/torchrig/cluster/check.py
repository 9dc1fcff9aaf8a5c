"""Runs the job of `check-cluster`, and turns its results into an answer."""

import os
import tempfile
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from torchrig.activate import block, render
from torchrig.base import console, hints, paths, process
from torchrig.base.errors import Finding, InputError, RigError
from torchrig.base.files import write_atomic
from torchrig.base.result import Result
from torchrig.cluster import additions, assess, hostlist, report
from torchrig.machine.model import Gpu
from torchrig.prove import checks, child
from torchrig.prove.record import record_proof
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix
from torchrig.store.receipt import Receipt, Site
from torchrig.thresholds.record import Record
from torchrig_runtime.cluster import results
from torchrig_runtime.cluster.results import SMOKE, ClusterPlan
from torchrig_runtime.smoke import NEVER_EXCUSED, OPTIONAL_PACKAGES

SCRIPT, LOG = "job.sh", "job.log"


def make_plan(
    generation: Generation, receipt: Receipt, *, on_cpu: bool, timeout: float, srun_options: list[str]
) -> ClusterPlan:
    faults = receipt.recipe.known_faults
    return ClusterPlan(
        generation=str(generation.path),
        recipe=receipt.recipe_name,
        torch=receipt.torch,
        backend=receipt.backend,
        on_cpu=on_cpu or receipt.backend == "cpu",
        timeout=timeout,
        packages=[name for name in OPTIONAL_PACKAGES if name in receipt.versions()],
        known_faults={check: fault.signature for check, fault in faults.items() if check not in NEVER_EXCUSED},
        srun_options=srun_options,
        created=receipt.created,
        components=checks.scripts(generation, receipt),
    )


def script(generation: Generation, receipt: Receipt, site: Site, folder: Path) -> str:
    """The job's script. It holds the same env block as users' jobs, so the check covers that too."""
    made = block.make(receipt.recipe, site, receipt.target.os, generation=generation, slurm=True)
    return render.template("check.sbatch", block=render.script(made, "bash"), folder=folder, generation=generation)


def new_folder(chosen: Path | None) -> Path:
    if chosen is None:
        (parent := paths.home() / "cluster-checks").mkdir(parents=True, exist_ok=True)
        return Path(tempfile.mkdtemp(prefix=time.strftime("%Y%m%d-%H%M%S-"), dir=parent))
    if chosen.exists() and (not chosen.is_dir() or any(chosen.iterdir())):
        hint = "name a new folder that every node can write to; --report reads an earlier job's results"
        raise InputError("results-not-empty", f"{chosen} is not an empty folder", hint)
    chosen.mkdir(parents=True, exist_ok=True)
    return chosen


def run_in_allocation(folder: Path) -> None:
    with console.step(f"Checking the nodes of job {os.environ['SLURM_JOB_ID']}"):
        finished = process.run(["/bin/bash", folder / SCRIPT], cwd=folder)
    write_atomic(folder / LOG, finished.stdout + finished.stderr)


def read(folder: Path, records: Sequence[Record], slow_ratio: float | None) -> assess.Assessment:
    try:
        ClusterPlan.read(folder)
        if results.steps_begun(folder) and any((folder / SMOKE / "nodes").glob("*.json")):
            return assess.assess(folder, records, slow_ratio)
    except (OSError, ValueError, KeyError, TypeError, AttributeError, IndexError, ZeroDivisionError) as error:
        message = f"{folder} does not hold the results of check-cluster: {type(error).__name__}: {error}"
        raise InputError("bad-results", message, "name the folder that check-cluster printed") from error
    log = (folder / LOG).read_text(encoding="utf-8", errors="replace") if (folder / LOG).is_file() else ""
    hint = "if the job has ended, check that the nodes reach the environment and that folder; --results names another"
    raise RigError("cluster-failed", f"no node has answered in {folder}", hint, evidence=child.evidence(log))


def answer(result: assess.Assessment, folder: Path) -> Result:
    retried = additions.judge(result, _gpu_of(result))
    misfit = retried.failure() if retried else None
    passed = result.passed and not misfit
    data = report.to_json(result) | {"results": str(folder), "status": _settle_status(result, passed), "passed": passed}
    lines = [report.table(result, every_node=console.verbose), "", *report.summary(result)]
    if retried:
        if retried.receipt.gpu or result.plan.backend == "cpu":
            retried.record("check-cluster")
        console.report(*retried.warnings())
        data |= retried.to_json() | {"findings": [finding.to_json() for finding in retried.warnings()]}
        lines += [f"{name}: {status}, {detail}" for status, name, detail in retried.rows()]
    lines.append(f"results: {folder}")
    if result.plan.on_cpu and result.plan.backend != "cpu":
        lines.append("No GPU was used, so this proves nothing about the GPUs.")
    elif passed and data["status"] == "proven":
        lines.append(f"The {result.plan.recipe} environment is proven.")
    if not passed:
        failure = misfit if result.passed else None
        failure = failure or (_component_failure(result) if result.failed_components else _failure(result, folder))
        console.report(failure)
        data["error"] = failure.to_json()
    lines.append(f"--exclude={data['exclude']}" if result.excluded else "No node needs to be excluded.")
    return Result(data, "\n".join(lines), 0 if passed else 1)


def _component_failure(result: assess.Assessment) -> Finding:
    outcome, prefix = result.failed_components[0], Path(result.plan.generation).parents[1]
    finding = checks.error(outcome["detail"], child.evidence(outcome["output"])).finding
    without = hints.tool_command("install", "--prefix", prefix, "--without", outcome["name"])
    message, hint = f"{outcome['name']}: {finding.message}", f"{finding.hint}; to go on without it, run `{without}`"
    return replace(finding, code="cluster-failed", message=message, hint=hint)


def _failure(result: assess.Assessment, folder: Path) -> Finding:
    faults = [node.fault for node in result.nodes if node.fault] + ([result.fault] if result.fault else [])
    text = next((f"{fault.reason}\n{fault.evidence}" for fault in faults if fault.evidence), "")
    if result.excluded:
        names = hostlist.compress(result.excluded)
        message = f"at fault: {names if len(names) < 200 else f'{len(result.excluded)} nodes'}"
        hint = f"keep jobs off them with the --exclude list; each rank's output is in {folder}"
    else:
        message = f"the nodes do not work together: {faults[0].reason}"
        hint = "check the fabric's --profile and NCCL_SOCKET_IFNAME; NCCL_DEBUG=INFO shows the network that is chosen"
    if text and (cause := child.known_cause(text)) and cause.code not in ("peer-lost", "process-crashed"):
        message, hint = f"{message}\ncause: {cause.message}", cause.hint or hint
    return Finding("cluster-failed", "error", message, hint, child.evidence(text))


def _gpu_of(result: assess.Assessment) -> Gpu | None:
    policy = result.smoke and result.smoke.policy
    if result.plan.on_cpu or not (policy and result.together):
        return None
    memory_mib = round(result.together[0].ranks[0]["hardware"]["memory_gb"] * 1024)
    return Gpu(
        "amd" if result.plan.backend == "rocm" else "nvidia", policy.arch, policy.name, memory_mib, policy.unified
    )


def _settle_status(result: assess.Assessment, passed: bool) -> str | None:
    """Record a proof on real GPUs, and return the generation's status. None: the generation is gone."""
    generation = Generation(Path(result.plan.generation))
    if not generation.complete or (receipt := generation.receipt()).created != result.plan.created:
        return None
    policy, gpu = result.smoke and result.smoke.policy, _gpu_of(result)
    if receipt.status == "proven" or not (passed and gpu and result.smoke and policy):
        return receipt.status
    listed = (*result.smoke.checks, *report.component_checks(result))
    smoke = replace(result.smoke, checks=listed, nodes=len(result.nodes), gpus=sum(node.gpus for node in result.nodes))
    if receipt.policy:  # The ranks skip the trial of torch.compile, so on that point the planned policy knows better.
        policy = replace(policy, compile=receipt.policy.compile)
    prefix = Prefix(generation.prefix_path)
    if note := record_proof(prefix, generation, smoke=smoke, policy=policy, gpu=gpu, command="check-cluster"):
        console.report(note)
        return receipt.status
    return "proven"
