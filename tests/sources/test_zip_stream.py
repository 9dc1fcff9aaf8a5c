import hashlib
import io
import os
import random
import zipfile

import pytest

from torchrig.sources import zip_stream

FILES = {"p/__init__.py": b"", "p/naïve.txt": b"PK\x07\x08" * 200_000, "p/lib/a.so": random.Random(0).randbytes(70_000)}


class Pipe(io.BytesIO):
    """zipfile cannot go back in it, and so writes each member's sizes after its data."""

    def seek(self, *_):
        raise OSError


def archive(files=FILES, *, method=zipfile.ZIP_DEFLATED, sink=io.BytesIO, zip64=False):
    with zipfile.ZipFile(made := sink(), "w", method) as writer:
        for name, content in files.items():
            member = zipfile.ZipInfo("x")
            member.filename, member.compress_type = name, method
            member.external_attr = (0o755 if name.endswith(".so") else 0o644) << 16
            with writer.open(member, "w", force_zip64=zip64) as file:
                file.write(content)
    return made.getvalue()


def unpack(folder, content, block=2**20):
    (folder / "a.zip").write_bytes(content)
    blocks = (content[start : start + block] for start in range(0, len(content), block))
    return zip_stream.unpack(blocks, folder / "a.zip", folder / "in" / "files", lambda path: None)


@pytest.mark.parametrize("block", [7, 2**20])
@pytest.mark.parametrize(
    "shape", [{}, {"method": zipfile.ZIP_STORED}, {"sink": Pipe}, {"zip64": True}, {"sink": Pipe, "zip64": True}]
)
def test_every_plain_shape_is_unpacked_and_hashed(tmp_path, shape, block):
    found = unpack(tmp_path, archive({"p/": b""} | FILES, **shape), block)
    assert {name: (tmp_path / "in/files" / name).read_bytes() for name in found} == FILES
    assert all(found[name].sha256 == hashlib.sha256(content).hexdigest() for name, content in FILES.items())
    if os.name == "posix":
        assert [name for name in found if os.access(tmp_path / "in/files" / name, os.X_OK)] == ["p/lib/a.so"]


def flipped(content, offset):
    return content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1 :]


WHOLE = archive()
DIRECTORY = WHOLE.index(b"PK\x01\x02")
NOT_PLAIN = {
    "a changed byte": flipped(WHOLE, DIRECTORY - 500),
    "a changed byte before a descriptor": flipped(archive(sink=Pipe), DIRECTORY - 500),
    "cut short": WHOLE[: DIRECTORY - 500],
    "no directory": WHOLE[: DIRECTORY + 10],
    "another checksum in the local header": flipped(WHOLE, 14),
    "another checksum in the directory": flipped(WHOLE, DIRECTORY + 16),
    "another name in the directory": flipped(WHOLE, DIRECTORY + 46),
    "a member that the directory hides": archive({"hidden.pth": b"x"}).partition(b"PK\x01\x02")[0] + WHOLE,
    "something in front": b"#!/bin/sh\n" + WHOLE,
    "encrypted": flipped(WHOLE, 6),
    "bzip2": archive(method=zipfile.ZIP_BZIP2),
    "stored, with no size in front": archive(method=zipfile.ZIP_STORED, sink=Pipe),
    "a folder with content": archive({"p/": b"x"}),
} | {path: archive({path: b"x"}) for path in ("../out", "p/../../out", "/out", "..\\out", "C:out", "p//a", "p/a.")}


@pytest.mark.parametrize("fault", NOT_PLAIN)
def test_anything_else_is_given_up_with_nothing_written_outside(tmp_path, fault):
    with pytest.raises(zip_stream.NotPlain):
        unpack(tmp_path, NOT_PLAIN[fault])
    assert {path.name for path in (*tmp_path.iterdir(), *tmp_path.glob("in/*"))} <= {"a.zip", "in", "files"}


def test_a_second_member_of_one_name_does_not_replace_the_first(tmp_path):
    with pytest.raises(FileExistsError):
        unpack(tmp_path, archive({"p/a": b"first", "p/b": b"second"}).replace(b"p/b", b"p/a"))
