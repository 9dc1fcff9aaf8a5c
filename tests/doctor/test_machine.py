"""Limits, disks and Windows, planted under a stand-in root; and the pre-flight."""

import json
import os
import struct
from dataclasses import replace

import pytest

from support.patient import MI300X, codes, machine, plant, run_checks
from torchrig.doctor.context import CheckContext
from torchrig.doctor.host import Host, Space
from torchrig.doctor.preflight import preflight
from torchrig.machine.detect import detect
from torchrig.plan.choose import choose
from torchrig.recipes.load import load

NODE = machine(MI300X, recorded=False, slurm=True, in_job=True)
WINDOWS = machine(os="windows", recorded=False)
GIB = 2**30
posix = pytest.mark.skipif(os.name == "nt", reason="POSIX mount points")


def rdma_host(root, soft, hard, device="infiniband/mlx5_0"):
    limits = f"Max open files  1024  4096  files\nMax locked memory         {soft}    {hard}    bytes\n"
    files = {"proc/self/limits": limits, "proc/meminfo": "MemTotal:  1048576 kB\n", f"sys/class/{device}/uevent": ""}
    host = Host(plant(root, files))
    host.space = lambda path: Space(100 * GIB, 50 * GIB)
    return host


def dll(*version):
    major, minor, build, revision = version
    return b"MZ\0\xbd\x04\xef\xfe\0\0\1\0" + struct.pack("<4H", minor, major, revision, build)


def with_runtime(host, version):
    names = ("vcruntime140.dll", "vcruntime140_1.dll", "msvcp140.dll")
    host.system32 = plant(host.root / "System32", dict.fromkeys(names, dll(*version)))


def test_r09_no_permission_on_dev_kfd(tmp_path):
    files = {
        "kfd/topology/nodes/1/properties": "simd_count 480\ngfx_target_version 90008\nvendor_id 4098\n",
        "device-nodes.json": json.dumps({"/dev/kfd": {"allowed": False, "group": "render"}}),
    }
    (finding,) = run_checks(CheckContext(detect(plant(tmp_path, files)), {}, Host()), "devices")
    assert (finding.code, finding.severity) == ("kfd-denied", "error")
    assert "render" in finding.hint


@pytest.mark.parametrize(
    ("soft", "hard", "device", "cure"),
    [
        (65536, "unlimited", "infiniband/mlx5_0", "ulimit -l unlimited"),
        (8388608, 8388608, "cxi/cxi0", "administrator"),
        ("unlimited", "unlimited", "infiniband/mlx5_0", None),
        (2 * GIB, 2 * GIB, "infiniband/mlx5_0", None),
        (65536, 65536, "net/wlan0", None),
    ],
)
def test_r27_locked_memory_matters_with_rdma_only(tmp_path, soft, hard, device, cure):
    findings = run_checks(CheckContext(NODE, {}, rdma_host(tmp_path, soft, hard, device)), "locked-memory")
    assert codes(findings) == ["memlock-low"] * bool(cure)
    assert not cure or cure in findings[0].hint


def test_a_recorded_machine_is_not_judged_by_this_host(tmp_path):
    assert run_checks(CheckContext(machine(MI300X), {}, rdma_host(tmp_path, 65536, 65536)), "locked-memory") == []


def test_a_containers_default_shm():
    host = Host()
    host.space = lambda path: Space(64 * 2**20, 64 * 2**20)
    assert codes(run_checks(CheckContext(NODE, {}, host), "shared-memory")) == ["shm-small"]
    assert codes(run_checks(CheckContext(machine(recorded=False), {}, host), "shared-memory")) == []


@posix
def test_r10_the_miopen_cache_in_a_shared_home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/shared homes/ada")
    mounts = "/dev/sda1 / ext4 rw 0 0\nfiler:/homes /shared\\040homes nfs4 rw 0 0\n"
    host = Host(plant(tmp_path, {"proc/self/mounts": mounts}))
    (finding,) = run_checks(CheckContext(NODE, {}, host), "network-caches")
    assert finding.code == "cache-on-network"
    assert "MIOPEN_USER_DB_PATH" in finding.hint
    local = dict.fromkeys(("MIOPEN_USER_DB_PATH", "MIOPEN_CUSTOM_CACHE_DIR"), "/tmp/ada")
    assert run_checks(CheckContext(NODE, local, host), "network-caches") == []


