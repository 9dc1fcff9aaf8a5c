"""Add-ons end to end, with stand-ins for their publishers."""

import json
import platform
import shutil
import sys

import pytest

from support.bundles import HERE, Island, pack
from support.vendor_index import VendorIndex
from support.wheels import make_sdist, make_wheel
from support.world import World
from torchrig.addons.finder import Finder
from torchrig.addons.torch_facts import TorchFacts
from torchrig.base.files import remove_tree, sha256_of
from torchrig.sources.user_config import UserSources
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(sys.platform != "linux", reason="the makers build for Linux only")]
PYTHON = "cp{}{}".format(*sys.version_info)
TAG = f"{PYTHON}-{PYTHON}-linux_{platform.machine()}"
RELEASES = "/github.com/Dao-AILab/flash-attention/releases/download"
RECIPE = """\
backend: cuda
platforms: [linux-x86_64, linux-aarch64]
python: ">=3.10"
hardware: {{archs: [sm_86]}}
packages: {{tokenizers: "*"}}
vendor: {{index: "{index}", packages: {{torch: {torch}}}}}
"""


def flash_attn(folder, release, label):
    """As in the makers' wheels, only the file's name has the label (Dao-AILab/flash-attention#1444)."""
    files = {"flash_attn/__init__.py": f"BUILD = '{release}+{label}'\n"}
    wheel = make_wheel(folder, "flash-attn", release, files, ["torch", "einops"], TAG)
    return wheel.rename(wheel.with_name(f"flash_attn-{release}+{label}-{TAG}.whl"))


class CudaWorld(World):
    def use_torch(self, version):
        # What flash-attn's check touches before it finds that there is no GPU.
        attention = "import torch\ntorch.Tensor = SDPBackend = sdpa_kernel = object\n"
        self.vendor_torch(version, {"torch/nn/attention.py": attention})
        self.recipe.write_text(RECIPE.format(index=self.vendor_index.url, torch=version), encoding="utf-8")

    def release(self, release, label):
        wheel = flash_attn(self.makers.folder, release, label)
        self.makers.assets.add(f"{RELEASES}/v{release}/{wheel.name}")
        return wheel

    def build_of(self, module="flash_attn"):
        return self.python(f"import {module}; print({module}.BUILD)")


@pytest.fixture
def world(tmp_path):
    """Newer releases lack this torch's wheel, and the package index has flash-attn as source only."""
    makers = VendorIndex(tmp_path / "makers", missing=404, auth="me:s3cret")
    with CudaWorld(tmp_path) as world, makers:
        world.makers = makers
        world.tool.env["TORCHRIG_ADDON_MIRROR"] = makers.url.removesuffix("whl/").replace("//", "//me:s3cret@")
        world.use_torch("2.10.0+cu128")
        world.publish("einops")
        world.release("2.8.3", "cu12torch2.8cxx11abiTRUE")
        world.release("2.8.3", "cu13torch2.10cxx11abiTRUE")
        world.wheel = world.release("2.8.1", "cu12torch2.10cxx11abiTRUE")
        world.release("2.7.3", "cu12torch2.10cxx11abiTRUE")
        world.built = tmp_path / "built.json"
        on_build = (
            f"import json, os, pathlib; pathlib.Path({str(world.built)!r}).write_text(json.dumps({{**os.environ}}))"
        )
        make_sdist(world.public, "flash-attn", "2.8.3", {"flash_attn/__init__.py": "BUILD = 'here'"}, on_build=on_build)
        yield world


def codes(run):
    return [finding["code"] for finding in run.json["findings"]]


