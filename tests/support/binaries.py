"""Small libraries with device code, laid out as nvcc's, hipcc's and AMD's kpack tools' are. Nothing can load them."""

import struct
import zlib

import msgpack
import zstandard


def _padded(data, size):
    return data + bytes(-len(data) % size)


def fatbin(*containers, isa=(8, 7), payload=b"kernels."):
    """Each container is a string of targets, as in "sm_80 sm_90a compute_90"."""
    section = b""
    for targets in containers:
        entries = b""
        for target in targets.split():
            kind, _, arch = target.partition("_")
            flags = 0x11 | {"a": 1 << 20, "f": 1 << 21}.get(arch[-1], 0)
            number, (major, minor) = (1, isa) if kind == "compute" else (2, (1, 8))
            fields = (number, 0x101, 64, len(payload), minor, major, int(arch.rstrip("af")), flags)
            entries += struct.pack("<HHIQ8xHHI8xQ16x", *fields) + payload
        section += _padded(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, len(entries)) + entries, 8)
    return section


def hip_bundles(*containers, version=None, method="zstd"):
    """With a `version`, each bundle is compressed."""
    section = b""
    for targets in containers:
        ids = ["host-x86_64-unknown-linux-gnu-", *(f"hipv4-amdgcn-amd-amdhsa--{each}" for each in targets.split())]
        entries = (
            struct.pack("<QQQ", 4096, 8 * bool(index), len(name)) + name.encode() for index, name in enumerate(ids)
        )
        bundle = (
            _padded(b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(ids)) + b"".join(entries), 4096) + b"kernels."
        )
        if version:
            stream = zstandard.compress(bundle) if method == "zstd" else zlib.compress(bundle)
            layout, header = {1: ("<I8x", None), 2: ("<II8x", 24), 3: ("<QQ8x", 32)}[version]
            sizes = struct.pack(layout, *([header + len(stream)] if header else []), len(bundle))
            bundle = b"CCOB" + struct.pack("<HH", version, method == "zstd") + sizes + stream
        section = _padded(section, 4096) + bundle
    return section


def kpack(*archs):
    table = {"format_version": 1, "group_name": "torch", "gfx_arches": list(archs), "toc": {"lib/a.so#0": {}}}
    return _padded(b"KPAK" + struct.pack("<IQ", 1, 64), 64) + msgpack.packb(table)


def kpack_marker(pattern):
    return msgpack.packb({"kpack_search_paths": [pattern], "kernel_name": "lib/a.so"})


def elf(cuda=None, hip=None, marker=None, needed=(), imports=(), exports=(), weak=(), soname=None):
    strings = bytearray(b"\0")

    def offset(name):
        strings.extend(name.encode() + b"\0")
        return len(strings) - len(name) - 1

    tags = [(1, offset(name)) for name in needed] + ([(14, offset(soname))] if soname else []) + [(0, 0)]
    kinds = ((imports, 0x12, 0), (weak, 0x22, 0), (exports, 0x12, 1))
    symbols = [struct.pack("<IBxH16x", offset(name), info, index) for names, info, index in kinds for name in names]
    code = {".nv_fatbin": cuda, ".hip_fatbin": hip, ".rocm_kpack_ref": marker}
    sections = [
        (".dynstr", 3, 0, bytes(strings)),
        (".dynsym", 11, 1, bytes(24) + b"".join(symbols)),
        (".dynamic", 6, 1, b"".join(struct.pack("<qQ", *tag) for tag in tags)),
        *((name, 1, 0, data) for name, data in code.items() if data is not None),
    ]
    names = b"\0" + b"".join(name.encode() + b"\0" for name, *_ in sections) + b".shstrtab\0"
    body, table = b"", bytes(64)
    for name, kind, link, data in [*sections, (".shstrtab", 3, 0, names)]:
        at = names.index(name.encode() + b"\0")
        table += struct.pack("<IIQQQQIIQQ", at, kind, 2, 0, 64 + len(body), len(data), link, 0, 8, 0)
        body += _padded(data, 8)
    fields = (3, 62, 1, 0, 0, 64 + len(body), 0, 64, 56, 0, 64, len(sections) + 2, len(sections) + 1)
    return _padded(b"\x7fELF\2\1\1", 16) + struct.pack("<HHIQQQIHHHHHH", *fields) + body + table


def pe(cuda=None, hip=None, marker=None, imports=None, exports=()):
    """`imports` maps each DLL to its symbols. Every section's address is its offset in the file."""
    imports, start = imports or {}, 0x1000
    tables, descriptors = bytearray(20 * (len(imports) + 1)), b""

    def place(data):
        tables.extend(bytes(-len(tables) % 8) + data)
        return start + len(tables) - len(data)

    for library, symbols in imports.items():
        thunks = b"".join(struct.pack("<Q", place(b"\0\0" + name.encode() + b"\0")) for name in symbols) + bytes(8)
        descriptors += struct.pack("<I8xII", place(thunks), place(library.encode() + b"\0"), place(thunks))
    tables[: len(descriptors)] = descriptors
    exported = bytes(40) + b"".join(name.encode() + b"\0" for name in ("self.dll", *exports))
    directories = struct.pack("<IIII", place(exported), len(exported), start, len(descriptors) + 20) + bytes(8 * 14)
    sections = {".rdata": bytes(tables), ".nv_fatb": cuda, ".hip_fat": hip, ".kpackrf": marker}
    body, table = b"", b""
    for name, data in sections.items():
        if data is not None:
            at, stored = start + len(body), _padded(data, 0x1000)
            table += struct.pack("<8sIIII12xI", name.encode(), len(data), at, len(stored), at, 0x40000040)
            body += stored
    optional = (
        struct.pack("<H22xQII16xII44xI", 0x20B, 1 << 32, 0x1000, 0x200, start + len(body), 0x400, 16) + directories
    )
    header = b"PE\0\0" + struct.pack("<HH12xHH", 0x8664, len(table) // 40, len(optional), 0x2022)
    return _padded(_padded(b"MZ", 60) + struct.pack("<I", 64) + header + optional + table, start) + body


def extension(*containers, needed=(), **more):
    """A torch extension with CUDA code."""
    return elf(fatbin(*containers) if containers else None, needed=["libc10.so", *needed], **more)
