"""Which of several offers the vendor layer takes, and what it says while an index lacks them or stalls."""

import socket
import sys
import threading
from pathlib import Path, PureWindowsPath

import pytest

from support.vendor_index import VendorIndex, stand_in_night, stand_in_wheels
from support.wheels import make_wheel
from torchrig.base import console
from torchrig.base.errors import RigError
from torchrig.base.files import remove_tree, sha256_of
from torchrig.dist.target import Target
from torchrig.install import path_length
from torchrig.recipes import load
from torchrig.recipes.schema import Vendor
from torchrig.sources import vendor, vendor_spec, web
from torchrig.sources.user_config import UserSources
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore

WINDOWS = Target("windows-x86_64", "3.12.4")
LINUX = Target("linux-x86_64", "3.11.7")
EMPTY = {"torch/__init__.py": ""}
TORCH = "2.13.0+cpu"
NIGHT = "+rocm10.1.0a20260831"
HALO = {"torch": "2.13.0+rocm10.0.0", "torchvision": "0.28.0+rocm10.0.0", "torchaudio": "2.11.0.2+rocm10.0.0"}


def acquire(folder, section, mirror, target=LINUX, arch=None, links=()):
    uv = Uv(folder / "uv", UserSources(find_links=tuple(map(str, links))))
    store = WheelStore(folder / "store")
    return vendor.acquire(section, target, arch, index=mirror, uv=uv, store=store, python=Path(sys.executable))


def section(**fields):
    return Vendor(**{"index": "http://127.0.0.1:9/", "packages": {"torch": TORCH}} | fields)


def releases(layer):
    versions = {package.name: package.version.partition("+")[0] for package in layer.packages}
    return " ".join(versions[name] for name in HALO)


@pytest.mark.parametrize(
    ("torches", "visions", "audios", "chosen"),
    [
        ("2.13.0 2.15.0a0", "0.28.0 0.30.0a0", "2.11.0.2 2.11.0.3", "2.13.0 0.28.0 2.11.0.2"),
        ("2.13.0 2.14.0", "0.29.0a0", "2.11.0.2 2.11.0.3", "2.14.0 0.29.0a0 2.11.0.3"),
        ("2.13.0 2.14.0", "0.28.0 0.29.0a0", "2.11.0.3", "2.14.0 0.29.0a0 2.11.0.3"),
        ("2.12.0", "0.27.0 0.28.0", "2.11.0 2.11.0.2", "2.12.0 0.27.0 2.11.0"),
        ("2.13.1", "0.28.1", "2.11.0.2 2.11.7", "2.13.1 0.28.1 2.11.0.2"),
        ("2.10.0", "0.25.0", "2.10.0 2.11.0", "2.10.0 0.25.0 2.10.0"),
        ("2.19.0a0", "0.34.0a0", "2.11.0.3 2.11.7", "2.19.0a0 0.34.0a0 2.11.7"),
        ("2.13.0", "0.29.0a0", "2.11.0.2", "no torchvision for torch 2.13"),
        ("2.13.0", "0.28.0", "2.11.0.3", "no torchaudio for torch 2.13"),
    ],
)
def test_companions_that_pin_nothing_go_by_release_line(tmp_path, torches, visions, audios, chosen):
    for name, versions in zip(HALO, (torches, visions, audios), strict=True):
        for version in versions.split():
            make_wheel(tmp_path / "amd", name, version + NIGHT, requires=["torch"] * (name != "torch"))
    try:
        found = releases(acquire(tmp_path, section(packages=HALO, channel="nightly"), str(tmp_path / "amd")))
    except RigError as error:
        found = error.finding.evidence.removeprefix("2026-08-31: ")
    assert found == chosen


def test_a_companions_own_pin_outranks_the_release_line(tmp_path):
    make_wheel(tmp_path / "night", "torch", "2.16.0.dev20261201+cpu")
    make_wheel(tmp_path / "night", "torchvision", "0.30.0.dev20261201+cpu", requires=["torch==2.16.0.dev20261201"])
    make_wheel(tmp_path / "night", "torchaudio", "2.11.0.dev20261201+cpu")
    layer = acquire(tmp_path, section(packages=HALO, channel="nightly"), str(tmp_path / "night"))
    assert releases(layer) == "2.16.0.dev20261201 0.30.0.dev20261201 2.11.0.dev20261201"


