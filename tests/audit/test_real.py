"""Published binaries, held against NVIDIA's own cuobjdump and against what is known of them."""

import os
import re
import subprocess
import sys
import zipfile
from collections import Counter

import pefile
import pytest

from support.binaries import elf
from support.needs import RIGS, rig_missing
from support.patient import install, torch_files
from support.wheels import real_torch_wheel
from torchrig.audit import fit
from torchrig.audit.contents import Wheel
from torchrig.audit.packages import environment, of_installed, of_wheel

# Read at import: tests go on to change pip's settings.
_VARIABLES = dict(os.environ)
_PIP = [sys.executable, "-m", "pip", "-q"]
LINUX = ("manylinux_2_24_x86_64", "manylinux_2_28_x86_64")


def _pip(*arguments):
    done = subprocess.run([*_PIP, *arguments], env=_VARIABLES, capture_output=True, encoding="utf-8")
    if done.returncode:
        rig_missing(f"pip could not get the samples: {done.stderr[-300:]}")


def published(requirement, *platforms):
    """It is fetched once."""
    folder = RIGS / "audit" / f"{requirement}-{platforms[0]}"
    if not any(folder.glob("*.whl")):
        target = ["--python-version=3.11", *(f"--platform={each}" for each in platforms)]
        _pip("download", "--no-deps", "--only-binary=:all:", *target, "-d", folder, requirement)
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="module")
def cuda_site():
    if sys.platform != "linux":
        pytest.skip("the default index has a CUDA torch for Linux only")
    site = RIGS / "audit" / "cuda-site"
    if not (site / "torchvision").is_dir():
        _pip("install", "--no-compile", "--target", site, "torch==2.14.1", "torchvision==0.29.1")
    return site


def by_cuobjdump(site, library):
    """Each entry's target, with the version of its PTX; and whether cuobjdump got to the end."""
    command = [site / "triton/backends/nvidia/bin/cuobjdump", library]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    text = done.stdout
    entries = re.findall(r"Fatbin (elf|ptx) code:\n=+\narch = sm_(\w+)\ncode version = \[(\d+),(\d+)\]", text)
    return [
        (f"sm_{arch}", None) if kind == "elf" else (f"compute_{arch}", (int(major), int(minor)))
        for kind, arch, major, minor in entries
    ], "Invalid ELF" not in done.stderr


def by_audit(library):
    assert not library.damage
    return [(code.target, code.ptx_isa) for container in library.containers for code in container.codes]


@pytest.mark.slow
def test_every_library_of_a_cuda_torch_reads_as_in_cuobjdump(cuda_site):
    read = {path: each.binary(path) for each in environment([cuda_site]).packages for path in each.paths}
    assert set(read) == {path.relative_to(cuda_site).as_posix() for path in cuda_site.rglob("*.so*") if path.is_file()}
    counts = Counter(libraries=len(read))
    for path, library in read.items():
        assert (by_audit(library), True) == by_cuobjdump(cuda_site, cuda_site / path), path
        counts.update(with_code=bool(library.containers), entries=len(by_audit(library)))
    print(counts)
    assert counts["with_code"] > 20


