"""Damage to the installed files."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from torchrig.base import hints
from torchrig.base.errors import Finding, RigError
from torchrig.base.files import names_in
from torchrig.dist.distributions import Distribution
from torchrig.dist.layers import TRITON_NAMES, is_rocm_runtime, is_vendor, normalize
from torchrig.dist.torch_build import version_fields
from torchrig.doctor.context import CheckContext, Skipped
from torchrig.doctor.environment import KEY_MODULES
from torchrig.store.verify import inspect

_KEY_NAMES = tuple(map(normalize, KEY_MODULES))
_CODE = re.compile(r"\.(py|pyd|dll|dylib|so[.\d]*|kpack|hsaco|co|dat)$")
# A package's first file, and NVIDIA's libraries, which the cu12 and cu13 wheels both write.
_OWNED = re.compile(r"\n(\w+/__init__\.py|nvidia/\w+/lib/lib[\w.-]+),([^,\n]*),")
_NOT_PACKAGES = ("test", "tests", "docs", "examples", "scripts", "benchmarks", "tools", "utils", "nvidia")


def _is_key(name: str) -> bool:
    return is_vendor(name) or name in _KEY_NAMES


def _reinstall(context: CheckContext, dist: Distribution) -> str:
    command = f"`{context.pip('install', '--force-reinstall', '--no-deps', f'{dist.name}=={dist.version}')}`"
    return command + (", adding the --index-url that it came from" if is_vendor(dist.name) else "")


def python(context: CheckContext) -> Iterator[Finding]:
    """A Python that is absent or does not start, or has no torch."""
    install = f"`{hints.tool_command('install')}` makes an environment with the right torch for this machine"
    environment = context.examined
    if environment is None:
        yield Finding("python-missing", "error", "there is no python on PATH", f"name one with --python; {install}")
    elif environment.failure:
        hint = context.restore_hint(f"its base installation may have moved or been upgraded; {install}")
        if "PYTHONHOME" in context.variables:
            hint = f"`{context.unset_command('PYTHONHOME')}`"
        evidence = "\n".join(filter(None, (context.shown("PYTHONHOME"), environment.failure)))
        yield Finding("python-broken", "error", f"{environment.python} does not start", hint, evidence)
    elif "torch" not in environment.origins and "torch" not in environment.installed:
        hint = context.restore_hint(f"name another with --python; or {install}")
        yield Finding("torch-missing", "error", f"{environment.python} has no torch", hint)


def receipt(context: CheckContext) -> Iterator[Finding]:
    """A torchrig environment that differs from its receipt."""
    generation = context.environment.generation
    if generation is None:
        raise Skipped("torchrig did not make this environment")
    try:
        yield from inspect(generation, generation.receipt()).findings
    except RigError as error:
        yield error.finding


def _backend_of_label(version: str) -> str | None:
    label = re.search(r"\+.*?(cpu|rocm|cu(?=\d))", version)
    return label[1].replace("cu", "cuda") if label else None


def replaced_torch(context: CheckContext) -> Iterator[Finding]:
    """A torch that took the place of a vendor's build, whose other parts are still there."""
    build, environment = context.build, context.environment
    site = build.folder.parent
    neighbours = [dist for dist in environment.all_distributions if dist.folder.parent == site]
    traces = []
    for dist in neighbours:
        version = dist.version
        if dist.name == "torch":
            # Nightly and source builds spell the two differently, so compare only what is certain.
            other_backend = _backend_of_label(version) not in (None, build.backend)
            trace = other_backend or version.split(".")[:2] != build.version.split(".")[:2]
        else:
            if dist.name in ("torchvision", "torchaudio"):
                version = version_fields(site / dist.name).get("__version__", version)
            of_rocm = is_rocm_runtime(dist.name) or (is_vendor(dist.name) and "rocm" in f"{dist.name} {version}")
            trace = of_rocm and build.backend != "rocm"
        if trace:
            traces.append(f"{dist.name} {version}")
    if traces:
        yield Finding(
            "torch-replaced",
            "error",
            f"torch has been replaced: its files are {build.version} ({build.backend}), "
            f"beside {traces[0]} of the earlier build",
            context.restore_hint(context.right_build_hint()),
            "\n".join([*traces[:6], f"in {site}"]),
        )


def shared_folders(context: CheckContext) -> Iterator[Finding]:
    """Two distributions that own one folder."""
    owners: dict[tuple[Path, str], dict[Distribution, str]] = defaultdict(dict)
    for dist in context.environment.all_distributions:
        for file, digest in _OWNED.findall("\n" + dist.text("RECORD")):
            owners[dist.folder.parent, os.path.dirname(file) if file.endswith(".py") else file][dist] = digest
        if dist.name in TRITON_NAMES:
            owners[dist.folder.parent, "triton"].setdefault(dist, "")
    reported = set()
    for (site, folder), digests in owners.items():
        if len(digests) < 2 or folder in _NOT_PACKAGES or frozenset(digests) in reported:
            continue
        key = any(_is_key(dist.name) for dist in digests)
        if not key and len(set(digests.values())) == 1:
            continue  # The same file twice, as in a namespace package.
        reported.add(frozenset(digests))
        names = sorted({dist.name for dist in digests})
        by_hand = f"`{context.pip('uninstall', '-y', *names)}`, until none is left; then install only one again"
        yield Finding(
            "folder-clash",
            "error" if key else "note",
            f"{' and '.join(f'{dist.name} {dist.version}' for dist in digests)} own the same `{folder}`, "
            "so the later one overwrote the other's files",
            context.restore_hint(by_hand) if key else by_hand,
            f"in {site}",
        )


def missing_files(context: CheckContext) -> Iterator[Finding]:
    """Code that a key package's RECORD lists and the disk lacks."""
    listing = cache(lambda folder: frozenset(names_in(folder)))
    environment = context.environment
    for dist in environment.installed.values():
        if not _is_key(dist.name) or (environment.receipt and dist.name in environment.receipt.versions()):
            continue  # The `receipt` check covers what torchrig installed.
        site = dist.folder.parent
        # Images are often slimmed by deleting headers, tests and documents.
        code = (file.rpartition("/") for file in dist.record() if _CODE.search(file) and not file.startswith(".."))
        gone = [
            f"{folder}/{name}"
            for folder, _, name in code
            if name not in listing(f"{site}/{folder}") and not re.search(r"/tests?(/|$)", folder)
        ]
        if dist.name == "torch" and not gone and "torch" not in environment.origins:
            gone = ["torch/__init__.py"]
        if gone:
            yield Finding(
                "files-missing",
                "error",
                f"{len(gone)} file(s) of {dist.name} {dist.version} are gone, "
                "as after an interrupted install or the removal of a package that shared its folder",
                context.restore_hint(_reinstall(context, dist)),
                "\n".join([*gone[:5], f"in {site}"]),
            )
