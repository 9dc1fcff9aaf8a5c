"""The checks of the machine and the shell that are worth making before an install."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from torchrig.base.errors import Finding
from torchrig.doctor.checks import masks, system, variables, windows
from torchrig.doctor.context import CheckContext, Skipped
from torchrig.doctor.host import Host
from torchrig.machine.model import Machine
from torchrig.plan.choice import Choice

# An error from these means that the proof on the GPU cannot pass.
_FOR_THE_PROOF = (masks.arch_override, masks.slurm_masks, masks.device_masks)
_FOR_GPU_BUILDS = (
    masks.build_archs,
    variables.network_interface,
    variables.collective_variables,
    system.locked_memory,
    system.shared_memory,
)
_FOR_ALL = (windows.runtime_dlls, windows.page_file, system.disk_space, variables.hf_home)


def preflight(
    machine: Machine, choice: Choice, environ: Mapping[str, str] = os.environ, host: Host | None = None
) -> list[Finding]:
    """Errors stop the install, and come first. This host and shell say nothing about a recorded machine."""
    if machine.recorded:
        return []
    context = CheckContext(machine, environ, host or Host(), planned=choice.recipe)
    on_gpu, gpu_build = choice.gpu is not None, choice.recipe.backend != "cpu"
    findings = []
    for check in (*_FOR_THE_PROOF * on_gpu, *_FOR_GPU_BUILDS * gpu_build, *_FOR_ALL):
        with suppress(Skipped, OSError):
            for finding in check(context):
                stops = check in _FOR_THE_PROOF and finding.severity == "error"
                told = finding.code == "arch-override" and not stops  # Detection warns of any override.
                if finding.severity != "note" and not told:
                    findings.append(finding if stops else replace(finding, severity="warning"))
    return sorted(findings, key=lambda finding: finding.severity != "error")
