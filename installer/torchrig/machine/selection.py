"""Which of a machine's GPUs a build runs on. Every command that needs a GPU asks `select`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from torchrig.base.errors import Finding
from torchrig.dist.torch_build import version_numbers
from torchrig.machine import problems
from torchrig.machine.model import Gpu, Machine
from torchrig_runtime.archs import serves

VENDOR_OF_BACKEND = {"cuda": "nvidia", "rocm": "amd", "mps": "apple"}


@dataclass(frozen=True)
class Needs:
    """What a torch build needs of a GPU and its driver."""

    name: str
    backend: str
    archs: Sequence[str] = ()
    min_driver: Mapping[Any, str] = field(default_factory=dict)  # By OS.
    adopted: bool = False  # Its kernels are not known, and its container may make an old driver do.
    proven_on: Gpu | None = None  # A GPU on which it has trained, which outranks the fields above.

    def has_kernels(self, gpu: Gpu) -> bool:
        return gpu.vendor == VENDOR_OF_BACKEND.get(self.backend) and (
            self.adopted or serves(self.archs, gpu.arch) or bool(self.proven_on and self.proven_on.arch == gpu.arch)
        )

    def driver_too_old(self, machine: Machine, gpu: Gpu) -> bool:
        worked = self.proven_on and gpu.driver and self.proven_on.driver == gpu.driver
        if worked or (self.adopted and not machine.login_node):
            return False
        return older(gpu.driver or machine.driver, limit(self.min_driver, machine))


@dataclass(frozen=True)
class Selection:
    gpu: Gpu | None
    obstacle: Finding | None = None  # If `gpu` is None: why the best GPU with kernels cannot be used.
    worth_trying: Gpu | None = (
        None  # If `gpu` is None: a working card that the build may serve though it is not listed.
    )


def select(machine: Machine, needs: Needs) -> Selection:
    served = [gpu for gpu in machine.best_first if needs.has_kernels(gpu)]
    if usable := next((gpu for gpu in served if not obstacle(machine, gpu, needs)), None):
        return Selection(usable)
    # A login node's own card says nothing of the compute nodes'.
    cards = (gpu for gpu in machine.best_first if not (gpu.fault or gpu.unified or machine.login_node))
    card = next((gpu for gpu in cards if gpu.vendor == VENDOR_OF_BACKEND.get(needs.backend)), None)
    return Selection(None, obstacle(machine, served[0], needs) if served else None, card)


def obstacle(machine: Machine, gpu: Gpu, needs: Needs) -> Finding | None:
    """What keeps a build that has kernels for this GPU from running on it."""
    if gpu.fault:
        return fault_of(machine, gpu)
    if not needs.driver_too_old(machine, gpu):
        return None
    needed = f"`{needs.name}` needs {limit(needs.min_driver, machine)} or later"
    message = f"driver {gpu.driver or machine.driver} is too old for the {gpu.label}: {needed}"
    branch = ", up to branch 580, the last for this card" if problems.dropped_after_580(gpu) else ""
    return Finding("driver-too-old", "error", message, f"update the GPU's driver{branch}")


def reason_to_go_on(machine: Machine, found: Finding) -> str | None:
    """Why the work may go on past an obstacle, unproven. None if the obstacle has to be mended first."""
    if found.code in (problems.HIDDEN, problems.UNIDENTIFIED, problems.UNKNOWN):
        return "no GPU is in reach to prove it on"
    return "this is a Slurm login node, so the proof is left to a job" if machine.login_node else None


def fault_of(machine: Machine, gpu: Gpu) -> Finding | None:
    own = (problem for problem in machine.problems if problem.code == gpu.fault and gpu.label in problem.message)
    return next(own, machine.problem(gpu.fault))


def best_gpu(machine: Machine, backend: str) -> Gpu | None:
    """The best GPU of a backend's vendor, a working one before a faulty one, whichever build there is."""
    gpus = (gpu for gpu in machine.gpus if gpu.vendor == VENDOR_OF_BACKEND.get(backend))
    return max(gpus, key=lambda gpu: (gpu.fault is None, gpu.rank), default=None)


def limit(limits: Mapping[Any, str], machine: Machine) -> str | None:
    """The entry of a by-OS table for this machine's driver, which under WSL2 is the Windows one."""
    return limits.get("windows" if machine.wsl else machine.os)


def older(version: str | None, than: str | None) -> bool:
    have, need = version_numbers(version or ""), version_numbers(than or "")
    return bool(have) and have + (0,) * len(need) < need
