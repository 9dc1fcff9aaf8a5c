"""The last step of `check-cluster`: one healthy node runs each component's own check."""

import os
import subprocess
import sys
import tempfile

from torchrig_runtime import component_check
from torchrig_runtime.cluster import blame
from torchrig_runtime.cluster.results import OUTPUT_KEPT, ClusterPlan, Rank


def check_all(plan: ClusterPlan) -> list[Rank]:
    device = "cpu" if plan.on_cpu else "cuda"
    return [{"name": name, **_check(script, device, plan.timeout)} for name, script in plan.components.items()]


def _check(script: str, device: str, timeout: float) -> dict[str, str]:
    with tempfile.TemporaryDirectory(prefix="torchrig-check-", ignore_cleanup_errors=True) as scratch:
        command, env = [sys.executable, script, device], component_check.environment(os.environ, scratch)
        try:
            done = subprocess.run(
                command, env=env, cwd=scratch, timeout=timeout, capture_output=True, encoding="utf-8", errors="replace"
            )
        except subprocess.TimeoutExpired:
            return component_check.outcome(device, None, "", "", f"hung (no answer in {timeout:g} s)")
    stdout, stderr = done.stdout[-OUTPUT_KEPT:], done.stderr[-OUTPUT_KEPT:]
    return component_check.outcome(device, done.returncode, stdout, stderr, f"died ({blame.ending(done.returncode)})")
