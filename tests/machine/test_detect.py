import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support import machines
from support.machines import GIB, GTX1060, H100, MI300X, RADEON_8060S, device_nodes, kfd, nvidia, pci, registry
from torchrig.base.errors import InputError
from torchrig.machine import ids
from torchrig.machine import recording as names
from torchrig.machine.describe import describe_gpus
from torchrig.machine.detect import detect, interpret
from torchrig.machine.recording import Recording

NO_DRIVER = "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver. Make sure that it runs."
HALO_ID = r"PCI\VEN_1002&DEV_1586&SUBSYS_00000000&REV_C1\4&1"


@pytest.fixture
def seen(tmp_path):
    return lambda *parts, **facts: detect(machines.machine(tmp_path / "machine", *parts, **facts))


def codes(machine):
    return [(problem.code, problem.severity) for problem in machine.problems]


@pytest.mark.parametrize(
    ("name", "arch"),
    [("GRID A100D-40C", "sm_80"), ("RTX A1000", "sm_86"), ("GeForce RTX 2050", "sm_86"), ("P106-100", "sm_61"),
     ("GeForce 940MX", "sm_50"), ("GeForce GTX 770", "sm_30"), ("H100NVL", "sm_90"), ("Quadro K620", "sm_50")],
)  # fmt: skip
def test_a_name_alone_gives_the_architecture(name, arch):
    assert ids.nvidia_arch_by_name(name) == arch


def test_a_failing_rocminfo_is_not_no_gpu(seen):
    text = "ROCk module is loaded\nCall returned HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime failed\n"
    assert codes(seen({names.ROCMINFO: text})) == [("gpu-unidentified", "error")]


def test_an_empty_folder_is_linux_without_a_gpu(tmp_path):
    machine = detect(tmp_path)
    assert (machine.platform, machine.gpus, machine.problems, machine.recorded) == ("linux-x86_64", (), (), True)


@pytest.mark.parametrize(
    "text",
    [
        "compute_cap, name, memory.total [MiB]\n6.1, GTX 1060, 6144 MiB\n",
        '\ufeff"Name","Memory.Total [MiB]","Compute_Cap"\r\n\r\n"GTX 1060","6144","6.1"\r\n,,\r\n',
        "name, memory.total\nGTX 1060, 6 GiB\nFailed to properly shut down NVML: Unknown Error\n",
        "Name, Memory Total [MiB], PCI Device ID\nGTX 1060, 6144 MiB, 0x1C0310DE\n",
        "name, memory.total [MiB]\nGTX 1060, 6144 MiB\nWARNING: infoROM is corrupted at gpu 0000:01:00.0\n",
    ],
)
def test_the_query_reads_in_any_order_and_spelling(seen, text):
    (gpu,) = seen({names.NVIDIA_QUERY: text}).gpus
    assert (gpu.name, gpu.arch, gpu.memory_mib) == ("GTX 1060", "sm_61", 6144)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (names.NVIDIA_QUERY, "GTX 1060, 6144 MiB\n", "header row"),
        (names.NVIDIA_QUERY, "name;compute_cap\nGTX 1060;6.1\n", "comma-separated"),
        (names.NVIDIA_QUERY, "name, compute_cap\nGTX 1060, 6,1\n", "line 2 has 3 cells"),
        (names.SYSTEM, "{", "not valid JSON"),
        (names.SYSTEM, "[" * 100_000, "not valid JSON"),
        (names.SYSTEM, '{"os": "beos"}', "beos"),
        (names.SYSTEM, '{"slurm": "yes"}', "`slurm` must be"),
        (names.SYSTEM, '{"format": 2}', "newer torchrig"),
        (names.WINDOWS_ADAPTERS, '{"0000": 1}', "JSON object"),
    ],
    ids=range(9),
)
def test_a_damaged_recording_is_refused_with_its_cause(seen, name, text, cause):
    with pytest.raises(InputError, match=cause):
        seen({name: text})


