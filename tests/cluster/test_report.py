"""Verdicts and the report, from generated results."""

import json
import re
import signal
import subprocess
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.activation import add_generation, posix_only
from support.cluster_results import HARDWARE, healthy, write_results
from torchrig import cli
from torchrig.base.records import to_json
from torchrig.cluster import hostlist, slurm
from torchrig_runtime.cluster import blame, results
from torchrig_runtime.cluster.results import ClusterPlan

pytestmark = posix_only
DONE = healthy()
GAVE_UP = {"stage": "all-reduce", "exit": 1, "error": "RuntimeError: Timed out waiting 150000ms for recv operation"}
PEER_GONE = {"stage": "all-reduce", "exit": 1, "error": "RuntimeError: Connection closed by peer [10.0.0.2]:4000"}
WATCHDOG = {"stage": "all-reduce", "exit": -signal.SIGABRT, "output": "Watchdog caught collective operation timeout"}
STUCK = {"stage": "all-reduce", "exit": None}
WRONG = {"correct": False, "mib": 256, "samples": [1.0]}


@pytest.mark.parametrize(
    ("peers", "third", "reason"),
    [
        (PEER_GONE, {"stage": "all-reduce", "exit": -11}, "died in all-reduce (Segmentation fault)"),
        (STUCK, {"stage": "matmul", "exit": 1, "error": "HIP error: launch timed out"}, "matmul: HIP error"),
        (GAVE_UP, STUCK, "hung in all-reduce"),
        (WATCHDOG, STUCK, "hung in all-reduce"),
        (STUCK, {"exit": None}, "hung in start-up"),
        (STUCK, None, "did not answer"),
        (DONE, DONE | {"weights": "other"}, "its weights differ"),
        (DONE, DONE | {"all_reduce": WRONG}, "the all-reduce gave a wrong sum"),
        (
            DONE | {"all_reduce": WRONG, "links": [WRONG, DONE["links"][0]]},
            DONE | {"all_reduce": WRONG, "links": [WRONG, WRONG]},
            "the all-reduce gave a wrong sum with both its neighbours",
        ),
    ],
)
def test_the_culprit_is_blamed_and_not_the_peers_that_it_took_down(peers, third, reason):
    faults, shared = blame.after_collective({"a": [peers] * 2, "b": [peers] * 2, "c": third and [peers, third]})
    assert (list(faults), shared) == (["c"], None)
    assert faults["c"].reason.startswith(reason)


@pytest.mark.parametrize(("one", "other"), [(GAVE_UP, GAVE_UP), (STUCK, STUCK), (DONE, DONE | {"weights": "other"})])
def test_a_fault_that_all_share_excludes_nobody(one, other):
    faults, shared = blame.after_collective({"a": [one], "b": [other]})
    assert not faults and shared is not None


@pytest.fixture
def report(capsys):
    def report(folder, *options, code):
        assert cli.main(["check-cluster", "--report", str(folder), *options]) == code
        return capsys.readouterr().out

    return report


@pytest.mark.heavy
def test_a_thousand_nodes_fit_on_a_screen(report, tmp_path):
    write_results(
        tmp_path,
        1000,
        smoke={f"gpu{n:04}": None for n in range(101, 133)} | {"gpu0007": {"stage": "the `conv` check", "exit": -11}},
        together={"gpu0500": healthy(tflops=300), "gpu0777": healthy(link=20)},
    )
    lines = report(tmp_path, code=1).splitlines()
    assert len(lines) < 15 and max(map(len, lines)) < 200
    assert lines[-1] == "--exclude=gpu[0007,0101-0132,0500,0777]"
    assert "1000 nodes (7744 GPUs): 965 pass, 33 failed, 2 slow" in lines
    rows = {line.split()[0]: line for line in lines if line}
    assert "did not answer" in rows["gpu[0101-0132]"]
    assert "GPU 7: matmul at 300 TFLOP/s, 50% of its peers'" in rows["gpu0500"]
    assert "link at 20 GB/s" in rows["gpu0777"]
    assert len(json.loads(report(tmp_path, "--json", code=1))["nodes"]) == 1000


def test_many_different_faults_are_cut_short_but_all_are_excluded(report, tmp_path):
    write_results(tmp_path, 100, gpus=1, smoke={f"gpu{n:04}": {"exit": n} for n in range(1, 91)})
    lines = report(tmp_path, code=1).splitlines()
    assert len(lines) < 45 and any(line.startswith("60 more nodes") for line in lines)
    assert lines[-1] == "--exclude=gpu[0001-0090]"


def test_a_node_is_compared_only_with_peers_of_its_own_kind(report, tmp_path):
    older = healthy(tflops=100) | {"hardware": HARDWARE | {"name": "An older card"}}
    write_results(tmp_path, 4, gpus=1, together={"gpu0001": older})
    assert "not measured on this hardware before" in report(tmp_path, code=0)


