"""A plan as the dry run shows it."""

from __future__ import annotations

from pathlib import Path

from torchrig.base import console
from torchrig.base.records import to_json
from torchrig.base.result import Result
from torchrig.components import stack
from torchrig.dist import pins
from torchrig.dist.target import host_platform
from torchrig.install import base_python
from torchrig.install.context import Context
from torchrig.locks import find
from torchrig.plan import screening
from torchrig.plan.setup import Plan
from torchrig.prove.smoke import planned_policy
from torchrig.requirements.lines import Line, parse_stored
from torchrig.requirements.triage import Protected
from torchrig.store.receipt import Receipt


def heading(plan: Plan) -> list[list[str]]:
    machine = plan.machine
    gpus = [gpu.label for gpu in machine.gpus]
    found = ", ".join(f"{gpus.count(label)} x {label}" for label in dict.fromkeys(gpus)) or "no GPU"
    driver = f", driver {machine.driver}" if machine.driver else ""
    return [
        ["Machine", f"{machine.platform}: {found}{driver}"],
        ["Recipe", f"{plan.recipe.name}: {plan.choice.reason}"],
        ["Prefix", f"{plan.prefix.path}{' (shared)' if plan.request.shared else ''}"],
    ]


def planned_build(plan: Plan, receipt: Receipt) -> Protected:
    """What the user's lines are judged against before anything is downloaded."""
    vendor = plan.recipe.vendor
    builds = vendor.companions | vendor.packages | {each.package: each.spec.version for each in plan.components}
    if plan.adoption:
        builds |= {package.name: package.version for package in plan.adoption.packages([]) if package.layer == "vendor"}
    return Protected(receipt.target, receipt.backend, builds, plan.recipe.packages)


def requested_lines(plan: Plan) -> list[Line]:
    """The recipe's requirements, then the user's."""
    place, folder = f"the recipe {plan.recipe.name}", plan.recipe_file.parent if plan.recipe_file else Path()
    return [*(parse_stored(text, place, folder) for text in plan.recipe.requirements), *plan.request.lines]


def dry_run(context: Context, plan: Plan) -> Result:
    recipe, choice = plan.recipe, plan.choice
    python, python_source = _python(context, plan)
    receipt = plan.blank_receipt(python)
    rows = [*heading(plan), ["Python", f"{python.version} from {python_source}"]]
    if plan.adoption:
        adopted = plan.adoption.packages(list(recipe.packages))
        packages = {package.name: package.version for package in adopted} | {"torch": recipe.torch}
        rows.append(["Vendor", f"torch {recipe.torch}, left where it is: {plan.adoption.build.folder}"])
        missing = [f"{name}{pin}" for name, pin in recipe.packages.items() if name not in packages]
        rows.append(["Ordinary", f"its own{', and from your index: ' + ', '.join(missing) if missing else ''}"])
    else:
        from torchrig.sources import vendor

        packed = "the bundle" if context.bundle else ""
        sources = vendor.describe(
            recipe.vendor, choice.arch, plan.request.vendor_index, context.uv.sources, receipt.target
        )
        rows += [["Vendor", f"{name} {version} from {packed or where}"] for name, version, where in sources]
        lock = find.ordinary_lock(recipe, plan.recipe_file, receipt.target)
        locked = {package.name: package.version for package in pins.parse(lock or "", receipt.target)}
        packages = recipe.vendor.packages | {name: pin[2:] for name, pin in recipe.packages.items() if pin[:2] == "=="}
        packages |= locked
        index = packed or context.uv.sources.index or "the default package index"
        how = f"{len(locked)} packages locked with hashes" if lock else "no lock fits, so resolved at install time"
        rows.append(["Ordinary", f"transformers {packages.get('transformers', '')}; {how}, from {index}"])
    rows += [["Component", line] for line in stack.describe(plan.components)]
    packages |= {each.package: each.spec.version for each in plan.components}
    # A bundle's own requirements were judged when it was packed, and a dry run does not unpack their wheels.
    if lines := list(plan.request.lines) if context.bundle else requested_lines(plan):
        lines = screening.screen(context, lines, planned_build(plan, receipt), keep_ours=plan.request.keep_ours)
        rows.append(["Additions", ", ".join(line.named or line.text for line in lines if line.kind == "requirement")])
    where = f"the {choice.gpu.label}" if choice.gpu else "the CPU"
    unproven = choice.gpu is None and recipe.backend != "cpu"
    rows.append(["Proof", f"on {where}{', so it would end unproven' if unproven else ''}"])
    data = {
        "recipe": recipe.name,
        "status": "planned",
        "reason": choice.reason,
        "prefix": str(plan.prefix.path),
        "python": str(plan.prefix.generation(plan.prefix.next_number()).python),
        "python_version": python.version,
        "packages": packages,
        "components": stack.planned(plan.components),
        "policy": to_json(planned_policy(receipt, context.settings)),
        "machine": plan.machine.to_json(),
        "findings": [finding.to_json() for finding in context.findings],
    }
    return Result(data, f"{console.table(rows)}\n\nDry run: nothing was written.")


def _python(context: Context, plan: Plan) -> tuple[base_python.Python, str]:
    if plan.adoption:
        return base_python.Python(str(plan.adoption.python), plan.adoption.python_version), str(plan.adoption.python)
    here = plan.choice.platform == host_platform()
    recipe = base_python.for_local_torch(context, plan.recipe, plan.request.vendor_index) if here else plan.recipe
    at_hand = base_python.at_hand(recipe, None, plan.prefix.path, shared=plan.request.shared)
    if at_hand and here:
        return at_hand, at_hand.executable
    from torchrig.locks import conda as conda_lock

    locked = conda_lock.locked_packages(recipe, plan.recipe_file, plan.choice.platform)
    version = conda_lock.expected_version(recipe, locked)
    source = "the conda lock" if locked else "conda; no lock fits, so resolved at install time"
    return base_python.Python("", version), source + (
        "" if plan.request.shared else ", unless the machine has one that fits"
    )
