"""Bytecode, which is half of a first training step's time: reused where there is some, else compiled in parallel."""

from __future__ import annotations

import os
import queue
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from torchrig.base import console, process
from torchrig.base.files import link_or_copy
from torchrig.dist import distributions
from torchrig.install import populate
from torchrig.install.draft import Draft
from torchrig.store.fingerprint import Fingerprint

# What the smoke run imports, in order. scripts/hot_modules.py makes it; a stale entry only costs time.
HOT_MODULES = Path(__file__).with_name("hot_modules.txt")
_MAX_WORKERS = 12
_BATCH = 60  # Worth starting a Python for, and soon done.
_COMPILE = """
import gc, importlib.util, os, py_compile, sys
gc.disable()
if "--nice" in sys.argv and hasattr(os, "nice"):
    os.nice(10)
for path in sys.stdin.buffer.read().decode().splitlines():
    if not os.path.exists(importlib.util.cache_from_source(path)):
        try:
            py_compile.compile(path, quiet=2)
        except OSError:
            pass
"""


def _source_folders(taken: Fingerprint) -> set[str]:
    return {path.rpartition("/")[0] for path in taken.files if path.endswith(".py") and not path.startswith("..")}


def _link(folders: Iterable[str], source: Path, destination: Path) -> None:
    """Bytecode names its source's size and time, which hard links share, so Python itself spots a stale file."""
    for folder in folders:
        cached, new = f"{source}/{folder}/__pycache__", f"{destination}/{folder}/__pycache__"
        with suppress(OSError):  # Most folders have none, and it is only ever a saving.
            names = os.listdir(cached)
            os.makedirs(new, exist_ok=True)
            for name in set(names).difference(os.listdir(new)):
                link_or_copy(f"{cached}/{name}", f"{new}/{name}")


def _cache_folders(draft: Draft, names: Iterable[str]) -> dict[str, Path]:
    installed = distributions.installed([draft.generation.site_packages])
    minor = draft.receipt.target.python_minor
    return {name: populate.known_folder(draft, installed[name]) / minor for name in names if name in installed}


def _compile(draft: Draft, paths: Iterable[str], *options: str) -> None:
    process.run([draft.generation.python, "-I", "-S", "-B", "-c", _COMPILE, *options], stdin="\n".join(paths))


@contextmanager
def compiled_meanwhile(draft: Draft) -> Iterator[None]:
    """While the vendor's wheels arrive, spare cores compile what the smoke run will import. Nothing of it is run."""
    if not any(package.layer == "vendor" for package in draft.plan.fetched):
        yield
        return
    modules, over = draft.context.downloads.new_modules, threading.Event()
    hot = set(HOT_MODULES.read_text(encoding="utf-8").splitlines())

    def work() -> None:
        while not over.is_set():
            batch: list[str] = []
            with suppress(queue.Empty):
                while len(batch) < _BATCH:
                    folder, path = modules.get(timeout=0.05)
                    batch += [f"{folder}/{path}"] if path in hot else []
            if batch:
                _compile(draft, batch, "--nice")

    with ThreadPoolExecutor(_MAX_WORKERS) as pool:
        try:
            for _ in range(min(_cores() - 1, _MAX_WORKERS)):
                pool.submit(work)
            yield
        finally:
            over.set()


@contextmanager
def prepared(draft: Draft) -> Iterator[None]:
    """Around the smoke run: the other cores compile from the end of its imports while it works from the start."""
    site, previous, reuse = draft.generation.site_packages, draft.previous, draft.plan.request.action != "repair"
    own = {name: taken for name, taken in draft.fingerprints.items() if not taken.root}
    carried = {
        name for name, taken in own.items() if reuse and previous and previous.inspection.intact.get(name) is taken
    }
    caches = _cache_folders(draft, own.keys() - carried)
    for name in carried if previous else ():
        assert previous is not None
        _link(_source_folders(own[name]), previous.generation.site_packages, site)
    cold = {name for name, cache in caches.items() if not (reuse and cache.is_dir())}
    for name in caches.keys() - cold:
        _link(_source_folders(own[name]), caches[name], site)
    for name in draft.compiled_early.keys() & cold:
        _link(_source_folders(own[name]), draft.compiled_early[name], site)

    hot = HOT_MODULES.read_text(encoding="utf-8").splitlines() if cold else []
    uncompiled = {path for name in cold for path in own[name].files}
    pending = [f"{site}/{path}" for path in reversed(hot) if path in uncompiled]
    workers = min(_cores() - 1, _MAX_WORKERS, len(pending) // 50)
    with ThreadPoolExecutor(_MAX_WORKERS) as pool:
        for worker in range(workers):
            pool.submit(_compile, draft, pending[worker::workers])
        yield
    for name in cold:
        _link(_source_folders(own[name]), site, caches[name])
        with suppress(OSError):  # Another install may be clearing it.
            caches[name].mkdir(parents=True, exist_ok=True)


def compile_everything(draft: Draft) -> None:
    """For a shared prefix, whose users cannot write bytecode. Some packages hold files that do not compile."""
    folders = [draft.generation.site_packages]
    if (python := Path(draft.receipt.base_python)).is_relative_to(draft.context.prefix.path):
        folders += python.parents[1].glob("lib/python3*")
    with console.step("Compiling every module, for users who cannot write here"):
        jobs = str(min(_cores(), _MAX_WORKERS))
        process.run([draft.generation.python, "-IB", "-W", "ignore", "-m", "compileall", "-qq", "-j", jobs, *folders])


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
