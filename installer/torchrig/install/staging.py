"""Installs additions beside a generation, where they can be looked at before any file enters it.

The staging environment holds only the metadata of what is installed. uv therefore counts all of that as
present, wherever it came from, while a vendor pre-release can pass as its release and the vendor's triton as
`triton`. What uv really installs there is exactly what has to be added or replaced.
"""

from __future__ import annotations

import hashlib
import os
import re
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from torchrig import distributions, layers
from torchrig.distributions import Distribution
from torchrig.install import guard
from torchrig.install.draft import create_venv
from torchrig.install.job import Job
from torchrig.process import Finished
from torchrig.requirements.triage import as_release
from torchrig.sources.uv import Uv
from torchrig.store.generation import Generation
from torchrig.store.receipt import ADOPTED, BY_HAND, Receipt

# In a build environment, a stand-in for torch puts the real generation on the path instead.
_REACH_GENERATION = (
    "import os, sys; sys.path.extend(filter(None, os.environ.get('TORCHRIG_BUILD_PATH', '').split(os.pathsep)))\n"
)


@dataclass
class Staging:
    job: Job
    area: Generation  # The scratch environment.
    base: Generation  # What it stands for.
    receipt: Receipt
    builds: dict[str, str]  # The protected names, at the versions that the resolver sees.

    @property
    def uv(self) -> Uv:
        return uv_for(self.job, self.receipt)

    def staged(self) -> dict[str, Distribution]:
        return distributions.installed([self.area.site_packages])

    def install(self, lines: Sequence[str], constraints: Sequence[str], *options: str) -> Finished:
        folder = self.area.path
        pinned = [f"{name}=={version}" for name, version in self.builds.items()]
        for name, content in (("wanted.txt", lines), ("constraints.txt", [*pinned, *constraints])):
            (folder / name).write_text("\n".join(content) + "\n", encoding="utf-8")
        # uv splits these arguments at spaces, and takes URLs.
        arguments = ["pip", "install", "--python", str(self.area.python), "-r", str(folder / "wanted.txt")]
        arguments += ["-c", (folder / "constraints.txt").as_uri(), "-b", (folder / "build.txt").as_uri()]
        arguments += ["--index-strategy", "unsafe-best-match", *options]
        sites = os.pathsep.join(map(str, self.base.site_folders(self.receipt)))
        env = {"TORCHRIG_BUILD_PATH": sites, "PYTHONDONTWRITEBYTECODE": "1"}
        finished = self.uv.run(arguments, user_sources=True, env=env)
        if not finished.ok and re.search(r"No module named '(torch|numpy)'", finished.stderr):
            # Its setup.py imports torch without declaring it, as flash-attn's does.
            named = re.search(r"Failed to (?:download and )?build `([\w.-]+)(?:==| @)", finished.stderr)
            retry = ["--no-build-isolation-package", named[1]] if named else ["--no-build-isolation"]
            if retry[-1] not in options:
                return self.install(lines, constraints, *options, *retry)
        (folder / "wanted.txt").unlink()  # It may hold an index's password.
        return finished


def uv_for(job: Job, receipt: Receipt) -> Uv:
    """uv does not know that a wheel depends on the torch it was built against, so each torch has its own cache."""
    torch = f"{receipt.torch} {(receipt.adopted or {}).get('python')}"
    return Uv(job.cache / f"uv-{hashlib.sha256(torch.encode()).hexdigest()[:8]}", job.uv.sources)


def prepare(job: Job, folder: Path, base: Generation, receipt: Receipt, offered: Mapping[str, str]) -> Staging:
    """`offered` names the companions that the vendor has, and that are fetched if anything turns out to need them."""
    area = Generation(folder)
    create_venv(job, folder, receipt.base_python)
    site = area.site_packages
    (site / "generation.pth").write_text(_REACH_GENERATION, encoding="utf-8")
    protected = {package.name: package.version for package in receipt.packages if package.layer != "ordinary"}
    if triton := next((protected[name] for name in layers.TRITON_NAMES if name in protected), None):
        protected = dict.fromkeys(layers.TRITON_NAMES, triton) | protected
    builds = {name: as_release(version) for name, version in {**offered, **protected}.items()}

    installed = distributions.installed(base.site_folders(receipt))
    sources = {package.name: package.source for package in receipt.packages}
    for name, dist in installed.items():
        # What someone else installed may be inconsistent already; mending that is not this command's job.
        foreign = sources.get(name, ADOPTED) in (ADOPTED, BY_HAND)
        ignored = {*receipt.waived.get(name, ()), *(builds if foreign or name in builds else ())}
        requires = [
            f"Requires-Dist: {text}\n"
            for text in dist.requires()
            if _binds(text, ignored, installed if foreign else None)
        ]
        extras = [f"Provides-Extra: {extra}\n" for extra in dist.headers("Provides-Extra")]
        guard.write_metadata(site, name, builds.get(name, dist.version), "".join(requires + extras))
    for name in builds.keys() - installed.keys():
        guard.write_metadata(site, name, builds[name])

    stand_ins = [name for name in (*layers.TORCH_FAMILY, "triton") if name in protected]
    build_constraints = "".join(f"{name} @ {_stand_in(job, name, builds[name]).as_uri()}\n" for name in stand_ins)
    (folder / "build.txt").write_text(build_constraints, encoding="utf-8")
    return Staging(job, area, base, receipt, builds)


def _binds(text: str, ignored: set[str], only_if_met_by: Mapping[str, Distribution] | None) -> bool:
    try:
        requirement = Requirement(text)
    except InvalidRequirement:
        return False
    name = layers.normalize(requirement.name)
    if name in ignored:
        return False
    if only_if_met_by is None or "extra ==" in str(requirement.marker):
        return True
    return name in only_if_met_by and requirement.specifier.contains(only_if_met_by[name].version, prereleases=True)


def _stand_in(job: Job, name: str, version: str) -> Path:
    """A wheel that a build can require in torch's place, and that leads it to the real one."""
    wheel = job.cache / "stand-ins" / f"{name}-{version}-py3-none-any.whl"
    if not wheel.exists():
        write_wheel(wheel, files={f"{name}-stand-in.pth": _REACH_GENERATION})
    return wheel


def write_wheel(wheel: Path, *, files: dict[str, str] | None = None, metadata: dict[str, str] | None = None) -> None:
    """Write a small wheel whose name and version are those of its file name."""
    name, version = wheel.name.split("-")[:2]
    info = f"{name}-{version}.dist-info"
    described = guard.minimal_metadata(name, version) | (metadata or {})
    content = (files or {}) | {f"{info}/{filename}": text for filename, text in described.items()}
    content[f"{info}/RECORD"] = "".join(f"{path},,\n" for path in (*content, f"{info}/RECORD"))
    wheel.parent.mkdir(parents=True, exist_ok=True)
    unfinished = wheel.with_suffix(f".{os.getpid()}.tmp")
    with zipfile.ZipFile(unfinished, "w") as archive:
        for path, text in content.items():
            archive.writestr(path, text)
    unfinished.replace(wheel)
