import json
import os
import socket
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from support.needs import ROOT
from support.vendor_index import VendorIndex, self_signed, stand_in_night, stand_in_wheels
from support.wheels import make_sdist, make_wheel
from torchrig.base.errors import InputError, RigError
from torchrig.base.files import remove_tree, sha256_of
from torchrig.dist.target import Target
from torchrig.recipes import load
from torchrig.recipes.schema import Vendor
from torchrig.sources import transfer, vendor, vendor_spec, web
from torchrig.sources.user_config import UserSources
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore

LINUX = Target("linux-x86_64", "3.11.7")
WINDOWS = Target("windows-x86_64", "3.12.4")
TORCH = "2.13.0+cpu"
EMPTY = {"torch/__init__.py": ""}


class Site:
    """An index, a store and the user's settings."""

    def __init__(self, folder, index):
        self.folder, self.index, self.wheels = folder, index, index.folder
        self.store = WheelStore(folder / "store")
        self.sources = UserSources()
        self.announced = []

    @property
    def uv(self):
        return Uv(self.folder / "uv", self.sources)

    def acquire(self, recipe=None, target=LINUX, arch=None, mirror=None, **fields):
        base = vars(load.load(recipe).vendor) if recipe else {"packages": {"torch": TORCH}}
        section = Vendor(**base | {"index": self.index.url, "nightly_index": self.index.url} | fields)
        return vendor.acquire(
            section, target, arch, index=mirror, uv=self.uv, store=self.store, python=Path(sys.executable),
            before_download=lambda size: self.announced.append((size, len(self.index.downloads(".whl")))),
        )  # fmt: skip

    def halo(self, recipe="strix-halo", **fields):
        return self.acquire(recipe, WINDOWS, "gfx1151", **fields)

    def torch(self, folder=None, version=TORCH, text="", **options):
        return make_wheel(folder or self.wheels, "torch", version, {"torch/__init__.py": f"# {text}" * 9}, **options)

    def large_torch(self):
        return make_wheel(self.wheels, "torch", TORCH, {"torch/lib.so": os.urandom(600_000)})

    def lose_wheels(self):
        remove_tree(self.store.folder / "files")


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setattr(web, "_WAITS", (0, 0, 0))
    monkeypatch.setattr(transfer, "_WAITS_WITHOUT_PROGRESS", (0, 0))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    (tmp_path / "wheels").mkdir()
    with VendorIndex(tmp_path / "wheels") as index:
        yield Site(tmp_path, index)


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{bound.getsockname()[1]}/whl/"


def versions(layer):
    return {package.name: package.version for package in layer.packages}


def refusal(action, code, **options):
    with pytest.raises(RigError) as raised:
        action(**options)
    assert raised.value.finding.code == code, raised.value.finding
    return raised.value.finding.render()


@pytest.mark.parametrize(
    ("recipe", "runtime"),
    [("pascal", {"triton", "nvidia-cublas-cu12", "nvidia-cudnn-cu12"}), ("mi300", {"pytorch-triton-rocm"})],
)
def test_a_release_comes_with_its_runtime_and_no_ordinary_package_is_asked_for(site, recipe, runtime):
    made = stand_in_wheels(site.wheels, recipe, "3.11", "linux-x86_64", torch_files=EMPTY)
    make_wheel(site.wheels, "sympy", "9.0")
    layer = site.acquire(recipe)
    assert set(versions(layer)) == {"torch", "torchvision", "torchaudio"} | runtime
    for package in layer.packages:
        assert sha256_of(site.store.path(package)) == package.sha256 == sha256_of(made[package.name])
    assert "sympy>=1.13.1" in layer.requirements
    assert not [request for request in site.index.requests if "sympy" in request.path]
    assert site.announced == [(sum(file.stat().st_size for file in made.values()), 0)]