def test_the_makers_wheel_is_chosen_recorded_repaired_and_chosen_again(world):
    world.install()
    world("add", "einops")
    assert not world.makers.requests
    foreseen = world("add", "flash-attn>=2.7", "--dry-run", "--json").json
    assert (foreseen["fetched"], foreseen["built"]) == ({"flash-attn": "2.8.1"}, {})
    assert not world.makers.downloads()

    added = world("add", "flash-attn>=2.7")
    assert world.build_of() == "2.8.1+cu12torch2.10cxx11abiTRUE"
    (package,) = (each for each in world.active.receipt().packages if each.name == "flash-attn")
    assert package.hashes == (sha256_of(world.wheel),)
    assert "s3cret" not in added.output + package.requirement
    world("add", "pillow")
    assert f"{RELEASES}/v2.8.1/" in world("export", "requirements").stdout

    (world.site / "flash_attn/__init__.py").unlink()
    remove_tree(world.tool.home / "cache/wheels/files" / package.sha256[:16])
    original = world.wheel.read_bytes()
    shutil.copy(flash_attn(world.folder / "other", "2.8.1", "other"), world.wheel)
    assert world("repair", "--json", code=1).json["error"]["code"] == "hash-mismatch"
    world.wheel.write_bytes(original)
    world("repair")
    assert package in world.active.receipt().packages
    assert world.build_of() == "2.8.1+cu12torch2.10cxx11abiTRUE"

    world.use_torch("2.8.0+cu128")
    world.install()
    assert world.build_of() == "2.8.3+cu12torch2.8cxx11abiTRUE"
    assert not world.built.exists()


def test_a_dependency_gets_the_wheel_within_its_range(world):
    world.publish("tuner", "1.0")
    world.publish("tuner", "2.0", requires=["flash-attn<2.8"])
    (world.folder / "wanted.txt").write_text("tuner", encoding="utf-8")
    installed = world.install("-r", world.folder / "wanted.txt", "--json")
    assert installed.json["packages"]["tuner"] == "2.0"
    assert world.build_of() == "2.7.3+cu12torch2.10cxx11abiTRUE"
    assert sum(finding["code"] == "addon-wheel" for finding in installed.json["findings"]) == 1
    assert not world.built.exists()


def test_the_kernels_of_a_new_xformers_come_from_torchs_index_and_not_as_the_empty_package(world):
    world.publish("xformers", "0.0.36", requires=["torch>=2.10", "mslk"])
    world.publish("mslk", "0.0.0")
    for release in ("1.0.0", "1.1.0"):
        make_wheel(world.vendor, "mslk", f"{release}+cu128")
    world.install()
    assert world("add", "xformers", "--dry-run", "--json").json["packages"]["mslk"] == "1.0.0+cu128"


def test_releases_are_tied_to_torch_and_come_from_its_index(world):
    for release in ("0.9.0", "0.10.0", "0.12.0"):
        world.publish("torchcodec", release)
        make_wheel(world.vendor, "torchcodec", f"{release}+cu128")
    make_wheel(world.vendor, "xformers", "0.0.34", requires=["torch>=2.10"])
    make_wheel(world.vendor, "xformers", "0.0.35", requires=["torch>=2.11"])
    for release in ("1.26.0", "1.27.0"):
        world.publish("onnxruntime-gpu", release)
    world.publish("old-video", requires=["torchcodec==0.9.0"])
    world.install()
    assert "torchcodec>=0.10,<0.11" in world("add", "torchcodec==0.12.0", "--json", code=1).json["error"]["hint"]
    assert "torchcodec>=0.10,<0.11" in world("add", "old-video", "--json", code=1).json["error"]["message"]
    names = ("torchcodec", "xformers", "onnxruntime-gpu")
    packages = world("add", *names, "--dry-run", "--json").json["packages"]
    assert [packages[name] for name in names] == ["0.10.0+cu128", "0.0.34", "1.26.0"]


def test_the_users_own_sources_come_first(world):
    world.install()
    flash_attn(world.folder / "wheels", "2.8.2", "cu128torch2.10")
    flash_attn(world.folder / "wheels", "2.8.3", "cu130torch2.13")
    own = {"PIP_FIND_LINKS": world.folder / "wheels"}
    assert world("add", "flash-attn", "--dry-run", "--json", env=own).json["fetched"]["flash-attn"] == "2.8.2"
    world("add", "flash-attn==2.8.2+cu128torch2.10", env=own)
    assert world.build_of() == "2.8.2+cu128torch2.10"

    shutil.unpack_archive(world.public / "flash_attn-2.8.3.tar.gz", world.folder)
    world("remove", "flash-attn")
    world("add", world.folder / "flash_attn-2.8.3")
    assert world.build_of() == "here"
    assert not world.makers.requests


