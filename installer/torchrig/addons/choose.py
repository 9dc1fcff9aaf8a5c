"""Which releases of an add-on, and which of its files, fit a torch. Nothing here asks a server."""

from __future__ import annotations

import re
from collections.abc import Iterable
from urllib.parse import quote

from packaging.specifiers import SpecifierSet
from packaging.version import Version

from torchrig.addons import table
from torchrig.addons.table import Compile, Publisher
from torchrig.addons.torch_facts import TorchFacts
from torchrig.dist.links import Link, installable
from torchrig.dist.target import Target
from torchrig.dist.versions import exact_pin, without_label
from torchrig.requirements import cuda_only, labels
from torchrig_runtime import archs


def fitting_release(name: str, torch: str, backend: str) -> str | None:
    """A requirement such as `torchcodec>=0.10,<0.11`. None if the table does not narrow this package down."""
    releases = fitting_releases(name, TorchFacts(torch, backend))
    if backend == "rocm" and (first := cuda_only.floor(name, torch, "linux")):
        releases = ",".join(filter(None, (f">={first}", releases)))
    return name + releases if releases else None


def fitting_releases(name: str, torch: TorchFacts) -> str:
    """A specifier; empty for any. Releases from before the first tie are left to their own metadata."""
    addon = table.on_backend(torch.backend).get(name)
    if not (addon and addon.ties) or (any(tie.cuda for tie in addon.ties) and not torch.cuda):
        return ""
    ties = addon.ties
    fitting = [position for position, tie in enumerate(ties) if torch.meets(tie)] or [-1]
    lower = [f">={ties[fitting[0]].since}"] if fitting[0] > 0 else []
    return ",".join([*lower, *(f"<{tie.since}" for tie in ties[fitting[-1] + 1 :][:1])])


def misfit(name: str, specifier: str, torch: TorchFacts) -> str:
    """Why no release that the specifier admits can work here; empty if one may."""
    if not (addon := table.on_backend(torch.backend).get(name)):
        return ""
    if (capability := archs.capability(torch.arch)) and str(capability) not in SpecifierSet(addon.capability):
        least = addon.capability.lstrip("=>")
        return f"it needs an sm_{least} GPU{' or a later one' * ('>' in addon.capability)}, and ours is {torch.arch}"
    releases = fitting_releases(name, torch)
    if releases and not overlap(specifier, releases):
        return f"it does not fit torch {torch.version}; `{name}{releases}` does"
    return ""


def overlap(*specifiers: str) -> bool:
    """Whether some version meets them all. If one does, then one at or just above a bound does."""
    whole = SpecifierSet(without_label(",".join(specifiers)).replace("===", "=="))
    bounds = [Version(clause.version.removesuffix(".*")) for clause in whole]
    near = [Version(f"{bound.base_version}{step}") for bound in bounds for step in (".1", ".0.0.1")]
    return any(whole.contains(version, prereleases=True) for version in (Version("0"), *bounds, *near))


def label_fits(version: Version, torch: TorchFacts) -> bool:
    """Whether nothing in a build's local label contradicts this torch. CUDA's minor versions are compatible."""
    # Astral writes `cu.12.8.torch.2.11`.
    label = re.sub(r"(cu|torch)\.", r"\1", version.local or "")
    floor = re.search(r"torch([\d.]+)andhigher", label)
    device, abi = labels.device(label), re.search("cxx11abi(true|false)", label)
    return not (
        labels.is_for_another_release(label, torch.version)
        or (floor and Version(torch.release) < Version(floor[1]))
        or (abi and (abi[1] == "true") != torch.cxx11_abi)
        or (device.startswith("cu") and device[2:4] != torch.cuda[:2])
        or (device.startswith("rocm") and device != f"rocm{torch.rocm}")
        or (device in ("cpu", "xpu") and device != torch.backend)
    )


def best_first(links: Iterable[Link], specifier: str, torch: TorchFacts, target: Target) -> list[Link]:
    """The wheels that fit: the newest release first, and within it the build for this very toolkit."""
    wanted, device = SpecifierSet(specifier), labels.device(torch.version)
    wheels = [link for link in links if link.tag and not link.yanked and label_fits(link.version, torch)]
    admitted = set(wanted.filter(link.version for link in wheels))

    def rank(link: Link) -> tuple[Version, bool]:
        return Version(link.version.public), device in (link.version.local or "")

    return sorted(installable((link for link in wheels if link.version in admitted), target), key=rank, reverse=True)


def publishers(name: str, torch: TorchFacts) -> list[Publisher]:
    addon = table.on_backend(torch.backend).get(name)
    return [each for each in addon.publishers if torch.meets(each.when)] if addon else []


def how_to_compile(name: str, torch: TorchFacts) -> Compile | None:
    addon = table.on_backend(torch.backend).get(name)
    return next((each for each in addon.compile if torch.meets(each.when)), None) if addon else None


def is_sought(name: str, torch: TorchFacts) -> bool:
    """Whether its wheel is looked for, and not simply left to the resolver."""
    return bool(publishers(name, torch)) or table.addons()[name].otherwise != "index"


def publishers_hosts() -> tuple[str, ...]:
    addresses = (each.assets or each.index for addon in table.addons().values() for each in addon.publishers)
    return tuple({f"https://{address.split('/')[2]}/" for address in addresses if address})


def index_addresses(publisher: Publisher, torch: TorchFacts) -> list[str]:
    """Where there is an index for each CUDA: this torch's, and then the earlier ones of that major version."""
    if "{cuda}" not in publisher.index:
        return [publisher.index]
    major, _, minor = torch.cuda.partition(".")
    return [publisher.index.format(cuda=f"{major}{each}") for each in range(int(minor or -1), -1, -1)]


def asset_addresses(
    publisher: Publisher, specifier: str, listed: Iterable[str], torch: TorchFacts, target: Target
) -> list[str]:
    """Where this torch's wheel would be in each release: those of the table, a pinned one, and newer `listed` ones."""
    if not (torch.cuda or torch.rocm):
        return []
    newest, pin = max(map(Version, publisher.releases)), exact_pin(SpecifierSet(specifier))
    releases = [
        *publisher.releases,
        *(each for each in listed if Version(each) > newest),
        *([pin.public] if pin else ()),
    ]
    words = {
        "cuda_major": torch.cuda[:2],
        "rocm": torch.rocm,
        "torch": torch.minor,
        "abi": str(torch.cxx11_abi).upper(),
        "python": f"cp{target.python_minor.replace('.', '')}",
        "cpu": target.platform.partition("-")[2],
    }
    tags = publisher.further_tags | {f"v{release}": release for release in releases}
    files = {tag: publisher.file.format(version=release, **words) for tag, release in tags.items()}
    return [f"{publisher.assets}/{tag}/{quote(file)}" for tag, file in files.items()]