@pytest.mark.heavy
def test_amd_layer_for_windows_has_device_wheels_and_a_built_rocm(site):
    made = stand_in_wheels(site.wheels, "strix-halo", "3.12", "windows-x86_64", torch_files=EMPTY)
    layer = site.halo()
    assert set(versions(layer)) == set(made) > {"amd-torch-device-gfx115x", "rocm-sdk-device-gfx1151"}
    rocm = next(package for package in layer.packages if package.name == "rocm")
    assert site.store.path(rocm).name == "rocm-10.0.0-py3-none-any.whl"

    site.lose_wheels()
    build_env = {"ROCM_SDK_TARGET_FAMILY": "gfx1151"}
    assert vendor.restore(layer.packages, site.store, site.uv, site.index.url, build_env=build_env) == layer.packages
    assert all(sha256_of(site.store.path(package)) == package.sha256 for package in layer.packages)


@pytest.mark.heavy
def test_a_later_rocm_release_on_the_same_index_is_left_alone(site):
    later = {"torch": "2.14.0+rocm10.1.0", "torchvision": "0.29.0a0+rocm10.1.0", "torchaudio": "2.11.0.3+rocm10.1.0"}
    for pins in (None, later):
        stand_in_wheels(site.wheels, "strix-halo", "3.12", "windows-x86_64", versions=pins, torch_files=EMPTY)
    assert versions(site.halo())["rocm-sdk-device-gfx1151"] == "10.0.0"


@pytest.mark.heavy
def test_amd_faults_are_named(site):
    made = stand_in_wheels(site.wheels, "strix-halo", "3.12", "windows-x86_64", torch_files=EMPTY)
    assert "`device-gfx1151`?" in refusal(site.halo, "extra-missing", extras={"torch": ["devise-{arch}"]})
    assert "ROCM_SDK_TARGET_FAMILY is not set" in refusal(site.halo, "build-failed", build_env={})
    made["amd-torch-device-gfx1151"].unlink()
    assert "amd-torch-device-gfx1151==2.13.0+rocm10.0.0, which torch" in refusal(site.halo, "wheel-missing")
    assert not site.index.downloads(".whl")


@pytest.mark.heavy
def test_a_source_package_that_builds_for_another_platform_is_refused(site):
    site.torch(requires=["rocm==1.0"])
    make_sdist(site.wheels, "rocm", "1.0", tag="py3-none-linux_x86_64")
    assert "windows-x86_64 cannot use" in refusal(site.acquire, "no-wheel-for-platform", target=WINDOWS)


def test_a_stored_release_needs_no_network(site):
    site.torch()
    first = site.acquire()
    site.index.requests.clear()
    assert site.acquire() == first
    assert not site.index.requests


def test_what_the_index_lacks_is_named_with_what_it_has(site):
    assert "no package of that name" in refusal(site.acquire, "wheel-missing")
    site.torch(version="2.12.0+cpu")
    assert "it has 2.12.0+cpu" in refusal(site.acquire, "wheel-missing")
    site.torch(tag="cp311-cp311-win_amd64")
    assert "only for win_amd64" in refusal(site.acquire, "no-wheel-for-platform")
    for python in ("cp39", "cp312"):
        site.torch(tag=f"{python}-{python}-linux_x86_64")
    assert "only for Python 3.9, 3.12" in refusal(site.acquire, "no-wheel-for-python")


def test_an_unusable_index_is_explained_without_its_password(site, closed_port):
    message = refusal(site.acquire, "index-unreachable", mirror=closed_port.replace("//", "//me:s3cret@"))
    assert closed_port in message and "s3cret" not in message
    for mirror in (str(site.folder / "nowhere"), "ftp://127.0.0.1/whl", "http://[bad/"):
        with pytest.raises(InputError):
            site.acquire(mirror=mirror)


def test_a_login_reaches_the_files_and_is_never_stored(site, monkeypatch):
    site.torch()
    site.index.auth = "me:p@ss"
    refusal(site.acquire, "index-login")
    layer = site.acquire(mirror=site.index.url.replace("//", "//me:p%40ss@"))
    stored = "".join(path.read_text(encoding="utf-8") for path in site.store.folder.rglob("*.json"))
    assert "me:" not in stored + repr(layer)

    remove_tree(site.store.folder)
    (site.folder / "netrc").write_text("machine 127.0.0.1 login me password p@ss\n", encoding="utf-8")
    monkeypatch.setenv("NETRC", str(site.folder / "netrc"))
    assert site.acquire().packages == layer.packages


