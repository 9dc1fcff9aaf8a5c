"""`smoke`, `bench` and `calibrate`, as a user runs them."""

import getpass
import platform
from dataclasses import replace

import pytest
import yaml

from support import machines, proving
from torchrig.prove import checks
from torchrig.store import lock

pytestmark = pytest.mark.heavy


@pytest.fixture(autouse=True)
def one_thread(monkeypatch):
    """Threads that spin for each other crawl on a machine that runs other tests too."""
    monkeypatch.setenv("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="module")
def real(tmp_path_factory):
    return proving.with_real_torch(tmp_path_factory.mktemp("real"))[0].path


@pytest.fixture
def mi300(tool, tmp_path):
    prefix, generation, _ = proving.with_stand_in(tmp_path / "env", "mi300")

    def smoke(machine, *arguments, **options):
        folder = machines.named(tmp_path, machine) if isinstance(machine, str) else machine
        return tool("smoke", "--prefix", prefix.path, "--json", "--machine", folder, *arguments, **options).json

    return smoke, prefix, generation


def test_smoke_trains_with_the_real_torch(tool, real):
    answer = tool("smoke", "--prefix", real, "--json").json
    assert (answer["status"], answer["device"]) == ("proven", "cpu")
    assert answer["losses"][-1] < answer["losses"][0] / 2
    assert [check["name"] for check in answer["checks"] if check["status"] != "pass"] == ["torchvision", "torchaudio"]


def test_smoke_on_a_gpu_turns_unproven_into_proven(mi300):
    smoke, prefix, generation = mi300
    assert smoke("login-node")["status"] == "unproven"
    assert smoke("login-node", "--require-gpu", code=1)["error"]["code"] == "no-gpu"
    failure = smoke("linux-mi300x", env={"STANDIN_TORCH": "no-gpu"}, code=1)
    assert failure["checks"][1]["status"] == "fail"
    with lock.hold(prefix, "add"):
        assert smoke("linux-mi300x")["findings"][0]["code"] == "proof-not-recorded"
    assert generation.receipt().status == "unproven"
    assert smoke("linux-mi300x")["status"] == "proven"
    assert (generation.receipt().status, generation.receipt().gpu.arch) == ("proven", "gfx942")


def test_a_component_that_fails_on_the_gpu_keeps_the_receipt_unproven(mi300):
    smoke, prefix, generation = mi300
    checks.folder_in(prefix).mkdir()
    (checks.folder_in(prefix) / "check.py").write_text("raise SystemExit('no kernel')", encoding="utf-8")
    state = proving.installed_component("deepspeed")
    replace(generation.receipt(), components={"deepspeed": state}).write(generation.receipt_path)
    assert smoke("linux-mi300x", code=1)["checks"][-1] == {"name": "deepspeed", "status": "fail", "detail": "no kernel"}
    assert generation.receipt().status == "unproven"


def test_a_gpu_that_is_out_of_order_is_not_taken_for_none(mi300, tmp_path):
    denied = machines.machine(tmp_path / "m", machines.kfd(machines.MI300X), machines.device_nodes(denied=["/dev/kfd"]))
    assert mi300[0](denied, code=1)["error"]["code"] == "kfd-denied"


def test_bench_of_a_gpu_recipe_does_not_fall_back_to_the_cpu(tool, mi300):
    run = tool("bench", "--prefix", mi300[1].path, env={"STANDIN_TORCH": "no-gpu"}, code=1)
    assert "finds no GPU" in run.stderr


def test_calibrate_records_what_bench_then_judges(tool, real):
    answer = tool("calibrate", "--prefix", real, "--runs", 1, "--json").json
    metrics = {record["metric"] for record in answer["records"]}
    assert metrics >= {"matmul_float32", "bandwidth", "sdpa_math", "experts", "paging_device", "training_speed"}
    with open(answer["file"], encoding="utf-8") as file:
        content = yaml.safe_load(file)
    words = set(str(content).replace("'", " ").split())
    assert not words & {platform.node(), getpass.getuser()}

    # A thousandfold either way, so that no load on this machine can change a verdict.
    scale = {"matmul_float32": 1e-3, "matmul_mlp": 1e3}
    content["records"] = [
        record | {"samples": [sample * scale[record["metric"]] for sample in record["samples"]]}
        for record in content["records"]
        if record["metric"] in scale
    ]
    with open(answer["file"], "w", encoding="utf-8") as file:
        yaml.safe_dump(content, file)
    run = tool("bench", "--prefix", real, "--only", "matmul", "bandwidth", "--json", code=1)
    verdicts = {item["metric"]: item["status"] for item in run.json["measurements"]}
    assert verdicts == {"matmul_float32": "pass", "matmul_mlp": "fail", "bandwidth": "not measured"}
    assert "reference" in run.json["error"]["evidence"]


def test_hardware_without_a_record_neither_passes_nor_fails(tool, real):
    output = tool("bench", "--prefix", real, "--only", "bandwidth").stdout
    assert "not measured" in output
    assert "calibrate" in output


@pytest.mark.parametrize("arguments", [["--runs", "0"], ["--margin", "20"], ["-o", __file__]])
def test_calibrate_refuses_before_measuring(tool, real, arguments):
    assert "Measuring" not in tool("calibrate", "--prefix", real, *arguments, code=2).stderr