WORDS = [
    "name",
    "compute_cap",
    "pci.device_id",
    "memory.total",
    ",",
    "\n",
    " ",
    "0x",
    "9.0",
    "1002",
    "-1",
    '"',
    "[N/A]",
]
WORDS += ["simd_count 4\n", "gfx_target_version ", "Agent 1\n", "Device Type: GPU\n", "Chip ID: ", "PCI_ID=", ":"]
FILES = [names.NVIDIA_QUERY, names.ROCMINFO, f"{names.KFD_NODES}/1/properties", names.NVIDIA_LIST, names.MEMINFO]
FILES += [f"{names.PCI}/0000_01_00.0/{name}" for name in names.PCI_FILES]


@given(st.dictionaries(st.sampled_from(FILES), st.lists(st.sampled_from(WORDS)).map("".join)))
def test_any_probe_output_gives_a_machine_or_a_clear_error(files):
    try:
        json.dumps(interpret(Recording(files)).to_json())
    except InputError as error:
        assert error.finding.code == "bad-machine"


@pytest.mark.parametrize("holder", ["", "nouveau", "vfio-pci"])
def test_a_card_without_its_driver_is_still_a_gpu(seen, holder):
    machine = seen(pci(1, 0x10DE, 0x1C03, holder))
    assert [(gpu.arch, gpu.fault) for gpu in machine.gpus] == [("sm_61", "no-driver")]
    assert holder in machine.problems[0].message


def test_a_driver_past_580_has_dropped_pascal_but_windows_582_has_not(seen):
    dropped = seen(pci(1, 0x10DE, 0x1C03, ""), {names.NVIDIA_MODULE: "590.48.01\n", names.NVIDIA_FAILURE: NO_DRIVER})
    assert codes(dropped) == [("driver-too-new", "error")]
    assert codes(interpret(Recording(nvidia(GTX1060, driver="582.28")))) == []


def test_a_left_over_nvidia_smi_is_a_note_only_where_the_bus_is_known_to_be_empty(seen):
    assert codes(seen({names.NVIDIA_FAILURE: NO_DRIVER}, pci_listed=True)) == [("nvidia-smi-unused", "note")]
    assert codes(seen({names.NVIDIA_FAILURE: NO_DRIVER})) == [("nvidia-smi-failed", "error")]


def test_a_query_without_rows_is_not_passed_over(seen):
    assert codes(seen(nvidia())) == [("nvidia-smi-failed", "warning")]


def test_gpus_of_other_jobs_are_left_out_with_a_note(seen):
    machine = seen(nvidia(H100), *(pci(bus, 0x10DE, 0x2330, "nvidia", 0x030200) for bus in (1, 2, 3)))
    assert len(machine.gpus) == 1
    assert "2 more" in machine.problem("gpus-outside-job").message


def test_amd_gpus_whose_render_node_a_container_lacks_are_left_out(seen):
    machine = seen(kfd(MI300X, MI300X), device_nodes("/dev/kfd", "/dev/dri/renderD129"))
    assert [gpu.pci for gpu in machine.gpus] == ["0000:11:00.0"]


def test_mig_slices_are_partitions_of_one_gpu(seen):
    listing = (
        "GPU 0: A100 (UUID: GPU-1)\n  MIG 3g.20gb Device 0: (UUID: MIG-1)\n  MIG 3g.20gb Device 1: (UUID: MIG-2)\n"
    )
    a100 = {"name": "A100", "cap": "8.0", "mig": "Enabled"}
    machine = seen(nvidia(a100, a100), {names.NVIDIA_LIST: listing + "GPU 1: A100 (UUID: GPU-2)\n"})
    assert [(gpu.partitions, gpu.fault) for gpu in machine.gpus] == [(2, None), (0, "mig-no-slices")]


def test_partitions_add_up_to_their_device(seen):
    assert [(gpu.partitions, gpu.memory_mib) for gpu in seen(kfd(MI300X, partitions=8)).gpus] == [(8, 196592)]


@pytest.mark.parametrize("denied", ["/dev/kfd", "/dev/dri/renderD128"])
def test_a_denied_device_node_names_its_group(seen, denied):
    machine = seen(kfd(MI300X), device_nodes("/dev/kfd", "/dev/dri/renderD128", denied=[denied]))
    assert machine.gpus[0].fault == "kfd-denied"
    assert denied in machine.problems[0].message
    assert "usermod -aG render" in machine.problems[0].hint


