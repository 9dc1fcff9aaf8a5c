import pytest

from support import machines
from support.machines import GTX1060, H100, MI300X, RADEON_8060S, RAPHAEL, RTX5090, RX7900, kfd, nvidia, pci, registry
from torchrig.base.errors import InputError, RigError
from torchrig.machine.detect import detect
from torchrig.machine.model import Gpu, Machine
from torchrig.machine.selection import best_gpu
from torchrig.plan.choose import choose
from torchrig.recipes import load
from torchrig_runtime.archs import serves

MISMATCH = {"nvidia-smi.txt": "Failed to initialize NVML: Driver/library version mismatch\n"}
FAULTS = {
    "no-driver": ([pci(1, 0x10DE, 0x2330, "")], {}),
    "driver-library-mismatch": ([MISMATCH], {"pci_listed": True}),
    "nvidia-smi-hung": ([pci(1, 0x10DE, 0x2330, "nvidia")], {"nvidia_smi": "hung"}),
    "kfd-denied": ([kfd(MI300X), machines.device_nodes(denied=["/dev/kfd"])], {}),
    "gpu-hidden": ([kfd(MI300X), machines.device_nodes()], {}),
    "gpu-unidentified": ([], {"wsl": True}),
    "gpu-unknown": ([pci(1, 0x10DE, 0x7FFF, "nvidia")], {}),
    "driver-too-old": ([nvidia(RTX5090, driver="470.1")], {}),
}


@pytest.fixture
def chosen(tmp_path):
    def choose_on(*parts, recipe=None, force=False, **facts):
        folder = machines.machine(tmp_path / str(len(list(tmp_path.iterdir()))), *parts, **facts)
        return choose(detect(folder), recipe and load.load(recipe), force=force)

    return choose_on


def codes(choice):
    return [finding.code for finding in choice.findings]


@pytest.mark.parametrize(
    ("built", "arch", "expected"),
    [("sm_60", "sm_61", True), ("sm_61", "sm_60", False), ("sm_86", "sm_89", True), ("sm_86", "sm_90", False),
     ("sm_100", "sm_120", False), ("sm_120", "sm_121", True), ("sm_86", "sm_87", False), ("sm_100a", "sm_103", False),
     ("compute_90", "sm_120", True), ("compute_90", "sm_86", False), ("gfx942:xnack-", "gfx942", True),
     ("gfx1150", "gfx1151", False), ("sm_90", None, False)],
)  # fmt: skip
def test_serves(built, arch, expected):
    assert serves([built], arch) is expected


@pytest.mark.parametrize(
    ("name", "recipe"),
    [("no-gpu", "cpu"), ("linux-h100", "cuda"), ("linux-gtx1060", "pascal"), ("linux-mi300x", "mi300"),
     ("linux-strix-halo", "strix-halo-linux"), ("windows-strix-halo", "strix-halo"), ("macos-apple", "apple")],
)  # fmt: skip
def test_the_usual_machines(tmp_path, name, recipe):
    choice = choose(detect(machines.named(tmp_path, name)), None)
    assert (choice.recipe.name, choice.device_env, choice.findings) == (recipe, {}, ())
    assert (choice.gpu is None) == (recipe == "cpu")


@pytest.mark.parametrize(
    ("driver", "facts", "recipe"),
    [("580", {}, "cuda"), ("579.99", {}, "cuda126"), ("525.60.13", {}, "cuda126"), ("525.60.11", {}, "cuda118"),
     ("527.41", {}, "cuda126"), ("527.41", {"wsl": True}, "cuda118"), ("527.41", {"os": "windows"}, "cuda118")],
)  # fmt: skip
def test_the_driver_decides_the_cuda_line(chosen, driver, facts, recipe):
    choice = chosen(nvidia(H100, driver=driver), **facts)
    assert choice.recipe.name == recipe
    assert ("`cuda` needs driver 580" in choice.reason) == (recipe != "cuda")


