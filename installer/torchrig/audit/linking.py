"""Whether a package's libraries would load beside this torch: the libraries and the symbols that they ask for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from torchrig.audit import variants
from torchrig.audit.binary import TORCH_LIBRARY, Binary
from torchrig.audit.contents import Contents
from torchrig.audit.surroundings import Surroundings, file_name

_RUNTIMES = {
    "nvidia": re.compile(r"(lib)?(c10_cuda|cu(dart|blas|blas[Ll]t|dnn|fft|rand|solver|sparse)|nvrtc|nccl)(64_|\.)"),
    "amd": re.compile(r"(lib)?(c10_hip|amdhip64|hip(blas|blaslt|sparse|fft|rand|rtc)|roc(blas|rand)|MIOpen|rccl)[_.]"),
}
# The driver's, which a login node rightly lacks; Python's own; and Windows' names for parts of itself.
_ALWAYS_THERE = re.compile(r"libcuda\.so|libnvidia-|nvcuda\.dll|nvml\.dll|(lib)?python3|(api|ext)-ms-|ld-linux")
_STEM = re.compile(r"\.so(\.\d+)*$|(_\d+)*\.dll$")


@dataclass
class Gaps:
    unmet: list[str] = field(default_factory=list)  # Torch's to supply.
    system: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Linking:
    unmet: tuple[str, ...] = ()
    system: tuple[str, ...] = ()
    broken: tuple[str, ...] = ()  # The libraries that `unmet` keeps from loading.
    hopeless: bool = False  # They include every one that links torch.
    compared: bool = False  # It takes symbols from torch, and each was looked up.


def judge(package: Contents, libraries: Sequence[Binary], around: Surroundings) -> Linking:
    """Only what links torch or holds kernels is judged. Other libraries are often plug-ins that are never loaded."""
    judged = [library for library in libraries if library.links_torch or library.kernels or library.archives]
    if not judged or package.name == "torch":
        return Linking()
    gaps = {library.path: _gaps(library, package, around) for library in judged}
    _inherit(gaps, judged)
    families: dict[str, list[Binary]] = {}
    for library in judged:
        families.setdefault(variants.family(library.path), []).append(library)
    # Of a family, the package loads whichever member it can.
    best = [
        min(reversed(members), key=lambda each: (bool(gaps[each.path].unmet), bool(gaps[each.path].system)))
        for members in families.values()
    ]
    extensions = [library for library in best if library.links_torch]
    return Linking(
        tuple(dict.fromkeys(name for library in best for name in gaps[library.path].unmet)),
        tuple(dict.fromkeys(name for library in best for name in gaps[library.path].system)),
        tuple(library.name for library in best if gaps[library.path].unmet),
        bool(extensions) and all(gaps[library.path].unmet for library in extensions),
        any(library.torch_symbols and _can_compare(library, around) for library in best),
    )


def vendors_of(library: Binary) -> set[str]:
    """Whose runtimes it asks for."""
    return {vendor for vendor, pattern in _RUNTIMES.items() if any(map(pattern.match, library.needed))}


def _inherit(gaps: dict[str, Gaps], libraries: Sequence[Binary]) -> None:
    """A library does not load if one that it needs does not."""
    by_name = {file_name(library.path): gaps[library.path] for library in libraries}
    for library in libraries:
        for name in library.needed:
            if name in by_name and not gaps[library.path].unmet:
                gaps[library.path].unmet = by_name[name].unmet


def _same_system(library: Binary, around: Surroundings) -> bool:
    return ("c10.dll" if library.windows else "libc10.so") in around.torch_libraries


def _can_compare(library: Binary, around: Surroundings) -> bool:
    return _same_system(library, around) and around.torch_symbols is not None


def _gaps(library: Binary, package: Contents, around: Surroundings) -> Gaps:
    gaps, own = Gaps(), set(map(file_name, package.paths))
    for name in library.needed:
        if name in own or _ALWAYS_THERE.match(name):
            continue
        if TORCH_LIBRARY.fullmatch(name):
            if _same_system(library, around) and name not in around.torch_libraries:
                gaps.unmet.append(name)
        elif not (on_system := around.on_system(name, library, package)) and not _is_supplied(name, around):
            if _same_system(library, around) and _is_other_runtime(name, around):
                gaps.unmet.append(name)
            elif on_system is False:
                gaps.system.append(name)
    # The symbols of a missing library would only say the same again.
    if library.torch_symbols and not any(map(TORCH_LIBRARY.fullmatch, gaps.unmet)) and _can_compare(library, around):
        gaps.unmet += _missing_symbols(library, package, around)
    return gaps


def _is_supplied(name: str, around: Surroundings) -> bool:
    if name in around.libraries or name in around.needed_by_torch:
        return True
    # PyTorch's ROCm wheels hold libamdhip64.so, which answers to the name with a version that is written inside it.
    bare = f"{_STEM.sub('', name)}.so"
    place = around.libraries.get(bare)
    return place is not None and place[0].binary(place[1]).soname in (name, bare, "")


def _is_other_runtime(name: str, around: Surroundings) -> bool:
    """Part of another vendor's toolkit than torch's, or of another release of it."""
    vendor = next((vendor for vendor, pattern in _RUNTIMES.items() if pattern.match(name)), None)
    if vendor is None:
        return False
    if around.toolkit is None or around.toolkit[0] != vendor:
        return True
    return _STEM.sub("", name) in {_STEM.sub("", held) for held in (*around.libraries, *around.needed_by_torch)}


def _missing_symbols(library: Binary, package: Contents, around: Surroundings) -> list[str]:
    missing = set(library.torch_symbols) - (around.torch_symbols or set())
    # Any library may define names in torch's namespaces, so those that this one needs are asked too.
    own = {file_name(path): (package, path) for path in package.paths}
    for name in library.needed if missing and not library.windows else ():
        if not TORCH_LIBRARY.fullmatch(name) and (place := own.get(name) or around.libraries.get(name)):
            missing -= set(place[0].exports(place[1]) or ())
    return sorted(missing)
