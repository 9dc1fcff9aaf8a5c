"""Times `audit` on a real CUDA environment of about 5 GB: `python -m scripts.benchmark_audit [SITE_PACKAGES]`.

Without a folder it takes the one that `pytest -m slow tests/audit` makes. The first run also fills the page cache.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TARGET_SECONDS = 3
_ROUNDS = 5


def seconds(site: Path) -> float:
    started = time.perf_counter()
    command = [sys.executable, "-m", "torchrig", "audit", str(site), "--arch", "sm_90"]
    subprocess.run(command, cwd=ROOT / "installer", stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - started


def main(site: str | Path = ROOT / ".rigs/audit/cuda-site") -> int:
    folder = Path(site).resolve()
    first, *later = (seconds(folder) for _ in range(1 + _ROUNDS))
    size, median = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()), statistics.median(later)
    print(f"{size / 1e9:.1f} GB: first run {first:.2f} s, then a median of {median:.2f} s; target {TARGET_SECONDS} s")
    return int(median > TARGET_SECONDS)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
