"""The sections, needed libraries and symbols of a Windows library."""

import pefile

from torchrig.audit.code import Bytes, Damaged

_IMPORTS, _EXPORTS = (pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{name}"] for name in ("IMPORT", "EXPORT"))
_LARGEST_EXPORTS = 64 << 20


class Pe:
    def __init__(self, data: Bytes) -> None:
        self._data, self._file = data, pefile.PE(data=data, fast_load=True)
        if len(self._file.sections) < self._file.FILE_HEADER.NumberOfSections:
            raise Damaged("its table of sections is broken")
        self.sections: dict[str, tuple[int, int]] = {}
        for section in self._file.sections:
            start, size = section.PointerToRawData, min(section.SizeOfRawData, section.Misc_VirtualSize or 1 << 32)
            if start + size > len(data):
                raise Damaged("a section runs past the end of the file")
            self.sections[section.Name.rstrip(b"\0").decode("ascii", "replace")] = (start, start + size)

    def needed(self) -> list[str]:
        """Windows ignores case, so names are in lower case."""
        self._file.parse_data_directories([_IMPORTS], import_dllnames_only=True)
        entries = getattr(self._file, "DIRECTORY_ENTRY_IMPORT", ())
        return [entry.dll.decode("ascii", "replace").lower() for entry in entries]

    def imports(self) -> dict[str, list[str]]:
        """By library. pefile cuts very long names short, and those are left out."""
        self._file.parse_data_directories([_IMPORTS])
        return {
            entry.dll.decode("ascii", "replace").lower(): [
                symbol.name.decode("ascii", "replace")
                for symbol in entry.imports
                if symbol.name and len(symbol.name) < pefile.MAX_IMPORT_NAME_LENGTH
            ]
            for entry in getattr(self._file, "DIRECTORY_ENTRY_IMPORT", ())
        }

    def exports(self) -> list[str]:
        """pefile stops at 8,192 symbols, far short of torch's, so their directory is split into names."""
        directory = self._file.OPTIONAL_HEADER.DATA_DIRECTORY[_EXPORTS]
        start = self._file.get_offset_from_rva(directory.VirtualAddress) if directory.Size else 0
        return self._data[start : start + min(directory.Size, _LARGEST_EXPORTS)].decode("ascii", "replace").split("\0")
