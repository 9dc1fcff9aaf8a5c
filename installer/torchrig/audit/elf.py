"""The sections, needed libraries and symbols of a Linux library."""

import io
import struct
from collections.abc import Iterable, Iterator
from typing import Any

from elftools.elf.enums import ENUM_D_TAG
from elftools.elf.structs import ELFStructs

from torchrig.audit.code import Bytes, Damaged

# pyelftools reads the headers. It takes seconds over torch's 100,000 symbols, so the two flat tables are read here.
_DYNAMIC, _SYMBOL = struct.Struct("<qQ"), struct.Struct("<IBxH16x")
_GLOBAL = 1
_MOST_SECTIONS, _MOST_TAGS, _MOST_SYMBOLS = 4096, 1024, 2_000_000
_MOST_FOLDERS = 128
_MOST_NAME_BYTES = 256 << 20

_STRUCTS: Any = ELFStructs(little_endian=True, elfclass=64)
_STRUCTS.create_basic_structs()
_STRUCTS.create_advanced_structs()


class Elf:
    def __init__(self, data: Bytes) -> None:
        self._data = data
        header = _STRUCTS.Elf_Ehdr.parse(data[:64])
        size, count = _STRUCTS.Elf_Shdr.sizeof(), header.e_shnum
        if count > _MOST_SECTIONS or header.e_shoff + size * count > len(data):
            raise Damaged("it ends before its table of sections does")
        table = io.BytesIO(data[header.e_shoff : header.e_shoff + size * count])
        self._headers = [_STRUCTS.Elf_Shdr.parse_stream(table) for _ in range(count)]
        stored = [each for each in self._headers if each.sh_type not in ("SHT_NOBITS", "SHT_NULL")]
        names = self._names(self._headers[header.e_shstrndx], (each.sh_name for each in stored)) if stored else ()
        self.sections = {name: self._span(each) for name, each in zip(names, stored, strict=True)}

    def needed(self) -> list[str]:
        return self._tagged("DT_NEEDED")

    def soname(self) -> str:
        return next(iter(self._tagged("DT_SONAME")), "")

    def search_path(self) -> list[str]:
        return ":".join(self._tagged("DT_RPATH", "DT_RUNPATH")).split(":", _MOST_FOLDERS)[:_MOST_FOLDERS]

    def mentions(self, *words: bytes) -> bool:
        """Whether some symbol's name may hold one of these, which is far quicker to learn than the names."""
        start, end = self.sections.get(".dynstr", (0, 0))
        return any(self._data.find(word, start, end) >= 0 for word in words)

    def imports(self) -> list[str]:
        """Weak symbols are left out, since a library loads without them."""
        symbols, strings = self._table("SHT_DYNSYM", _SYMBOL, _MOST_SYMBOLS)
        return self._names(strings, (name for name, info, section in symbols if not section and info >> 4 == _GLOBAL))

    def exports(self) -> list[str]:
        symbols, strings = self._table("SHT_DYNSYM", _SYMBOL, _MOST_SYMBOLS)
        return self._names(strings, (name for name, _, section in symbols if section))

    def _tagged(self, *tags: str) -> list[str]:
        entries, strings = self._table("SHT_DYNAMIC", _DYNAMIC, _MOST_TAGS)
        wanted = [ENUM_D_TAG[tag] for tag in tags]
        return self._names(strings, (value for tag, value in entries if tag in wanted))

    def _span(self, section: Any) -> tuple[int, int]:
        if section.sh_offset + section.sh_size > len(self._data):
            raise Damaged("a section runs past the end of the file")
        return section.sh_offset, section.sh_offset + section.sh_size

    def _table(self, kind: str, row: struct.Struct, most: int) -> tuple[Iterator[tuple[Any, ...]], Any]:
        """A section's rows, and the header of the strings that they refer to."""
        section = next((each for each in self._headers if each.sh_type == kind), None)
        if section is None:
            return iter(()), None
        start, end = self._span(section)
        return row.iter_unpack(self._data[start : min(end, start + row.size * most)]), self._headers[section.sh_link]

    def _names(self, strings: Any, offsets: Iterable[int]) -> list[str]:
        start, end = self._span(strings) if strings else (0, 0)
        names, total = [], 0
        for offset in offsets:
            stop = self._data.find(b"\0", min(start + offset, end), end)
            total += stop - start - offset
            if stop < 0 or total > _MOST_NAME_BYTES:
                raise Damaged("a name runs past its table")
            names.append(self._data[start + offset : stop].decode("ascii", "replace"))
        return names