def test_every_automatic_recipe_is_chosen_for_some_machine():
    reached = set()
    for recipe in load.shipped():
        vendor = {"cuda": "nvidia", "rocm": "amd"}.get(recipe.backend, "apple")
        os_name, _, cpu = recipe.platforms[0].partition("-")
        for arch in recipe.hardware.archs:
            gpu = Gpu(vendor, arch, "GPU", driver=recipe.hardware.min_driver.get(os_name))
            choice = choose(Machine(os_name, cpu, (gpu,)), None)
            assert serves(choice.recipe.hardware.archs, arch)
            reached.add(choice.recipe.name)
    assert reached == {recipe.name for recipe in load.shipped() if recipe.hardware.priority}


def test_mi300_gives_way_to_current_rocm_on_a_newer_driver_but_can_be_named(chosen):
    assert chosen(kfd(MI300X, driver="6.12.12")).recipe.name == "mi300"
    assert chosen(kfd(MI300X, driver="6.14.14")).recipe.name == "instinct"
    assert codes(chosen(kfd(MI300X, driver="6.14.14"), recipe="mi300")) == ["driver-new"]


@pytest.mark.parametrize(
    ("card", "recipe"),
    [({"name": "NVIDIA GB10", "cap": "12.1"}, "cuda"), ({"name": "NVIDIA Thor", "cap": "11.0"}, "cuda"),
     ({"name": "NVIDIA T4G", "cap": "7.5", "memory": 15360}, "cpu"), ({"name": "Orin (nvgpu)", "cap": "8.7"}, "cpu")],
)  # fmt: skip
def test_arm_wheels_have_their_own_architectures(chosen, card, recipe):
    choice = chosen(nvidia(card), cpu="aarch64", ram_mib=128000)
    assert (choice.recipe.name, codes(choice)) == (recipe, ["gpu-unserved"] if recipe == "cpu" else [])
    if "Orin" in card["name"]:
        assert "--adopt" in choice.findings[0].hint
    if recipe == "cuda":
        assert (choice.gpu.unified, choice.gpu.memory_mib) == (True, 128000)


def test_a_small_display_card_does_not_beat_an_older_compute_card(chosen):
    display, compute = (
        {"name": "NVIDIA T400", "memory": 2048, "cap": "7.5"},
        {"name": "Tesla P40", "memory": 24576, "cap": "6.1"},
    )
    assert chosen(nvidia(display, compute)).gpu.arch == "sm_61"


def test_a_query_that_was_run_in_a_loop_counts_each_gpu_once(tmp_path):
    ((name, text),) = nvidia(H100, H100).items()
    assert len(detect(machines.machine(tmp_path, {name: text + text.partition("\n")[2]})).gpus) == 2


def test_an_igpu_with_more_memory_does_not_beat_the_card(chosen):
    choice = chosen(kfd(RAPHAEL, RX7900))
    assert (choice.arch, choice.device_env) == ("gfx1100", {"HIP_VISIBLE_DEVICES": "1"})


def test_an_amd_igpu_beside_an_nvidia_card_needs_no_mask(chosen):
    choice = chosen(kfd(RAPHAEL), nvidia(GTX1060))
    assert (choice.recipe.name, choice.device_env) == ("pascal", {})


def test_mixed_generations_get_one_build_for_both_with_the_better_card_first(chosen):
    choice = chosen(nvidia(GTX1060, H100))
    assert (choice.recipe.name, choice.arch) == ("cuda126", "sm_90")
    assert choice.device_env == {"CUDA_VISIBLE_DEVICES": "GPU-00000002,GPU-00000001"}


def test_a_card_that_no_common_build_serves_is_hidden_and_named(chosen):
    choice = chosen({"nvidia-smi-query.csv": "name, compute_cap\nGTX 1060, 6.1\nRTX 5090, 12.0\n"})
    assert choice.device_env == {"CUDA_DEVICE_ORDER": "PCI_BUS_ID", "CUDA_VISIBLE_DEVICES": "1"}
    assert "hides the GTX 1060" in choice.findings[-1].message


@pytest.mark.parametrize("code", FAULTS)
def test_a_gpu_in_trouble_is_never_taken_for_no_gpu(chosen, code):
    parts, facts = FAULTS[code]
    with pytest.raises(RigError) as refusal:
        chosen(*parts, **facts)
    assert refusal.value.finding.code == code
    assert "--recipe cpu" in refusal.value.finding.hint
    assert chosen(*parts, **facts, recipe="cpu").recipe.name == "cpu"
    forced = chosen(*parts, **facts, recipe="mi300" if "kfd" in str(parts) else "cuda", force=True)
    assert forced.gpu is None
    assert {finding.severity for finding in forced.findings if finding.code == code} == {"warning"}


