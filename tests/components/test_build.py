"""Fetching, patching, building and the wheel cache."""

import os
import subprocess
import sys
import sysconfig
import zipfile
from dataclasses import replace
from pathlib import Path

import filelock
import pytest

from support.needs import program
from support.proving import receipt_for
from support.stack import Site, commit, git
from support.vendor_index import VendorIndex
from torchrig.base.errors import RigError
from torchrig.components import fetch, manifest, overrides, toolchain
from torchrig.components.build import ComponentBuild
from torchrig.sources.user_config import UserSources
from torchrig.sources.uv import Uv
from torchrig.store.generation import Generation
from torchrig.store.receipt import AdoptedPython

PATCH = "--- a/value.py\n+++ b/value.py\n@@ -1 +1 @@\n-VALUE = 1\n+VALUE = 2\n"
SETUP = """\
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CppExtension

extension = CppExtension("twice_kernel", ["twice.cpp"], extra_compile_args=["-O0", "-g0"])
setup(name="twice", version="1.0", ext_modules=[extension], cmdclass={"build_ext": BuildExtension})
"""
# The narrow headers compile in a tenth of the time of torch/extension.h.
KERNEL = """\
#include <Python.h>
#include <ATen/core/Tensor.h>
#include <torch/library.h>
#include "third/factor.h"

TORCH_LIBRARY(twice, library) { library.def("apply", [](const at::Tensor& x) { return x.mul(FACTOR); }); }
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "twice_kernel", nullptr, -1, nullptr};
PyMODINIT_FUNC PyInit_twice_kernel() { return PyModule_Create(&definition); }
"""


@pytest.fixture
def site(tmp_path):
    return Site(tmp_path / "site")


@pytest.fixture
def uv(site, tmp_path):
    return Uv(tmp_path / "uv", UserSources(find_links=(str(site.wheels),), no_index=True))


@pytest.fixture
def build_of(tmp_path, uv):
    generation = Generation(tmp_path / "generation")
    generation.site_packages.mkdir(parents=True)
    receipt = receipt_for("mi300", arch="gfx942", torch="2.5.0+rocm6.2")
    return lambda folder, **facts: ComponentBuild(
        manifest.load(folder), generation, replace(receipt, **facts), tmp_path, uv
    )


def repository(tmp_path, files, inner):
    """A repository with a submodule `third`, and the commit to pin. Both move on after it."""
    commit(tmp_path / "third", inner)
    commit(tmp_path / "upstream", files)
    git(tmp_path / "upstream", "submodule", "add", "../third", "third")
    pinned = commit(tmp_path / "upstream", {})
    commit(tmp_path / "third", dict.fromkeys(inner, "moved on\n"))
    commit(tmp_path / "upstream", dict.fromkeys(files, "moved on\n"))
    return {"git": (tmp_path / "upstream").as_uri(), "commit": pinned}


@pytest.mark.heavy
@pytest.mark.skipif(sys.platform == "win32", reason="needs MSVC's environment")
def test_a_real_torch_extension_builds_from_git_once(site, uv, tmp_path):
    program("c++")
    source = repository(tmp_path, {"setup.py": SETUP, "twice.cpp": KERNEL}, {"factor.h": "#define FACTOR 2\n"})
    folder = site.manifest("twice", source=source, build={"needs": ["compiler"]})
    receipt = receipt_for("cpu", adopted=AdoptedPython("", (sysconfig.get_path("purelib"),)))

    def build():
        return ComponentBuild(
            manifest.load(folder), Generation(tmp_path / "generation"), receipt, tmp_path / "cache", uv
        )

    wheel = build().run([])

    with zipfile.ZipFile(wheel.path) as archive:
        archive.extractall(tmp_path / "unpacked")
    use = "import torch, twice_kernel; print(torch.ops.twice.apply(torch.arange(3)).tolist())"
    used = subprocess.run([sys.executable, "-c", use], cwd=tmp_path / "unpacked", capture_output=True, encoding="utf-8")
    assert used.stdout.strip() == "[0, 2, 4]", used.stderr
    (tmp_path / "upstream").rename(tmp_path / "gone")
    assert build().run([]) == wheel


