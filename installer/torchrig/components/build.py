"""Building a component's wheel against an installed torch, once.

CACHE/components/
  downloads/HASH/    pinned wheels and source archives
  work/NAME-KEY/     a build under way. It stays after a failure, so that the next try goes on from there
  wheels/NAME-KEY/   a finished wheel and `built.json`, which is written last
"""

from __future__ import annotations

import json
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import filelock
from packaging.utils import parse_wheel_filename
from packaging.version import Version

from torchrig.base import console, process
from torchrig.base.errors import RigError
from torchrig.base.files import link_or_copy, remove_tree, sha256_of, write_atomic
from torchrig.components import compiler_trial, fetch, overrides, toolchain
from torchrig.components.manifest import Manifest
from torchrig.dist import pins, torch_build
from torchrig.dist.package import Package
from torchrig.locks.header import digest_of
from torchrig.sources.uv import Uv
from torchrig.store.generation import Generation
from torchrig.store.receipt import Receipt

CACHE_FORMAT = 1
_ERROR_LINE = re.compile(r"(?i)\berror\b|\werror:|\bKilled\b")
# uv's advice to declare or install a missing module does not fit a build that its manifest sets up.
_UV_ADVICE = re.compile(r"(?ms)^\s*hint: This (error likely|usually) indicates.*")


@dataclass(frozen=True)
class BuiltWheel:
    path: Path
    sha256: str

    @property
    def version(self) -> str:
        return str(parse_wheel_filename(self.path.name)[1])


