"""Variables for the network and for Hugging Face."""

import difflib
import mmap
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from torchrig.base import paths, yamlfile
from torchrig.base.errors import Finding, Severity
from torchrig.base.files import names_in
from torchrig.doctor.context import CheckContext, Skipped


def _selects(value: str, names: list[str]) -> list[str]:
    """NCCL's syntax: prefixes, or exact names after `=`; a leading `^` excludes them."""
    exact = value.removeprefix("^").startswith("=")
    wanted = [entry.strip().partition(":")[0] for entry in value.lstrip("^=").split(",") if entry.strip()]
    matching = [name for name in names if any(name == word if exact else name.startswith(word) for word in wanted)]
    return [name for name in names if name not in matching] if value.startswith("^") else matching


def network_interface(context: CheckContext) -> Iterator[Finding]:
    """A network interface or RDMA adapter that does not exist."""
    if context.machine.os != "linux":
        raise Skipped("it applies to Linux only")
    host = context.shell_host
    # The compute nodes' interfaces may well differ from a login node's.
    severity: Severity = "note" if context.machine.login_node else "warning" if context.machine.recorded else "error"
    for name, prefix in (("NCCL_SOCKET_IFNAME", ""), ("GLOO_SOCKET_IFNAME", "=")):
        if not (value := context.variables.get(name)):
            continue
        selected = _selects(prefix + value, host.interfaces)
        if not selected:
            real = [item for item in host.interfaces if not item.startswith(("lo", "docker", "veth", "virbr", "br-"))]
            command = context.set_command(name, real[0]) if real else context.unset_command(name)
            evidence = f"{context.shown(name)}\ninterfaces: {' '.join(host.interfaces)}"
            message = f"{name} matches no network interface of this host"
            yield Finding("interface-missing", severity, message, f"`{command}`, or another of them", evidence)
        elif value.startswith("^") and "lo" in selected:
            message = f"{name} excludes some interfaces but not loopback, over which no other node is reached"
            hint = f"`{context.set_command(name, f'{value},lo')}`"
            yield Finding("wrong-interface", "warning", message, hint, context.shown(name))
    adapters = context.variables.get("NCCL_IB_HCA", "")
    if adapters and host.rdma_devices and not _selects(adapters, host.rdma_devices):
        yield Finding(
            "interface-missing",
            "note" if severity == "note" else "warning",
            "NCCL_IB_HCA matches no RDMA adapter of this host, so traffic falls back to TCP",
            f"`{context.unset_command('NCCL_IB_HCA')}`",
            f"{context.shown('NCCL_IB_HCA')}\nadapters: {' '.join(host.rdma_devices)}",
        )


def _in_installed_library(context: CheckContext, name: str) -> bool:
    """A newer NCCL or RCCL than our list knows still holds the names that it reads."""
    build = context.examined and context.examined.build
    patterns = ("torch/lib/lib[nr]ccl.so*", "nvidia/*/lib/libnccl.so*", "_rocm_sdk*/lib/librccl.so*")
    for library in (file for pattern in patterns for file in build.folder.parent.glob(pattern)) if build else ():
        with (
            suppress(OSError, ValueError),
            library.open("rb") as file,
            mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content,
        ):
            if content.find(os.fsencode(name) + b"\0") >= 0:
                return True
    return False


def collective_variables(context: CheckContext) -> Iterator[Finding]:
    """NCCL_* and RCCL_* names that nothing reads."""
    names = sorted(name for name in context.variables if name.startswith(("NCCL_", "RCCL_")))
    if not names:
        return
    data = yamlfile.load_own(Path(__file__).parents[1] / "data/collective_variables.yaml")
    known = f"{data['libraries']} {data['others']}".split()
    for name in names:
        if name in known or name.startswith(tuple(data["plugin_prefixes"])):
            continue
        twin = ("NCCL" if name.startswith("RCCL") else "RCCL") + name[4:]
        if twin not in known and _in_installed_library(context, name):
            continue
        meant = twin if twin in known else next(iter(difflib.get_close_matches(name, known, 1, 0.9)), None)
        hint = f"`{context.unset_command(name)}`"
        if meant:
            hint = f"the name that is read is {meant}: `{context.set_command(meant, context.variables[name])}`"
        message = f"{name} has no effect: no NCCL or RCCL that torchrig knows of reads it"
        yield Finding("variable-unread", "warning", message, hint, context.shown(name))


def _holds_models(folder: Path) -> bool:
    return any(re.match("(models|datasets)--", name) for name in names_in(folder))


def hf_home(context: CheckContext) -> Iterator[Finding]:
    """An HF_HOME or HF_HUB_CACHE that points at the wrong level."""
    home, cache = (
        paths.absolute(os.path.expandvars(value)) if (value := context.variables.get(name)) else None
        for name in ("HF_HOME", "HF_HUB_CACHE")
    )
    effect = "so the models that are already there are not found"
    if cache and not _holds_models(cache) and _holds_models(cache / "hub"):
        name, message, right = "HF_HUB_CACHE", f"HF_HUB_CACHE is one level above the cache, {effect}", cache / "hub"
    elif cache or home is None:
        return
    elif home.name == "hub":
        name, message, right = "HF_HOME", f"HF_HOME is the hub/ folder and not its parent, {effect}", home.parent
    elif _holds_models(home / "hub"):
        return
    elif _holds_models(home) and "TRANSFORMERS_CACHE" not in context.variables:
        name, message, right = "HF_HUB_CACHE", f"HF_HOME is the cache itself and not its parent, {effect}", home
    elif lower := [place for place in ("huggingface", ".cache/huggingface") if _holds_models(home / place / "hub")]:
        name, message, right = "HF_HOME", f"HF_HOME is above the huggingface folder, {effect}", home / lower[0]
    else:
        return
    hint = f"`{context.set_command(name, str(right))}`"
    yield Finding("hf-home-level", "warning", message, hint, context.shown("HF_HOME", "HF_HUB_CACHE"))