def test_pips_proxy_is_used(site, closed_port):
    site.torch()
    site.sources = UserSources(proxy=site.index.url.removesuffix("whl/"))
    assert versions(site.acquire(mirror=closed_port)) == {"torch": TORCH}


@pytest.mark.heavy
@pytest.mark.parametrize("setting", ["cert", "trusted-host"])
def test_a_sites_own_certificate_needs_pips_setting(site, setting):
    site.torch()
    certificate = self_signed(site.folder)
    with VendorIndex(site.wheels, certificate=certificate) as index:
        assert "PIP_CERT" in refusal(site.acquire, "certificate", mirror=index.url)
        site.sources = (
            UserSources(cert=str(certificate)) if setting == "cert" else UserSources(trusted_hosts=("127.0.0.1",))
        )
        assert versions(site.acquire(mirror=index.url)) == {"torch": TORCH}


def test_a_folder_behind_a_plain_web_server_serves_as_the_index(site):
    site.torch()
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site.wheels)) as server:
        threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        try:
            assert versions(site.acquire(mirror=f"http://127.0.0.1:{server.server_port}")) == {"torch": TORCH}
        finally:
            server.shutdown()


@pytest.mark.parametrize("layout", ["flat", "escaped", "projects", "pages"])
def test_a_folder_serves_as_the_index(site, layout):
    mirror = site.folder / "a mirror"
    wheel = site.torch({"projects": mirror / "torch", "pages": mirror / "files"}.get(layout, mirror))
    if layout == "escaped":
        wheel = wheel.rename(wheel.with_name(wheel.name.replace("+", "%2B")))
    if layout == "pages":
        (mirror / "torch").mkdir()
        (mirror / "torch/index.html").write_text(f'<A HREF="../files/{wheel.name}">x</A>', encoding="utf-8-sig")
    (package,) = site.acquire(mirror=mirror.as_uri() if layout == "pages" else str(mirror)).packages
    assert site.store.path(package).read_bytes() == wheel.read_bytes()


def test_a_server_without_ranges_sends_each_wheel_once(site):
    site.large_torch()
    site.index.ranges = False
    site.acquire()
    assert len(site.index.downloads()) == 1
    assert site.announced[0][1] == 0


def test_a_dropped_download_resumes(site):
    wheel = site.large_torch()
    site.index.drop["torch"] = 2
    (package,) = site.acquire().packages
    assert package.sha256 == sha256_of(wheel)
    first, *resumed = [request.range for request in site.index.downloads()]
    starts = [int(text.removeprefix("bytes=").rstrip("-")) for text in resumed]
    assert first is None and 0 < starts[0] < starts[1]


def test_retries_end_and_the_next_run_finishes(site):
    site.large_torch()
    site.index.ranges, site.index.drop["torch"] = False, 100
    refusal(site.acquire, "download-failed")
    assert len(site.index.downloads()) < 10
    site.index.ranges, site.index.drop["torch"] = True, 0
    site.acquire()
    assert site.index.downloads()[-1].range


@pytest.mark.parametrize(("hashes", "code"), [(True, "hash-mismatch"), (False, "corrupt-download")])
def test_a_corrupt_download_is_never_kept(site, hashes, code):
    wheel = site.large_torch()
    site.index.hashes, site.index.corrupt["torch"] = hashes, 3
    refusal(site.acquire, code)
    assert not list(site.store.folder.rglob("*.whl"))
    assert site.acquire().packages[0].sha256 == sha256_of(wheel)


@pytest.mark.parametrize("local", [False, True])
def test_a_wheel_is_held_to_its_first_hash(site, local):
    mirror = str(site.wheels) if local else None
    site.torch()
    site.acquire(mirror=mirror)
    site.torch(text="changed")
    if not local:
        site.lose_wheels()
    message = refusal(site.acquire, "hash-mismatch", mirror=mirror)
    Path(message.rpartition("delete ")[2]).unlink()
    assert site.acquire(mirror=mirror).packages[0].sha256 == sha256_of(next(site.wheels.iterdir()))


