"""Which variables an environment sets, whatever the shell."""

import os
import re
from collections.abc import Mapping

from torchrig.activate import record
from torchrig.activate.model import GUARDS, MASKS, Section, Setting, is_search_path, with_placeholders
from torchrig.base.errors import InputError
from torchrig.recipes.schema import Recipe, Variable
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt, Site

_ANY_GUARD = re.compile(r"file:.*/generations/\d+/torchrig/[^/]+")
_SITE_REASON = "From the site's config file"
UTF8 = Setting("PYTHONUTF8", ("1",), "Libraries that name no encoding would read their files in Windows' code page")


def from_recipe(variables: Mapping[str, Variable], os_name: str) -> dict[str, Setting]:
    return {
        name: _setting(name, variable.value, variable.reason)
        for name, variable in variables.items()
        if variable.os in (None, os_name)
    }


def from_site(variables: Mapping[str, str]) -> dict[str, Setting]:
    return {name: _setting(name, value, _SITE_REASON) for name, value in variables.items()}


def _setting(name: str, value: str, reason: str) -> Setting:
    return Setting(name, with_placeholders(value), reason, "prepend" if is_search_path(name) else "default")


def everyday_settings(recipe: Recipe, site: Site, os_name: str) -> dict[str, Setting]:
    """The recipe's and the site's settings that hold outside jobs too."""
    settings = [Setting("PYTHONNOUSERSITE", ("1",), "Packages under ~/.local must not shadow the environment's")]
    if os_name == "windows":
        settings.append(UTF8)
    settings += (from_recipe(recipe.env, os_name) | from_site(site.env)).values()
    if site.gpu_mem_gb:
        reason = "The site's memory budget for a GPU, which outranks the variable"
        settings.append(Setting("TORCHRIG_GPU_MEM_GB", (f"{site.gpu_mem_gb:g}",), reason, "set"))
    if site.dtype:
        settings.append(Setting("TORCHRIG_DTYPE", (site.dtype,), "The site's choice of training precision"))
    return {setting.name: setting for setting in settings if not setting.needs_job}


def entering(generation: Generation) -> Section:
    path = (str(generation.path),)
    # uv splits its variables at spaces, and a URL has none.
    guard, build_guard = (generation.constraints.as_uri(),), (generation.build_constraints.as_uri(),)
    return Section(
        "The environment",
        (
            Setting("VIRTUAL_ENV", path, "Tells uv, editors and prompts which environment is active", "set"),
            Setting("TORCHRIG_GENERATION", path, "The generation that this shell keeps, whatever comes later", "set"),
            Setting("PYTHONHOME", (), "It would send this Python to another standard library", "unset"),
            Setting("PATH", (str(generation.scripts),), "Its python and pip come first", "prepend"),
            Setting("UV_CONSTRAINT", guard, "Stops `uv pip install` from replacing the vendor's build", "prepend"),
            Setting("UV_BUILD_CONSTRAINT", build_guard, "Has uv build source packages against that build", "prepend"),
            Setting("UV_NO_SYNC", ("1",), "Stops `uv run` from syncing a project's torch over the vendor's"),
        ),
    )


def usable_devices(receipt: Receipt, gpus: str | None = None) -> Section:
    if gpus is not None:
        return chosen_devices(gpus, receipt.backend, receipt.target.os)
    reason = "Keeps to the GPUs that this build can use"
    settings = tuple(Setting(name, (value,), reason) for name, value in receipt.device_env.items())
    return Section("GPUs, unless Slurm or you have chosen", settings, unless=("SLURM_JOB_ID", *MASKS))


def chosen_devices(gpus: str, backend: str, os_name: str) -> Section:
    """The masks for `--gpus`. AMD's masks stack, so only the first may hold the physical numbers."""
    numbers = [number.strip() for number in gpus.split(",")]
    valid = all(re.fullmatch(r"0|[1-9][0-9]{0,3}|(GPU|MIG)-[0-9a-fA-F-]+", number) for number in numbers)
    if not valid or len(set(numbers)) < len(numbers):
        raise InputError("usage", f"--gpus {gpus} is not a list of different GPUs", "write it as in `--gpus 0,1,2,3`")
    physical, renumbered = ",".join(numbers), ",".join(map(str, range(len(numbers))))
    if backend != "rocm":
        settings = [
            Setting("CUDA_DEVICE_ORDER", ("PCI_BUS_ID",), "Numbers the GPUs as nvidia-smi does", "set"),
            Setting("CUDA_VISIBLE_DEVICES", (physical,), "The GPUs that you chose", "set"),
        ]
    elif os_name == "windows":
        settings = [Setting("HIP_VISIBLE_DEVICES", (physical,), "The GPUs that you chose", "set")]
    else:
        settings = [
            Setting("ROCR_VISIBLE_DEVICES", (physical,), "The GPUs that you chose", "set"),
            Setting("HIP_VISIBLE_DEVICES", (renumbered,), "The same GPUs: ROCr renumbers them from 0", "set"),
        ]
    others = [mask for mask in MASKS if all(setting.name != mask for setting in settings)]
    settings += [Setting(mask, (), "A further mask would filter them again", "unset") for mask in others]
    return Section("GPUs, outside Slurm", tuple(settings), unless=("SLURM_JOB_ID",), chosen=True)


def sections(
    settings: Mapping[str, Setting], generation: Generation | None, devices: Section | None, os_name: str
) -> list[Section]:
    """The sections in order. Deactivating removes one item from each list, so a site's PATH is joined to ours."""
    settings = dict(settings)
    parts = []
    if generation:
        own = {setting.name: setting for setting in entering(generation).settings}
        if site_path := settings.pop("PATH", None):
            value = (*own["PATH"].value, ";" if os_name == "windows" else ":", *site_path.value)
            own["PATH"] = Setting("PATH", value, "Its python and pip come first, then the site's programs", "prepend")
        parts.append(Section("The environment", tuple(item for name, item in own.items() if name not in settings)))
    parts.append(Section("Settings", tuple(settings.values())))
    return [section for section in (*parts, devices) if section and section.settings]


def child_environment(generation: Generation, receipt: Receipt, *, gpus: str | None = None) -> dict[str, str]:
    """This process's variables as they would be after sourcing the generation's env file."""
    os_name = receipt.target.os
    settings = everyday_settings(receipt.recipe, receipt.site, os_name)
    environ = record.activated(sections(settings, generation, usable_devices(receipt, gpus), os_name), os.environ)
    # A guard that came without its record, as through `sbatch --export=UV_CONSTRAINT`, would still bind.
    for name in GUARDS:
        own, *others = environ[name].split(" ")
        environ[name] = " ".join([own, *(item for item in others if not _ANY_GUARD.fullmatch(item))])
    return environ
