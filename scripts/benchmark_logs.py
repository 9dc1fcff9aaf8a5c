"""Time `doctor --log` on a generated log whose cause lies at its very end, and measure its peak memory.

Run from the checkout, on Linux: python -m scripts.benchmark_logs [--megabytes N] [--folder DIR]
"""

from __future__ import annotations

import argparse
import json
import os
import random
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
MAX_SECONDS_PER_GB, MAX_MEMORY_MB = 30, 200
_CAUSE = b"[rank41]: torch.OutOfMemoryError: HIP out of memory. Tried to allocate 2.00 GiB\n"
_BLOCK_LINES = 80_000  # Several of the scanner's windows, so that repeating the block spares it nothing.
_TRAINING = (
    "[rank{rank}]: step {number} | loss {real:.4f} | lr {real:.2e} | grad_norm {real:.3f} | {number} tokens/s\n",
    "nid{rank:05}:{number}:{number} [{rank}] NCCL INFO AllReduce: opCount {number:x} sendbuff 0x7f{number:x} count 8\n",
    "{rank}:  45%|####5     | {number}/900000 [02:11<14:09, {real:.2f}it/s]\r",
    "[2026-01-05 10:11:12,{rank}] [INFO] [logging.py:96:log_dist] [Rank {rank}] step={number}, skipped=0\n",
)
_NOISE = (
    "\x1b[31m[rank{rank}]:\x1b[0m RuntimeError: Connection closed by peer {word} [10.0.0.{rank}]:{number}\r\n",
    "\x1b[33m{word}:{number} NCCL WARN\x1b[0m Call to {word} failed with error: no such device or memory is found\r\n",
    '[rank{rank}]:   File "/{word}/site-packages/torch/distributed/{word}.py", line {number}, in all_reduce\r\n',
    "[rank{rank}]:[E {word}] Watchdog caught collective operation timeout: WorkNCCL(SeqNum={number}) \udcff\r\n",
    "{word} WARNING the CUDA driver cannot open a HIP kernel image for torch: module {word} is not available\r\n",
)


def _block(templates: tuple[str, ...]) -> bytes:
    """In the noisy log, `word` makes every line unlike any other."""
    chance = random.Random(0)
    lines = (
        chance.choice(templates).format(
            rank=chance.randrange(512),
            number=chance.randrange(10**6),
            real=chance.random(),
            word="".join(chance.choices(string.ascii_lowercase, k=8)),
        )
        for _ in range(_BLOCK_LINES)
    )
    return "".join(lines).encode("utf-8", "surrogateescape")


KINDS: dict[str, Callable[[], bytes]] = {"training": lambda: _block(_TRAINING), "noisy": lambda: _block(_NOISE)}


def measure(kind: str, megabytes: int, folder: Path) -> dict[str, float]:
    if sys.platform != "linux":
        raise SystemExit("peak memory is read as Linux reports it")
    log, block = folder / f"{kind}.log", KINDS[kind]()
    with log.open("wb") as file:
        while file.tell() < megabytes * 10**6:
            file.write(block)
        file.write(b"\n" + _CAUSE)
    command = [sys.executable, "-m", "torchrig", "doctor", "--log", str(log), "--json"]
    started = time.monotonic()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONPATH": str(ROOT / "installer")}
    ) as child:
        assert child.stdout
        output = child.stdout.read()
        usage = os.wait4(child.pid, 0)[2]
    seconds, size = time.monotonic() - started, log.stat().st_size
    log.unlink()
    if (codes := [finding["code"] for finding in json.loads(output)["findings"]]) != ["gpu-out-of-memory"]:
        raise SystemExit(f"the {kind} log was explained as {codes}")
    cpu = usage.ru_utime + usage.ru_stime
    return {
        "gigabytes": size / 10**9,
        "seconds": seconds,
        "cpu_seconds": cpu,
        "peak_mb": usage.ru_maxrss * 1024 / 10**6,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--folder", help="where to write the log (default: the temporary folder)")
    args = parser.parse_args()
    within = True
    with tempfile.TemporaryDirectory(dir=args.folder) as folder:
        for kind in KINDS:
            result = measure(kind, args.megabytes, Path(folder))
            print(kind, *(f"{name}={value:.2f}" for name, value in result.items()), flush=True)
            within &= result["cpu_seconds"] < MAX_SECONDS_PER_GB * result["gigabytes"]
            within &= result["peak_mb"] < MAX_MEMORY_MB
    return 0 if within else 1


if __name__ == "__main__":
    sys.exit(main())
