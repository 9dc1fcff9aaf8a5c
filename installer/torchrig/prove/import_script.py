"""The plain check: imports packages in a generation's Python, which has nothing else of the tool.

Each argument is `NAME=MODULE,MODULE`, after one that gives the seconds allowed for each.
"""

import faulthandler
import importlib
import os
import sys
import traceback

MARK = "torchrig-import"


def main(seconds: str, *packages: str) -> None:
    # A package may replace the streams, or read the arguments.
    out, err, failed = os.fdopen(os.dup(1), "w"), os.fdopen(os.dup(2), "w", errors="backslashreplace"), False
    del sys.argv[1:]
    faulthandler.enable(err)
    for package in packages:
        name, _, modules = package.partition("=")
        faulthandler.dump_traceback_later(float(seconds), exit=True, file=err)
        try:
            for module in modules.split(","):
                importlib.import_module(module)
            print(f"\n{MARK} passed {name}", file=out, flush=True)
        except (Exception, SystemExit):
            failed = True
            print(f"\n{MARK} failed {name}", file=out, flush=True)
            print(f"\n{MARK} error\n{traceback.format_exc()}{MARK} end", file=err, flush=True)
    os._exit(int(failed))  # A thread that a package has started must not keep the child alive.


if __name__ == "__main__":
    main(*sys.argv[1:])