def test_rocminfo_alone_can_tell_of_a_denied_kfd(seen):
    text = 'Unable to open /dev/kfd read-write: Permission denied\nuser is not member of "video" group, the default'
    assert "`video`" in seen({names.ROCMINFO: text}).problem("kfd-denied").message


def test_an_override_is_reported_and_does_not_change_the_arch(seen):
    machine = seen(kfd(machines.STRIX_HALO), overrides={"HSA_OVERRIDE_GFX_VERSION": "11.0.0"})
    assert (machine.gpus[0].arch, codes(machine)) == ("gfx1151", [("gfx-override", "warning")])


def test_a_kernel_without_gfx_target_version_falls_back_on_the_pci_id(seen):
    assert seen(kfd({"device": 0x738C, "target": 0})).gpus[0].arch == "gfx908"


def test_npus_and_audio_functions_are_not_gpus(seen):
    parts = pci(1, 0x8086, 0x7D1D, pci_class=0x120000), pci(2, 0x10DE, 0x10F1, pci_class=0x040300)
    assert seen(*parts).gpus == ()


def test_windows_reports_the_three_parts_of_unified_memory(seen):
    machine = seen(
        registry(RADEON_8060S | {"HardwareInformation.qwMemorySize": GIB // 2}), os="windows", ram_mib=130000
    )
    (gpu,) = machine.gpus
    assert (gpu.unified, gpu.carve_out_mib, gpu.shared_mib, gpu.memory_mib) == (True, 512, 65000, 65000)
    assert "0.5 GiB firmware carve-out; up to 63.5 GiB shared" in describe_gpus(machine)[0]


def test_windows_names_in_another_language_change_nothing(seen):
    virtual = {"DriverDesc": "Microsoft 远程显示适配器", "MatchingDeviceId": "RdpIdd_IndirectDisplay"}
    machine = seen(registry(virtual, RADEON_8060S | {"DriverDesc": "Carte graphique AMD"}), os="windows")
    assert [gpu.arch for gpu in machine.gpus] == ["gfx1151"]


@pytest.mark.parametrize(
    ("device", "code"),
    [
        ({"Driver": r"{guid}\0001", "Service": "BasicDisplay"}, "no-driver"),
        ({"Problem": 28}, "no-driver"),
        ({"Driver": r"{guid}\0000", "Service": "amdwddmg", "Problem": 22}, "gpu-disabled"),
    ],
)
def test_windows_tells_a_gpu_that_has_no_working_driver(seen, device, code):
    basic = {"DriverDesc": "Microsoft Basic Display Adapter", "MatchingDeviceId": r"PCI\CC_0300"}
    machine = seen(registry(RADEON_8060S, basic, present={HALO_ID: device}), os="windows")
    assert [(gpu.arch, gpu.fault) for gpu in machine.gpus] == [("gfx1151", code)]


def test_windows_pairs_by_chip_where_a_devices_own_key_is_unreadable(seen):
    machine = seen(registry(RADEON_8060S, present={HALO_ID: {"Problem": 0}}), os="windows")
    assert [(gpu.driver, gpu.fault) for gpu in machine.gpus] == [("32.0.31041.1004", None)]


def test_windows_lists_an_nvidia_card_once_and_with_nvidias_driver_number(seen):
    adapter = {"DriverDesc": "GTX 1060", "DriverVersion": "32.0.15.603", "MatchingDeviceId": r"pci\ven_10de&dev_1c03"}
    assert seen(registry(adapter), os="windows").driver == "506.03"
    assert len(seen(registry(adapter), nvidia(GTX1060), os="windows").gpus) == 1


@pytest.mark.parametrize(
    ("name", "arch"),
    [("RTX 4000 Ada Generation", "sm_89"), ("Quadro RTX 5000", "sm_75"), ("RTX A4000", "sm_86"), ("A100-PCIE", "sm_80"),
     ("Tesla T4", "sm_75"), ("Quadro P1000", "sm_61"), ("GTX 960M", "sm_50"), ("Graphics Device", None)],
)  # fmt: skip
def test_a_name_is_the_last_resort(name, arch):
    assert ids.nvidia_arch_by_name(name) == arch
