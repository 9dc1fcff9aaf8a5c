"""The manifest format: everything the installer knows about a component."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from torchrig.base import paths, yamlfile
from torchrig.base.errors import InputError
from torchrig.base.files import sha256_of
from torchrig.components import MANIFEST_FILE
from torchrig.dist import layers
from torchrig.dist.links import Link
from torchrig.locks.header import digest_of
from torchrig.prove import known_checks
from torchrig.recipes.schema import Line, PackageName, Pin, Platform, VariableName

_DEFAULT_CHECK = "check.py"


def _requirement(text: str) -> str:
    requirement = Requirement(text)
    if requirement.url:
        raise ValueError("a lock names no URL; put the file in a find-links folder and ask for it by name")
    if layers.is_vendor(requirement.name):
        raise ValueError(f"{requirement.name} comes from the recipe's vendor layer; leave it out")
    return str(requirement)


PlainRequirement = Annotated[str, AfterValidator(_requirement)]
Word = Annotated[str, StringConstraints(pattern=r"^\w[\w./+-]*$")]


class _ManifestSection(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class SourceSpec(_ManifestSection):
    """Either `file` with `sha256`, or `git` with `commit`."""

    file: Annotated[str, StringConstraints(pattern=r"^\w[\w.+!-]*\.(whl|tar\.gz|zip)$")] | None = None
    sha256: Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{64}$", to_lower=True)] | None = None
    url: Line | None = None  # The URL or folder that holds `file`; without it, the user's package index.
    git: Line | None = None
    commit: Annotated[str, StringConstraints(pattern=r"^[0-9a-fA-F]{40}$", to_lower=True)] | None = None
    submodules: tuple[Word, ...] | None = None  # None stands for all of them.
    tags: tuple[Word, ...] = ()  # For a project that reads its version from git's tags.


class BuildSpec(_ManifestSection):
    needs: tuple[Literal["compiler", "cuda", "rocm", "same-rocm"], ...] = ()
    requirements: tuple[PlainRequirement, ...] = ()
    env: dict[VariableName, str] = {}
    env_with_rocm: dict[VariableName, str] = {}  # Added where torch is a ROCm build and ROCm is installed.
    steps: tuple[Annotated[tuple[str, ...], Field(min_length=1)], ...] = ()
    gb_per_job: float = Field(default=2, gt=0, allow_inf_nan=False)
    hours: int = Field(default=0, ge=0)  # Above 0 the build is a long one, and this is its Slurm job's time limit.


class ManifestSpec(_ManifestSection):
    format: Literal["1"] = "1"
    description: str = ""
    package: Annotated[PackageName, AfterValidator(lambda name: layers.normalize(Requirement(name).name))]
    version: Pin
    backends: tuple[Literal["cpu", "cuda", "rocm", "mps"], ...] = ()  # Empty: any.
    platforms: tuple[Platform, ...] = ()
    source: SourceSpec
    patches: tuple[Line, ...] = ()
    requirements: tuple[PlainRequirement, ...] = ()
    overrides: dict[PackageName, Annotated[str, AfterValidator(lambda text: str(SpecifierSet(text)))] | None] = {}
    build: BuildSpec = BuildSpec()
    check: Line = _DEFAULT_CHECK


@dataclass(frozen=True)
class Manifest:
    folder: Path
    spec: ManifestSpec

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def package(self) -> str:
        return self.spec.package

    @property
    def check(self) -> Path:
        own, known = self.folder / self.spec.check, known_checks.load().get(self.package)
        return known.path if known and self.spec.check == _DEFAULT_CHECK and not own.is_file() else own

    @property
    def patches(self) -> list[Path]:
        return [self.folder / name for name in self.spec.patches]

    @property
    def prebuilt(self) -> bool:
        return (self.spec.source.file or "").endswith(".whl")

    @property
    def origin(self) -> str:
        source = self.spec.source
        return f"{source.git}@{source.commit}" if source.git else str(source.file)

    def located(self, location: str) -> str:
        """A URL as it stands; a path made relative to the manifest."""
        remote = "://" in location or "@" in location.partition(":")[0]
        return location if remote else str(paths.absolute(self.folder / Path(location).expanduser()))

    def requirements_digest(self) -> str:
        return digest_of([self.package, sorted(self.spec.requirements), sorted(self.spec.build.requirements)])

    def wheel_digest(self) -> str:
        """Everything in the manifest that shapes the wheel. Where the source is fetched from does not."""
        source = self.spec.source.model_dump(exclude={"url", "git"})
        build = self.spec.build.model_dump(include={"requirements", "env", "steps"})
        return digest_of([source, build, self.spec.overrides, list(map(sha256_of, self.patches))])

    def digest(self) -> str:
        """Changes whenever installing it again could give another result."""
        return digest_of([self.wheel_digest(), self.requirements_digest(), self.spec.version, sha256_of(self.check)])


def load(folder: Path) -> Manifest:
    document = yamlfile.load(folder / MANIFEST_FILE, "component manifest")
    manifest = Manifest(folder, yamlfile.validate(ManifestSpec, document, "bad-manifest"))
    spec, source = manifest.spec, manifest.spec.source

    def refuse(key: str, problem: str, hint: str) -> InputError:
        return InputError("bad-manifest", f"{document.place((key,))}: {problem}", hint)

    pinned = {name for name in ("file", "sha256", "git", "commit") if getattr(source, name)}
    if pinned not in ({"file", "sha256"}, {"git", "commit"}):
        raise refuse("source", "the source is not pinned", "give either `file` and `sha256`, or `git` and `commit`")
    if layers.is_vendor(spec.package):
        raise refuse("package", f"{spec.package} belongs to the vendor layer", "set it in the recipe instead")
    if source.file and not Link.parse(source.file, source.file) and manifest.prebuilt:
        raise refuse("source", f"{source.file} is not a wheel's name", "keep the name that it was built with")
    if manifest.prebuilt and (spec.patches or spec.build != BuildSpec()):
        raise refuse("source", "a wheel cannot be patched or built", "pin the source archive instead")
    for key, path in (("check", manifest.check), *(("patches", patch) for patch in manifest.patches)):
        if not path.is_file():
            raise refuse(key, f"there is no file {path}", "add it, or correct its name in the manifest")
    return manifest