@pytest.mark.slow
def test_a_cuda_torch_raises_no_alarm_on_a_gpu_that_it_serves(cuda_site):
    served = ("sm_75", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120")
    for arch in (*served, "sm_89", "sm_103", "sm_121"):
        audits = {audit.name: audit for audit in of_installed([cuda_site], None, arch, "580.65.06")}
        assert [finding for audit in audits.values() for finding in audit.findings] == []
        assert audits["torch"].runs and audits["torchvision"].runs and audits["torchvision"].symbols_compared
    assert (audits["torch"].archs, audits["torchvision"].archs) == (served, (*served, "compute_120"))
    assert of_installed([cuda_site], ["torch"], "sm_70")[0].runs is False


@pytest.mark.slow
@pytest.mark.parametrize("requirement", ["bitsandbytes==0.49.0", "xformers==0.0.29.post3"])
def test_windows_libraries_read_as_in_cuobjdump(cuda_site, tmp_path, requirement):
    """Linux's cuobjdump reads no DLL, so it is given each one's section inside an ELF file."""
    wheel, counts = Wheel(published(requirement, "win_amd64")), Counter()
    for path in wheel.paths:
        with zipfile.ZipFile(wheel.root) as archive:
            sections = pefile.PE(data=archive.read(path), fast_load=True).sections
        code = b"".join(each.get_data()[: each.Misc_VirtualSize] for each in sections if each.Name == b".nv_fatb")
        (tmp_path / "carrier.so").write_bytes(elf(code or None))
        ours, (theirs, whole) = by_audit(wheel.binary(path)), by_cuobjdump(cuda_site, tmp_path / "carrier.so")
        # cuobjdump 13.1 gives up part of the way through code from CUDA 12.0, in Linux's libraries too.
        assert (ours if whole else ours[: len(theirs)]) == theirs, path
        counts.update(libraries=1, with_code=bool(code), given_up=not whole, entries=len(theirs))
    print(counts)
    assert counts["with_code"] > 2 * counts["given_up"]


def built_for(wheel, name):
    return " ".join(fit.built_for(wheel.binary(f"bitsandbytes/libbitsandbytes_{name}").containers))


@pytest.mark.heavy
def test_bitsandbytes_for_linux():
    wheel = Wheel(published("bitsandbytes==0.49.0", *LINUX))
    assert built_for(wheel, "rocm62.so") == "gfx90a gfx942 gfx1100 gfx1101"
    assert built_for(wheel, "rocm64.so") == "gfx90a gfx942 gfx1100 gfx1101 gfx1150 gfx1151 gfx1200 gfx1201"
    assert built_for(wheel, "rocm71.so") == "gfx90a gfx942 gfx950 gfx1100 gfx1101 gfx1150 gfx1151 gfx1200 gfx1201"
    assert built_for(wheel, "cuda126.so") == "sm_60 sm_70 sm_75 sm_80 sm_86 sm_89 sm_90"
    assert built_for(wheel, "cuda130.so") == "sm_75 sm_80 sm_86 sm_89 sm_90 sm_100 sm_120"


@pytest.mark.heavy
def test_bitsandbytes_for_windows_is_judged_by_the_library_that_torch_picks(tmp_path):
    path = published("bitsandbytes==0.49.0", "win_amd64")
    assert built_for(Wheel(path), "cuda126.dll") == "sm_60 sm_70 sm_75 sm_80 sm_86 sm_89 sm_90"
    with zipfile.ZipFile(path) as wheel:
        wheel.extractall(tmp_path, [name for name in wheel.namelist() if re.search("RECORD|cuda1(26|30)", name)])
    for cuda, runs in (("12.6", [True, False]), ("13.0", [False, True])):
        install(tmp_path, "torch", "2.9.1", torch_files("2.9.1", cuda=cuda))
        assert [of_installed([tmp_path], ["bitsandbytes"], arch)[0].runs for arch in ("sm_61", "sm_120")] == runs


@pytest.mark.heavy
@pytest.mark.skipif(sys.platform != "linux", reason="the torch at hand is not for Linux")
def test_torchcodec_for_another_torch_lacks_its_symbols():
    found = of_wheel(published("torchcodec==0.10.0", *LINUX), beside=[real_torch_wheel()])
    assert "_ZN3c1013MessageLoggerC1EPKciib" in found.unmet and found.findings[0].severity == "error"


@pytest.mark.slow
def test_a_windows_extension_fits_its_own_torch_and_no_other():
    extension = published("torchvision==0.21.0", "win_amd64")
    own, other = (of_wheel(extension, beside=[published(f"torch=={each}", "win_amd64")]) for each in ("2.6.0", "2.9.1"))
    assert own.symbols_compared and not own.findings
    assert other.unmet and other.findings[0].code == "extension-mismatch"
