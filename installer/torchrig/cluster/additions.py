"""The additions and the user's own check in `check-cluster`: what one node is to run, and what its answers mean."""

from __future__ import annotations

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from torchrig.base.settings import Settings
from torchrig.cluster.assess import Assessment
from torchrig.machine.model import Gpu
from torchrig.prove import additions, known_checks, own_check, retrial
from torchrig.prove.checks import Ending
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt
from torchrig_runtime.cluster.results import ClusterPlan

_OWN = "your check"  # No package's name has a space.


def with_commands(plan: ClusterPlan, generation: Generation, receipt: Receipt) -> ClusterPlan:
    """A plain import that has passed is not repeated. The runtime of an earlier release has no such step."""
    if not (receipt.additions or receipt.own_check) or not _runtime_runs_them(generation):
        return plan
    aimed = replace(receipt, gpu=None if plan.on_cpu else Gpu("", receipt.arch, ""))
    trial = additions.Trial(generation, aimed, Settings(smoke_timeout=plan.timeout), retrial.names_in(receipt))
    trial.survey()
    passed = {name for name, seen in receipt.additions.items() if seen.status == "pass"} - trial.known.keys()
    names = [name for name in trial.names if name not in passed and (trial.modules[name] or name in trial.known)]
    commands = {name: {"command": trial.command(name), "folder": ""} for name in names}
    if receipt.own_check and (not plan.on_cpu or receipt.backend == "cpu"):
        script = receipt.own_check.script
        own_check.require(script, named_now=False)
        commands[_OWN] = {"command": own_check.command(script, generation), "folder": str(Path(script).parent)}
    return replace(plan, further=commands)


def with_own_scripts(plan: ClusterPlan, folder: Path) -> ClusterPlan:
    """The nodes reach the results' folder, but perhaps not the tool, so the known checks are copied there."""
    shipped = {str(check.path) for check in known_checks.load().values()}
    further = {
        name: how
        | {"command": [str(shutil.copy(word, folder)) if word in shipped else word for word in how["command"]]}
        for name, how in plan.further.items()
    }
    return replace(plan, further=further)


def _runtime_runs_them(generation: Generation) -> bool:
    return (generation.site_packages / "torchrig_runtime/cluster/further.py").is_file()


def judge(result: Assessment, gpu: Gpu | None) -> retrial.Retrial | None:
    """None if nothing of the kind has run, or if the generation is gone."""
    generation = Generation(Path(result.plan.generation))
    if not generation.complete or (receipt := generation.receipt()).created != result.plan.created:
        return None
    if not (result.further or (receipt.additions and result.passed)):
        return None
    aimed = replace(receipt, gpu=gpu)
    endings = {answer["name"]: _ending(answer) for answer in result.further}
    script = endings.pop(_OWN, None)
    own = own_check.outcome(receipt.own_check.script, script, aimed) if script and receipt.own_check else None
    # Those with nothing to run may still hold device code, and now the card is known.
    unsettled = [name for name, seen in receipt.additions.items() if seen.status != "pass" or name in endings]
    trial = additions.Trial(generation, aimed, Settings(), unsettled, endings=endings)
    trial.survey()
    answered = [name for name in unsettled if name in endings or not (trial.modules[name] or name in trial.known)]
    return retrial.Retrial.of(generation, aimed, {name: trial.verdict(name) for name in answered}, own)


def _ending(answer: dict[str, Any]) -> Ending:
    return Ending(answer["code"], answer["stdout"], answer["stderr"], answer["how"])
