"""Finds the published wheels of the add-ons that a bundle's additions need."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from torchrig.addons import choose, lacking, table
from torchrig.addons.finder import Finder
from torchrig.base.errors import RigError
from torchrig.bundle.wheels import WheelFile
from torchrig.dist import needs
from torchrig.dist.layers import normalize
from torchrig.requirements.lines import OWN_NEED, Line


@dataclass
class AddonWheels:
    finder: Finder
    exempt: Collection[str]  # What the recipe supplies, and the files that the user named.
    wheels: dict[str, WheelFile] = field(default_factory=dict)
    _settled: set[str] = field(default_factory=set)

    @property
    def _names(self) -> list[str]:
        return [name for name in table.on_backend(self.finder.torch.backend) if name not in self.exempt]

    def unsettled(self) -> set[str]:
        """These stay out of a resolution until something turns out to need them."""
        return {name for name in self._names if choose.is_sought(name, self.finder.torch)} - self._settled

    def constraints(self) -> list[Line]:
        limits = {name: [choose.fitting_releases(name, self.finder.torch)] for name in self._names}
        for misfit in sorted(self.finder.misfits):
            name = needs.name_of(misfit)
            limits[name].append(misfit.removeprefix(name))
        limits |= {name: [f"=={wheel.version}"] for name, wheel in self.wheels.items()}
        specifiers = {name: ",".join(filter(None, each)) for name, each in limits.items()}
        return [Line("constraint", name + text, OWN_NEED, name, text) for name, text in specifiers.items() if text]

    def settle_needed(self, lines: Sequence[Line], packed: Mapping[str, WheelFile]) -> bool:
        """Returns whether there were any, so that the resolution has to be made again."""
        roots = [line.named for line in lines if line.kind == "requirement"]
        asked = [
            (normalize(each.name), str(each.specifier)) for each, _ in needs.walk(roots, packed, self.finder.target)
        ]
        needed = sorted({name for name, _ in asked} & self.unsettled())
        asked += [(line.name, line.specifier) for line in lines if line.kind == "constraint"]
        for name in needed:
            self._settle(name, (specifier for each, specifier in asked if each == name))
        return bool(needed)

    def _settle(self, name: str, demands: Iterable[str]) -> None:
        finder, asked = self.finder, ",".join(filter(None, demands))
        torch = finder.torch
        self._settled.add(name)
        if why := choose.misfit(name, asked, torch):
            hint = "name a release that fits, or leave out what needs it"
            raise RigError("requirements-conflict", f"{name}{asked} is asked for, but {why}", hint)
        if link := finder.find(name, ",".join(filter(None, (asked, choose.fitting_releases(name, torch))))):
            finder.announce(link)
            package = finder.take(link)
            self.wheels[name] = WheelFile.at(finder.store.path(package), package.sha256)
        elif not (how := choose.how_to_compile(name, torch)):
            finder.tell(lacking.without_compiling(name, asked, torch, finder.target))
        elif how.needs != ("compiler",):
            message = f"{lacking.no_wheel(name, asked, torch, finder.target)}, and a bundle cannot compile GPU code"
            hint = f"leave it out and `torchrig add` it on the target; or else, {lacking.elsewhere(name, torch)}"
            raise RigError("no-addon-wheel", message, hint)
