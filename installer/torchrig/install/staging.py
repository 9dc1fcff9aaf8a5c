"""Installs additions beside a generation, where they can be looked at before any file enters it.

The staging environment holds only the metadata of what is installed. uv therefore counts all of that as
present, wherever it came from, while a vendor pre-release can pass as its release and the vendor's triton as
`triton`. What uv really installs there is exactly what has to be added or replaced.
"""

from __future__ import annotations

import hashlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement

from torchrig import distributions, layers
from torchrig.distributions import Distribution
from torchrig.install import stand_ins
from torchrig.install.draft import create_venv
from torchrig.install.job import Job
from torchrig.process import Finished
from torchrig.requirements.triage import as_release
from torchrig.sources.uv import Uv
from torchrig.store.generation import Generation
from torchrig.store.receipt import ADOPTED, BY_HAND, Receipt

# What an installed package asked for by URL is installed too, and uv takes no URL from a stand-in.
_URL = re.compile(r"@\s*\w[\w+]*:\S+")


@dataclass
class Staging:
    job: Job
    area: Generation  # The scratch environment.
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
        finished = self.uv.run(arguments, user_sources=True, env=index_of(lines))
        if not finished.ok and re.search(r"No module named '(torch|numpy)'", finished.stderr):
            # Its setup.py imports torch without declaring it, as flash-attn's does.
            named = re.search(r"Failed to (?:download and )?build `([\w.-]+)(?:==| @)", finished.stderr)
            retry = ["--no-build-isolation-package", named[1]] if named else ["--no-build-isolation"]
            if retry[-1] not in options:
                return self.install(lines, constraints, *options, *retry)
        (folder / "wanted.txt").unlink()  # It may hold an index's password.
        return finished


def index_of(lines: Sequence[str]) -> dict[str, str]:
    """As with pip, a file's --index-url replaces the configured one. uv would ignore the file's."""
    indexes = [line.partition(" ")[2] for line in lines if line.startswith("--index-url ")]
    return {"UV_DEFAULT_INDEX": indexes[-1]} if indexes else {}


def uv_for(job: Job, receipt: Receipt) -> Uv:
    """uv does not know that a wheel depends on the torch it was built against, so each torch has its own cache."""
    torch = f"{receipt.torch} {(receipt.adopted or {}).get('python')}"
    return Uv(job.cache / f"uv-{hashlib.sha256(torch.encode()).hexdigest()[:8]}", job.uv.sources)


def prepare(job: Job, folder: Path, base: Generation, receipt: Receipt, offered: Mapping[str, str]) -> Staging:
    """`offered` names the companions that the vendor has, and that are fetched if anything turns out to need them."""
    area = Generation(folder)
    create_venv(job, folder, receipt.base_python)
    site = area.site_packages
    # For a build without isolation.
    (site / "generation.pth").write_text(stand_ins.path_file(base.site_folders(receipt)), encoding="ascii")
    stand_ins.write_build_constraints(folder / "build.txt", receipt, base.site_folders(receipt))
    builds = {name: as_release(version) for name, version in offered.items()} | stand_ins.protected_releases(receipt)

    installed = distributions.installed(base.site_folders(receipt))
    sources = {package.name: package.source for package in receipt.packages}
    for name, dist in installed.items():
        # What someone else installed may be inconsistent already; mending that is not this command's job.
        foreign = sources.get(name, ADOPTED) in (ADOPTED, BY_HAND)
        ignored = {*receipt.waived.get(name, ()), *(builds if foreign or name in builds else ())}
        requires = [
            f"Requires-Dist: {_URL.sub('', text)}\n"
            for text in dist.requires()
            if _binds(text, ignored, installed if foreign else None)
        ]
        extras = [f"Provides-Extra: {extra}\n" for extra in dist.headers("Provides-Extra")]
        # In a build without isolation this metadata hides the real one, and setuptools finds its commands by these.
        files = {"entry_points.txt": points} if (points := dist.text("entry_points.txt")) else {}
        stand_ins.write_metadata(site, name, builds.get(name, dist.version), "".join(requires + extras), files)
    for name in builds.keys() - installed.keys():
        stand_ins.write_metadata(site, name, builds[name])
    return Staging(job, area, receipt, builds)


def _binds(text: str, ignored: set[str], only_if_met_by: Mapping[str, Distribution] | None) -> bool:
    if not ignored and only_if_met_by is None:
        return True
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