def test_with_no_wheel_the_toolchain_is_checked_and_the_build_is_for_this_gpu(world):
    world.use_torch("2.13.0+cu130")
    world.install()
    nvcc = world.folder / "cuda/bin/nvcc"
    nvcc.parent.mkdir(parents=True)
    nvcc.write_text('#!/bin/sh\necho "nvcc fatal : Unsupported gpu architecture"; exit 1\n', encoding="utf-8")
    nvcc.chmod(0o755)
    env = {"CUDA_HOME": nvcc.parents[1], "CXX": "true", "MAX_JOBS": "3"}
    error = world("add", "flash-attn", "--json", env=env, code=1).json["error"]
    assert error["code"] == "no-toolchain"
    assert "Unsupported gpu architecture" in error["message"]
    assert "PIP_EXTRA_INDEX_URL=https://wheels.astral.sh/simple/v1+html/cu130/" in error["hint"]
    assert not world.built.exists()

    nvcc.write_text("#!/bin/sh\n", encoding="utf-8")
    world.makers.auth = "someone:else"
    added = world("add", "flash-attn", "--json", env=env)
    assert {"publisher-unreachable", "no-addon-wheel"} <= set(codes(added))
    assert "for sm_86 only" in added.stderr
    assert "4 hours" in added.stderr
    seen = json.loads(world.built.read_text(encoding="utf-8"))
    assert [seen[name] for name in ("FLASH_ATTN_CUDA_ARCHS", "FLASH_ATTENTION_FORCE_BUILD", "MAX_JOBS")] == [
        "80",
        "TRUE",
        "3",
    ]


def test_a_bundle_carries_the_wheel(world):
    world.publish("tuner", requires=["flash-attn", "torchcodec"])
    for release in ("0.10.0", "0.12.0"):
        world.publish("torchcodec", release)
    wanted = world.folder / "wanted.txt"
    wanted.write_text("flash-attn==2.8.3", encoding="utf-8")
    assert pack(world, "-r", wanted, code=1).json["error"]["code"] == "no-addon-wheel"
    wanted.write_text("tuner\nflash-attn>=2", encoding="utf-8")
    pack(world, "-r", wanted)
    island = Island(world.folder / "island")
    packages = island.install(world.folder / "site.bundle").json["packages"]
    assert (packages["flash-attn"], packages["torchcodec"]) == ("2.8.1", "0.10.0")
    assert "cu12torch2.10" in (island.site / "flash_attn/__init__.py").read_text(encoding="utf-8")
    assert not world.built.exists()


def test_makers_indexes_and_release_files_in_a_folder_mirror(tmp_path):
    def found(name, torch, backend):
        uv, store = Uv(tmp_path / "uv", UserSources()), WheelStore(tmp_path / "store")
        link = Finder(TorchFacts(torch, backend), HERE, uv, store, print, mirror=str(tmp_path)).find(name, "")
        return link and link.location

    channels = tmp_path / "abetlen.github.io/llama-cpp-python/whl"
    llama = {
        each: make_wheel(channels / each / "llama-cpp-python", "llama-cpp-python", "0.3.9")
        for each in ("cu124", "cu132")
    }
    assert found("llama-cpp-python", "2.10.0+cu128", "cuda") == llama["cu124"]
    assert found("llama-cpp-python", "2.13.0+cu130", "cuda") is None

    release, cpu = tmp_path / "github.com/ROCm/aiter/releases/download/v0.1.19", platform.machine()
    tag = f"{PYTHON}-{PYTHON}-manylinux_2_27_{cpu}.manylinux_2_28_{cpu}"
    aiter = make_wheel(release, "amd-aiter", "0.1.19+rocm7.2.manylinux.2.28", tag=tag)
    assert found("amd-aiter", "2.13.0+rocm7.2", "rocm") == aiter
    assert found("amd-aiter", "2.13.0+rocm10.0.0", "rocm") is None
