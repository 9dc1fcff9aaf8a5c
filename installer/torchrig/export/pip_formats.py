"""The formats that pip installs from a list: requirements.txt, environment.yml, a Dockerfile and an Apptainer file."""

from __future__ import annotations

import json
import shlex
from dataclasses import replace

import yaml

from torchrig.activate import quoting
from torchrig.errors import InputError
from torchrig.export.snapshot import Entry, Snapshot
from torchrig.export.templates import render
from torchrig.locks.conda import CHANNEL
from torchrig.redact import redact


def requirement_lines(snapshot: Snapshot, entries: list[Entry]) -> list[list[str]]:
    """The words of each line. Vendor wheels go by URL: a second index could shadow them, or answer 403 for the rest."""
    unhashed = [entry.name for entry in entries if not entry.hashes]
    if unhashed:
        message = f"pip takes hashes for all packages or for none, and there is none for {', '.join(unhashed)}"
        snapshot.warn("export-unhashed", message, "wheels that are named by URL are still checked")
    lines = [[redact(option)] for option in snapshot.receipt.added_sources]
    for entry in entries:
        if entry.editable:
            line = f"-e {entry.url}"
        elif entry.url:
            check = f"#sha256={entry.hashes[0]}" if len(entry.hashes) == 1 and "#" not in entry.url else ""
            line = f"{entry.name} @ {entry.url}{check}"
        else:
            line = f"{entry.name}=={entry.version}"
        lines.append([line, *(f"--hash=sha256:{digest}" for digest in entry.hashes if not unhashed)])
    return lines


def header(snapshot: Snapshot, *usage: str) -> str:
    lines = [f"Exported by torchrig from the recipe {snapshot.receipt.recipe_name}: {snapshot.title}."]
    if snapshot.index:
        lines.append(f"Vendor index: {snapshot.index}")
    return "".join(f"# {quoting.comment(line)}\n" for line in (*lines, *usage))


def before_installing(snapshot: Snapshot) -> list[str]:
    return [f"First set {name}={value}; a vendor package is built." for name, value in snapshot.build_variables.items()]


def _listing(snapshot: Snapshot, entries: list[Entry]) -> str:
    return "".join(" \\\n    ".join(words) + "\n" for words in requirement_lines(snapshot, entries))


def requirements(snapshot: Snapshot) -> str:
    usage = [*before_installing(snapshot), "pip install --no-deps -r THIS_FILE"]
    if snapshot.receipt.adopted:
        message = "the adopted torch and the packages that came with it are left out"
        snapshot.warn("export-adopted", message, f"install this beside torch {snapshot.receipt.torch}")
        usage.insert(0, "torch was adopted and is not listed: install this where it already is.")
    return header(snapshot, *usage) + _listing(snapshot, snapshot.entries())


def conda(snapshot: Snapshot) -> str:
    snapshot.refuse_if_adopted()
    lines = [" ".join(words) for words in requirement_lines(snapshot, snapshot.entries())]
    content = {
        "name": snapshot.receipt.recipe_name,
        "channels": [CHANNEL, "nodefaults"],
        "dependencies": [f"python={snapshot.python}", "pip", {"pip": lines}],
        "variables": snapshot.variables,
    }
    usage = before_installing(snapshot)
    if snapshot.receipt.waived or snapshot.receipt.components or snapshot.stands_in_for_triton:
        usage.append("First set PIP_NO_DEPS=1, or pip may put other builds in place of those listed.")
    text = yaml.safe_dump(content, sort_keys=False, width=2**30)
    return header(snapshot, *usage, "conda env create -f THIS_FILE") + text


def _for_container(snapshot: Snapshot) -> list[Entry]:
    snapshot.refuse_if_adopted()
    if snapshot.receipt.target.os != "linux":
        message = f"a container runs Linux, and this environment is for {snapshot.receipt.platform}"
        raise InputError("export-not-linux", message, "export an environment that was installed on Linux")
    if any("\n" in value or "\r" in value for value in (snapshot.variables | snapshot.build_variables).values()):
        raise InputError("bad-recipe", "a variable of the recipe holds a line break", "put its value on one line")
    # An editable package's folder is gone once the image is built.
    return [replace(entry, editable=False) for entry in snapshot.entries()]


def _docker_word(text: str) -> str:
    return '"' + "".join(f"\\{letter}" if letter in '"\\$' else letter for letter in text) + '"'


def dockerfile(snapshot: Snapshot) -> str:
    entries = _for_container(snapshot)
    paths = (entry.path if entry.path.is_dir() else entry.path.parent for entry in entries if entry.path)
    folders = {f"local{number}": str(folder) for number, folder in enumerate(dict.fromkeys(paths), 1)}
    contexts = [word for name, folder in folders.items() for word in ("--build-context", f"{name}={folder}")]
    devices = {"cuda": "--gpus all ", "rocm": "--device /dev/kfd --device /dev/dri --group-add video "}
    image = snapshot.receipt.recipe_name.lower()
    return render(
        "Dockerfile.j2",
        header=header(
            snapshot,
            shlex.join(["docker", "build", *contexts, "-t", image, "-f", "THIS_FILE", "."]),
            f"docker run {devices.get(snapshot.receipt.backend, '')}-it {image}",
        ),
        python=snapshot.python,
        listing=_listing(snapshot, entries),
        mounts={name: json.dumps(f"target={folder}", ensure_ascii=False) for name, folder in folders.items()},
        build_variables=snapshot.build_variables,
        variables={name: _docker_word(value) for name, value in snapshot.variables.items()},
    )


def apptainer(snapshot: Snapshot) -> str:
    entries = _for_container(snapshot)
    # Each local file is copied to a folder of its own, which is deleted after the install.
    copies = {str(entry.path): f"/opt/local/{entry.name}/{entry.path.name}" for entry in entries if entry.path}
    entries = [
        replace(entry, url=entry.url.replace(entry.path.parent.as_uri(), f"file:///opt/local/{entry.name}", 1))
        if entry.path
        else entry
        for entry in entries
    ]
    flag = {"cuda": "--nv ", "rocm": "--rocm "}.get(snapshot.receipt.backend, "")
    image = f"{snapshot.receipt.recipe_name}.sif"
    return render(
        "apptainer.def.j2",
        header=header(snapshot, f"apptainer build {image} THIS_FILE", f"apptainer exec {flag}{image} python train.py"),
        python=snapshot.python,
        listing=_listing(snapshot, entries),
        copies=copies,
        build_variables=snapshot.build_variables,
        variables=snapshot.variables,
    )