@pytest.mark.heavy
def test_a_whole_night_of_amds_keeps_to_the_recipes_line(tmp_path):
    for line in ("2.13", "2.14", "2.15"):
        stand_in_night(tmp_path / "amd", "20260831", "3.12", line=line, torch_files=EMPTY)
    layer = acquire(tmp_path, load.load("strix-halo-nightly").vendor, str(tmp_path / "amd"), WINDOWS, "gfx1151")
    assert releases(layer) == "2.13.0 0.28.0 2.11.0.2"


@pytest.mark.parametrize("served", [False, True])
def test_a_named_index_outranks_find_links(tmp_path, served, capsys):
    links, mirror = tmp_path / "links", tmp_path / "mirror"
    stock = make_wheel(links, "torch", TORCH, EMPTY)
    mirror.mkdir()
    with VendorIndex(mirror) as index:
        named = index.url if served else str(mirror)
        assert acquire(tmp_path, section(), named, links=[links]).packages[0].sha256 == sha256_of(stock)
        assert f"is not on {named}; taking {stock}" in capsys.readouterr().err
        own = make_wheel(mirror, "torch", TORCH, {"torch/__init__.py": "# The site's own build."})
        assert acquire(tmp_path, section(), named, links=[links]).packages[0].sha256 == sha256_of(own)
    (row,) = vendor_spec.describe(section(), None, named, UserSources(find_links=(str(links),)), LINUX)
    assert row[2] == named


def test_all_that_a_mirror_lacks_is_named_at_once(tmp_path):
    made = stand_in_wheels(tmp_path / "mirror", "pascal", "3.11", "linux-x86_64", torch_files=EMPTY)
    pascal = load.load("pascal").vendor
    with VendorIndex(tmp_path / "mirror") as index:
        layer = acquire(tmp_path, pascal, index.url)
        remove_tree(tmp_path / "store")
        gone = ("torchaudio", "triton", "nvidia-cublas-cu12")
        for name in gone:
            made[name].unlink()
        uv, store = Uv(tmp_path / "uv", UserSources()), WheelStore(tmp_path / "store")
        for action in (
            lambda: acquire(tmp_path, pascal, index.url),
            lambda: vendor.restore(layer.packages, store, uv, index.url),
        ):
            with pytest.raises(RigError) as raised:
                action()
            text = raised.value.finding.render().replace("_", "-")
            assert raised.value.finding.code == "wheel-missing" and "3 vendor packages" in text
            assert all(name in text for name in gone)


@pytest.mark.parametrize("answer", [b"", b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<html>"])
def test_a_stalled_index_is_named_while_it_stalls(tmp_path, monkeypatch, answer):
    said, told = [], threading.Event()
    monkeypatch.setattr(web, "_QUIET_SECONDS", 0.05)
    monkeypatch.setattr(web, "_WAITS", (0,))
    monkeypatch.setattr(console, "say", lambda text: (said.append(text), told.set()))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")

    def stall_until_told():
        with server.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(answer)
            told.wait(5)

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=stall_until_told, daemon=True).start()
        address = f"127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(RigError):
            acquire(tmp_path, section(), f"http://me:s3cret@{address}/whl/")
    assert said and address in said[0] and "s3cret" not in said[0]


@pytest.mark.parametrize(
    ("prefix", "torch", "warned"),
    [
        (r"D:\First Last\rig", "2.13.0+rocm10.0.0", True),
        (r"D:\First Last\rig", "2.12.0+rocm7.14.0", True),
        (r"D:\First Last\rig", "2.14.0+rocm10.1.0", False),
        (r"D:\First Last\rig", "2.5.1+cu121", False),
        (r"D:\rig", "2.13.0+rocm10.0.0", False),
    ],
)
def test_a_space_is_warned_of_where_amds_launchers_cannot_take_it(prefix, torch, warned):
    findings = path_length.spaces(PureWindowsPath(prefix), section(packages={"torch": torch}))
    assert [r"--prefix D:\rig" in finding.hint for finding in findings] == [True] * warned
