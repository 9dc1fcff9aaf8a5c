"""A plan as the dry run shows it."""

from __future__ import annotations

from pathlib import Path

from torchrig import console, pins
from torchrig.components import stack
from torchrig.install import pythons, screening
from torchrig.install.job import Job
from torchrig.locks import find
from torchrig.plan.plan import Plan
from torchrig.prove.smoke import planned_policy
from torchrig.records import to_json
from torchrig.requirements.lines import Line, parse_stored
from torchrig.requirements.triage import Ours
from torchrig.result import Result
from torchrig.store.receipt import Receipt
from torchrig.target import host_platform


def heading(plan: Plan) -> list[list[str]]:
    machine = plan.machine
    gpus = [gpu.label for gpu in machine.gpus]
    found = ", ".join(f"{gpus.count(label)} x {label}" for label in dict.fromkeys(gpus)) or "no GPU"
    driver = f", driver {machine.driver}" if machine.driver else ""
    return [
        ["Machine", f"{machine.platform}: {found}{driver}"],
        ["Recipe", f"{plan.recipe.name}: {plan.choice.reason}"],
        ["Prefix", f"{plan.prefix.path}{' (shared)' if plan.order.shared else ''}"],
    ]


def planned_build(plan: Plan, receipt: Receipt) -> Ours:
    """What the user's lines are judged against before anything is downloaded."""
    vendor = plan.recipe.vendor
    builds = vendor.companions | vendor.packages | {each.package: each.spec.version for each in plan.components}
    if plan.adoption:
        builds |= {package.name: package.version for package in plan.adoption.packages([]) if package.layer == "vendor"}
    return Ours(receipt.target, receipt.backend, builds, plan.recipe.packages)


def requested_lines(plan: Plan) -> list[Line]:
    """The recipe's requirements, then the user's."""
    place, folder = f"the recipe {plan.recipe.name}", plan.recipe_file.parent if plan.recipe_file else Path()
    return [*(parse_stored(text, place, folder) for text in plan.recipe.requirements), *plan.order.lines]


def dry_run(job: Job, plan: Plan) -> Result:
    recipe, choice = plan.recipe, plan.choice
    python, python_source = _python(job, plan)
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

        packed = "the bundle" if job.bundle else ""
        sources = vendor.describe(recipe.vendor, choice.arch, plan.order.vendor_index, job.uv.sources, receipt.target)
        rows += [["Vendor", f"{name} {version} from {packed or where}"] for name, version, where in sources]
        lock = find.ordinary_lock(recipe, plan.recipe_file, receipt.target)
        locked = {package.name: package.version for package in pins.parse(lock or "", receipt.target)}
        packages = recipe.vendor.packages | {name: pin[2:] for name, pin in recipe.packages.items() if pin[:2] == "=="}
        packages |= locked
        index = packed or job.uv.sources.index or "the default package index"
        how = f"{len(locked)} packages locked with hashes" if lock else "no lock fits, so resolved at install time"
        rows.append(["Ordinary", f"transformers {packages.get('transformers', '')}; {how}, from {index}"])
    rows += [["Component", line] for line in stack.describe(plan.components)]
    packages |= {each.package: each.spec.version for each in plan.components}
    # A bundle's own requirements were judged when it was packed, and a dry run does not unpack their wheels.
    if lines := list(plan.order.lines) if job.bundle else requested_lines(plan):
        lines = screening.screen(job, lines, planned_build(plan, receipt), keep_ours=plan.order.keep_ours)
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
        "policy": to_json(planned_policy(receipt, job.settings)),
        "machine": plan.machine.to_json(),
        "findings": [finding.to_json() for finding in job.findings],
    }
    return Result(data, f"{console.table(rows)}\n\nDry run: nothing was written.")


def _python(job: Job, plan: Plan) -> tuple[pythons.Python, str]:
    if plan.adoption:
        return pythons.Python(str(plan.adoption.python), plan.adoption.python_version), str(plan.adoption.python)
    here = plan.choice.platform == host_platform()
    recipe = pythons.for_local_torch(job, plan.recipe, plan.order.vendor_index) if here else plan.recipe
    at_hand = pythons.at_hand(recipe, None, plan.prefix.path, shared=plan.order.shared)
    if at_hand and here:
        return at_hand, at_hand.executable
    from torchrig.locks import conda as conda_lock

    locked = conda_lock.locked_packages(recipe, plan.recipe_file, plan.choice.platform)
    version = conda_lock.expected_version(recipe, locked)
    source = "the conda lock" if locked else "conda; no lock fits, so resolved at install time"
    return pythons.Python("", version), source + ("" if plan.order.shared else ", unless the machine has one that fits")