def test_a_broken_local_copy_does_not_bind_its_replacement(site):
    wheel = site.large_torch()
    whole = wheel.read_bytes()
    wheel.write_bytes(whole[:1000])
    refusal(site.acquire, "corrupt-download", mirror=str(site.wheels))
    wheel.write_bytes(whole[:1000] + bytes(8) + whole[1008:])
    os.utime(wheel, (1e9, 1e9))
    site.acquire(mirror=str(site.wheels))
    wheel.write_bytes(whole)
    assert site.acquire(mirror=str(site.wheels)).packages[0].sha256 == sha256_of(wheel)


def test_two_installers_download_once(site):
    site.large_torch()
    layers = []
    threads = [threading.Thread(target=lambda: layers.append(site.acquire())) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert layers == [layers[0]] * 3
    assert len(site.index.downloads()) == 1


def test_find_links_serves_the_pinned_build_and_no_other(site):
    links = site.folder / "links"
    site.sources = UserSources(find_links=(str(links),))
    site.torch()
    for other in ("2.13.0", "2.13.0+cu130", "2.14.0+cpu"):
        site.torch(links, other)
    site.torch(links, tag="cp311-cp311-win_amd64")
    assert site.acquire().packages[0].source.startswith("http://")

    remove_tree(site.store.folder)
    site.index.requests.clear()
    wheel = site.torch(links)
    assert site.acquire().packages[0].source == str(wheel)
    assert not site.index.requests
    section = Vendor(index=site.index.url, packages={"torch": TORCH, "torchaudio": "2.11.0+cpu"})
    assert vendor_spec.describe(section, None, None, site.sources, LINUX) == [
        ("torch", TORCH, str(wheel)),
        ("torchaudio", "2.11.0+cpu", site.index.url),
    ]


@pytest.mark.heavy
def test_a_find_links_wheel_needs_neither_requests_nor_uv(site):
    site.torch(site.folder / "links")
    script = f"""
import json, sys
from pathlib import Path
from torchrig.recipes.schema import Vendor
from torchrig.sources import user_config, uv, vendor, wheel_store
from torchrig.dist.target import Target
section = Vendor(index={site.index.url!r}, packages={{"torch": {TORCH!r}}})
vendor.acquire(section, Target("linux-x86_64", "3.11.7"), None, index=None, python=Path(sys.executable),
    uv=uv.Uv(Path("uv"), user_config.UserSources(find_links=("links",))), store=wheel_store.WheelStore(Path("store")))
print(json.dumps(list(sys.modules)))
"""
    env = os.environ | {"PYTHONPATH": str(ROOT / "installer")}
    modules = json.loads(subprocess.check_output([sys.executable, "-c", script], cwd=site.folder, env=env))
    assert not {"requests", "uv"} & set(modules)


def test_no_index_keeps_the_recipes_index_out_unless_it_is_named(site):
    site.torch()
    site.sources = UserSources(no_index=True)
    refusal(site.acquire, "index-forbidden")
    assert not site.index.requests
    assert versions(site.acquire(mirror=site.index.url)) == {"torch": TORCH}


@pytest.mark.heavy
def test_the_fallback_takes_the_default_index_and_says_so(site, closed_port):
    site.torch(version="2.13.0", requires=["nvidia-cublas>=13", "sympy"])
    site.torch(version="2.13.0+cu130")
    make_wheel(site.wheels, "nvidia-cublas", "13.1")
    make_wheel(site.wheels, "sympy", "1.14.0")
    site.sources = UserSources(index=site.index.url)
    refusal(site.acquire, "index-unreachable", index=closed_port)
    refusal(site.acquire, "index-unreachable", mirror=closed_port, pypi_fallback=True)
    for _ in ("fetched", "stored"):
        layer = site.acquire(index=closed_port, pypi_fallback=True)
        assert versions(layer) == {"torch": "2.13.0", "nvidia-cublas": "13.1"}
        assert (layer.requirements, [finding.code for finding in layer.findings]) == (["sympy"], ["pypi-fallback"])


@pytest.mark.heavy
@pytest.mark.parametrize("narrower", ["<13", "==12.9"])
def test_uv_settles_a_range_that_a_later_wheel_narrows(site, narrower):
    site.torch(requires=["cuda-bindings>=12", "triton", "sympy"])
    make_wheel(site.wheels, "triton", "3.7.0", requires=[f"cuda-bindings{narrower}"])
    for version in ("12.8", "12.9", "13.0"):
        make_wheel(site.wheels, "cuda-bindings", version)
    assert versions(site.acquire())["cuda-bindings"] == "12.9"


def test_pins_of_different_releases_are_a_conflict(site):
    site.torch()
    make_wheel(site.wheels, "torchvision", "0.29.0", requires=["torch==2.14.0"])
    message = refusal(site.acquire, "vendor-conflict", packages={"torch": TORCH, "torchvision": "0.29.0"})
    assert "torchvision 0.29.0 needs torch==2.14.0" in message


def test_restore_mends_a_stored_wheel_that_kept_its_size_and_time(site):
    wheel = site.torch()
    layer = site.acquire()
    stored = site.store.path(layer.packages[0])
    status = stored.stat()
    stored.write_bytes(bytes(status.st_size))
    os.utime(stored, ns=(status.st_atime_ns, status.st_mtime_ns))
    vendor.restore(layer.packages, site.store, site.uv)
    assert stored.read_bytes() == wheel.read_bytes()

    remove_tree(site.store.folder)
    site.torch(text="changed")
    refusal(lambda: vendor.restore(layer.packages, site.store, site.uv, site.index.url), "hash-mismatch")


@pytest.mark.heavy
def test_the_newest_complete_night_is_chosen(site):
    nights = {day: stand_in_night(site.wheels, f"202608{day}", "3.12", torch_files=EMPTY) for day in range(25, 31)}
    stand_in_night(site.wheels, "20260831", "3.13", torch_files=EMPTY)
    nights[30]["torchaudio"].unlink()
    nights[29]["amd-torch-device-gfx115x"].unlink()
    nights[28]["rocm"].unlink()
    nights[27]["rocm-sdk-device-gfx1151"].unlink()
    layer = site.halo("strix-halo-nightly")
    assert [name for name, version in versions(layer).items() if "20260826" not in version] == ["rocm-bootstrap"]
    evidence = layer.findings[0].evidence
    assert "2026-08-30: no torchaudio" in evidence and "2026-08-29: amd-torch-device-gfx115x" in evidence
    assert all("20260826" in r.path or "bootstrap" in r.path for r in site.index.downloads(".whl"))


def test_a_night_with_several_torch_lines_keeps_to_the_recipes(site):
    pins = {"torch": "2.13.0", "torchvision": "0.28.0"}
    for torch, vision in (("2.13.0", "0.28.0"), ("2.14.0", "0.29.0"), ("2.15.0a0", None)):
        site.torch(version=f"{torch}+rocm10.1.0a20260831")
        if vision:
            make_wheel(site.wheels, "torchvision", f"{vision}+rocm10.1.0a20260831", requires=[f"torch=={torch}"])
    assert versions(site.acquire(channel="nightly", packages=pins))["torch"].startswith("2.13.0+")
    next(site.wheels.glob("torchvision-0.28*")).unlink()
    assert versions(site.acquire(channel="nightly", packages=pins))["torch"].startswith("2.14.0+")


def test_an_index_without_a_complete_night_says_what_each_lacks(site):
    site.torch(version="2.15.0a0+rocm10.1.0a20260831")
    assert "2026-08-31: no torchvision" in refusal(site.halo, "no-complete-night", recipe="strix-halo-nightly")


def test_an_expired_nightly_is_restored_from_the_store_or_names_the_nearest(site):
    old, near, far = (f"2.15.0a0+rocm10.1.0a{night}" for night in ("20260831", "20260902", "20260820"))
    wheel = site.torch(version=old)
    layer = site.acquire(channel="nightly")
    wheel.unlink()
    site.torch(version=near)
    site.torch(version=far)

    def restore():
        return vendor.restore(layer.packages, site.store, site.uv, site.index.url)

    assert restore() == layer.packages
    site.lose_wheels()
    assert f"the nearest is {near}" in refusal(restore, "nightly-expired")
    assert f"the nearest is {near}" in refusal(site.acquire, "nightly-expired", packages={"torch": old})
