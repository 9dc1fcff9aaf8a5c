"""The smoke run's command line."""

import argparse
import faulthandler
import gc
import json
import os
import sys

from torchrig_runtime import events
from torchrig_runtime.preferences import DTYPES, PolicyError, gather
from torchrig_runtime.smoke.runner import Expectation, SmokeRun

_QUIET_AND_OFFLINE = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    "PYTORCH_TUNABLEOP_ENABLED": "0",
    # NVIDIA's containers turn float32 matmuls into TF32 ones, which would miss the float32 tolerance.
    "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE": "0",
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m torchrig_runtime.smoke", description="Show that torch trains here."
    )
    parser.add_argument("--device", help="cpu, mps, or a GPU's number (default: the GPU, if torch is built for one)")
    parser.add_argument("--dtype", choices=DTYPES, help="default: the policy's")
    parser.add_argument("--memory-gb", type=float, help="the memory budget")
    parser.add_argument("--torch", metavar="VERSION", help="fail unless torch is this version, local label included")
    parser.add_argument("--backend", choices=("cpu", "cuda", "rocm", "mps"), help="fail unless torch is built for it")
    parser.add_argument("--arch", help="fail unless the GPU is of this architecture, such as gfx942")
    parser.add_argument(
        "--packages", nargs="*", metavar="NAME", help="the optional packages to check (default: all found)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--events", action="store_true", help="print a marked JSON line as each check starts and ends")
    args = parser.parse_args()
    try:
        wanted = gather(args.dtype, None, args.memory_gb)
    except PolicyError as error:
        parser.error(str(error))

    gc.disable()  # The run is mostly imports, which make many objects and little garbage.
    faulthandler.enable()
    if args.events:  # The installer keeps what this run compiles.
        sys.dont_write_bytecode = False
    os.environ.update(_QUIET_AND_OFFLINE)
    expectation = Expectation(args.torch, args.backend, args.arch, args.device, args.packages)
    run = SmokeRun(expectation, wanted, events.emit if args.events else events.ignore)
    report = run.perform()
    if args.events:
        # Lazy modules import on any attribute that they lack.
        files = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
        events.emit(imported=[file for file in files if isinstance(file, str) and os.path.isabs(file)])
    elif args.json:
        print(json.dumps({"schema": 1, **report}))
    else:
        if run.policy:
            print(run.policy.banner())
        for check in report["checks"]:
            print(f"{check['status']:4}  {check['name']:12}  {check['detail']}")
    return 0 if report["passed"] else 1


if __name__ == "__main__":
    events.leave(main())
