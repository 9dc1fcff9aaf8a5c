"""The last screen: what was proven, on what, and the one line to type next."""

from __future__ import annotations

from torchrig.activate import block
from torchrig.activate.files import activation_choices, next_line
from torchrig.base import console
from torchrig.base.hints import tool_command
from torchrig.base.records import to_json
from torchrig.base.result import Result
from torchrig.components import stack
from torchrig.install.context import Context
from torchrig.store.receipt import Receipt


def summarize(context: Context, receipt: Receipt, *, changed: bool) -> Result:
    prefix, generation = context.prefix, context.prefix.active()
    if receipt.site.profile:
        context.tell(*block.for_job(receipt.recipe, receipt.site, receipt.target.os).findings)
    versions, smoke, policy = receipt.versions(), receipt.smoke, receipt.policy
    build = f"torch {receipt.torch}"
    device = f"the {receipt.gpu.name}" if receipt.gpu else "the CPU"
    if receipt.status == "proven":
        verdict = f"Proven: {build} {'trains' if changed else 'trained'} on {device}."
    else:
        verdict = f"Unproven: {build} is installed and passed its checks on the CPU. It has not run on a GPU."
    transformers = versions.get("transformers", "absent")
    rows = [["Recipe", f"{receipt.recipe_name}, Python {receipt.python_version}, transformers {transformers}"]]
    if smoke and (losses := smoke.losses):
        rows.append(["Loss", f"{losses[0]:.2f} to {losses[-1]:.2f} in {len(losses)} steps"])
    for status, title in (("pass", "Passed"), ("skip", "Skipped"), ("fail", "Failed")):
        if smoke and (names := [check.name for check in smoke.checks if check.status == status]):
            rows.append([title, ", ".join(names)])
    if policy:
        mode = "compiled" if policy.compile else "eager"
        rows.append(["Policy", f"{policy.dtype}, {policy.attention}, {mode}, {policy.tier} tier"])
    rows += [["Component", f"{name}: {stack.standing(state)}"] for name, state in receipt.components.items()]
    if receipt.added:
        rows.append(["Added", ", ".join(receipt.added[:12]) + (", ..." if len(receipt.added) > 12 else "")])
    rows.append(["Prefix", f"{prefix.path} (generation {generation.number})"])
    lines = [verdict if changed else f"Nothing to do. {verdict}", console.table([[f"  {a}", b] for a, b in rows])]

    # These come first: each makes a new generation, which a proof of this one would not cover.
    waiting = {name: state.command for name, state in receipt.components.items() if state.command}
    for command in dict.fromkeys(waiting.values()):
        names = [name for name in waiting if waiting[name] == command]
        lines.append(f"\nTo finish {', '.join(names)}:\n  {command}")
    prove = None
    if receipt.status == "unproven":
        prove = tool_command("check-cluster" if context.machine.slurm else "smoke", "--prefix", prefix.path)
        lines.append(f"\nTo prove it{'' if context.machine.slurm else ', on a machine with its GPU'}:\n  {prove}")
    lines += [f"\n{title}:\n  {line}" for title, line in activation_choices(prefix)]
    data = {
        "recipe": receipt.recipe_name,
        "status": receipt.status,
        "changed": changed,
        "prefix": str(prefix.path),
        "generation": generation.number,
        "python": str(generation.python),
        "python_version": receipt.python_version,
        "packages": versions,
        "added": receipt.added,
        "components": to_json(receipt.components),
        "policy": to_json(policy),
        **({"smoke": to_json(smoke)} if changed else {}),
        "activate": next_line(prefix),
        "prove": prove,
        "findings": [finding.to_json() for finding in context.findings],
    }
    return Result(data, "\n".join(lines))
