"""Whether a vendor's build meets a requirement. The rules are pip's, but a pre-release counts as its release."""

import re

from packaging.specifiers import SpecifierSet
from packaging.version import Version


def as_release(version: str | Version) -> str:
    """2.12.0a0+rocm7.13 becomes 2.12.0+rocm7.13. A post-release stays one: to pip, 2.5.0.post1 is not 2.5.0."""
    parsed = Version(str(version))
    release = parsed.base_version + (f".post{parsed.post}" if parsed.post is not None else "")
    return f"{release}+{parsed.local}" if parsed.local else release


def satisfies(version: str | Version, specifier: SpecifierSet) -> bool:
    return any(specifier.contains(form, prereleases=True) for form in (version, as_release(version)))


def meets(version: str, specifier: str) -> bool:
    """Like `satisfies`, whichever build of that version the specifier names."""
    return satisfies(version, SpecifierSet(without_label(specifier)))


def without_label(specifier: str) -> str:
    return re.sub(r"\+[\w.]+", "", specifier)


def exact_pin(specifier: SpecifierSet) -> Version | None:
    pins = (clause.version for clause in specifier if clause.operator in ("==", "===") and "*" not in clause.version)
    return next(map(Version, pins), None)
