"""The recipe format. recipes/recipe.schema.json is made from these models."""

from __future__ import annotations

import re
from typing import Annotated, Literal

from packaging.specifiers import SpecifierSet
from packaging.version import InvalidVersion, Version
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints


def _version(text: str) -> str:
    try:
        return str(Version(text.strip().removeprefix("==")))
    except InvalidVersion:
        raise ValueError(f"`{text}` is not an exact version such as 2.5.1+cu121") from None


def _specifier(text: str) -> str:
    """A bare version is an exact pin, and `*` admits any."""
    text = text.strip()
    return "" if text == "*" else str(SpecifierSet(f"=={text}" if text[:1].isdigit() else text))


def _any_release(python: object) -> object:
    """`python: 3.11` means any 3.11, not 3.11.0."""
    return f"{python}.*" if isinstance(python, str) and re.fullmatch(r"(==)?3(\.\d+)?", python) else python


def _arch(text: str) -> str:
    arch = text.strip().lower()
    if not re.fullmatch(r"sm_\d{2,3}|gfx[0-9a-f]{3,4}|apple", arch):
        raise ValueError(f"`{text}` is not a GPU architecture such as sm_86, gfx942 or apple")
    return arch


def _dotted(text: str) -> str:
    if not re.fullmatch(r"\d{1,9}(\.\d{1,9})*", text.strip()):
        raise ValueError(f"`{text}` is not a version such as 525.60.13")
    return text.strip()


def _requirement(line: str) -> str:
    if line.startswith("-") and not line.startswith(("-e ", "--editable ")):
        raise ValueError("an option is not a requirement; write `name @ URL`, `name==version` or `-e PATH`")
    return line


Platform = Literal["linux-x86_64", "linux-aarch64", "windows-x86_64", "macos-aarch64"]
OsName = Literal["linux", "windows", "macos"]
PackageName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$", to_lower=True)]
VariableName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, pattern=r"^[^\r\n]*$")]
Arch = Annotated[str, AfterValidator(_arch)]
Dotted = Annotated[str, AfterValidator(_dotted)]
Pin = Annotated[str, AfterValidator(_version)]
Specifier = Annotated[str, AfterValidator(_specifier)]


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Hardware(_Section):
    archs: tuple[Arch, ...] = Field(default=(), description="GPU architectures that the build has kernels for")
    platform_archs: dict[Platform, tuple[Arch, ...]] = Field(
        default={}, description="In place of `archs`, where a platform's wheels are built for others"
    )
    min_driver: dict[OsName, Dotted] = Field(default={}, description="The build does not run on an older driver")
    known_good_driver: dict[OsName, Dotted] = Field(default={}, description="An older driver earns a warning")
    newest_driver: dict[OsName, Dotted] = Field(
        default={}, description="A later series earns a warning, and another recipe is preferred"
    )
    known_good_kernel: Dotted | None = Field(default=None, description="An older Linux kernel earns a warning")
    priority: int = Field(
        default=0, description="Of the recipes that serve a GPU the highest is chosen; 0 is by name only"
    )


class Vendor(_Section):
    index: Line = Field(description="The only source of the vendor layer: an index URL or a folder")
    packages: dict[PackageName, Pin] = Field(description="torch and its companions, with their local versions")
    companions: dict[PackageName, Pin] = Field(default={}, description="Fetched only when an addition needs one")
    extras: dict[PackageName, tuple[Line, ...]] = Field(
        default={}, description="`{arch}` stands for the GPU's architecture"
    )
    build_env: dict[VariableName, str] = Field(
        default={}, description="For source-only vendor packages; takes `{arch}`"
    )
    channel: Literal["stable", "nightly"] = "stable"
    nightly_index: Line | None = None
    pypi_fallback: bool = Field(
        default=False, description="Take the default index's torch, and say so, if this one fails"
    )


class Variable(_Section):
    value: Annotated[str, StringConstraints(pattern=r"^[^\x00-\x1f]*$")]
    reason: Line
    os: OsName | None = Field(default=None, description="Set it on this OS only")


class KnownFault(_Section):
    """A smoke check that may fail without costing the environment."""

    signature: Line = Field(description="A regular expression that the failure's text must match")
    still_works: Line
    workaround: Line


class Recipe(_Section):
    format: Literal["1"] = "1"
    name: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]*$")]
    extends: Line | None = Field(default=None, description="A shipped recipe's name, or a file relative to this one")
    description: str = ""
    tested: str | None = Field(default=None, description="The real hardware that it has run on; not inherited")
    backend: Literal["cpu", "cuda", "rocm", "mps"]
    platforms: tuple[Platform, ...] = Field(min_length=1)
    python: Annotated[str, BeforeValidator(_any_release), AfterValidator(_specifier)]
    hardware: Hardware = Hardware()
    vendor: Vendor
    packages: dict[PackageName, Specifier] = Field(default={}, description="The ordinary layer's direct requirements")
    requirements: tuple[Annotated[Line, AfterValidator(_requirement)], ...] = Field(
        default=(), description="Further requirement lines, such as `name @ URL`; installed as by `add`"
    )
    reasons: dict[PackageName, Line] = Field(default={}, description="Why a package departs from its shared pin")
    components: tuple[Line, ...] = Field(
        default=(), description="Manifests under vendor/ that are installed by default"
    )
    env: dict[VariableName, Variable] = Field(default={}, description="Set wherever the environment is activated")
    job_env: dict[VariableName, Variable] = Field(default={}, description="Set in Slurm jobs only")
    known_faults: dict[str, KnownFault] = Field(default={}, description="By the name of the smoke check")

    @property
    def torch(self) -> str:
        return self.vendor.packages["torch"]

    def on(self, platform: str) -> Recipe:
        """The recipe with `hardware.archs` as they are on one platform."""
        archs = next((archs for name, archs in self.hardware.platform_archs.items() if name == platform), None)
        if archs is None:
            return self
        return self.model_copy(update={"hardware": self.hardware.model_copy(update={"archs": archs})})
