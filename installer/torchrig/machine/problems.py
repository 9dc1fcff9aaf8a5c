"""The findings about GPUs that programs cannot use, each with its next step."""

from dataclasses import replace

from torchrig.base.errors import Finding
from torchrig.machine.bus import Card
from torchrig.machine.model import Gpu
from torchrig_runtime import archs

HIDDEN = "gpu-hidden"
UNIDENTIFIED = "gpu-unidentified"
UNKNOWN = "gpu-unknown"


def attach(judged: list[tuple[Gpu, Finding | None]]) -> tuple[list[Gpu], list[Finding]]:
    """The GPUs, each marked with its problem if that is an error, and the problems."""
    gpus = [replace(gpu, fault=why.code) if why and why.severity == "error" else gpu for gpu, why in judged]
    return gpus, [why for _, why in judged if why]


def as_warning(problem: Finding) -> Finding:
    """An error that does not stop the work is a warning."""
    return replace(problem, severity="warning") if problem.severity == "error" else problem


def dropped_after_580(gpu: Gpu) -> bool:
    return archs.belongs(gpu.arch, "dropped_after_580")


def no_driver(card: Card) -> Finding:
    gpu = card.gpu
    if "error code" in card.holder:
        hint = "enable it in Device Manager or reinstall its driver, then restart"
        return Finding("gpu-disabled", "error", f"Windows has stopped the {gpu.label}: {card.holder}", hint)
    held = f" (it is held by {card.holder})" if card.holder and not card.driven else ""
    if card.holder.startswith("vfio"):
        hint = "it is reserved for a virtual machine; run there, or give it back to its own driver"
    elif gpu.vendor == "amd":
        hint = "install AMD's driver (amdgpu on Linux, Adrenalin on Windows), then restart"
    elif dropped_after_580(gpu):
        hint = "install NVIDIA's driver from branch 580, the last that supports this card, then restart"
    else:
        hint = "install NVIDIA's driver, then restart"
    return Finding("no-driver", "error", f"no compute driver runs the {gpu.label}{held}", hint)


def driver_too_new(gpu: Gpu, driver: str) -> Finding:
    message = f"NVIDIA driver {driver} no longer supports the {gpu.label}"
    return Finding("driver-too-new", "error", message, "install a driver from branch 580, the last that does")


def driver_unknown(gpu: Gpu) -> Finding:
    message = f"the {gpu.label} is on the PCI bus, but no driver has answered for it"
    return Finding("driver-unknown", "warning", message, "check that the vendor's driver is installed and loaded")


def unknown(gpu: Gpu) -> Finding:
    message = f"cannot tell the architecture of the {gpu.name}"
    return Finding(UNKNOWN, "error", message, "install or update its driver, or name a recipe with --recipe")


def hidden(gpu: Gpu, evidence: str = "") -> Finding:
    hint = (
        "in a container, pass it in (`--gpus all`, or `--device /dev/kfd --device /dev/dri`); "
        "under Slurm, ask for one with `--gpus`; otherwise see the driver's messages in `dmesg`"
    )
    return Finding(HIDDEN, "error", f"the {gpu.label} has a driver, but this process cannot see it", hint, evidence)


def others_hidden(count: int) -> Finding:
    message = f"{count} more of these GPUs are on the PCI bus but outside this container or job"
    return Finding("gpus-outside-job", "note", message)


def library_mismatch(evidence: str) -> Finding:
    message = "NVIDIA's libraries and the running kernel driver are of different versions"
    hint = "restart the machine to load the upgraded driver; if that does not help, reinstall it"
    return Finding("driver-library-mismatch", "error", message, hint, evidence)


def smi_hung() -> Finding:
    hint = "look for Xid errors in `dmesg`; a stuck GPU needs a reset or a restart"
    return Finding("nvidia-smi-hung", "error", "nvidia-smi did not answer in time, so a GPU may be stuck", hint)


def smi_failed(evidence: str) -> Finding:
    hint = "run `nvidia-smi`; a kernel upgrade or Secure Boot can keep NVIDIA's driver from loading"
    return Finding("nvidia-smi-failed", "error", "nvidia-smi cannot reach an NVIDIA GPU", hint, evidence)


def smi_left_over() -> Finding:
    return Finding("nvidia-smi-unused", "note", "nvidia-smi is installed, but there is no NVIDIA GPU on the PCI bus")


def access_denied(node: str, group: str) -> Finding:
    message = f"you may not open {node}, which belongs to the group `{group}`"
    hint = f"have an admin run `usermod -aG {group} USER`, then log in again; in a container, add `--group-add {group}`"
    return Finding("kfd-denied", "error", message, hint)


def overridden(setting: str, gpu: Gpu) -> Finding:
    message = f"{setting} makes ROCm take the {gpu.label} for another GPU"
    hint = "unset it: recipes are chosen for the real architecture, and kernels for another one crash or miscompute"
    return Finding("gfx-override", "warning", message, hint)


def mig_without_slices(gpu: Gpu) -> Finding:
    hint = "have an admin create a slice (`nvidia-smi mig -cgi PROFILE -C`) or turn MIG off"
    return Finding("mig-no-slices", "error", f"the {gpu.label} is in MIG mode and has no slices to compute on", hint)


def partitioned(gpu: Gpu) -> Finding:
    kind = "MIG slices" if gpu.vendor == "nvidia" else "compute partitions"
    message = f"the {gpu.label} is split into {kind}; a program sees each as a GPU with a share of the memory"
    return Finding("gpu-partitioned", "note", message)


def wsl_unidentified() -> Finding:
    message = "WSL2 passes a GPU through (/dev/dxg), but neither nvidia-smi nor rocminfo says which"
    hint = "for an NVIDIA card, update its driver in Windows; for a Radeon, run torchrig in Windows itself"
    return Finding(UNIDENTIFIED, "error", message, hint)


def rocminfo_failed(evidence: str) -> Finding:
    hint = "see amdgpu's messages in `dmesg`; a container needs `--device /dev/kfd --device /dev/dri`"
    return Finding(UNIDENTIFIED, "error", "AMD's driver is loaded, but rocminfo cannot list its GPUs", hint, evidence)


def wsl_rocm() -> Finding:
    message = "under WSL2, ROCm reaches the GPU through /dev/dxg and needs AMD's WSL runtime library"
    return Finding("wsl-rocm", "warning", message, "if the proof fails, run torchrig in Windows itself")


def unread(files: list[str]) -> Finding:
    message = f"the machine folder shows no GPU in the files that torchrig reads; it also holds {', '.join(files)}"
    return Finding("machine-unread", "warning", message, "record the machine with `torchrig detect --save DIR`")
