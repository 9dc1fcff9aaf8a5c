"""Runs the checks and puts the root cause first."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from torchrig.base.errors import Finding, InputError, suggestion
from torchrig.doctor.checks import binaries, fit, imports, layer, masks, shadowing, system, variables, versions, windows
from torchrig.doctor.context import CheckContext, Skipped
from torchrig.explain.privacy import without_credentials

Check = Callable[[CheckContext], Iterable[Finding]]

# In the order of cause and effect: a shadowed torch makes the build wrong, and a wrong build fails at import.
CHECKS: dict[str, Check] = {
    "python": layer.python,
    "user-site": shadowing.user_site,
    "python-path": shadowing.python_path,
    "replaced-torch": layer.replaced_torch,
    "receipt": layer.receipt,
    "backend": fit.backend,
    "shared-folders": layer.shared_folders,
    "missing-files": layer.missing_files,
    "devices": system.devices,
    "driver": fit.driver,
    "arch-override": masks.arch_override,
    "kernels": fit.kernels,
    "rocblas": fit.rocblas,
    "slurm-masks": masks.slurm_masks,
    "device-masks": masks.device_masks,
    "integrated-gpu": masks.integrated_gpu,
    "runtime-dlls": windows.runtime_dlls,
    "path-length": windows.path_length,
    "runtime-packages": versions.runtime_packages,
    "dependencies": versions.dependencies,
    "family": versions.family,
    "binaries": binaries.binaries,
    "dependents": versions.dependents,
    "numpy": versions.numpy,
    "transformers": versions.transformers,
    "bitsandbytes": fit.bitsandbytes,
    "library-path": shadowing.library_path,
    "torch-import": imports.torch_import,
    "torch-gpu": imports.torch_gpu,
    "addons": imports.addons,
    "disk-space": system.disk_space,
    "second-python": shadowing.second_python,
    "uv-lock": fit.uv_lock,
    "cuda-compiler": fit.cuda_compiler,
    "network-interface": variables.network_interface,
    "locked-memory": system.locked_memory,
    "shared-memory": system.shared_memory,
    "network-caches": system.network_caches,
    "page-file": windows.page_file,
    "build-archs": masks.build_archs,
    "collective-variables": variables.collective_variables,
    "hf-home": variables.hf_home,
    "compile-support": fit.compile_support,
    "reported-faults": fit.reported_faults,
    "code-page": windows.code_page,
}
# These see the effects of faults that the checks before them name.
_PROBES = ("torch-import", "torch-gpu", "addons")
_SEVERITIES = ("error", "warning", "note")


@dataclass
class Examination:
    findings: list[Finding] = field(default_factory=list)
    checks: list[dict[str, str]] = field(default_factory=list)  # Each has a name, a status and a detail.


def summary(check: Check) -> str:
    return (check.__doc__ or "").partition("\n")[0].rstrip(".")


def select(names: list[str]) -> list[str]:
    """The named checks in their own order; all of them if none is named."""
    for name in names:
        if name not in CHECKS:
            hint = f"{suggestion(name, list(CHECKS))} (--list-checks describes them)"
            raise InputError("usage", f"there is no check named `{name}`", hint)
    return [name for name in CHECKS if name in names or not names]


def examine(context: CheckContext, names: list[str]) -> Examination:
    result = Examination()
    for name in names:
        try:
            found = list(CHECKS[name](context))
        except (Skipped, OSError) as reason:  # One unreadable file must not cost the other checks.
            result.checks.append({"name": name, "status": "skip", "detail": str(reason)})
            continue
        failed = any(finding.severity != "note" for finding in found)
        detail = " ".join(dict.fromkeys(finding.code for finding in found))
        result.checks.append({"name": name, "status": "fail" if failed else "pass", "detail": detail})
        for finding in found:
            _add(result.findings, replace(finding, evidence=without_credentials(finding.evidence)), name in _PROBES)
    result.findings.sort(key=lambda finding: _SEVERITIES.index(finding.severity))
    return result


def _add(findings: list[Finding], new: Finding, from_probe: bool) -> None:
    """Report each fault once: a probe's finding that repeats an earlier check's is merged into that one."""
    for position, earlier in enumerate(findings if from_probe else ()):
        # Any number of packages can fail in these two ways, each for itself.
        same_subject = new.code not in ("addon-import", "extension-mismatch") or (
            earlier.message.split()[0] == new.message.split()[0]
        )
        if earlier.code == new.code and same_subject:
            kept = new if _SEVERITIES.index(new.severity) < _SEVERITIES.index(earlier.severity) else earlier
            lines = dict.fromkeys(earlier.evidence.splitlines() + new.evidence.splitlines())
            findings[position] = replace(kept, evidence="\n".join(lines))
            return
    findings.append(new)