@pytest.mark.parametrize("full", [Space(GIB, 0), Space(100 * GIB, 50 * GIB, out_of_inodes=True)])
def test_r30_the_temporary_folder_is_full_while_the_disk_has_room(tmp_path, full):
    host = Host()
    host.space = lambda path: full if path == tmp_path else Space(100 * GIB, 50 * GIB)
    (finding,) = run_checks(CheckContext(NODE, {"TMPDIR": str(tmp_path)}, host), "disk-space")
    assert (finding.code, finding.severity) == ("disk-full", "error")
    assert "TMPDIR" in finding.hint
    assert "cache" not in finding.message
    before_install = preflight(NODE, choose(NODE, load("cpu")), {"TMPDIR": str(tmp_path)}, host)
    assert codes(before_install, "warning") == ["disk-full"]


def test_space_is_read_for_a_folder_that_is_not_there_yet(tmp_path):
    assert Host().space(tmp_path / "new/cache").total == Host().space(tmp_path).total > 0


def test_r13_no_cpp_runtime(patient):
    patient.torch()
    patient.host.system32 = patient.host.root
    case = patient.case(WINDOWS)
    case.examined.path = [patient.site]  # A Windows Python's own folder may hold a runtime.
    (finding,) = run_checks(case, "runtime-dlls")
    assert finding.code == "vc-runtime-missing"
    assert "Microsoft.VCRedist" in finding.hint


def test_r13_torch_2_4_wants_an_openmp_dll(patient):
    patient.torch("2.4.0+cpu", files={"torch/lib/fbgemm.dll": b"MZ\0libomp140.x86_64.dll\0"})
    with_runtime(patient.host, (14, 44, 35211, 0))
    (finding,) = patient.examine(WINDOWS, checks=["runtime-dlls"])
    assert "libomp140.x86_64.dll" in finding.message
    assert "another torch release" in finding.hint


@pytest.mark.skipif(os.name == "nt", reason="a Windows Python's own runtime would be found first")
def test_r14_an_old_runtime_in_the_system_or_in_a_package(patient):
    patient.torch("2.9.0+cpu")
    with_runtime(patient.host, (14, 29, 30133, 0))
    (finding,) = patient.examine(WINDOWS, checks=["runtime-dlls"])
    assert finding.code == "dll-init-failed"
    assert finding.evidence.endswith("14.29.30133.0")
    with_runtime(patient.host, (14, 44, 35211, 0))
    assert patient.examine(WINDOWS, checks=["runtime-dlls"]) == []
    patient.install("PyQt5-Qt5", "5.15.2", {"PyQt5/Qt5/bin/msvcp140.dll": dll(14, 26, 28720, 3)})
    assert "import torch before" in patient.examine(WINDOWS, checks=["runtime-dlls"])[0].hint


@pytest.mark.parametrize(
    ("entries", "small"),
    [
        ([], True),
        ([r"C:\pagefile.sys 512 1024"], True),
        ([r"?:\pagefile.sys"], False),
        ([r"C:\pagefile.sys 0 0"], False),
    ],
)
def test_r12_the_page_file(entries, small):
    host = Host()
    host.page_files = entries
    assert codes(run_checks(CheckContext(WINDOWS, {}, host), "page-file")) == ["page-file-small"] * small


@pytest.mark.parametrize("long_paths", [False, True])
def test_a_path_over_260_characters(patient, long_paths):
    patient.torch()
    plant(patient.site, {"torch-2.13.0+cpu.dist-info/RECORD": "torch/" + "deep/" * 50 + "a.h,,\n"})
    patient.host.long_paths = long_paths
    assert codes(patient.examine(WINDOWS, checks=["path-length"])) == ["path-too-long"] * (not long_paths)


def test_a_deep_licence_text_does_no_harm(patient):
    patient.torch()
    plant(patient.site, {"torch-2.13.0+cpu.dist-info/RECORD": "torch.dist-info/" + "deep/" * 50 + "LICENSE,,\n"})
    assert patient.examine(WINDOWS, checks=["path-length"]) == []


def test_r15_the_code_page(patient):
    assert codes(patient.examine(WINDOWS, checks=["code-page"]), "note") == ["code-page"]
    assert patient.examine(WINDOWS, {"PYTHONUTF8": 1}, checks=["code-page"]) == []


def test_the_preflight_stops_only_for_what_dooms_the_proof(tmp_path):
    node, host = replace(NODE, gpus=(MI300X,) * 2), rdma_host(tmp_path, 65536, 65536)
    variables = {"ROCR_VISIBLE_DEVICES": "1", "HIP_VISIBLE_DEVICES": "1", "NCCL_SOCKET_IFNAME": "nowhere0"}
    choice = choose(node, load("mi300"))
    findings = preflight(node, choice, variables, host)
    assert codes(findings, "error") == ["mask-conflict"]
    assert codes(findings, "warning") == ["interface-missing", "memlock-low"]
    assert codes(preflight(node, replace(choice, gpu=None), variables, host), "error") == []
    assert preflight(node, choose(node, load("cpu")), variables, host) == []
    assert preflight(replace(node, recorded=True), choice, variables, host) == []
