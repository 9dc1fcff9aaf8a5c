"""`smoke`: prove the active generation on this machine."""

import argparse
from contextlib import suppress
from dataclasses import replace

from torchrig.base import console, hints, paths
from torchrig.base.errors import RigError
from torchrig.base.records import to_json
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.commands.options import add_machine, add_prefix
from torchrig.machine.detect import detect
from torchrig.prove import additions, checks, fallback, own_check, retrial
from torchrig.prove.gpu_choice import gpu_to_run_on
from torchrig.prove.proof import Proof
from torchrig.prove.record import record_proof
from torchrig.prove.smoke import prove
from torchrig.store.generation import Generation
from torchrig.store.prefix import Prefix, find
from torchrig.store.receipt import Receipt, SmokeCheck


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_prefix(parser)
    add_machine(parser)
    parser.add_argument("--require-gpu", action="store_true", default=None, help="fail unless the checks run on a GPU")
    parser.add_argument("--dtype", choices=("bfloat16", "float16", "float32"), help="default: the policy's")


def _with_components(proof: Proof, generation: Generation, receipt: Receipt, settings: Settings) -> Proof:
    """An install on a login node could check them only as far as a CPU goes."""
    outcomes = checks.rerun(generation, receipt, settings, on_gpu=True)
    listed = (SmokeCheck(outcome.name, outcome.status, outcome.detail) for outcome in outcomes)
    failed = next((outcome for outcome in outcomes if outcome.status == "fail"), None)
    smoke = replace(proof.smoke, checks=(*proof.smoke.checks, *listed), passed=failed is None)
    if failed is None:
        return replace(proof, smoke=smoke)
    finding = checks.error(failed.detail, failed.evidence).finding
    return replace(proof, smoke=smoke, failure=replace(finding, message=f"{failed.name}: {finding.message}"))


def _with_workaround_hint(
    proof: Proof, generation: Generation, receipt: Receipt, settings: Settings, prefix: Prefix
) -> Proof:
    """An install that saw no GPU could not learn which workarounds it needs."""
    found = proof.failure and fallback.find(generation, receipt, settings, proof)
    if not (proof.failure and found):
        return proof
    install = hints.tool_command("install", "--prefix", prefix.path)
    hint = f"it trains with {fallback.described(found[0])}; run `{install}` on this machine to keep to that"
    return replace(proof, failure=replace(proof.failure, hint=hint))


def run(args: argparse.Namespace, settings: Settings) -> Result:
    prefix = find(settings.prefix)
    generation = prefix.active()
    receipt = generation.receipt()
    with suppress(OSError):  # A compute node may have the home folder read-only.
        console.start_log(paths.home() / "logs", "smoke")
    gpu, why_not = gpu_to_run_on(receipt, detect(args.machine))
    again = hints.tool_command("smoke", "--prefix", prefix.path, "--require-gpu")
    if gpu is None and settings.require_gpu:
        hint = "install a GPU recipe" if receipt.backend == "cpu" else f"on a machine with the GPU, run `{again}`"
        raise RigError("no-gpu", f"a GPU is required, but {why_not}", hint)
    aimed = replace(receipt, gpu=gpu)
    trial = additions.Trial(generation, aimed, settings, retrial.names_in(receipt))
    with trial.looking(), console.step(f"Proving generation {generation.number} on {gpu.name if gpu else 'the CPU'}"):
        proof = prove(generation, aimed, settings, on_gpu=gpu is not None)
    if gpu and receipt.status == "unproven":
        proof = _with_workaround_hint(proof, generation, aimed, settings, prefix)
    if gpu and proof.passed and receipt.components:
        proof = _with_components(proof, generation, receipt, settings)
    if not proof.passed:
        console.say(proof.table())
        error = proof.error()
        error.data |= to_json(proof.smoke)
        raise error

    proven = gpu is not None or receipt.backend == "cpu"
    own = own_check.run(receipt.own_check.script, generation, aimed, settings) if receipt.own_check and proven else None
    retried = retrial.Retrial.of(generation, aimed, trial.conclude(), own)
    if proven:
        retried.record("smoke")
    table = console.table(
        [*([check.status, check.name, check.detail] for check in proof.smoke.checks), *retried.rows()]
    )
    findings = [*proof.findings, *retried.warnings()]
    if failure := retried.failure():
        console.say(table)
        console.report(*findings)
        error = replace(proof, smoke=replace(proof.smoke, passed=False), failure=failure).error()
        error.data |= error.data["smoke"] | retried.to_json()
        raise error
    if gpu and receipt.status == "unproven":
        note = record_proof(prefix, generation, smoke=proof.smoke, policy=proof.policy, gpu=gpu)
        findings += [note] if note else []
    console.report(*findings)
    verdict = (
        f"Proven on {proof.policy.banner()}"
        if proven
        else f"Unproven: the checks ran on the CPU, because {why_not}.\nOn a machine with the GPU, run `{again}`"
    )
    if doubts := [name for name, seen in retried.seen.items() if seen.status in ("warn", "fail")]:
        verdict += f"\nThat does not cover {', '.join(doubts)}."
    data = {
        **to_json(proof.smoke),
        **retried.to_json(),
        "recipe": receipt.recipe_name,
        "status": "proven" if proven else "unproven",
        "findings": [finding.to_json() for finding in findings],
    }
    return Result(data, f"{table}\n{verdict}")
