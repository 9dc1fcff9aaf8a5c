"""The last step of `check-cluster`: one healthy node runs the checks of the components, the additions and the user."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile

from torchrig_runtime import component_check
from torchrig_runtime.cluster import blame
from torchrig_runtime.cluster.results import OUTPUT_KEPT, ClusterPlan, Rank


def check_all(plan: ClusterPlan) -> list[Rank]:
    """A component's outcome is judged here. The others go back as they ended, since the tool knows more of them."""
    device, answers = "cpu" if plan.on_cpu else "cuda", []
    for name, script in plan.components.items():
        ended = _run([sys.executable, script, device], "", plan.timeout)
        outcome = component_check.outcome(device, ended["code"], ended["stdout"], ended["stderr"], ended["how"])
        answers.append({"name": name, **outcome})
    return answers + [{"name": name, **_run(**how, timeout=plan.timeout)} for name, how in plan.further.items()]


def _run(command: list[str], folder: str, timeout: float) -> Rank:
    with tempfile.TemporaryDirectory(prefix="torchrig-check-", ignore_cleanup_errors=True) as scratch:
        env, cwd = component_check.environment(os.environ, scratch), folder or scratch
        try:
            done = subprocess.run(
                command, env=env, cwd=cwd, timeout=timeout, capture_output=True, encoding="utf-8", errors="replace"
            )
        except subprocess.TimeoutExpired:
            return {"code": None, "stdout": "", "stderr": "", "how": f"hung (no answer in {timeout:g} s)"}
        except OSError as error:
            return {"code": 1, "stdout": "", "stderr": f"it cannot start on this node: {error}", "how": ""}
    stdout, stderr = done.stdout[-OUTPUT_KEPT:], done.stderr[-OUTPUT_KEPT:]
    how = f"died ({blame.ending(done.returncode)})"
    return {"code": done.returncode, "stdout": stdout, "stderr": stderr, "how": how}
