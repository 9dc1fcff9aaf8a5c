"""Generated results of check-cluster, as the ranks write them. The figures are made up."""

from torchrig_runtime.cluster import results
from torchrig_runtime.cluster.results import ClusterPlan
from torchrig_runtime.policy import planned

HARDWARE = {"backend": "rocm", "arch": "gfx942", "name": "Generated GPU", "processors": 304, "memory_gb": 192.0}


def healthy(tflops=600, link=180, bus=150):
    def exchange(speed):
        return {"correct": True, "mib": 256, "samples": [float(speed)] * 7}

    matmul = {"metric": "matmul_bfloat16", "workload": "square", "unit": "TFLOP/s", "better": "higher"}
    return {
        "stage": "done",
        "exit": 0,
        "hardware": HARDWARE,
        "versions": {"torch": "2.5.0+rocm6.2"},
        "matmul": matmul | {"samples": [float(tflops)] * 7},
        "links": [exchange(link)] * 2,
        "all_reduce": exchange(bus),
        "weights": "same",
    }


def write_results(folder, nodes, *, gpus=8, usual=None, smoke=None, together=None):
    """`smoke` and `together` give a node's last rank in that step, or None for a node that does not answer."""
    folder.mkdir(exist_ok=True)
    ClusterPlan(str(folder / "no-generation"), "mi300", "2.5.0+rocm6.2", "rocm", on_cpu=False, timeout=300).write(
        folder
    )
    report = {"policy": planned("rocm", "gfx942", 196608, False, "linux"), "checks": [], "losses": []}
    report |= {"torch": "2.5.0+rocm6.2", "device": "cuda:0", "passed": True}
    names = [f"gpu{number:04}" for number in range(1, nodes + 1)]
    steps = [
        ("smoke", names, {"stage": "done", "exit": 0, "smoke": report}, smoke or {}),
        ("collective-1", [name for name in names if name not in (smoke or {})], usual or healthy(), together or {}),
    ]
    for step, members, rank, odd in steps:
        results.write_members(folder, step, dict.fromkeys(members, gpus))
        for name in members:
            if (last := odd.get(name, rank)) is not None:
                first = [rank] * (gpus - 1)
                if step != "smoke":
                    first = [item | {"links": last["links"]} for item in first]  # A link is the whole node's.
                results.write_node(folder, step, name, [*first, last])
