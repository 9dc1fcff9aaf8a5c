"""From an order and a machine to a plan. Nothing here writes or uses the network."""

from __future__ import annotations

import hashlib
import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from torchrig import paths
from torchrig.activate.site import check_prefix_path, site_settings
from torchrig.components import stack
from torchrig.errors import InputError, suggestion
from torchrig.install import pythons
from torchrig.machine.model import Machine
from torchrig.plan import tuning
from torchrig.plan.choice import Choice
from torchrig.plan.choose import choose
from torchrig.plan.order import Order
from torchrig.recipes import checks, load
from torchrig.recipes.schema import Recipe
from torchrig.records import to_json
from torchrig.settings import Settings, is_recipe_file
from torchrig.store.prefix import Prefix, default_prefix
from torchrig.store.receipt import Receipt, Site

if TYPE_CHECKING:
    from torchrig.components.manifest import Manifest
    from torchrig.install.adopt import Installation


@dataclass(frozen=True)
class Plan:
    order: Order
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

    def blank_receipt(self, python: pythons.Python) -> Receipt:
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
            asked=self.order.lasting(),
            device_env=self.choice.device_env,
            site=self.site,
            shared=self.order.shared,
        )


def make(order: Order, settings: Settings, machine: Machine) -> Plan:
    named = load.load(order.recipe) if order.recipe else None
    recipe_file = load.locate(order.recipe) if order.recipe and is_recipe_file(order.recipe) else None
    adoption = None
    if order.adopt:
        from torchrig.install import adopt
        from torchrig.plan import adopted

        if order.source_named:
            raise InputError(
                "usage", "--adopt takes torch from that Python, not from an index", "leave one of them out"
            )
        adoption = adopt.examine(order.adopt)
        order = replace(order, adopt=str(adoption.python), vendor_index=None, channel=None)
        choice = adopted.choose_for(adoption, machine, named, force=order.force)
    else:
        choice = choose(machine, named, force=order.force)
        doubts = checks.doubts(choice.recipe) if recipe_file else []
        choice = replace(choice, recipe=on_channel(choice.recipe, order), findings=(*choice.findings, *doubts))
    choice = replace(choice, recipe=tuning.known_good(choice.recipe, wsl=machine.wsl))
    prefix = Prefix(paths.absolute(settings.prefix)) if settings.prefix else default_prefix(choice.recipe.name)
    check_prefix_path(prefix.path)
    if adoption and (
        adoption.python.is_relative_to(prefix.path) or prefix.path.is_relative_to(adoption.build.folder.parent)
    ):
        raise InputError("bad-prefix", "the prefix and the adopted installation overlap", "choose another --prefix")
    with_, without = stack.amended(choice.recipe, recipe_file, order.earlier_choice, (order.with_, order.without))
    order = replace(order, with_=with_, without=without)
    manifests = stack.select(choice.recipe, with_, without, recipe_file)
    return Plan(order, machine, choice, prefix, recipe_file, manifests, adoption, site_settings(settings))


def on_channel(recipe: Recipe, order: Order) -> Recipe:
    if order.channel in (None, recipe.vendor.channel):
        return recipe
    if order.channel not in ("stable", "nightly"):
        raise InputError(
            "usage", f"there is no channel `{order.channel}`", suggestion(str(order.channel), ["stable", "nightly"])
        )
    if order.channel == "nightly" and not recipe.vendor.nightly_index:
        raise InputError("no-nightly", f"`{recipe.name}` has no nightly channel", "leave out --channel")
    return replace(recipe, vendor=replace(recipe.vendor, channel="nightly" if order.channel == "nightly" else "stable"))


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(to_json(parts), sort_keys=True, default=str).encode()).hexdigest()
