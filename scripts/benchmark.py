"""Times torchrig against doing it by hand: the same local wheels, interleaved in one run, medians of several rounds.

    .venv/bin/python scripts/benchmark.py [--rounds 5] [--wheels DIR]

Run `python scripts/check.py --quick` once first, which makes .venv. Linux only: memory is read from /proc.
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from torchrig.base import console
from torchrig.base.files import link_or_copy, remove_tree
from torchrig.sources import user_config
from torchrig.sources.uv import find_binary

ROOT = Path(__file__).resolve().parents[1]
Command = Sequence[str | Path]
PACKAGES = ("torch==2.13.0+cpu", "transformers==5.10.1")
SMALL_PACKAGE = "six==1.17.0"
IMPORT_MODEL = "import torch; from transformers import LlamaConfig, LlamaForCausalLM"
FIRST_STEP = f"""{IMPORT_MODEL}
model = LlamaForCausalLM(LlamaConfig(vocab_size=64, hidden_size=32, intermediate_size=64, num_hidden_layers=2,
                                     num_attention_heads=2))
tokens = torch.randint(0, 64, (2, 16))
optimizer = torch.optim.AdamW(model.parameters())
model(input_ids=tokens, labels=tokens).loss.backward()
optimizer.step()
"""
# (ours, the peer, the largest ratio that meets the target)
TARGETS = (
    ("install, empty cache", "uv, empty cache", 0.9),
    ("install, empty cache", "venv + pip", 0.35),
    ("install, warm cache", "uv, warm cache", 0.5),
    ("add", "smoke", 1.3),
    ("install, nothing to do", "pip, nothing to do", 0.5),
    ("--help", "pip, nothing to do", 0.5),
    ("verify", "pip, nothing to do", 1),
    ("detect", "pip, nothing to do", 1),
    ("--dry-run", "pip, nothing to do", 1),
    ("first import", "first import, fully compiled", 1.1),
)
_QUICK_REPEATS = 5


class Bench:
    def __init__(self, folder: Path, wheels: Path) -> None:
        self.folder = folder
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.peak_mb: dict[str, float] = defaultdict(float)
        self.disk_growth: list[float] = []
        foreign = ("PIP_", "UV_", "TORCHRIG_", "PYTHON")
        self.env = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
        self.env |= {"PIP_CONFIG_FILE": os.devnull, "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
        self.env |= {"UV_CACHE_DIR": str(folder / "uv-cache"), "UV_FIND_LINKS": str(wheels), "UV_OFFLINE": "1"}
        self.env |= {"TORCHRIG_HOME": str(folder / "home"), "PIP_DISABLE_PIP_VERSION_CHECK": "1"}

    def time(self, case: str, *commands: Command) -> None:
        """The peak is that of each command's own process, without its children."""
        subprocess.run(["sync"], check=True)  # Or one case pays for writing out the last one's files.
        started = time.perf_counter()
        for command in commands:
            with tempfile.TemporaryFile() as output:
                child = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=output, stderr=output)
                self._wait(case, child)
                if child.returncode:
                    output.seek(0)
                    sys.exit(f"{case} failed:\n{output.read().decode(errors='replace')}")
        self.seconds[case].append(time.perf_counter() - started)

    def _wait(self, case: str, child: subprocess.Popen[bytes]) -> None:
        import select

        ended = getattr(os, "pidfd_open")(child.pid)  # noqa: B009
        while not select.select([ended], [], [], 0.04)[0]:
            with suppress(OSError, IndexError):
                status = Path(f"/proc/{child.pid}/status").read_text(encoding="utf-8")
                self.peak_mb[case] = max(self.peak_mb[case], int(status.split("VmHWM:")[1].split()[0]) / 1000)
        os.close(ended)
        child.wait()

    def one_round(self) -> None:
        folder, uv = self.folder, find_binary()
        python = getattr(sys, "_base_executable", sys.executable)
        tool: Command = [sys.executable, ROOT / "install.py"]
        by_pip, by_uv = folder / "by-pip/bin/python", folder / "by-uv/bin/python"
        pip: Command = [sys.executable, "-m", "pip", "--python", by_pip, "install", "--no-cache-dir"]

        make_venv = [python, "-m", "venv", "--without-pip", "by-pip"]
        self.time("venv + pip", make_venv, [*pip, *PACKAGES, "pip"], [by_pip, "-c", FIRST_STEP])
        for state in ("empty", "warm"):
            remove_tree(folder / "by-uv")
            fill: Command = [uv, "pip", "install", "-p", by_uv, *PACKAGES]
            self.time(f"uv, {state} cache", [uv, "venv", "-p", python, "by-uv"], fill, [by_uv, "-c", FIRST_STEP])
            self.time(f"install, {state} cache", [*tool, "--recipe", "cpu", "--prefix", state])
        self.time("first import", [folder / "warm/current/bin/python", "-c", IMPORT_MODEL])
        self.time("first import, fully compiled", [by_pip, "-c", IMPORT_MODEL])
        for _ in range(_QUICK_REPEATS):
            self.time("pip, nothing to do", [by_pip, "-m", "pip", "install", *PACKAGES])
            self.time("install, nothing to do", [*tool, "--recipe", "cpu", "--prefix", "warm"])
            for case in ("--help", "verify", "detect", "--dry-run"):
                self.time(case, [*tool, case])
        self.time("smoke", [*tool, "smoke"])
        before = _disk_bytes(folder / "warm")
        self.time("add", [*tool, "add", SMALL_PACKAGE])
        self.disk_growth.append(_disk_bytes(folder / "warm") / before - 1)
        for made in list(folder.iterdir()):
            remove_tree(made)

    def report(self) -> bool:
        median = {case: statistics.median(times) for case, times in self.seconds.items()}
        rows = [["case", "median s", "range s", "own peak MB"]]
        for case, times in self.seconds.items():
            rows.append(
                [case, f"{median[case]:.2f}", f"{min(times):.2f}-{max(times):.2f}", f"{self.peak_mb[case]:.0f}"]
            )
        own_peak = max(self.peak_mb[case] for case in ("install, empty cache", "install, warm cache", "add"))
        judged = [(f"{ours} / {peer}", median[ours] / median[peer], limit) for ours, peer, limit in TARGETS]
        judged += [("second generation, % more disk", 100 * statistics.median(self.disk_growth), 3)]
        judged += [("the installer's own memory, MB", own_peak, 150)]
        verdicts = [
            [name, f"{value:.2f}", f"{limit:g}", "met" if value <= limit else "MISSED"] for name, value, limit in judged
        ]
        print(console.table(rows), console.table([["", "measured", "target", ""], *verdicts]), sep="\n\n")
        return all(value <= limit for _, value, limit in judged)


