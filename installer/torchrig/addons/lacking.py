"""What is said when no wheel of an add-on fits."""

from __future__ import annotations

from torchrig.addons import choose, table
from torchrig.addons.torch_facts import TorchFacts
from torchrig.base.errors import Finding, RigError
from torchrig.dist.target import Target


def no_wheel(name: str, specifier: str, torch: TorchFacts, target: Target) -> str:
    return f"no wheel of {name}{specifier} was found for torch {torch.version} and {target.label}"


def elsewhere(name: str, torch: TorchFacts) -> str:
    """How to name the publishers that are never asked unbidden."""
    ways = []
    for other in (other for other in table.addons()[name].others if torch.meets(other.when)):
        if other.page:
            ways.append(f"to take {other.who}'s, find its address at {other.page} and run `torchrig add ADDRESS`")
        elif addresses := choose.index_addresses(other, torch):
            ways.append(f"to take {other.who}'s, set PIP_EXTRA_INDEX_URL={addresses[0]} and run this again")
    if not ways:
        return "a wheel in a PIP_FIND_LINKS folder is taken if it fits"
    return f"others publish builds, which you may choose to trust: {'; '.join(ways)}"


def without_compiling(name: str, specifier: str, torch: TorchFacts, target: Target) -> Finding:
    """The note that the default index's build is taken. It raises if that index has no such package."""
    message = no_wheel(name, specifier, torch, target)
    if table.addons()[name].otherwise == "refuse":
        hint = "name the index of your torch in TORCHRIG_VENDOR_INDEX, or add a build of it by path or URL"
        raise RigError("no-addon-wheel", message, hint)
    return Finding(
        "no-addon-wheel", "note", f"{message} where its builds are published, so your package index is asked"
    )
