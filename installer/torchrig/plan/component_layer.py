"""A receipt with one component more, or one fewer."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from torchrig.components import stack
from torchrig.components.component_lock import ComponentLock
from torchrig.components.manifest import Manifest
from torchrig.dist.package import LOCK, Package
from torchrig.store.receipt import Receipt


def adding(
    receipt: Receipt, manifest: Manifest, own: Package, together: Sequence[Manifest], stack_pins: ComponentLock | None
) -> Receipt:
    """Add the component's `own` package, and the locked packages that it needs."""
    packages = {package.name: package for package in receipt.packages}
    shared = {name for state in receipt.components.values() for name in state.brought or ()}
    needed = {pin.name for pin in stack_pins.to_run([manifest])} if stack_pins else set()
    brought = []
    for pin in stack_pins.to_run(together) if stack_pins else ():
        old = packages.get(pin.name)
        if old.layer != "ordinary" if old else pin.name not in needed:
            continue
        if old is None or pin.name in shared & needed:
            brought.append(pin.name)
        if old is None or old.version != pin.version:
            packages[pin.name] = pin
    states = receipt.components | {own.name: stack.state(manifest, "installed", brought=tuple(brought))}
    return replace(receipt, packages=list((packages | {own.name: own}).values()), components=states)


def without(receipt: Receipt, name: str) -> Receipt:
    """Drop a component, and the locked packages that only it needed."""
    states = {package: state for package, state in receipt.components.items() if package != name}
    brought = set(receipt.components[name].brought or ()) if name in receipt.components else set()
    brought -= {package for state in states.values() for package in state.brought or ()}
    others = (each for each in receipt.packages if (each.name, each.layer) != (name, "component"))
    packages = [each for each in others if not (each.name in brought and each.source == LOCK)]
    return replace(receipt, packages=packages, components=states)
