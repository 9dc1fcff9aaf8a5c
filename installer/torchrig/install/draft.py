"""A generation while it is being built."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from torchrig.base.errors import RigError
from torchrig.base.files import any_length, link_or_copy, remove_tree
from torchrig.dist.distributions import Distribution
from torchrig.dist.package import Package
from torchrig.install.context import Context
from torchrig.plan.plan import Plan
from torchrig.store import cleanup, fingerprint
from torchrig.store.fingerprint import Fingerprint
from torchrig.store.generation import Generation
from torchrig.store.previous import Previous
from torchrig.store.receipt import Receipt


@dataclass
class Draft:
    context: Context
    plan: Plan
    generation: Generation
    receipt: Receipt  # The plan's, replaced by a fuller one as the steps learn more.
    fingerprints: dict[str, Fingerprint] = field(default_factory=dict)
    compiled_early: dict[str, Path] = field(default_factory=dict)  # The packages that have bytecode in that folder.
    venv_files: list[Path] = field(default_factory=list)
    prefix_files: dict[Path, str] = field(default_factory=dict)  # The env files for the top of the prefix.

    @property
    def previous(self) -> Previous | None:
        return self.plan.previous

    def note(self, *packages: Package) -> None:
        """Put packages into the receipt, in place of any of the same name."""
        by_name = {package.name: package for package in (*self.receipt.packages, *packages)}
        self.receipt = replace(self.receipt, packages=list(by_name.values()))

    def record(self, name: str, taken: Fingerprint) -> None:
        self.fingerprints[name] = taken
        taken.write(fingerprint.location(self.generation, name))

    def protected(self) -> dict[str, Fingerprint]:
        """The fingerprints of the vendor layer and the components that lie in this generation."""
        names = (package.name for package in self.receipt.packages if package.layer != "ordinary")
        return {name: taken for name in names if (taken := self.fingerprints.get(name)) and not taken.root}

    def files_of_others(self, name: str) -> set[str]:
        """Wheels share files: a stray tests/__init__.py, or all of cv2."""
        others = (taken for other, taken in self.fingerprints.items() if other != name and not taken.root)
        return {path for taken in others for path in taken.files}

    def take_out(self, distribution: Distribution) -> None:
        site = self.generation.site_packages
        own = distribution.record().keys() - self.files_of_others(distribution.name)
        inside = (path for path in own if _is_inside(site / path, self.generation.path))
        folders: set[Path] = set()
        for path in inside:
            (site / path).unlink(missing_ok=True)
            if not path.startswith(".."):
                folders.update((site / path).parents)
        for folder in sorted(folders - {site, *site.parents}, reverse=True):
            # A folder that is left with bytecode alone would still import, as a namespace package.
            if folder.is_dir() and set(os.listdir(folder)) <= {"__pycache__"}:
                remove_tree(folder)
        remove_tree(distribution.folder)
        self.fingerprints.pop(distribution.name, None)
        fingerprint.location(self.generation, distribution.name).unlink(missing_ok=True)


def _is_inside(path: Path, folder: Path) -> bool:
    return Path(os.path.normpath(path)).is_relative_to(folder)


def link_files(paths: Iterable[str], source: Path, destination: Path, *, overwrite: bool = False) -> None:
    """Hard-link files, given by their paths from one site folder, into another."""
    made: set[str] = set()
    source_base, destination_base = f"{source}/", f"{destination}/"
    for path in paths:
        if (folder := path.rpartition("/")[0]) not in made:
            os.makedirs(any_length(os.path.normpath(destination_base + folder)), exist_ok=True)
            made.add(folder)
        try:
            link_or_copy(source_base + path, destination_base + path)
        except FileExistsError:  # Wheels share files, such as a namespace's __init__.py.
            if overwrite:
                os.unlink(any_length(destination_base + path))
                link_or_copy(source_base + path, destination_base + path)


def create_venv(context: Context, folder: Path, python: str) -> None:
    # Relocatable scripts find their Python beside them, so the next generation can link them as they are.
    arguments = ["venv", "--quiet", "--no-project", "--relocatable", "--allow-existing", "--python", python]
    context.uv.require(f"make a virtual environment from {python}", [*arguments, folder])


@contextmanager
def start(context: Context, plan: Plan) -> Iterator[Draft]:
    """An empty generation at its final path. It is deleted again unless it gets its receipt."""
    prefix = context.prefix
    generation = prefix.generation(prefix.next_number())
    cleanup.delete_unfinished(prefix)
    try:
        generation.own_files.mkdir(parents=True)
        create_venv(context, generation.path, plan.receipt.base_python)
        generation.in_use_file.touch()
        yield Draft(context, plan, generation, replace(plan.receipt, prefix=str(prefix.path)))
    except BaseException:
        with suppress(OSError, RigError):  # The first error is the one to report.
            cleanup.delete_unfinished(prefix)
        raise