@pytest.mark.heavy
def test_git_gives_the_pinned_commit_its_submodule_and_only_the_named_tags(site, uv, tmp_path):
    source = repository(tmp_path, {"value.py": "VALUE = 1\n"}, {"inner.txt": "pinned\n"})
    git(tmp_path / "upstream", "tag", "0.44.1", f"{source['commit']}~1")
    git(tmp_path / "upstream", "tag", "0.50.0")
    folder = site.manifest("demo", source=source | {"tags": ["0.44.1"]}, patches=["ours.patch"])
    (folder / "ours.patch").write_text(PATCH, encoding="utf-8", newline="\r\n")

    fetch.source_tree(manifest.load(folder), tmp_path / "tree", tmp_path / "downloads", uv)

    assert (tmp_path / "tree/value.py").read_text(encoding="utf-8") == "VALUE = 2\n"
    assert (tmp_path / "tree/third/inner.txt").read_text(encoding="utf-8") == "pinned\n"
    assert git(tmp_path / "tree", "tag") == "0.44.1"


def test_a_commit_that_the_repository_lacks_is_an_error(site, uv, tmp_path):
    commit(tmp_path / "upstream", {"a": ""})
    folder = site.manifest("demo", source={"git": "../../../upstream", "commit": "1" * 40})
    with pytest.raises(RigError, match="could not get"):
        fetch.source_tree(manifest.load(folder), tmp_path / "tree", tmp_path / "downloads", uv)


def test_a_patch_applies_or_fails_even_when_the_cache_lies_in_a_repository(site, uv, tmp_path):
    commit(tmp_path / "dotfiles", {"a": ""})
    folder = site.component("demo", patches=["ours.patch"])
    header = "diff --git a/value.py b/value.py\n"
    (folder / "ours.patch").write_text(header + PATCH, encoding="utf-8")
    with pytest.raises(RigError, match=r"ours\.patch does not apply"):
        fetch.source_tree(manifest.load(folder), tmp_path / "dotfiles/tree", tmp_path / "downloads", uv)


@pytest.mark.heavy
def test_a_source_archive_is_found_on_the_users_index_without_being_built(site, tmp_path):
    folder = site.component("demo")
    with VendorIndex(site.wheels, auth="ada:secret") as index:
        url = index.url.replace("://", "://ada:secret@")
        path = fetch.pinned_file(manifest.load(folder), tmp_path / "got", Uv(tmp_path / "uv", UserSources(index=url)))
    assert path.read_bytes() == (site.wheels / path.name).read_bytes()
    assert site.builds() == []


@pytest.mark.heavy
def test_a_failed_build_goes_on_in_its_own_tree(site, build_of):
    second_time = "if not os.path.exists('half.o'): open('half.o', 'w'); sys.exit('Killed')"
    folder = site.component("demo", on_build=second_time, build={"steps": [["{python}", "-c", "open('{arch}', 'w')"]]})
    with pytest.raises(RigError, match="did not build"):
        build_of(folder).run([])
    assert (build_of(folder).work / "source" / "gfx942").exists()

    wheel = build_of(folder).run([])

    assert build_of(folder).cached() == wheel and not build_of(folder).work.exists()
    wheel.path.write_bytes(b"damaged")
    assert build_of(folder).cached() is None


@pytest.mark.heavy
def test_a_source_of_another_version_is_refused(site, build_of):
    folder = site.component("demo")
    source = manifest.load(folder).spec.source.model_dump(exclude_defaults=True)
    with pytest.raises(RigError, match=r"gives demo 1\.0, not demo 2\.0"):
        build_of(site.manifest("demo", version="2.0", source=source)).run([])


