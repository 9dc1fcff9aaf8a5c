"""Runs the checks in order. The two that decide whether the others can run are here as well."""

from __future__ import annotations

import importlib.util
import os
import re
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from torchrig_runtime import variables
from torchrig_runtime.policy import Device, Policy, decide
from torchrig_runtime.preferences import PolicyError, Preferences
from torchrig_runtime.smoke import CHECK_NAMES, OPTIONAL_PACKAGES, CheckFailed

_DETAIL_LENGTH = 600


class CheckSkipped(Exception):
    pass


@dataclass(frozen=True)
class Expectation:
    """What was planned. None accepts whatever is there."""

    torch: str | None = None
    backend: str | None = None
    arch: str | None = None
    device: str | None = None
    packages: list[str] | None = None


class SmokeRun:
    def __init__(self, expected: Expectation, wanted: Preferences, notify: Callable[..., None]) -> None:
        self.expected = expected
        self.wanted = wanted
        self.notify = notify
        self.policy: Policy | None = None
        self.report: dict[str, Any] = {"torch": None, "device": None, "policy": None, "losses": [], "checks": []}

    def perform(self) -> dict[str, Any]:
        for name in CHECK_NAMES:
            self.notify(step=name)
            self.report["checks"].append(self._attempt(name))
            self.notify(report=self.report)
        return {**self.report, "passed": all(check["status"] != "fail" for check in self.report["checks"])}

    def _attempt(self, name: str) -> dict[str, Any]:
        started = time.perf_counter()
        try:
            outcome = {"status": "pass", "detail": self._check(name)}
        except CheckSkipped as reason:
            outcome = {"status": "skip", "detail": str(reason)}
        except (CheckFailed, PolicyError) as error:
            outcome = {"status": "fail", "detail": str(error)}
        except Exception as error:
            detail = f"{type(error).__name__}: {' '.join(str(error).split())}"[:_DETAIL_LENGTH]
            outcome = {"status": "fail", "detail": detail, "traceback": traceback.format_exc()}
        return {"name": name, **outcome, "seconds": round(time.perf_counter() - started, 3)}

    def _check(self, name: str) -> str:
        if name == "build":
            return self._build()
        if self.report["torch"] is None:
            raise CheckSkipped("torch does not import")
        if name == "device":
            return self._device()
        if self.policy is None:
            raise CheckSkipped("there is no device to run it on")
        if name in OPTIONAL_PACKAGES and not self._has(name):
            raise CheckSkipped(f"{name} is not among this environment's packages")
        from torchrig_runtime.smoke.checks import CHECKS, Subject

        # Compiling takes most of a minute; `bench` and `train` do it.
        return CHECKS[name](Subject(replace(self.policy, compile=False), self.report["losses"]))

    def _has(self, package: str) -> bool:
        listed = self.expected.packages
        return importlib.util.find_spec(package) is not None if listed is None else package in listed

    def _build(self) -> str:
        variables.prepare()
        import torch

        from torchrig_runtime import probe

        # The shapes are tiny, and a login node may allow few threads.
        torch.set_num_threads(1)
        version, backend = str(torch.__version__), probe.build_backend()
        self.report["torch"] = version
        place = os.path.dirname(torch.__file__)
        if self.expected.torch not in (None, version):
            raise CheckFailed(f"torch is {version} (in {place}), but {self.expected.torch} was planned")
        # A planned label such as +rocm6.2 names the build. Whether it reaches a GPU is the next check's question.
        named_by_label = backend == "cpu" and re.search(r"\+(cu\d|rocm)", self.expected.torch or "")
        if self.expected.backend not in (None, "cpu", backend) and not named_by_label:
            raise CheckFailed(f"torch {version} (in {place}) is built for {backend}, not for {self.expected.backend}")
        return f"torch {version} for {backend}, Python {sys.version.split()[0]}"

    def _device(self) -> str:
        from torchrig_runtime import probe

        gpu_planned = self.expected.backend not in (None, "cpu")
        default = {None: None, "cpu": "cpu", "mps": "mps"}.get(self.expected.backend, "cuda")
        hardware = probe.hardware(self.expected.device or default)
        if hardware.backend in ("cuda", "rocm"):
            hardware = self._planned_gpu(hardware, probe.gpus())
        self.report["device"] = hardware.device
        stands_in = gpu_planned and hardware.backend == "cpu"
        wanted = replace(self.wanted, compile=None) if stands_in else self.wanted  # That wish is for the GPU.
        self.policy = decide(hardware, probe.abilities(hardware, wanted), wanted)
        self.report["policy"] = self.policy.to_json()
        if stands_in:
            raise CheckSkipped(f"no {self.expected.backend} GPU was used: the other checks ran on the CPU")
        return f"{hardware.device}: {hardware.name} ({hardware.arch or hardware.backend})"

    def _planned_gpu(self, first_choice: Device, visible: list[Device]) -> Device:
        """torch may number the GPUs in another order than the driver's tools."""
        arch = self.expected.arch
        disguised = any(name.startswith("HSA_OVERRIDE_GFX_VERSION") for name in os.environ)
        candidates = [first_choice] if self.expected.device else [first_choice, *visible]
        for gpu in candidates:
            if arch in (None, gpu.arch):
                return gpu
        if disguised and first_choice.backend == "rocm":
            return first_choice
        seen = ", ".join(sorted({f"{gpu.name} ({gpu.arch})" for gpu in candidates}))
        raise CheckFailed(f"a {arch} GPU was planned, but torch sees {seen}")
