"""Brings wheels into the store in the background, several at a time, and unpacks each while it arrives."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from torchrig.base import background, console
from torchrig.dist.links import Link
from torchrig.dist.package import Package
from torchrig.sources import transfer, unpacked_wheels
from torchrig.sources.unpacked_wheels import UnpackedWheel
from torchrig.sources.web import Web
from torchrig.sources.wheel_store import WheelStore

_AT_ONCE = 4
_SMALL_BYTES = 32 * 10**6
_REDRAW_SECONDS = 0.25


@dataclass(frozen=True)
class Arrival:
    sha256: str
    unpacked: UnpackedWheel | None = None


class _Stopped(Exception):
    pass


class Downloads:
    """After `start` or `unpack`, call `stop` in the end. With no `unpacked` folder, wheels are only stored."""

    def __init__(self, store: WheelStore, client: Web, unpacked: Path | None = None) -> None:
        self.store, self.client, self._unpacked = store, client, unpacked
        self.new_modules: SimpleQueue[tuple[Path, str]] = SimpleQueue()  # A folder, and a whole .py file's path in it.
        self._pool = ThreadPoolExecutor(_AT_ONCE)
        self._stopped = threading.Event()
        self._arrivals: dict[str, Future[Arrival]] = {}
        self._displays: list[Future[None]] = []
        self._afterwards: list[Callable[[], None]] = []

    def start(self, sizes: Mapping[Link, int]) -> dict[Link, Future[Arrival]]:
        """One display serves them all. A size is 0 where it is not known."""
        if not sizes:
            return {}
        meter = console.Meter(sum(sizes.values()))
        # The small ones hold the modules that are to be compiled. Of the others, the largest must not be left to last.
        order = sorted(sizes, key=lambda link: (sizes[link] > _SMALL_BYTES, -sizes[link]))
        verb = "Copying" if all(isinstance(link.location, Path) for link in sizes) else "Downloading"
        display = ExitStack()
        show = display.enter_context(
            console.step(f"{verb} {f'{len(order)} wheels' if order[1:] else order[0].filename}")
        )
        started = {link: self._pool.submit(self._take, link, partial(self._count, meter, link)) for link in order}
        self._arrivals |= {link.filename: future for link, future in started.items()}

        def draw() -> None:
            with display:
                while wait(started.values(), _REDRAW_SECONDS).not_done:
                    show(meter.text())
                for future in started.values():
                    future.result()  # A step that failed is not reported as done.

        self._displays.append(background.start(draw))
        return started

    def take(self, link: Link, size: int = 0) -> str:
        """Store one file now, and return its hash."""
        if sha256 := self.store.known(link):
            return sha256
        arrival = self.start({link: size})[link]
        try:
            wait(self._displays[-1:])
        except KeyboardInterrupt:
            self.stop()
            raise
        if arrival.exception():  # The caller may have another source.
            del self._arrivals[link.filename]
        return arrival.result().sha256

    def unpack(self, package: Package, *, deep: bool) -> Future[Arrival]:
        """For a package that is on its way, or else in the store. `deep` hashes what was unpacked before."""
        coming = self._arrivals.get(package.filename)
        if coming and (not package.sha256 or (not coming.exception() and coming.result().sha256 == package.sha256)):
            return coming
        return self._pool.submit(self._arrive, package.filename, lambda _: package.sha256, deep=deep)

    def arrived(self, package: Package) -> Package:
        """Wait for a package's hash, which is empty while it is on its way."""
        return package if package.sha256 else replace(package, sha256=self._arrivals[package.filename].result().sha256)

    def afterwards(self, action: Callable[[], None]) -> None:
        self._afterwards.append(action)

    def finish(self) -> None:
        """Wait for all that was started, raise the first failure, and do what was put off until then."""
        for arrival in as_completed(self._arrivals.values()):
            arrival.result()
        wait(self._displays)
        while self._afterwards:
            self._afterwards.pop(0)()

    def stop(self) -> None:
        """A download that is cut short resumes in the next run. What had been unpacked of it goes."""
        self._stopped.set()
        self._pool.shutdown()
        wait(self._displays)

    def _go_on(self, _: int = 0) -> None:
        if self._stopped.is_set():
            raise _Stopped

    def _count(self, meter: console.Meter, link: Link, arrived_bytes: int) -> None:
        self._go_on()
        meter.count(link.filename, arrived_bytes)

    def _take(self, link: Link, progress: transfer.Progress) -> Arrival:
        return self._arrive(link.filename, partial(self.store.take, link, self.client, progress))

    def _arrive(self, filename: str, store: Callable[[transfer.Reader | None], str], *, deep: bool = False) -> Arrival:
        self._go_on()
        if self._unpacked is None or not filename.endswith(".whl"):
            return Arrival(store(None))
        with unpacked_wheels.slot(self._unpacked, filename, self._go_on, self.note_file) as slot:
            sha256 = store(slot.fill)
            if not slot.was_filled:
                if earlier := slot.earlier(sha256, deep=deep):
                    return Arrival(sha256, earlier)
                wheel = self.store.file(filename, sha256)
                slot.fill(transfer.blocks_of(wheel, self._go_on), wheel)
            return Arrival(sha256, slot.keep(sha256))

    def note_file(self, folder: Path, path: str) -> None:
        if path.endswith(".py"):
            self.new_modules.put((folder, path))
