"""How a package's check is run, and how its result is read.

A check is a script that takes the device, `cuda` or `cpu`, and runs in an empty folder. It exits 0 if it passes
and 77 if it needs a GPU to go further; its last line says what it saw.
"""

from collections.abc import Mapping

CANNOT_GO_ON = 77
# A check is one process, whatever job it is started from.
_RANK_VARIABLES = ("RANK", "LOCAL_RANK", "WORLD_SIZE", "LOCAL_WORLD_SIZE", "PMI_SIZE", "OMPI_COMM_WORLD_SIZE")


def environment(environ: Mapping[str, str], scratch: str) -> dict[str, str]:
    alone = {name: value for name, value in environ.items() if name not in _RANK_VARIABLES}
    return alone | {"TRITON_CACHE_DIR": scratch}


def outcome(device: str, code: int | None, stdout: str, stderr: str, ending: str) -> dict[str, str]:
    """Its status and detail, and its output if it failed. `ending` is for one that did not live to say why."""
    if code == 0 or (code == CANNOT_GO_ON and device == "cpu"):
        return {"status": "pass" if code == 0 else "skip", "detail": last_line(stdout)}
    output = f"{stdout}\n{stderr}"
    return {"status": "fail", "detail": (code == 1 and last_line(output)) or f"it {ending}", "output": output}


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2][:300]
