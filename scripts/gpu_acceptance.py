"""Measure the GPU figures of docs/performance.md, through an environment adopted from a Python that has torch.

    python -m scripts.gpu_acceptance --python PYTHON --out DIR [--wheels FOLDER]

It also tries the checks of added packages: on a CUDA extension for another GPU, which takes nvcc, and on each wheel in
FOLDER that has a known check, both as it is and, where `planted_faults.py` has one, with a fault.
It writes figures.json and freshly calibrated thresholds to DIR, and exits 1 if a claim does not hold.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from scripts import planted_faults

ROOT = Path(__file__).resolve().parents[1]
# What the smallest card of each tier leaves for tensors, in GiB: 90% of its nominal size.
CAPS = {"high": 36, "mid-high": 14.4, "mid": 7.2, "low": 0.9}
PARTS = ("matmul", "shipped", "thresholds", "speed_up", "other_dtypes", "tiers", "extension", "triton", "add_ons")

_SETUP = "import time, torch\na, b = torch.randn(2, 8192, 8192, device='cuda', dtype=torch.bfloat16)\n"
PLAIN_LOOP = f"""{_SETUP}
for _ in range(3): a @ b
torch.cuda.synchronize(); started = time.perf_counter()
for _ in range(10): a @ b
torch.cuda.synchronize(); print(10 * 2 * 8192**3 / (time.perf_counter() - started) / 1e12)
"""
RIVAL = f"""{_SETUP}
print(flush=True)
while True: (a @ b).sum().item()
"""


class Acceptance:
    def __init__(self, work: Path, out: Path, wheels: Path | None) -> None:
        self.environment = os.environ | {"TORCHRIG_HOME": str(work / "home")}
        self.prefix = work / "env"
        self.work, self.out, self.wheels = work, out, wheels
        self.python = ""
        self.figures: dict[str, Any] = {"claims": {}}

    def run(self, *command: object, **variables: str) -> Any:
        words = [str(word) for word in command]
        print("$", *(word.strip().partition("\n")[0] for word in words), flush=True)
        done = subprocess.run(words, env=self.environment | variables, stdout=subprocess.PIPE, encoding="utf-8")
        return json.loads(done.stdout or "{}")

    def tool(self, command: str, *arguments: object, **variables: str) -> Any:
        start = (sys.executable, ROOT / "install.py", command, "--prefix", self.prefix, "--json")
        return self.run(*start, *arguments, **variables)

    def train(self, *arguments: object) -> Any:
        return self.run(self.python, "-m", "torchrig_runtime.train", "--json", *arguments)

    def claim(self, name: str, holds: bool, **figures: object) -> None:
        self.figures["claims"][name] = holds
        self.figures[name] = figures
        (self.out / "figures.json").write_text(json.dumps(self.figures, indent=1), encoding="utf-8")
        print("HOLDS" if holds else "FAILS", name, flush=True)

    def install(self, python: str) -> None:
        started = time.monotonic()
        answer = self.tool("install", "--adopt", python)
        self.claim("proven", answer.get("status") == "proven", seconds=time.monotonic() - started, answer=answer)
        self.python = answer["python"]

    def shipped(self) -> None:
        answer = self.tool("bench")
        self.claim("no shipped threshold is missed", answer["status"] != "fail", **answer)

    def thresholds(self) -> None:
        self.tool("calibrate", "-o", self.out / "thresholds")
        self.tool("calibrate", "-o", self.out / "thresholds", "--no-compile", "--only", "training")
        started = time.monotonic()
        healthy = self.tool("bench", "--no-compile", "--thresholds", self.out / "thresholds")
        seconds = time.monotonic() - started
        self.claim(
            "healthy bench passes in a minute", healthy["status"] == "pass" and seconds < 60, seconds=seconds, **healthy
        )
        with self.rival():
            slowed = self.tool("bench", "--no-compile", "--thresholds", self.out / "thresholds")
        self.claim("slowed bench fails", slowed["status"] == "fail", **slowed)

    @contextmanager
    def rival(self) -> Iterator[None]:
        """Another process that keeps the GPU busy."""
        with subprocess.Popen([self.python, "-c", RIVAL], stdout=subprocess.PIPE) as process:
            try:
                assert process.stdout is not None
                process.stdout.readline()
                yield
            finally:
                process.kill()

    def matmul(self) -> None:
        plain, ours = [], []
        for _ in range(3):
            plain.append(self.run(self.python, "-c", PLAIN_LOOP))
            ours.append(_value(self.tool("bench", "--no-compile", "--only", "matmul"), "matmul_bfloat16"))
        ratio = statistics.median(ours) / statistics.median(plain)
        self.claim("matmul within 5% of a plain loop", abs(ratio - 1) <= 0.05, plain=plain, bench=ours)

    def speed_up(self) -> None:
        ways = {"policy": [], "eager": ["--no-compile"], "fp32 eager": ["--no-compile", "--dtype", "float32"]}
        runs = {name: self.tool("bench", "--only", "training", *options) for name, options in ways.items()}
        speeds = {name: _value(answer, "training_speed") for name, answer in runs.items()}
        peaks = {name: _value(answer, "training_memory") for name, answer in runs.items()}
        self.claim("8 times fp32 eager", speeds["policy"] >= 8 * speeds["fp32 eager"], speeds=speeds, peaks=peaks)

    def tiers(self) -> None:
        for tier, cap in CAPS.items():
            # Eager takes the most memory. The two lower tiers are those of Pascal cards, so they run as there.
            dtype = "float16" if tier in ("mid", "low") else "bfloat16"
            answer = self.train("--memory-gb", cap, "--no-compile", "--dtype", dtype, "--steps", 20)
            losses = answer.get("losses", [0, 0])
            self.claim(
                f"{tier} trains in {cap} GiB", losses[-1] < losses[0] and answer["policy"]["tier"] == tier, **answer
            )

    def other_dtypes(self) -> None:
        for dtype in ("float16", "float32"):
            answer = self.tool("smoke", "--require-gpu", "--dtype", dtype, TORCHRIG_COMPILE="0")
            self.claim(f"smoke passes in {dtype}", answer.get("status") == "proven", **answer)

    def add(self, *arguments: object, **variables: str) -> tuple[Any, dict[str, Any]]:
        """The answer, and what it says of each addition."""
        answer = self.tool("add", *arguments, **variables)
        return answer, {each["name"]: each for each in answer.get("additions", [])}

    def refuses(self, claim: str, name: str, words: str, source: Path, **variables: str) -> None:
        before = (self.prefix / "current").resolve()
        answer, _ = self.add(source, **variables)
        error = answer.get("error", {})
        named = error.get("code") == "addition-misfit" and name in error["message"] and words in error["message"]
        self.claim(claim, named and (self.prefix / "current").resolve() == before, error=error)

    def call_extension(self) -> Any:
        return self.run(self.prefix / "current/bin/python", "-c", planted_faults.CALL_EXTENSION)

    def extension(self) -> None:
        """sm_80's machine code runs on no card of another major version."""
        project = planted_faults.extension(self.work / "ext")
        self.refuses("an sm_80 extension is stopped", "ext", "sm_80", project, TORCH_CUDA_ARCH_LIST="8.0")
        answer, seen = self.add(project, "--force", TORCH_CUDA_ARCH_LIST="8.0")
        called = self.call_extension()
        self.claim("forced in, it has no kernel image", "no kernel image" in str(called), called=called, seen=seen)
        findings = self.tool("doctor")["findings"]
        named = any("ext 1.0" in each["message"] and "sm_80" in each["message"] for each in findings)
        self.claim("doctor names it", named, findings=findings)
        self.tool("remove", "ext")
        project = planted_faults.extension(self.work / "ext-with-ptx")
        answer, seen = self.add(project, TORCH_CUDA_ARCH_LIST="8.0+PTX")
        works = answer.get("status") == "proven" and self.call_extension() == [1, 2, 3]
        self.claim("with PTX it is let in, and runs", works, seen=seen, error=answer.get("error"))

    def triton(self) -> None:
        """It belongs to the adopted torch, which `add` does not replace, so its check is run directly."""
        where = "import json, triton; print(json.dumps(triton.__path__[0]))"
        copy = shutil.copytree(self.run(self.python, "-c", where), self.work / "faulty/triton")
        file, right, wrong = planted_faults.TRITON
        (copy / file).write_bytes(planted_faults.replaced((copy / file).read_bytes(), right, wrong))
        ways: dict[str, tuple[dict[str, str], int, str]] = {"triton passes": ({}, 0, "match eager")}
        ways["triton fails with a fault"] = ({"PYTHONPATH": str(copy.parent)}, 1, "differ from eager")
        for claim, (variables, code, words) in ways.items():
            command = [self.python, str(ROOT / "vendor/checks/check_triton.py"), "cuda"]
            folder, environment = tempfile.mkdtemp(dir=self.work), self.environment | variables
            done = subprocess.run(command, env=environment, cwd=folder, capture_output=True, encoding="utf-8")
            said = (done.stderr if done.returncode else done.stdout)[-1500:]
            self.claim(claim, done.returncode == code and words in said, said=said)

    def add_ons(self) -> None:
        for wheel in sorted(self.wheels.glob("*.whl")) if self.wheels else []:
            module = wheel.name.partition("-")[0]
            if not (ROOT / f"vendor/checks/check_{module.removesuffix('_gpu')}.py").exists():
                continue
            name = module.replace("_", "-")
            if name in planted_faults.IN_WHEELS:
                faulty = planted_faults.in_wheel(wheel, name, self.work / "faulty-wheels")
                self.refuses(f"{name} is stopped with a fault", name, "differs from plain torch", faulty)
            answer, seen = self.add(wheel)
            passed = answer.get("status") == "proven" and seen[name]["status"] == "pass"
            self.claim(f"{name} passes", passed, seen=seen.get(name), error=answer.get("error"))


def _value(answer: dict[str, Any], metric: str) -> float:
    return float(next(item["value"] for item in answer["measurements"] if item["metric"] == metric))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--python", default=sys.executable, help="the Python whose torch is adopted")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--wheels", type=Path, help="a folder with wheels of packages that have a known check")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="run only these after the install")
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as work:
        acceptance = Acceptance(Path(work), args.out.resolve(), args.wheels and args.wheels.resolve())
        acceptance.install(args.python)
        for part in args.only:
            getattr(acceptance, part)()
    return 0 if all(acceptance.figures["claims"].values()) else 1


if __name__ == "__main__":
    sys.exit(main())
