"""The ordinary layer over an adopted torch: its own packages where they work, ours where they do not."""

from __future__ import annotations

import copy
from collections.abc import Callable
from dataclasses import replace

from torchrig.base.errors import Finding, RigError
from torchrig.dist import layers, needs
from torchrig.install import build
from torchrig.install.additions import resolution
from torchrig.install.adopt import Installation
from torchrig.install.context import Context, Previous
from torchrig.requirements.lines import Line
from torchrig.requirements.triage import meets
from torchrig.store.receipt import Receipt

MakeRequest = Callable[[Receipt], resolution.Additions]


def build_on(
    context: Context, installation: Installation, blank: Receipt, previous: Previous | None, make_request: MakeRequest
) -> None:
    from torchrig.plan.adopted import fitting_transformers

    present = installation.installed().get("transformers")
    reuse = present is not None and meets(present.version, blank.recipe.packages["transformers"])
    try:
        _attempt(context, installation, copy.deepcopy(blank), previous, make_request, reuse_transformers=reuse)
    except RigError as error:
        failed = [check["name"] for check in error.data.get("smoke", {}).get("checks", ()) if check["status"] == "fail"]
        if present is None or not reuse or failed != ["transformers"]:
            raise
        version = fitting_transformers(installation)
        message = f"its transformers {present.version} does not work with its torch, so {version} goes on top of it"
        context.tell(Finding("transformers-replaced", "warning", message, evidence=str(error)))
        blank.recipe = replace(blank.recipe, packages=blank.recipe.packages | {"transformers": f"=={version}"})
        _attempt(context, installation, blank, previous, make_request, reuse_transformers=False)


def _attempt(
    context: Context,
    installation: Installation,
    receipt: Receipt,
    previous: Previous | None,
    make_request: MakeRequest,
    *,
    reuse_transformers: bool,
) -> None:
    from torchrig.recipes.load import shared_pins

    wanted = receipt.recipe.packages
    receipt.torch = installation.build.version
    receipt.packages = installation.packages([name for name in wanted if reuse_transformers or name != "transformers"])
    receipt.waived = _already_unmet(context, installation, receipt)
    if wanted["transformers"] != f"=={(shared := shared_pins()['transformers'])}":
        why = "is there already" if reuse_transformers else f"fits torch {receipt.torch}"
        message = f"using transformers {wanted['transformers'].lstrip('=')}, which {why}, not the shared pin {shared}"
        context.tell(Finding("transformers-differs", "note", message))

    request = replace(make_request(receipt), reinstall=() if reuse_transformers else ("transformers",))
    versions = receipt.versions()
    if "pip" not in versions and installation.pip_wheel:  # Its Python brings one, which spares the network.
        pip = Line("requirement", "pip", resolution.OWN_NEED, "pip", url=installation.pip_wheel.as_uri())
        request = replace(request, lines=[*request.lines, pip])
    complete = all(name in versions and meets(versions[name], pin) for name, pin in wanted.items())
    build.build(
        context, receipt, previous, build.Change(None if complete and not (request.lines or receipt.added) else request)
    )


def _already_unmet(context: Context, installation: Installation, receipt: Receipt) -> dict[str, list[str]]:
    """Vendors' containers often disagree with their own metadata. Whether that matters is for the proof to show."""
    installed = installation.installed()
    unmet: dict[str, list[str]] = {}
    for package in (package for package in receipt.packages if package.name in installed):
        for requirement in needs.declared(installed[package.name], receipt.target):
            name = layers.normalize(requirement.name)
            other_triton = name in layers.TRITON_NAMES and not installed.keys().isdisjoint(layers.TRITON_NAMES)
            met = other_triton or (name in installed and meets(installed[name].version, str(requirement.specifier)))
            if not met:
                unmet.setdefault(package.name, []).append(name)
    if unmet:
        evidence = "\n".join(f"{name} needs {', '.join(names)}" for name, names in unmet.items())
        message = "the adopted installation does not meet some of its own requirements; they are left as they are"
        context.tell(Finding("adopted-inconsistent", "warning", message, evidence=evidence))
    return unmet
