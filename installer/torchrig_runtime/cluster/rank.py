"""One GPU's part of `check-cluster`. It reports each stage before it begins, since it may never return from it."""

import faulthandler
import gc
import os
import re
import sys
import traceback
from pathlib import Path

from torchrig_runtime import detect, events, preferences
from torchrig_runtime.cluster import results
from torchrig_runtime.cluster.results import SMOKE, ClusterPlan
from torchrig_runtime.smoke.runner import Expectation, SmokeRun

_ERROR_LENGTH = 400


def _smoke(plan: ClusterPlan, device: str) -> bool:
    def announce(step: str | None = None, **_: object) -> None:
        if step:
            events.emit(stage=f"the `{step}` check")

    expectation = Expectation(plan.torch or None, plan.backend, None, device, plan.packages)
    report = SmokeRun(expectation, preferences.gather("float32" if plan.on_cpu else None, False), announce).perform()
    for check in report["checks"]:
        text = f"{check['detail']}\n{check.pop('traceback', '')}"
        excuse = plan.known_faults.get(check["name"])
        if check["status"] == "fail" and not (excuse and re.search(excuse, text)):
            print(text, file=sys.stderr)
            events.emit(stage=f"the `{check['name']}` check", error=check["detail"])
            return False
    events.emit(smoke=report | {"passed": True})
    return True


def main(folder: Path, step: str) -> int:
    gc.disable()  # The run is mostly imports, which make many objects and little garbage.
    faulthandler.enable()
    os.environ.update(HF_HUB_OFFLINE="1", PYTORCH_TUNABLEOP_ENABLED="0", TORCH_ALLOW_TF32_CUBLAS_OVERRIDE="0")
    plan = ClusterPlan.read(folder)
    device = "cpu" if plan.on_cpu else os.environ["LOCAL_RANK"]
    try:
        if step != SMOKE:
            policy = detect(device, dtype="float32" if plan.on_cpu else None, compile=False)
            from torchrig_runtime.cluster.collective import check_together

            # Half, so that a rank gives up on a hung peer before its node gives up on it.
            check_together(policy, list(results.read_members(folder, step).values()), plan.timeout / 2)
        elif not _smoke(plan, device):
            return 1
    except Exception as error:
        traceback.print_exc()
        events.emit(error=f"{type(error).__name__}: {' '.join(str(error).split())}"[:_ERROR_LENGTH])
        return 1
    events.emit(stage="done")
    return 0


if __name__ == "__main__":
    events.leave(main(Path(sys.argv[1]), sys.argv[2]))
