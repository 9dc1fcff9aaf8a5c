"""Extensions that need what this torch does not supply."""

import json
import sys

import pytest

from support.binaries import elf, extension, fatbin, pe
from support.patient import install, plant, torch_files
from torchrig.audit.packages import of_installed

HELD, GONE = "_ZN3c105ErrorC2Ev", "_ZN3c104cuda4goneEv"


@pytest.fixture
def site(tmp_path):
    libraries = {
        "torch/lib/libc10.so": elf(exports=[HELD]),
        "torch/lib/libc10_cuda.so": elf(needed=["libcublas.so.13"]),
    }
    install(tmp_path, "torch", "2.13.0", torch_files("2.13.0", cuda="13.0") | libraries)
    install(tmp_path, "nvidia-cuda-runtime", "13.0", {"nvidia/lib/libcudart.so.13": elf()})
    return tmp_path


def audit(site, files, arch=None):
    install(site, "ops", "1.0", files)
    return of_installed([site], ["ops"], arch)[0]


@pytest.mark.parametrize(
    ("needs", "unmet"),
    [
        ({"imports": [HELD, "PyLong_FromLong"], "weak": [GONE]}, ()),
        ({"needed": ["libc10_cuda.so", "libcudart.so.13", "libcublas.so.13", "libcuda.so.1"]}, ()),
        ({"imports": [HELD, GONE]}, (GONE,)),
        ({"needed": ["libcudart.so.2"]}, ("libcudart.so.2",)),
        ({"needed": ["libamdhip64.so.2"]}, ("libamdhip64.so.2",)),
        ({"needed": ["libc10_hip.so"], "imports": [GONE]}, ("libc10_hip.so",)),
    ],
)
def test_what_an_extension_needs(site, needs, unmet):
    found = audit(site, {"ops/_C.so": extension("sm_90", **needs)}, "sm_90")
    assert (found.unmet, found.runs, found.system_libraries) == (unmet, not unmet, ())
    assert [(each.code, each.severity) for each in found.findings] == [("extension-mismatch", "error")] * bool(unmet)


def test_a_symbol_may_come_from_the_packages_own_library(site):
    files = {"ops/_C.so": extension(imports=[GONE], needed=["libown.so"]), "ops/libown.so": elf(exports=[GONE])}
    assert not audit(site, files).unmet


def test_one_broken_extension_among_others_is_a_warning_unless_they_need_it(site):
    broken = {"ops/libcore.so": extension(imports=[GONE])}
    for needed, severity in (([], "warning"), (["libcore.so"], "error")):
        (finding,) = audit(site, broken | {"ops/_C.so": extension(needed=needed)}).findings
        assert finding.severity == severity and GONE in finding.evidence


@pytest.mark.parametrize(("build", "said"), [({}, []), ({"cuda": "12.8"}, ["warning"])])
def test_torchaos_cuda_kernels_are_no_loss_to_a_cpu_torch(tmp_path, build, said):
    install(tmp_path, "torch", "2.13.0", torch_files("2.13.0", **build) | {"torch/lib/libc10.so": elf()})
    install(tmp_path, "torchao", "0.18.0", {"torchao/_C.so": extension(needed=["libtorch_cuda.so"])})
    assert [finding.severity for finding in of_installed([tmp_path], ["torchao"], None)[0].findings] == said


def test_a_rocm_wheels_runtime_answers_to_the_name_inside_it(tmp_path):
    libraries = {"torch/lib/libc10.so": elf(), "torch/lib/libamdhip64.so": elf(soname="libamdhip64.so.3")}
    install(tmp_path, "torch", "2.13.0", torch_files("2.13.0", hip="7.1") | libraries)
    unmet = [audit(tmp_path, {"ops/_C.so": extension(needed=[f"libamdhip64.so.{major}"])}).unmet for major in (3, 2)]
    assert unmet == [(), ("libamdhip64.so.2",)]


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for libraries as Linux does")
def test_a_system_library_is_missing_only_if_no_variant_finds_its_own(site, monkeypatch):
    files = {f"ops/libcore{number}.so": extension(needed=[f"libvideo.so.{number}"]) for number in (4, 5)}
    found = audit(site, files | {"ops/plugin.so": elf(needed=["libnever.so"])})
    assert (found.system_libraries, found.unmet) == (("libvideo.so.5",), ())
    monkeypatch.setenv("LD_LIBRARY_PATH", str(plant(site / "system", {"libvideo.so.4": ""})))
    assert not audit(site, files).findings


def test_windows_symbols_and_runtimes(tmp_path):
    libraries = {"torch/lib/c10.dll": pe(exports=["?held@c10@@YAXXZ"]), "torch/lib/cudart64_13.dll": pe()}
    install(tmp_path, "torch", "2.13.0", torch_files("2.13.0", cuda="13.0") | libraries)
    fitting = {"c10.dll": ["?held@c10@@YAXXZ"], "CUDART64_13.dll": ["cudaFree"]}
    other = {"c10.dll": ["?held@c10@@YAXXZ", "?gone@c10@@YAXXZ"], "cudart64_2.dll": ["cudaFree"]}
    assert audit(tmp_path, {"ops/_C.pyd": pe(imports=fitting)}).symbols_compared
    assert audit(tmp_path, {"ops/_C.pyd": pe(imports=fitting)}).unmet == ()
    assert audit(tmp_path, {"ops/_C.pyd": pe(imports=other)}).unmet == ("cudart64_2.dll", "?gone@c10@@YAXXZ")


def test_nothing_is_claimed_where_torchs_libraries_cannot_be_read(site):
    (site / "torch/lib/libc10_cuda.so").write_bytes(elf()[:100])
    found = audit(site, {"ops/_C.so": extension(imports=[GONE])})
    assert not (found.unmet or found.symbols_compared)


def test_an_editable_project_is_read_in_its_own_folder(site):
    stale = elf(fatbin("sm_70"))
    project = plant(site / "my project", {"ops/_C.so": extension("sm_80"), "build/a.so": stale, ".venv/a.so": stale})
    plant(
        site,
        {"ops-1.0.dist-info/direct_url.json": json.dumps({"url": project.as_uri(), "dir_info": {"editable": True}})},
    )
    assert audit(site, {"ops.pth": str(project)}).archs == ("sm_80",)