@dataclass
class ComponentBuild:
    """One component, for the torch and Python of one generation."""

    manifest: Manifest
    generation: Generation
    receipt: Receipt
    cache: Path
    uv: Uv

    @cached_property
    def _torch(self) -> torch_build.TorchBuild | None:
        return next(filter(None, map(torch_build.read, self.generation.site_folders(self.receipt))), None)

    @property
    def _hip(self) -> str | None:
        return self._torch.hip if self._torch else None

    @cached_property
    def _variables(self) -> dict[str, str]:
        build = self.manifest.spec.build
        with_rocm = self._hip and ({"rocm", "same-rocm"} & set(build.needs) or toolchain.rocm_root())
        return build.env | (build.env_with_rocm if with_rocm else {})

    @cached_property
    def facts(self) -> dict[str, object]:
        """Everything that the built wheel depends on. It is the wheel's key in the cache."""
        facts: dict[str, object] = {"source": self.manifest.wheel_digest()}
        if self.manifest.prebuilt:
            return facts
        # Two builds of torch can share a version; version.py also has the commit and the toolkit.
        torch = torch_build.version_fields(self._torch.folder) if self._torch else {}
        target = [self.receipt.platform, self.receipt.arch]
        facts |= {"torch": [self.receipt.torch, torch], "python": self.receipt.target.python_minor, "target": target}
        return facts | {"variables": self._variables}

    def _folder(self, kind: str) -> Path:
        return self.cache / "components" / kind / f"{self.manifest.package}-{digest_of(self.facts)[:12]}"

    @property
    def work(self) -> Path:
        return self._folder("work")

    @property
    def _downloads(self) -> Path:
        return self.cache / "components" / "downloads" / str(self.manifest.spec.source.sha256)[:16]

    def cached(self) -> BuiltWheel | None:
        try:
            record = json.loads((self._folder("wheels") / "built.json").read_text(encoding="utf-8"))
            wheel = BuiltWheel(self._folder("wheels") / record["filename"], record["sha256"])
            return wheel if record["format"] == CACHE_FORMAT and sha256_of(wheel.path) == wheel.sha256 else None
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def missing_to_fetch(self) -> list[str]:
        wanted = fetch.needs_git(self.manifest) and not (self.work / "source-ready").exists()
        return toolchain.missing(["git"] * wanted, self.generation.python, None)

    def missing_to_compile(self) -> list[str]:
        """A long build's tools must also pass a trial, before its source is fetched or its job waits in a queue."""
        build = self.manifest.spec.build
        if (lacks := toolchain.missing(build.needs, self.generation.python, self._hip)) or not build.hours:
            return lacks
        return compiler_trial.failures(build.needs, self._environment(Generation(self.work / "tools"), jobs=1))

    def prepare(self, requirements: Sequence[Package]) -> None:
        """Fetch the source and the build tools, so that a node with no network can compile."""
        with self._alone():
            self._prepare(requirements)

    def run(self, requirements: Sequence[Package]) -> BuiltWheel:
        with self._alone():
            if wheel := self.cached():
                return wheel
            if self.manifest.prebuilt:
                with console.step(f"Getting {self.manifest.origin}"):
                    return self._keep(fetch.pinned_file(self.manifest, self._downloads, self.uv))
            self._prepare(requirements)
            wheel = self._keep(self._compile())
            remove_tree(self.work)
            return wheel

    @contextmanager
    def _alone(self) -> Iterator[None]:
        self.work.parent.mkdir(parents=True, exist_ok=True)
        try:
            held = filelock.FileLock(f"{self.work}.lock").acquire(timeout=0)
        except filelock.Timeout:
            message = f"another process or job is building {self.manifest.name} now"
            raise RigError("build-running", message, "wait for it to end") from None
        with held:
            yield

    def _prepare(self, requirements: Sequence[Package]) -> None:
        if not (self.work / "source-ready").exists():
            remove_tree(self.work)
            self.work.mkdir(parents=True)
            with console.step(f"Getting {self.manifest.origin}"):
                fetch.source_tree(self.manifest, self.work / "source", self._downloads, self.uv)
            (self.work / "source-ready").touch()
        os.utime(self.work)  # Tells `gc` that the tree is still wanted.
        tools, listing = Generation(self.work / "tools"), self.work / "tools.txt"
        wanted = f"# {self.receipt.base_python}\n{pins.render(requirements)}"
        ready = self.work / "tools-ready"
        if not (ready.exists() and listing.read_text(encoding="utf-8") == wanted):
            ready.unlink(missing_ok=True)
            remove_tree(tools.path)
            write_atomic(listing, wanted)
            what = f"install what the build of {self.manifest.name} needs"
            self.uv.require(what, ["venv", "--quiet", "--no-project", "--python", self.receipt.base_python, tools.path])
            if requirements:
                arguments = ["pip", "install", "--no-deps", "--index-strategy", "unsafe-best-match"]
                self.uv.require(what, [*arguments, "--python", tools.python, "-r", listing], user_sources=True)
            ready.touch()
        # The build sees the generation's torch, and its own tools stay out of the generation.
        sites = [str(folder) for folder in self.generation.site_folders(self.receipt)]
        write_atomic(tools.site_packages / "generation.pth", f"import sys; sys.path += {sites!a}\n")

    def _compile(self) -> Path:
        build, source, output = self.manifest.spec.build, self.work / "source", self.work / "dist"
        tools = Generation(self.work / "tools")
        jobs = toolchain.job_count(build.gb_per_job)
        if "rocm" in build.needs and (other := toolchain.rocm_mismatch(self._hip)):
            console.say(f"warning: {self.manifest.name} is best built with {other}")
        env = self._environment(tools, jobs)
        inherited = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
        remove_tree(output)
        pace = f", {jobs} job{'s' * (jobs > 1)} at a time" * bool(build.needs) + "; allow hours" * bool(build.hours)
        with console.step(f"Building {self.manifest.name} against torch {self.receipt.torch}{pace}"):
            for step in build.steps:
                program, *words = (self._filled(word, jobs) for word in step)
                # Windows would look for it on our own PATH, not on the child's.
                found = shutil.which(program, path=env["PATH"]) if Path(program).name == program else None
                self._require(process.run([found or program, *words], env=inherited | env, cwd=source))
            arguments: list[str | Path] = ["build", "--wheel", "--no-build-isolation", "--no-sources", source]
            self._require(self.uv.run([*arguments, "--python", tools.python, "--out-dir", output], env=env))
        return next(output.glob("*.whl"))

    def _environment(self, tools: Generation, jobs: int) -> dict[str, str]:
        env = dict.fromkeys(("MAX_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL"), str(jobs))
        env |= toolchain.arch_variables(self.receipt.arch)
        path = [tools.scripts, self.generation.scripts]
        if self.receipt.backend == "rocm" and (rocm := toolchain.rocm_root()):
            env |= dict.fromkeys(("ROCM_HOME", "ROCM_PATH"), str(rocm))
            path.append(rocm / "bin")
        env["PATH"] = os.pathsep.join([*map(str, path), os.environ.get("PATH", os.defpath)])
        return env | {name: self._filled(value, jobs) for name, value in self._variables.items()}

    def _filled(self, text: str, jobs: int) -> str:
        python = str(Generation(self.work / "tools").python)
        return text.replace("{arch}", self.receipt.arch or "").replace("{jobs}", str(jobs)).replace("{python}", python)

    def _require(self, finished: process.Finished) -> None:
        if not finished.ok:
            # With several jobs, the line that names the cause is seldom among the last.
            lines = _UV_ADVICE.sub("", finished.stdout + finished.stderr).strip().splitlines()
            causes = [line[:300] for line in lines[:-10] if _ERROR_LINE.search(line)][:5]
            hint = f"mend what the build reports above; its tree is kept in {self.work}"
            evidence = "\n".join([*causes, *lines[-10:]])
            raise RigError("build-failed", f"{self.manifest.name} did not build", hint, evidence=evidence)

    def _keep(self, built: Path) -> BuiltWheel:
        spec = self.manifest.spec
        name, version, _, _ = parse_wheel_filename(built.name)
        if (name, Version(version.public)) != (spec.package, Version(Version(spec.version).public)):
            message = f"the source of {self.manifest.name} gives {name} {version}, not {spec.package} {spec.version}"
            raise RigError("wrong-version", message, "correct `package`, `version` or `source` in its manifest")
        folder = self._folder("wheels")
        remove_tree(folder)
        folder.mkdir(parents=True)
        if spec.overrides:
            overrides.apply(built, spec.overrides, folder / built.name)
        else:
            link_or_copy(built, folder / built.name)
        wheel = BuiltWheel(folder / built.name, sha256_of(folder / built.name))
        record = {"format": CACHE_FORMAT, "filename": built.name, "sha256": wheel.sha256, **self.facts}
        write_atomic(folder / "built.json", json.dumps(record, indent=1) + "\n")
        return wheel
