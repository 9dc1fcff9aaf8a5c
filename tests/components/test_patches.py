"""Our patches, on the real sources that they are for."""

import json
import os
import subprocess
import sys
import sysconfig
import tarfile
import zipfile

import pytest

from support.needs import ROOT, program
from support.patient import plant
from support.proving import receipt_for
from support.stack import git
from torchrig.components import manifest
from torchrig.components.build import ComponentBuild
from torchrig.explain.logs import explain
from torchrig.sources import pylock, transfer, user_config
from torchrig.sources.uv import Uv
from torchrig.sources.web import Web
from torchrig.store.generation import Generation
from torchrig.store.receipt import AdoptedPython

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="both components are for Linux")

HIP = "6.2.41133-dd7f95766"  # That of torch 2.5.0+rocm6.2, as in pytorch/pytorch#138764.
COERCE = "-amdgpu-coerce-illegal-types=1"
# The source archive of flash-attn 2.7.0.post2 has the same setup.py as this commit: git's blob c3de7df.
FLASH_COMMIT = "7153673c1a3c7753c38e4c10ef2c98a02be5f778"
FLASH_SHA256 = "62244de20dabad9a42d0636f6b2ea4c051d33df179a0b3bea4352502ebca1466"
# Real torch, with a GPU visible and the toolkits that the test names.
ON_A_NODE = """\
import types, torch, torch.utils.cpp_extension as extension
torch.version.hip, torch.version.cuda, extension.CUDA_HOME, extension.ROCM_HOME = {hip!r}, {cuda!r}, {home!r}, None
torch.cuda.is_available = lambda: True
torch.cuda.get_device_properties = lambda *_: types.SimpleNamespace(major=9, minor=4)
"""
# Runs a setup.py as far as its extension, and prints the flags for hipcc.
FLAGS_OF_SETUP = """\
import json, runpy, sys
from unittest.mock import MagicMock
torch = MagicMock(__version__="2.5.0+rocm6.2", __path__=["."], ROCM_HOME=sys.argv[1], CUDAExtension=dict)
torch.version.hip = sys.argv[2]
tools = MagicMock(bdist_wheel=object)
sys.modules |= {"torch": torch, "torch.utils.cpp_extension": torch, "setuptools": tools, "wheel.bdist_wheel": tools}
(extension,) = runpy.run_path("setup.py")["ext_modules"]
print(json.dumps(extension["extra_compile_args"]["nvcc"]))
"""


@pytest.fixture(scope="module")
def deepspeed(tmp_path_factory):
    """A folder with the DeepSpeed of our manifest, built on an AMD node that has no ROCm."""
    program("git")
    folder = tmp_path_factory.mktemp("deepspeed")
    uv, site = Uv(folder / "uv", user_config.read()), folder / "site"
    needs = ["hjson", "msgpack", "ninja", "psutil", "py-cpuinfo"]
    uv.require("install", ["pip", "install", "--python", sys.executable, "--target", site, *needs], user_sources=True)
    receipt = receipt_for("mi300", adopted=AdoptedPython("", (sysconfig.get_path("purelib"), str(site))))
    build = ComponentBuild(
        manifest.load(ROOT / "vendor/deepspeed"), Generation(folder / "generation"), receipt, folder, uv
    )
    build.prepare([])
    node = {"node.py": ON_A_NODE.format(hip=HIP, cuda=None, home=None), "node.pth": "import node\n"}
    plant(Generation(build.work / "tools").site_packages, node)
    with zipfile.ZipFile(build.run([]).path) as wheel:
        wheel.extractall(site)
    return site


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("hip", "cuda", "home"),
    [
        pytest.param(HIP, None, None, id="no ROCm"),
        pytest.param(None, "12.1", None, id="no CUDA", marks=pytest.mark.slow),
        pytest.param(None, "12.1", os.devnull, id="a CUDA_HOME without nvcc", marks=pytest.mark.slow),
    ],
)
def test_deepspeed_imports_with_a_gpu_and_no_toolkit(deepspeed, tmp_path, hip, cuda, home):
    use = "import deepspeed.env_report; deepspeed.env_report.op_report(); print('imported', flush=True)\n"
    use += "deepspeed.ops.op_builder.FusedAdamBuilder().load()" if hip else ""
    command = [sys.executable, "-c", ON_A_NODE.format(hip=hip, cuda=cuda, home=home) + use]
    env = os.environ | {"PYTHONPATH": str(deepspeed), "TRITON_CACHE_DIR": str(tmp_path)}

    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert "imported" in done.stdout.splitlines(), done.stderr
    if hip:
        assert "this node has no ROCm" in explain(done.stderr)[0].message


@pytest.fixture(scope="module")
def flash_setup(tmp_path_factory):
    """flash-attention's setup.py, from its source archive on the package index. Nothing is built."""
    program("git")
    archive = tmp_path_factory.mktemp("flash") / "source.tar.gz"
    uv = Uv(archive.with_name("uv"), user_config.read())
    options = [*pylock.EXACTLY, "--universal", "--no-binary", "flash-attn"]
    listing = pylock.find(uv, "find flash-attn", [], options, releases={"flash-attn": "2.7.0.post2"})
    locations = [str(link.location) for link in pylock.links(listing)]
    transfer.save_pinned(locations, FLASH_SHA256, archive, Web(uv.sources), "check the package index")
    with tarfile.open(archive) as tar:
        return tar.extractfile("flash_attn-2.7.0.post2/setup.py").read()


@pytest.mark.heavy
@pytest.mark.parametrize("rejected", [COERCE, "-enable-post-misched=0", "nothing"])
def test_flash_attention_passes_only_the_flags_that_hipcc_knows(flash_setup, tmp_path, rejected):
    component = manifest.load(ROOT / "vendor/flash-attention")
    assert component.spec.source.commit == FLASH_COMMIT, "check which archive has the new commit's setup.py"
    (tmp_path / "setup.py").write_bytes(flash_setup)
    names = ("flash_api", "flash_common", "mha_bwd", "mha_fwd_kvcache", "mha_fwd", "mha_varlen_bwd", "mha_varlen_fwd")
    files = dict.fromkeys(("README.md", *(f"csrc/flash_attn_ck/{name}.cpp" for name in names)), "")
    files["flash_attn/__init__.py"] = "__version__ = '2.7.0.post2'"
    files["rocm/bin/hipcc"] = f'#!/bin/sh\ncase "$*" in *{rejected}*) exit 1;; esac\n'
    (plant(tmp_path, files) / "rocm/bin/hipcc").chmod(0o755)
    git(tmp_path, "init", "--quiet")
    for patch in component.patches:
        git(tmp_path, "apply", patch)
    command = [sys.executable, "-c", FLAGS_OF_SETUP, tmp_path / "rocm", HIP]
    env = os.environ | component.spec.build.env | {"GPU_ARCHS": "gfx942", "MAX_JOBS": "1"}

    done = subprocess.run(command, env=env, cwd=tmp_path, capture_output=True, encoding="utf-8")

    assert done.returncode == 0, done.stderr
    flags = json.loads(done.stdout.splitlines()[-1])
    tunings = {"-enable-post-misched=0", "-amdgpu-early-inline-all=true", "-amdgpu-function-calls=false", COERCE}
    assert {flags[place + 1] for place, flag in enumerate(flags) if flag == "-mllvm"} == tunings - {rejected}
