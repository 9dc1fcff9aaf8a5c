"""From an order and a machine to a plan. Nothing here writes or uses the network."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from torchrig.activate.site import check_prefix_path, site_settings
from torchrig.base import paths
from torchrig.base.errors import InputError, suggestion
from torchrig.base.records import to_json
from torchrig.base.settings import Settings, is_recipe_file
from torchrig.components import stack
from torchrig.install import base_python
from torchrig.machine.model import Machine
from torchrig.plan import tuning
from torchrig.plan.choice import Choice
from torchrig.plan.choose import choose
from torchrig.plan.request import Request
from torchrig.recipes import checks, load
from torchrig.recipes.schema import Recipe
from torchrig.store.prefix import Prefix, default_prefix
from torchrig.store.receipt import Receipt, Site

if TYPE_CHECKING:
    from torchrig.components.manifest import Manifest
    from torchrig.install.adopt import Installation


@dataclass(frozen=True)
class Plan:
    request: Request
    machine: Machine
    choice: Choice
    prefix: Prefix
    recipe_file: Path | None
    components: list[Manifest]
    adoption: Installation | None
    site: Site

    @property
    def recipe(self) -> Recipe:
        return self.choice.recipe

    def blank_receipt(self, python: base_python.Python) -> Receipt:
        """Everything that is known before a package is."""
        return Receipt(
            self.recipe,
            self.choice.platform,
            python.version,
            python.executable,
            torch=self.recipe.torch,
            arch=self.choice.arch,
            gpu=self.choice.gpu,
            adopted=self.adoption.for_receipt() if self.adoption else None,
            asked=self.request.lasting(),
            device_env=self.choice.device_env,
            site=self.site,
            shared=self.request.shared,
        )


def make(request: Request, settings: Settings, machine: Machine) -> Plan:
    named = load.load(request.recipe) if request.recipe else None
    recipe_file = load.locate(request.recipe) if request.recipe and is_recipe_file(request.recipe) else None
    adoption = None
    if request.adopt:
        from torchrig.install import adopt
        from torchrig.plan import adopted

        if request.source_named:
            raise InputError(
                "usage", "--adopt takes torch from that Python, not from an index", "leave one of them out"
            )
        adoption = adopt.examine(request.adopt)
        request = replace(request, adopt=str(adoption.python), vendor_index=None, channel=None)
        choice = adopted.choose_for(adoption, machine, named, force=request.force)
    else:
        choice = choose(machine, named, force=request.force)
        doubts = checks.doubts(choice.recipe) if recipe_file else []
        choice = replace(choice, recipe=on_channel(choice.recipe, request), findings=(*choice.findings, *doubts))
    choice = replace(choice, recipe=tuning.known_good(choice.recipe, wsl=machine.wsl))
    prefix = Prefix(paths.absolute(settings.prefix)) if settings.prefix else default_prefix(choice.recipe.name)
    check_prefix_path(prefix.path)
    if adoption and (
        adoption.python.is_relative_to(prefix.path) or prefix.path.is_relative_to(adoption.build.folder.parent)
    ):
        raise InputError("bad-prefix", "the prefix and the adopted installation overlap", "choose another --prefix")
    with_, without = stack.amended(choice.recipe, recipe_file, request.earlier_choice, (request.with_, request.without))
    request = replace(request, with_=with_, without=without)
    manifests = stack.select(choice.recipe, with_, without, recipe_file)
    return Plan(request, machine, choice, prefix, recipe_file, manifests, adoption, site_settings(settings))


def on_channel(recipe: Recipe, request: Request) -> Recipe:
    if request.channel in (None, recipe.vendor.channel):
        return recipe
    if request.channel not in ("stable", "nightly"):
        raise InputError(
            "usage", f"there is no channel `{request.channel}`", suggestion(str(request.channel), ["stable", "nightly"])
        )
    if request.channel == "nightly" and not recipe.vendor.nightly_index:
        raise InputError("no-nightly", f"`{recipe.name}` has no nightly channel", "leave out --channel")
    return replace(
        recipe, vendor=replace(recipe.vendor, channel="nightly" if request.channel == "nightly" else "stable")
    )


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(to_json(parts), sort_keys=True, default=str).encode()).hexdigest()
