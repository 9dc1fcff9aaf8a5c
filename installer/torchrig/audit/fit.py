"""Whether device code runs on a GPU. Each answer is True, False, or None for "cannot tell"."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from torchrig.audit.code import UNKNOWN, Code, Container
from torchrig.dist.torch_build import version_numbers
from torchrig_runtime import archs

ARCH = re.compile(r"sm_\d{2,3}|gfx\d{2,3}[0-9a-f](:(xnack|sramecc)[+-]){0,2}")
_CUDA_TARGET = re.compile(r"(sm|compute)_(\d+)([af]?)")


@dataclass(frozen=True)
class JudgedGpu:
    arch: str
    driver: str | None = None  # If None, it is taken to be new enough.

    @property
    def vendor(self) -> str:
        return "nvidia" if self.arch.startswith("sm_") else "amd"


@dataclass(frozen=True)
class Fitness:
    runs: bool | None
    why: str


def some(answers: Iterable[bool | None]) -> bool | None:
    seen = set(answers)
    return True if True in seen else None if None in seen else False


def judge(containers: Sequence[Container], card: JudgedGpu) -> Fitness:
    """One library. A kernel runs only if its own container serves the GPU, so the union of the targets says little."""
    answers = {container: _container_runs(container, card) for container in set(containers)}
    served = [container for container in containers if answers[container]]
    lacking = [container for container in containers if answers[container] is False]
    if len(lacking) == len(containers):
        return Fitness(False, _why_not(containers, card))
    if None in answers.values():
        doubtful = " ".join(built_for([container for container in containers if answers[container] is None]))
        return Fitness(None, f"has code for {doubtful or 'an unknown target'}, which may or may not run on {card.arch}")
    lacking = [container for container in lacking if not is_special(container)]
    if not lacking:
        native = all(any(not code.ptx_isa and _cuda_runs(code, card) for code in each.codes) for each in set(served))
        through = "" if native or card.vendor == "amd" else ", through PTX that the driver compiles at first use"
        return Fitness(True, f"has kernels for {card.arch}{through}")
    why = f"has kernels for {card.arch} in only {len(served)} of its {len(containers)} parts"
    # If most parts stop at older GPUs, and no part is there to take their place, the few that go further are extras.
    common = set.intersection(*(container.targets for container in served))
    if len(lacking) > len(served) and all(each.targets <= common and not is_later(each, card) for each in lacking):
        return Fitness(False, why)
    return Fitness(None, f"{why}, and may choose among them by GPU")


def is_special(container: Container) -> bool:
    """Code for one architecture or family alone, which a library calls only where it finds that GPU."""
    return container.vendor == "nvidia" and all(target[-1] in "af" for target in container.targets)


def is_later(container: Container, card: JudgedGpu) -> bool:
    """Code for newer GPUs only, which often uses features that this one lacks."""
    return container.vendor == "nvidia" and min(map(_number, container.targets)) > archs.capability(card.arch)


def built_for(containers: Sequence[Container]) -> list[str]:
    """The build's targets, less those that only a few files of a GPU generation were also compiled for."""
    counts = Counter(target for container in containers for target in container.targets - {UNKNOWN})
    generations = Counter(each for container in containers for each in set(map(_generation, container.targets)))
    return in_order(target for target, count in counts.items() if 2 * count >= generations[_generation(target)])


def in_order(targets: Iterable[str]) -> list[str]:
    def place(target: str) -> tuple[bool, int, int, str]:
        return target.startswith("compute"), _number(target) or 1000, len(target.partition(":")[0]), target

    return sorted(set(targets), key=place)


@lru_cache(maxsize=1024)
def _number(target: str) -> int:
    found = _CUDA_TARGET.fullmatch(target)
    return int(found[2]) if found else 0


@lru_cache(maxsize=1024)
def _generation(target: str) -> str:
    return f"{target[:2]}{_number(target) // 10}" if _number(target) else target


def _container_runs(container: Container, card: JudgedGpu) -> bool | None:
    if container.vendor != card.vendor:
        return False
    if card.vendor == "amd":
        return _hip_runs(container.targets, card.arch)
    return some(_cuda_runs(code, card) for code in set(container.codes))


def _cuda_runs(code: Code, card: JudgedGpu) -> bool | None:
    if code.target == UNKNOWN:
        return None
    if archs.serves([code.target], card.arch):
        return _driver_compiles(code.ptx_isa, card.driver) if code.ptx_isa else True
    # Whether a Jetson runs other GPUs' code depends on its CUDA release, which the code does not tell.
    built, has = _number(code.target), archs.capability(card.arch)
    near = built <= has and code.target[-1].isdigit() and (code.ptx_isa or built // 10 == has // 10)
    return None if near and archs.belongs(card.arch, "jetson") else False


@lru_cache(maxsize=64)
def _first_driver(isa: tuple[int, int]) -> tuple[int, bool]:
    """The first driver branch that compiles this PTX, and whether that is exact or only a lower bound."""
    table = {version_numbers(known): int(branch) for known, branch in archs.facts()["ptx"]["first_driver"].items()}
    return max((branch for known, branch in table.items() if known <= isa), default=0), isa <= max(table)


def _driver_compiles(isa: tuple[int, int], driver: str | None) -> bool | None:
    if not (installed := version_numbers(driver or "")):
        return True
    branch, exact = _first_driver(isa)
    return False if installed[0] < branch else exact or None


def _hip_runs(targets: set[str], arch: str) -> bool | None:
    """Code that names a feature needs that setting. XNACK is off unless HSA_XNACK turns it on."""
    chip, *stated = arch.split(":")
    fitting = [set(target.split(":")[1:]) for target in targets if archs.serves([target], chip)]
    settings = [
        set(each) for each in product(("xnack-", "xnack+"), ("sramecc-", "sramecc+")) if set(stated) <= set(each)
    ]
    usual = [setting for setting in settings if "xnack-" in setting] or settings
    served = [setting for setting in settings if any(features <= setting for features in fitting)]
    if all(setting in served for setting in usual):
        return True
    generic = (target.partition(":")[0] for target in targets if "generic" in target)
    return (
        None if served or UNKNOWN in targets or any(name not in archs.facts()["groups"] for name in generic) else False
    )


def _why_not(containers: Sequence[Container], card: JudgedGpu) -> str:
    codes = {code for container in containers for code in container.codes}
    if usable := [code.ptx_isa for code in codes if code.ptx_isa and archs.serves([code.target], card.arch)]:
        needs = f"driver {_first_driver(min(usable))[0]} or later, and this one is {card.driver}"
        return f"has only PTX for {card.arch}, which needs {needs}"
    return f"has no kernels for {card.arch}, only for {' '.join(built_for(containers))}"
