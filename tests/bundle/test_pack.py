"""What goes into a bundle, and how it is fetched."""

import os
import zipfile

import pytest

from support.binaries import elf, hip_bundles
from support.bundles import manifest_of, pack, tool_wheels
from support.vendor_index import stand_in_night, stand_in_wheels
from support.wheels import make_sdist
from support.world import TORCH
from torchrig.base.files import sha256_of
from torchrig.dist.target import Target

pytestmark = pytest.mark.heavy
WINDOWS = Target("windows-x86_64", "3.12.0")


def wheels_in(world):
    return [name for name in manifest_of(world.folder / "site.bundle")["files"] if name.endswith(".whl")]


def requirements(world, *lines):
    (world.folder / "wanted.txt").write_text("\n".join(lines), encoding="utf-8")
    return "-r", world.folder / "wanted.txt"


@pytest.mark.parametrize("channel", ["stable", "nightly"])
def test_a_strix_halo_bundle_holds_windows_wheels_only(world, tmp_path, channel):
    amd = tmp_path / "amd"
    if channel == "stable":
        stand_in_wheels(amd, "strix-halo", "3.12", "windows-x86_64", needs=["sympy"])
    else:
        stand_in_night(amd, "20260831", "3.12", needs=["sympy"])
    world.recipe.write_text("extends: strix-halo\npackages: {bars: '*'}\n", encoding="utf-8")
    world.publish("bars", requires=["colorama; sys_platform == 'win32'", "uvloop; sys_platform == 'linux'"])
    world.publish("uvloop")
    for tag in ("cp312-cp312-win_amd64", "cp311-cp311-win_amd64", "cp312-cp312-manylinux_2_17_x86_64"):
        world.publish("colorama", tag=tag)

    answer = pack(world, "--vendor-index", amd, "--channel", channel, "--python", "3.12", target=WINDOWS).json
    assert (answer["platform"], answer["arch"], answer["install"]) == (
        "windows-x86_64",
        "gfx1151",
        "python site.bundle",
    )
    assert answer["sha256"] == sha256_of(tmp_path / "site.bundle")
    assert {"colorama", "rocm", "rocm-sdk-device-gfx1151", "torchvision"} <= answer["packages"].keys()
    assert not {"uvloop", "triton"} & answer["packages"].keys()
    assert answer["packages"]["torch"].endswith("a20260831" if channel == "nightly" else "+rocm10.0.0")
    assert all(name.endswith(("none-any.whl", "-win_amd64.whl")) and "cp311" not in name for name in wheels_in(world))
    assert any(name.startswith("wheels/rocm-") for name in wheels_in(world)), "the source-only package is built"

    (tmp_path / "pc").mkdir()
    (tmp_path / "pc/machine.json").write_text('{"format": 1, "os": "windows"}', encoding="utf-8")
    planned = world(
        "install", "--bundle", tmp_path / "site.bundle", "--dry-run", "--machine", tmp_path / "pc", "--json"
    )
    assert planned.json["status"] == "planned"
    assert planned.json["packages"].items() <= answer["packages"].items()


def test_a_broken_download_goes_on_from_where_it_stopped(world):
    torch = world.vendor_torch(TORCH, {"torch/lib/large.bin": os.urandom(2**21)})
    numpy = world.publish("numpy", "2.2.0", files={"numpy/large.bin": os.urandom(2**21)})
    # Each try gets half of what is left, until it gets nowhere and the run gives up.
    world.vendor_index.drop["torch"] = 10**6
    assert pack(world, code=1).json["error"]["code"] == "download-failed"
    assert not (world.folder / "site.bundle").exists()

    world.vendor_index.drop.clear()
    world.public_index.drop["numpy"] = 1
    pack(world)
    for index, wheel in ((world.vendor_index, torch), (world.public_index, numpy)):
        first, *later = index.downloads(wheel.name)
        assert first.range is None
        assert later and all(int(request.range[6:-1]) > wheel.stat().st_size // 3 for request in later)
        with zipfile.ZipFile(world.folder / "site.bundle") as archive:
            assert archive.read(f"wheels/{wheel.name}") == wheel.read_bytes()


def test_no_password_is_packed(world):
    world.vendor_index.auth = world.public_index.auth = "admin:hunter2"
    vendor, public = (index.url.replace("//", "//admin:hunter2@") for index in (world.vendor_index, world.public_index))
    world.recipe.write_text(world.recipe.read_text("utf-8").replace(world.vendor_index.url, vendor), encoding="utf-8")
    assert "hunter2" not in pack(world, env={"PIP_INDEX_URL": public}).output
    with zipfile.ZipFile(world.folder / "site.bundle") as archive:
        assert not [name for name in archive.namelist() if b"hunter2" in archive.read(name)]


@pytest.mark.parametrize(
    ("line", "code"),
    [("torch==2.3.0", "requirements-conflict"), ("native", "no-wheel-for-platform"), ("sound", "needs-companion")],
)
def test_what_would_fail_on_the_target_fails_here(world, line, code):
    make_sdist(world.public, "native", "1.0", tag="cp27-cp27m-linux_i686")
    world.publish("sound", requires=["torchaudio"])
    world.publish("torchaudio")
    assert pack(world, *requirements(world, line), code=1).json["error"]["code"] == code
    assert not (world.folder / "site.bundle").exists()


def test_a_rocm_bundle_keeps_to_the_limits_of_add(world):
    world.publish("nvidia-cublas-cu12")
    world.publish("fast-gemm", requires=["nvidia-cublas-cu12"])
    assert pack(world, *requirements(world, "fast-gemm"), code=1).json["error"]["code"] == "cuda-only"
    world.publish("fast-gemm", "0.9")
    assert pack(world, *requirements(world, "fast-gemm")).json["packages"]["fast-gemm"] == "0.9"


def test_a_wheel_that_the_lock_does_not_admit_is_not_packed(world, tmp_path):
    lock = tmp_path / "envs/site/requirements.txt"
    pack(world)
    with zipfile.ZipFile(tmp_path / "site.bundle") as archive:
        archive.extract("envs/site/requirements.txt", tmp_path)
    assert "numpy==2.2.0" in lock.read_text(encoding="utf-8")
    world.publish("numpy", "2.2.0", files={"numpy/__init__.py": "OTHER = 'bytes'\n"})
    env = {"PIP_FIND_LINKS": f"{tool_wheels()} {world.public}"}
    assert pack(world, env=env, code=1).json["error"]["code"] == "hash-mismatch"


def test_an_addition_without_kernels_for_the_target_is_named(world):
    world.publish("fused", files={"fused/__init__.py": "", "fused/_C.so": elf(hip=hip_bundles("gfx906"))})
    findings = pack(world, *requirements(world, "fused")).json["findings"]
    (finding,) = (finding for finding in findings if finding["code"] == "no-kernels")
    assert finding["severity"] == "warning" and "only for gfx906" in finding["message"]
