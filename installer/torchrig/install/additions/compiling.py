"""Gets ready to compile an add-on that has no wheel: for this GPU alone, and only with tools that work."""

from __future__ import annotations

import os

from torchrig.addons import lacking
from torchrig.addons.table import Compile
from torchrig.addons.torch_facts import TorchFacts
from torchrig.base.errors import Finding, RigError
from torchrig.base.files import write_atomic
from torchrig.components import compiler_trial, toolchain
from torchrig.install.additions.staging import Staging
from torchrig_runtime import archs


def prepare(area: Staging, name: str, specifier: str, how: Compile, torch: TorchFacts, *, force: bool) -> None:
    missing, hint = lacking.no_wheel(name, specifier, torch, area.receipt.target), lacking.elsewhere(name, torch)
    variables = set_variables(area, name, how)
    if os.environ.get(how.skipped_by) == "TRUE":
        message = f"{missing}, so it is built from source as {how.skipped_by} asks"
        area.context.tell(Finding("no-addon-wheel", "note", message))
        return
    takes = f"that takes {how.takes}" if how.takes else "how long that takes is not known"
    if not force and (lacks := _lacking_tools(area, how)):
        message = f"{missing}. It has to be compiled ({takes}), and this machine lacks {', '.join(lacks)}"
        raise RigError("no-toolchain", message, f"install what is lacking, or load its module; or else, {hint}")
    narrowed = torch.arch and how.env_for_gpu and how.env_for_gpu.keys() <= variables.keys()
    scope = f" for {torch.arch} only" if narrowed else ""
    jobs = toolchain.job_count(float(how.gb_per_job))
    message = f"{missing}, so it is compiled{scope}, with {jobs} job{'s' * (jobs > 1)} at a time; {takes}"
    area.context.tell(Finding("no-addon-wheel", "warning", message, hint))


def _lacking_tools(area: Staging, how: Compile) -> list[str]:
    absent = toolchain.missing(how.needs, area.area.python, None)
    return absent or compiler_trial.failures(how.needs, toolchain.arch_variables(area.receipt.arch))


def set_variables(area: Staging, name: str, how: Compile) -> dict[str, str]:
    """Returns those that were set. The user's own stand."""
    arch = area.receipt.arch
    sm = archs.capability(arch)
    wanted = how.env | (how.env_for_gpu if arch else {})
    wanted = {key: text.format(arch=arch, sm=sm, sm_major=sm // 10) for key, text in wanted.items()}
    # uv's cache does not know that a wheel depends on these.
    stamp = area.uv.cache.with_name(f"{area.uv.cache.name}-built") / name
    settings = repr({key: os.environ.get(key, wanted.get(key)) for key in (*wanted, how.skipped_by)})
    if not stamp.is_file() or stamp.read_text(encoding="utf-8") != settings:
        area.uv.require(f"clear an earlier build of {name} from the cache", ["cache", "clean", name])
        write_atomic(stamp, settings)
    jobs = min(toolchain.job_count(float(how.gb_per_job)), int(area.build_env.get("MAX_JOBS", 2**16)))
    wanted |= dict.fromkeys(("MAX_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL"), str(jobs))
    variables = {key: value for key, value in wanted.items() if not os.environ.get(key)}
    area.build_env |= variables
    return variables
