"""Damaged binaries get a finding, and never a crash or a hang."""

import random
import struct
import zipfile

import pytest

from support.binaries import elf, extension, fatbin, hip_bundles, kpack, kpack_marker, pe
from support.patient import install
from torchrig.audit import binary, fit
from torchrig.audit.code import Damaged
from torchrig.audit.packages import of_installed, of_wheel

CUDA = fatbin("sm_80 sm_90a compute_80", "sm_80")
SEEDS = {
    "cuda": extension("sm_80 sm_90a compute_80", "sm_80", imports=["_ZN3c101fEv"], exports=["f"]),
    "hip": elf(hip=hip_bundles("gfx942:xnack- gfx11-generic")),
    "zlib": elf(hip=hip_bundles("gfx942", version=2, method="zlib")),
    "zstd": elf(hip=hip_bundles("gfx942", version=3)),
    "marker": elf(marker=kpack_marker("../.kpack/a_@GFXARCH@.kpack")),
    "kpack": kpack("gfx942"),
    "pe": pe(CUDA, imports={"c10.dll": ["f", "g"]}, exports=["h"]),
}


@pytest.mark.parametrize("name", SEEDS)
def test_fuzz(name):
    chance, seed, outcomes = random.Random(name), SEEDS[name], set()
    telling = [at for at in range(len(seed)) if any(seed[max(at - 4, 0) : at + 4])]
    for _ in range(100):
        data = bytearray(seed)
        for at in chance.choices(telling, k=chance.randint(1, 4)):
            change = chance.choice([chance.randbytes(1), b"\xff" * 4, bytes(8), b"\xff" * 8])
            data[at : at + len(change)] = change
        data = bytes(data[: chance.choice(telling)] if chance.random() < 0.1 else data)
        try:
            found = binary.read("a.so", data)
            for arch in ("sm_90", "sm_87", "gfx942") if found.containers else ():
                fit.judge(found.containers, fit.JudgedGpu(arch, "550"))
            outcomes.add("read")
            binary.exports(data)
        except Damaged:
            outcomes.add("damaged")
    assert outcomes == {"read", "damaged"}


@pytest.mark.parametrize(
    "content",
    [
        SEEDS["cuda"][:-100],
        SEEDS["pe"][:-5000],
        random.Random(0).randbytes(500),
        elf(CUDA[:-20]),
        elf(CUDA[:20] + bytes(12) + CUDA[32:]),
        elf(b"not a container"),
        elf(struct.pack("<IHHQ", 0xBA55ED50, 1, 16, 0) * 100_001),
        elf(hip=b"__CLANG_OFFLOAD_BUNDLE__" + b"\xff" * 8 + bytes(99)),
        elf(hip=hip_bundles("gfx942", version=3)[:-9]),
    ],
    ids=["cut", "cut-pe", "noise", "cut-section", "no-progress", "no-magic", "endless", "huge-count", "cut-stream"],
)
def test_damage_is_a_finding_and_no_verdict(tmp_path, content):
    install(tmp_path, "ops", "1.0", {"ops/a.so": content, "ops/fine.so": elf(CUDA)})
    (found,) = of_installed([tmp_path], None, "sm_80")
    assert found.runs is None and [finding.code for finding in found.findings] == ["binary-unreadable"]


def test_other_files_with_a_librarys_name_are_not_damage(tmp_path):
    install(tmp_path, "ops", "1.0", {"a.so": "INPUT(liba.so.1)\n", "b.so": "", "c.so": b"\xcf\xfa\xed\xfe\x0c\0"})
    (found,) = of_installed([tmp_path], None, "sm_80")
    assert not (found.findings or found.has_device_code)


def test_a_member_that_would_fill_the_disk_is_not_inflated(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "ops-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("ops/a.so", elf(CUDA))
        wheel.getinfo("ops/a.so").file_size = 1 << 40
    assert "would inflate" in of_wheel(path, "sm_80").findings[0].evidence