def _disk_bytes(folder: Path) -> int:
    """As `du` counts: each hard-linked file once."""
    return int(subprocess.run(["du", "-sB1", folder], capture_output=True, check=True).stdout.split()[0])


def gather_wheels(folder: Path) -> None:
    """The `cpu` recipe's lock, its torch, and one small package."""
    download: Command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", folder]
    subprocess.run([*download, "-r", ROOT / "envs/cpu/requirements.txt"], check=True)
    subprocess.run([*download, SMALL_PACKAGE], check=True)
    places = [*user_config.read().wheel_folders(), ROOT / ".rigs/wheels"]
    for wheel in (wheel for place in places for wheel in place.glob("torch-2.13.0+cpu-*.whl")):
        with suppress(FileExistsError):
            link_or_copy(wheel, folder / wheel.name)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--wheels", type=Path, default=ROOT / ".rigs/benchmark-wheels", help="filled if it is absent")
    args = parser.parse_args()
    if not args.wheels.is_dir():
        gather_wheels(args.wheels)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder), args.wheels.resolve())
        for number in range(args.rounds):
            print(f"round {number + 1} of {args.rounds}", file=sys.stderr)
            bench.one_round()
    return 0 if bench.report() else 1


if __name__ == "__main__":
    sys.exit(main())