def test_a_card_in_trouble_is_not_traded_for_the_igpu(chosen):
    with pytest.raises(RigError, match="no compute driver"):
        chosen(kfd(RAPHAEL), pci(1, 0x10DE, 0x2684, "nouveau"))


def test_graphics_that_nothing_serves_get_the_cpu_recipe_with_the_reason(chosen):
    choice = chosen(pci(1, 0x1002, 0x67DF, "amdgpu"))
    assert (choice.recipe.name, codes(choice)) == ("cpu", ["gpu-unserved"])
    assert "gfx803" in choice.reason


def test_a_wrong_recipe_is_refused_and_the_right_one_named(chosen):
    with pytest.raises(InputError, match="does not serve the NVIDIA GeForce GTX 1060") as refusal:
        chosen(nvidia(GTX1060), recipe="cuda")
    assert "--recipe pascal" in refusal.value.finding.hint
    with pytest.raises(InputError, match="too old") as refusal:
        chosen(nvidia(RTX5090, driver="570.124.06"), recipe="cuda")
    assert "--recipe cuda128" in refusal.value.finding.hint


def test_a_named_recipe_is_left_unproven_where_it_cannot_meet_its_gpu(chosen):
    for choice in (
        chosen(recipe="mi300"),
        chosen(pci(0, 0x8086, 0x9A49), recipe="mi300"),
        chosen(nvidia(GTX1060), recipe="mi300", slurm=True),
        chosen(nvidia(GTX1060), recipe="mi300", force=True),
        chosen(kfd(MI300X), machines.device_nodes(), recipe="mi300"),
    ):
        assert (choice.gpu, choice.arch) == (None, "gfx942")


def test_inside_a_job_the_wrong_gpu_is_refused(chosen):
    with pytest.raises(InputError):
        chosen(nvidia(GTX1060), recipe="mi300", slurm=True, in_job=True)


def test_force_and_a_login_node_still_prove_on_a_gpu_that_is_served(chosen):
    assert chosen(kfd(MI300X), recipe="mi300", force=True, slurm=True).gpu.arch == "gfx942"


def test_choosing_on_a_login_node_warns(chosen):
    assert codes(chosen(slurm=True)) == ["login-node"]


def test_a_recipe_for_another_os_is_planned_and_names_this_machines(chosen):
    choice = chosen(kfd(machines.STRIX_HALO), recipe="strix-halo")
    assert (choice.platform, choice.gpu, choice.arch) == ("windows-x86_64", None, "gfx1151")
    assert "strix-halo-linux" in choice.findings[0].hint


def test_cpu_can_be_named_on_a_mac(chosen):
    assert chosen(os="macos", cpu="arm64", recipe="cpu").platform == "macos-aarch64"


def test_a_platform_without_torch_is_refused(chosen):
    with pytest.raises(RigError, match="linux-ppc64le"):
        chosen(cpu="ppc64le")


def test_old_drivers_and_kernels_earn_a_warning(chosen):
    assert codes(chosen(registry(RADEON_8060S | {"DriverVersion": "32.0.22032.6002"}), os="windows")) == ["driver-old"]
    assert codes(chosen(kfd(machines.STRIX_HALO), kernel="6.14.0-29-generic")) == ["kernel-old"]


def test_choosing_without_the_drivers_version_is_said(chosen):
    assert codes(chosen({"nvidia-smi-query.csv": "name, compute_cap\nA100, 8.0\n"})) == ["driver-unknown"]


def test_guessing_whose_kernels_to_install_is_said(chosen):
    assert codes(chosen(recipe="radeon")) == ["arch-assumed"]


def test_best_gpu_keeps_to_the_backend(tmp_path):
    machine = detect(machines.machine(tmp_path, kfd(RAPHAEL, RX7900), nvidia(GTX1060)))
    assert (best_gpu(machine, "rocm").arch, best_gpu(machine, "cuda").arch) == ("gfx1100", "sm_61")
    assert best_gpu(machine, "cpu") is None
