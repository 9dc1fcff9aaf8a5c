"""The `requirements` check: does each package of the receipt have what its metadata asks for?"""

from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion

from torchrig.dist import distributions, layers, needs
from torchrig.dist.distributions import Distribution
from torchrig.dist.versions import satisfies
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt, SmokeCheck

_SHOWN = 5


def check(generation: Generation, receipt: Receipt) -> SmokeCheck:
    installed = distributions.installed(generation.site_folders(receipt))
    if receipt.adopted:  # A source build may have no metadata but our placeholder's.
        installed = {dist.name: dist for dist in distributions.scan([generation.site_packages])} | installed
    by_hand = {package.name for package in receipt.packages if package.source == "by hand"}
    faults: dict[str, None] = {}
    told: dict[str, None] = {}
    queue = [(package.name, "") for package in receipt.packages] + list(_asked_extras(receipt))
    # The hand-installed come last, so that whatever is first reached through them is only told.
    pending = [(name, extra, name in by_hand) for name, extra in queue]
    seen = set()
    while pending:
        pending.sort(key=lambda item: not item[2])
        name, extra, lenient = pending.pop()
        if (name, extra) in seen:
            continue
        seen.add((name, extra))
        problems = told if lenient else faults
        if name not in installed:
            if not extra:
                problems[f"{name} is not installed"] = None
            continue
        waived = set(map(layers.normalize, receipt.waived.get(name, ())))
        for need in needs.declared(installed[name], receipt.target, extra):
            needed = layers.normalize(need.name)
            if needed in waived:
                continue
            if shortfall := _shortfall(need, installed, receipt):
                problems[f"{name}{f'[{extra}]' if extra else ''} needs {need.name}{need.specifier}, {shortfall}"] = None
            else:
                pending += [(needed, wanted, lenient) for wanted in need.extras]
    detail = _listed(faults) or f"the requirements of {len(receipt.packages)} packages are met"
    if told:
        detail += f"; installed by hand, and not counted: {_listed(told)}"
    return SmokeCheck("requirements", "fail" if faults else "pass", detail)


def _listed(problems: dict[str, None]) -> str:
    more = f"; and {len(problems) - _SHOWN} more" if len(problems) > _SHOWN else ""
    return "; ".join(sorted(problems)[:_SHOWN]) + more


def _asked_extras(receipt: Receipt) -> Iterator[tuple[str, str]]:
    """AMD's kernels arrive through an extra, as do parts of what the user added."""
    if not receipt.adopted:
        for name, extras in receipt.recipe.vendor.extras.items():
            yield from ((layers.normalize(name), extra.replace("{arch}", receipt.arch or "")) for extra in extras)
    for line in receipt.added:
        if (need := _parse(line)) and (need.marker is None or need.marker.evaluate(receipt.target.markers())):
            yield from ((layers.normalize(need.name), extra) for extra in need.extras)


def _parse(line: str) -> Requirement | None:
    """None for a path or an option."""
    try:
        return Requirement(line)
    except InvalidRequirement:
        return None


def _shortfall(need: Requirement, installed: dict[str, Distribution], receipt: Receipt) -> str:
    name = layers.normalize(need.name)
    if name == "triton" and name not in installed and any(other in installed for other in layers.TRITON_NAMES):
        return ""
    if name not in installed:
        return "which is not installed"
    version = installed[name].version
    spellings = [version, receipt.torch] if name == "torch" else [version]
    own_build = layers.is_vendor(name) or name in receipt.components
    try:
        met = not need.specifier or any(
            satisfies(one, need.specifier) if own_build else need.specifier.contains(one, prereleases=True)
            for one in filter(None, spellings)
        )
    except InvalidVersion:
        met = not need.specifier
    return "" if met else f"but {version} is installed"
