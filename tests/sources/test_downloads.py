"""Few and parallel requests, and wheels that are unpacked while they arrive."""

import os
import sys
import threading
import time
from pathlib import Path

import pytest

from support.vendor_index import VendorIndex
from support.wheels import make_wheel
from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.dist.target import Target
from torchrig.recipes.schema import Vendor
from torchrig.sources import transfer, vendor
from torchrig.sources.downloads import Downloads
from torchrig.sources.user_config import UserSources
from torchrig.sources.uv import Uv
from torchrig.sources.web import Web
from torchrig.sources.wheel_store import WheelStore

LIBRARY = os.urandom(600_000)
PATIENCE = 60  # Only a failing test waits this long.


class Mirror:
    def __init__(self, folder, index):
        self.folder, self.index, self.unpacked = folder, index, folder / "unpacked"
        self.store = WheelStore(folder / "store")
        self.downloads = None
        self.torch()

    def torch(self, requires=(), files=None):
        files = {"torch/__init__.py": "", "torch/lib.so": LIBRARY} | (files or {})
        return make_wheel(self.index.folder, "torch", "2.13.0", files, requires)

    def begin(self):
        self.downloads = Downloads(self.store, Web(UserSources()), self.unpacked)
        return vendor.acquire(
            Vendor(index=self.index.url, packages={"torch": "2.13.0"}), Target("linux-x86_64", "3.11.7"), None,
            index=None, uv=Uv(self.folder / "uv", UserSources()), store=self.store, python=Path(sys.executable),
            downloads=self.downloads,
        )  # fmt: skip

    def fetch(self):
        """The unpacked torch."""
        try:
            torch = self.begin().packages[0]
            self.downloads.finish()
            return self.downloads.unpack(torch, deep=False).result().unpacked
        finally:
            self.downloads.stop()

    def looks(self):
        return [request for request in self.index.requests if request not in self.index.downloads(".whl")]

    def cached_files(self):
        return [path for path in self.unpacked.rglob("*") if path.is_file() and path.suffix != ".lock"]


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    with VendorIndex(tmp_path / "wheels") as index:
        yield Mirror(tmp_path, index)


@pytest.mark.parametrize(("members", "requests"), [(1, 2), (3000, 3)])
def test_a_wheels_requirements_take_its_page_and_one_or_two_requests(mirror, members, requests):
    mirror.torch(files={f"torch/module{number}.txt": "" for number in range(members)})
    assert mirror.begin().packages
    mirror.downloads.stop()
    assert len(mirror.looks()) == requests


def test_a_server_that_cannot_count_from_the_end_is_still_read_in_parts(mirror):
    mirror.index.suffix_ranges = False
    mirror.torch(["triton==3.7.0"])
    with pytest.raises(RigError, match="triton"):
        mirror.fetch()
    assert not mirror.index.downloads()


def test_siblings_are_asked_for_at_once(mirror):
    names = [f"nvidia-lib{number}" for number in range(5)]
    mirror.torch([f"{name}==1.0" for name in names])
    for name in names:
        make_wheel(mirror.index.folder, name, "1.0")
    together = threading.Barrier(len(names), timeout=PATIENCE)
    mirror.index.on_request = lambda asked: (
        "nvidia" in asked.path and (asked.range or "/whl/" in asked.path) and together.wait()
    )
    mirror.fetch()
    assert not together.broken


def test_metadata_beside_the_wheel_serves_a_server_without_ranges(mirror):
    mirror.torch(["triton==3.7.0"])
    mirror.index.ranges, mirror.index.metadata = False, lambda own: own
    with pytest.raises(RigError, match="triton"):
        mirror.fetch()
    assert [request.path.rpartition(".")[2] for request in mirror.index.downloads()] == ["metadata"]


@pytest.mark.parametrize("served", [None, b"<html>", b"Name: torch\nRequires-Dist: triton\n"])
def test_metadata_that_is_absent_or_lacks_its_hash_is_passed_over(mirror, served):
    mirror.index.hashes, mirror.index.metadata = served != b"<html>", lambda own: served
    assert mirror.fetch()


def test_modules_are_whole_before_the_wheel_is_and_go_if_it_is_stopped(mirror):
    mirror.index.halfway = threading.Event()
    mirror.begin()
    folder, path = mirror.downloads.new_modules.get(timeout=PATIENCE)
    assert (folder / path).is_file()
    while not any(partial.stat().st_size for partial in mirror.store.folder.glob("partial/*")):
        time.sleep(0.01)
    mirror.downloads.stop()  # The server is still silent.
    assert not mirror.cached_files()
    mirror.index.halfway.set()
    assert (mirror.fetch().files / "torch/lib.so").read_bytes() == LIBRARY
    assert mirror.index.downloads()[-1].range


@pytest.mark.parametrize(("ranges", "drops"), [(True, 0), (True, 2), (False, 1)])
def test_a_wheel_is_inflated_once_whatever_the_connection_does(mirror, monkeypatch, ranges, drops):
    monkeypatch.setattr(transfer, "is_sound", None)
    mirror.index.ranges, mirror.index.drop["torch"] = ranges, drops
    assert (mirror.fetch().files / "torch/lib.so").read_bytes() == LIBRARY
    assert (mirror.downloads.new_modules.qsize(), len(mirror.index.downloads())) == (1, 1 + drops)
    assert not mirror.fetch().is_new


@pytest.mark.parametrize("fault", ["corrupt-download", "hash-mismatch"])
def test_nothing_stays_of_a_wheel_that_is_refused(mirror, fault):
    if fault == "corrupt-download":
        mirror.index.corrupt["torch"] = 2
    else:  # A sound archive, but not the one that the page names.
        mirror.index.hashes = True
        mirror.index.on_request = lambda asked: asked.range and mirror.torch(files={"torch/__init__.py": "other"})
    with pytest.raises(RigError) as raised:
        mirror.fetch()
    assert raised.value.finding.code == fault
    assert not [*mirror.cached_files(), *mirror.store.folder.glob("files/*")]


@pytest.mark.parametrize("terminal", [False, True])
def test_one_meter_shows_the_whole_job_and_a_resumed_part_is_no_speed(monkeypatch, terminal):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    monkeypatch.setattr(time, "monotonic", iter([0, 2]).__next__)
    meter = console.Meter(3000 * 10**6)
    for name, megabytes in (("new", 0), ("resumed", 1400), ("new", 15), ("resumed", 1405), ("other", 80)):
        meter.count(name, megabytes * 10**6)
    text = meter.text()
    monkeypatch.undo()
    assert text == "[######      ] " * terminal + "1,500 of 3,000 MB, 10.0 MB/s, 2:30 left"
