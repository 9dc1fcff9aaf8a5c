"""What one file holds and needs, whatever its format."""

import mmap
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from torchrig.audit import fatbin, kpack, offload
from torchrig.audit.code import Bytes, Container, Damaged

TORCH_LIBRARY = re.compile(r"(lib)?(c10|torch)(_(cpu|cuda|hip|xpu|python|cuda_cu|cuda_cpp))?\.(so|dll)")
_TORCH_SYMBOL = re.compile(r"_Z(T[VIS])?NK?(3c10|2at|5torch|6caffe2)|aoti_torch_")
_TORCH_WORDS = (b"3c10", b"N2at", b"K2at", b"5torch", b"aoti_torch_")
# Each is named as in ELF, then as in PE, which allows eight characters.
_CUDA, _HIP, _KPACK = (".nv_fatbin", ".nv_fatb"), (".hip_fatbin", ".hip_fat"), (".rocm_kpack_ref", ".kpackrf")
_ELF64, _PE = b"\x7fELF\2\1", b"MZ"
# No GPU build of torch loads these: 32-bit or big-endian ELF, Mach-O, archives, and linker scripts, which are text.
_NOT_READ = re.compile(rb"\x7fELF(\x01|\x02\x02)|[\xcf\xce]\xfa\xed\xfe|\xca\xfe\xba\xbe|!<arch>|[\t\n\r -~]*\Z")


@dataclass(frozen=True)
class Binary:
    path: str  # Within its package, with forward slashes.
    containers: tuple[Container, ...] = ()
    archives: tuple[str, ...] = ()  # Where AMD's tools have moved its kernels to.
    needed: tuple[str, ...] = ()
    torch_symbols: tuple[str, ...] = ()  # Those that it takes from torch.
    soname: str = ""
    search_path: tuple[str, ...] = ()
    windows: bool = False
    damage: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def links_torch(self) -> bool:
        return bool(self.torch_symbols) or any(map(TORCH_LIBRARY.fullmatch, self.needed))

    @property
    def kernels(self) -> list[Container]:
        return [container for container in self.containers if not container.hollow]


@contextmanager
def _as_damage() -> Iterator[None]:
    """The libraries that read these formats raise errors of many types on bad input, and document few."""
    try:
        yield
    except (Damaged, ImportError):
        raise
    except Exception as error:
        raise Damaged(f"its headers make no sense ({type(error).__name__})") from error


def read(path: str, data: Bytes) -> Binary:
    """Raises Damaged."""
    start = data[:256]
    with _as_damage():
        if start.startswith(kpack.MAGIC):
            return Binary(path, (kpack.archive(data),))
        if start.startswith(_ELF64):
            return _from_elf(path, data)
        if start.startswith(_PE):
            return _from_pe(path, data)
    if _NOT_READ.match(start):
        return Binary(path)
    raise Damaged("it does not begin as a library does")


def exports(data: Bytes) -> list[str]:
    """Raises Damaged."""
    with _as_damage():
        if data[:2] == _PE:
            from torchrig.audit.pe import Pe

            return Pe(data).exports()
        from torchrig.audit.elf import Elf

        return Elf(data).exports()


def _from_elf(path: str, data: Bytes) -> Binary:
    from torchrig.audit.elf import Elf

    elf = Elf(data)
    containers, archives = _device_code(data, elf.sections)
    symbols = tuple(filter(_TORCH_SYMBOL.match, elf.imports())) if elf.mentions(*_TORCH_WORDS) else ()
    return Binary(path, containers, archives, tuple(elf.needed()), symbols, elf.soname(), tuple(elf.search_path()))


def _from_pe(path: str, data: Bytes) -> Binary:
    from torchrig.audit.pe import Pe

    pe = Pe(data)
    containers, archives = _device_code(data, pe.sections)
    needed = tuple(pe.needed())
    imports = pe.imports() if any(map(TORCH_LIBRARY.fullmatch, needed)) else {}
    symbols = tuple(name for library, names in imports.items() if TORCH_LIBRARY.fullmatch(library) for name in names)
    return Binary(path, containers, archives, needed, symbols, windows=True)


def _device_code(data: Bytes, sections: dict[str, tuple[int, int]]) -> tuple[tuple[Container, ...], tuple[str, ...]]:
    cuda, hip, marker = (next(filter(None, map(sections.get, names)), None) for names in (_CUDA, _HIP, _KPACK))
    with _without_reading_ahead(data):
        containers = tuple(fatbin.containers(data, *cuda)) if cuda else ()
        if marker:  # The HIP section is still listed, but has been emptied.
            return containers, kpack.search_paths(data, *marker)
        return containers + (tuple(offload.containers(data, *hip)) if hip else ()), ()


@contextmanager
def _without_reading_ahead(data: Bytes) -> Iterator[None]:
    """Only the headers of device code are read, and the system would fetch the gigabytes between them."""
    if isinstance(data, bytes) or not hasattr(mmap, "MADV_RANDOM"):
        yield
        return
    data.madvise(mmap.MADV_RANDOM)
    yield
    data.madvise(mmap.MADV_NORMAL)