def test_records_judge_a_cluster_that_is_slow_all_over(report, tmp_path):
    from torchrig.thresholds import store

    write_results(tmp_path / "first", 2)
    report(tmp_path / "first", "--calibrate", code=0)
    store.save(store.from_runs([[DONE["matmul"]]], DONE), tmp_path / "home" / "thresholds")
    text = report(tmp_path / "first", code=0)
    assert "600 TFLOP/s (reference 600, limit 480): pass" in text
    assert "all_reduce 150 GB/s (reference 150, limit 120): pass" in text
    write_results(tmp_path / "gpus", 2, usual=healthy(tflops=450))
    assert report(tmp_path / "gpus", code=1).splitlines()[-1] == "--exclude=gpu[0001-0002]"
    write_results(tmp_path / "fabric", 2, usual=healthy(bus=50))
    assert "no single node is at fault: the all-reduce is under" in report(tmp_path / "fabric", code=1)


@pytest.mark.parametrize(
    ("change", "together", "status"),
    [
        ({}, {}, "proven"),
        ({"on_cpu": True}, {}, "unproven"),
        ({"created": "another build"}, {}, "unproven"),
        ({}, {"gpu0002": healthy(tflops=100)}, "unproven"),
    ],
)
def test_only_a_pass_on_real_gpus_makes_the_environment_proven(report, tmp_path, change, together, status):
    generation = add_generation(tmp_path / "prefix", "mi300")
    write_results(tmp_path / "results", 2, together=together)
    replace(ClusterPlan.read(tmp_path / "results"), generation=str(generation.path), **change).write(
        tmp_path / "results"
    )
    text = report(tmp_path / "results", code=1 if together else 0)
    assert generation.receipt().status == status
    assert ("is proven" in text) == (status == "proven")
    assert getattr(generation.receipt().gpu, "arch", None) == ("gfx942" if status == "proven" else None)


@pytest.mark.parametrize(
    ("outcome", "words"),
    [
        ({"status": "pass", "detail": "it matches SDPA"}, "flash: pass, it matches SDPA"),
        ({"status": "fail", "detail": "it differs", "output": ""}, "flash: fail, it differs"),
        (None, "flash: fail, the job ended before it had answered"),
    ],
)
def test_a_proof_covers_the_components(report, tmp_path, outcome, words):
    generation, folder = add_generation(tmp_path / "prefix", "mi300"), tmp_path / "results"
    write_results(folder, 2)
    replace(ClusterPlan.read(folder), generation=str(generation.path), components={"flash": "check.py"}).write(folder)
    if outcome:
        results.write_members(folder, "components", {"gpu0001": 1})
        results.write_node(folder, "components", "gpu0001", [{"name": "flash", **outcome}])
    passes = "pass," in words
    text = report(folder, code=0 if passes else 1)
    assert words in text and text.endswith("No node needs to be excluded.\n")
    assert generation.receipt().status == ("proven" if passes else "unproven")
    assert not passes or to_json(generation.receipt().smoke.checks) == [{"name": "flash", **outcome}]


def test_damaged_or_missing_results_are_refused(report, tmp_path):
    report(tmp_path, code=2)
    write_results(tmp_path, 2)
    (tmp_path / "collective-1" / "nodes" / "gpu0001.json").write_text('{"format": 1, "ranks": [7]}', encoding="utf-8")
    assert json.loads(report(tmp_path, "--json", code=2))["error"]["code"] == "bad-results"


def test_sinfo_is_read_as_sites_write_it():
    listing = "a1|gpu*|idle~|gpu:mi300x:8(S:0,1),shard:64\nb1|old|down*|gpu:a100:2,gpu:3g.20gb:4\nc1|cpu|mixed|(null)\n"
    nodes = slurm.parse_nodes(listing)
    assert [(node.partition, node.usable, node.gpus) for node in nodes] == [
        ("gpu", True, 8),
        ("old", False, 6),
        ("cpu", True, 0),
    ]


@given(st.sets(st.from_regex(r"(gpu|r1n|login)(0?[0-9]{1,2})?", fullmatch=True), min_size=1, max_size=30))
def test_a_compressed_list_names_the_same_nodes(nodes):
    """bash expands {07..09} as Slurm does [07-09]."""
    words = hostlist.compress(nodes)

    def braces(match):
        return "{" + re.sub(r"(\d+)-(\d+)", r"{\1..\2}", match[1]) + ",END}"

    script = "echo {" + re.sub(r"\[(.*?)\]", braces, words) + ",END}"
    names = subprocess.run(["bash", "-c", script], capture_output=True, encoding="utf-8").stdout.split()
    assert sorted(name for name in names if not name.endswith("END")) == sorted(nodes)