def test_a_build_under_way_elsewhere_is_not_waited_for(site, build_of):
    build = build_of(site.component("demo"))
    build.work.parent.mkdir(parents=True)
    with filelock.FileLock(f"{build.work}.lock"), pytest.raises(RigError, match="is building demo now"):
        build.run([])


def test_the_cache_key_is_source_torch_python_and_target(site, build_of):
    folder = site.component("demo")
    keys = [build_of(folder).work, build_of(folder, torch="2.5.1+rocm6.2").work, build_of(folder, arch="gfx90a").work]
    keys += [build_of(folder, python_version="3.99.0").work, build_of(folder, platform="other").work]
    assert build_of(folder, command="add x", status="proven").work == keys[0]
    torch = build_of(folder).generation.site_packages / "torch"
    torch.mkdir()
    (torch / "version.py").write_text("__version__ = '2.5.0+rocm6.2'\ngit_version = 'abc'\n", encoding="utf-8")
    keys.append(build_of(folder).work)
    keys.append(build_of(site.component("demo", build={"env": {"FAST": "1"}})).work)
    keys.append(build_of(site.component("demo", on_build="'another source'")).work)
    assert len(set(keys)) == len(keys)


def test_overrides_change_requirements_and_nothing_else():
    head = (
        'Name: a\r\nRequires-Dist: Torch==2.5.1\r\nRequires-Dist: x_formers\r\nRequires-Dist: torch<9; extra == "b"\r\n'
    )
    changed = overrides.rewritten(f"{head}\r\nRequires-Dist: torch\r\n", {"torch": ">=2.5", "x.formers": None})
    assert (
        changed
        == 'Name: a\nRequires-Dist: Torch>=2.5\nRequires-Dist: torch>=2.5; extra == "b"\n\nRequires-Dist: torch\n'
    )


@pytest.mark.parametrize(
    ("files", "environ", "jobs"),
    [
        ({}, {}, 11),
        ({}, {"MAX_JOBS": "40"}, 40),
        ({}, {"MAX_JOBS": "many", "SLURM_CPUS_ON_NODE": "4", "SLURM_MEM_PER_NODE": "0"}, 4),
        ({}, {"SLURM_MEM_PER_NODE": "20000"}, 2),
        ({}, {"SLURM_MEM_PER_CPU": "4000", "SLURM_CPUS_ON_NODE": "8"}, 3),
        ({"proc/meminfo": "MemAvailable: 2000000 kB"}, {}, 1),
        ({"proc/self/cgroup": "0::/user/ada\n", "sys/fs/cgroup/user/memory.max": "28000000000\n"}, {}, 3),
        ({"proc/self/cgroup": "0::/user\n", "sys/fs/cgroup/user/memory.max": "max\n"}, {}, 11),
        ({"proc/self/cgroup": "4:memory:/j\n", "sys/fs/cgroup/memory/j/memory.limit_in_bytes": "19000000000"}, {}, 2),
    ],
)
def test_the_job_count_fits_the_memory(tmp_path, monkeypatch, files, environ, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(os, "cpu_count", lambda: 64)
    for name, text in ({"proc/meminfo": "MemTotal: 900000000 kB\nMemAvailable: 100000000 kB\n"} | files).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, encoding="utf-8")
    assert toolchain.job_count(9, environ, tmp_path) == jobs


@pytest.mark.skipif(sys.platform == "win32", reason="Visual Studio is found without PATH")
def test_missing_tools_are_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CXX", raising=False)
    assert toolchain.missing(["git", "compiler"], Path(sys.executable), None)[:2] == ["git", "a C++ compiler"]


def test_another_pythons_library_on_the_path_does_not_hide_the_headers(tmp_path, monkeypatch):
    before = toolchain.missing(["compiler"], Path(sys.executable), None)
    if any("headers" in lack for lack in before):
        pytest.skip("this Python has no headers")
    (tmp_path / "sysconfig.py").write_text("raise ImportError('for another Python')", encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert toolchain.missing(["compiler"], Path(sys.executable), None) == before
