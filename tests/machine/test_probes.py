"""The live probes, against a folder laid out as / is and programs that answer as the real ones do."""

import json
import sys

import pytest

from support import machines
from torchrig.base.errors import InputError
from torchrig.machine import probes, recording
from torchrig.machine.detect import detect, interpret

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are shell scripts and sysfs folders")
DRIVER_470 = """
case "$1" in
*compute_cap*) echo 'Field "compute_cap" is not a valid field to query.'; exit 2;;
-L) echo 'GPU 0: A100 (UUID: GPU-1)'; echo '  MIG 1g.5gb Device 0: ()'; echo '  MIG 1g.5gb Device 1: ()';;
*) echo 'name, pci.device_id, driver_version, mig.mode.current'; echo 'A100, 0x20B010DE, 470.82.01, Enabled';;
esac
"""
ONE_LOST = """
echo 'name, pci.bus_id, compute_cap'; echo 'H100, 00000000:01:00.0, 9.0'
echo 'Unable to determine the device handle for GPU0000:02:00.0: Unknown Error'; exit 15
"""


@pytest.fixture
def root(tmp_path, monkeypatch):
    (tmp_path / "root" / "bin").mkdir(parents=True)
    monkeypatch.setenv("PATH", str(tmp_path / "root" / "bin"))
    for name in ("SLURM_JOB_ID", "SLURMD_NODENAME", "HSA_OVERRIDE_GFX_VERSION"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path / "root"


def write(root, files):
    for name, text in files.items():
        if name.startswith("sys-pci/"):
            _, address, attribute = name.split("/")
            name = f"sys/bus/pci/devices/{address.replace('_', ':')}/{attribute}"
        path = root / (f"sys/class/kfd/{name}" if name.startswith("kfd/") else name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")


def program(root, name, script):
    write(root, {name: f"#!/bin/sh\n{script}\n"})
    (root / name).chmod(0o755)


@linux_only
def test_an_amd_node_is_recorded_and_replays_the_same(root, tmp_path):
    write(root, machines.kfd(machines.MI300X) | machines.pci(0x10, 0x1002, 0x74A1, "amdgpu", 0x120000))
    write(root, machines.pci(2, 0x1A03, 0x2000) | {"sys/module/amdgpu/version": "6.8.5\n"})
    write(root, {"dev/kfd": "", "dev/dri/renderD128": "", "proc/meminfo": "MemTotal: 2097152 kB\n"})
    probed = probes.record(root)
    live = interpret(probed)
    assert [(gpu.arch, gpu.memory_mib, gpu.fault) for gpu in live.gpus] == [("gfx942", 196592, None)]
    assert (live.driver, live.ram_mib, live.problems, live.recorded) == ("6.8.5", 2048, (), False)
    recording.save(probed, tmp_path / "saved")
    assert detect(tmp_path / "saved").to_json() == live.to_json() | {"recorded": True}


@linux_only
def test_a_driver_that_rejects_a_field_is_asked_again_without_it(root):
    program(root, "bin/nvidia-smi", DRIVER_470)
    assert [(gpu.arch, gpu.partitions) for gpu in interpret(probes.record(root)).gpus] == [("sm_80", 2)]


@linux_only
def test_a_hung_nvidia_smi_is_stopped_and_reported(root, monkeypatch):
    monkeypatch.setattr(probes, "TIMEOUT_SECONDS", 0.1)
    program(root, "bin/nvidia-smi", "exec /bin/sleep 60")
    assert [problem.code for problem in interpret(probes.record(root)).problems] == ["nvidia-smi-hung"]


@linux_only
def test_a_gpu_off_the_bus_does_not_hide_the_others(root):
    program(root, "bin/nvidia-smi", ONE_LOST)
    machine = interpret(probes.record(root))
    assert [gpu.arch for gpu in machine.gpus] == ["sm_90"]
    assert "GPU0000:02:00.0" in machine.problems[0].evidence


@linux_only
def test_wsl_keeps_nvidia_smi_off_the_path(root):
    write(root, {"dev/dxg": ""})
    program(root, "usr/lib/wsl/lib/nvidia-smi", "echo 'name, compute_cap'; echo 'RTX 3070, 8.6'")
    machine = interpret(probes.record(root))
    assert (machine.wsl, machine.gpus[0].arch) == (True, "sm_86")


@linux_only
def test_rocminfo_runs_only_where_there_is_no_kfd(root):
    program(root, "opt/rocm/bin/rocminfo", "printf 'Agent 2\\n Name: gfx1100\\n Device Type: GPU\\n'")
    assert recording.ROCMINFO in probes.record(root).files
    write(root, machines.kfd())
    assert recording.ROCMINFO not in probes.record(root).files


@linux_only
def test_an_salloc_shell_is_still_on_the_login_node(root, monkeypatch):
    program(root, "bin/sbatch", "")
    monkeypatch.setenv("SLURM_JOB_ID", "7")
    assert interpret(probes.record(root)).login_node
    monkeypatch.setenv("SLURMD_NODENAME", "n1")
    assert interpret(probes.record(root)).in_job


def test_saving_replaces_a_recording_and_nothing_else(tmp_path):
    earlier = machines.named(tmp_path, "linux-mi300x")
    (earlier / "notes.txt").write_text("mine", encoding="utf-8")
    recording.save(recording.Recording(machines.nvidia(machines.H100)), earlier)
    assert [gpu.arch for gpu in detect(earlier).gpus] == ["sm_90"]
    assert (earlier / "notes.txt").is_file()
    with pytest.raises(InputError, match="holds something else"):
        recording.save(recording.Recording(), tmp_path)


@pytest.mark.heavy
def test_the_command_records_this_machine_and_replays_it(tool, tmp_path):
    live = tool("detect", "--json", "--save", tmp_path / "saved").json
    assert tool("detect", "--json", "--machine", tmp_path / "saved").json == live | {"recorded": True}
    assert json.loads((tmp_path / "saved" / "machine.json").read_text(encoding="utf-8"))["format"] == 1
    assert "not a folder" in tool("detect", "--machine", tmp_path / "absent", code=2).stderr


@pytest.mark.heavy
def test_the_command_shows_the_gpus_the_recipe_and_what_is_wrong(tool, tmp_path):
    assert tool("detect", "--machine", machines.named(tmp_path, "linux-mi300x")).stdout == (
        "system  linux-x86_64, recorded\n"
        "gpu     8 x AMD Instinct MI300X (gfx942), 192.0 GiB, driver 6.8.5\n"
        "recipe  mi300: it has kernels for the AMD Instinct MI300X (gfx942)\n"
    )
    old = machines.machine(tmp_path / "old", machines.nvidia(machines.GTX1060, driver="390.25"))
    answer = tool("detect", "--json", "--machine", old).json
    assert (answer["recipe"], [problem["code"] for problem in answer["problems"]]) == (None, ["driver-too-old"])
