"""Installing from a bundle in a network namespace with no route, and living with the result."""

import os
import shlex
import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from support.bundles import HERE, Island, pack, tool_wheels
from support.needs import ROOT
from support.stack import Site, commit, statuses
from support.wheels import make_sdist, make_wheel, real_torch_wheel
from support.world import TORCH, World, snapshot
from torchrig.base.files import remove_tree

pytestmark = [pytest.mark.heavy, pytest.mark.skipif(sys.platform != "linux", reason="needs a network namespace")]
BACKEND = """\
import os, shutil
def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    return os.path.basename(shutil.copy({!r}, wheel_directory))
"""


def project(folder, name, **options):
    """The files of a source tree that builds with no index."""
    wheel = make_wheel(folder, name, "1.0", **options)
    system = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    (folder / "pyproject.toml").write_text(system, encoding="utf-8")
    (folder / "backend.py").write_text(BACKEND.format(wheel.name), encoding="utf-8")
    return folder


def old_python():
    """The oldest that pyenv has here, if any."""
    found = (Path.home().glob(f".pyenv/versions/3.{minor}.*/bin/python") for minor in range(6, 10))
    return next((path for paths in found for path in paths), None)


@pytest.fixture(scope="module")
def packed(tmp_path_factory):
    """A bundle with every kind of addition. Its indexes are gone."""
    with World(tmp_path_factory.mktemp("world")) as world:
        world.publish("timm", requires=["torchvision", "triton", "plots; extra == 'plot'"])
        world.publish("plots", "1.0")
        world.publish("plots", "2.0")
        make_sdist(world.public, "source-only", "1.0")
        project(world.folder / "lab", "lab", requires=["source-only"])
        loose = make_wheel(world.folder / "loose", "loose", "0.1")
        (world.folder / "limits.txt").write_text("plots<2\nunasked==1\n", encoding="utf-8")
        lines = ["timm[plot]", "-e ./lab", loose.as_uri(), "-c limits.txt", "pywin32; sys_platform == 'win32'"]
        (world.folder / "wanted.txt").write_text("\n".join(lines), encoding="utf-8")
        answer = pack(world, "-r", world.folder / "wanted.txt").json
    return world.folder / "site.bundle", answer


@pytest.fixture(scope="module")
def settled(packed, tmp_path_factory):
    """An island that was installed from a copy of the bundle, which is gone, and the answer of that install."""
    island = Island(tmp_path_factory.mktemp("island"))
    answer = island.install(shutil.copy(packed[0], island.folder / "a copy")).json
    (island.folder / "a copy").unlink()
    return island, answer


def test_one_command_installs_what_was_packed(packed, settled):
    island, answer = settled
    assert answer["packages"] == packed[1]["packages"]
    assert {"torch": TORCH, "plots": "1.0", "lab": "1.0", "loose": "0.1"}.items() <= answer["packages"].items()
    assert "unasked" not in answer["packages"]
    assert {check["status"] for check in answer["smoke"]["checks"]} <= {"pass", "skip"}
    island(answer["python"], "-c", "import timm, torchvision, lab, source_only")


def test_the_command_in_its_hint_runs(settled):
    island, answer = settled
    assert island(*shlex.split(answer["prove"]), "--json", env={"STANDIN_TORCH": "gpu=gfx1151"}, code=None).json


def test_a_plain_install_has_nothing_to_do(settled):
    assert settled[0].tool("install", "--json").json["changed"] is False


@pytest.mark.parametrize("command", ["repair", "install"])
def test_damage_is_mended_without_the_file_or_a_cache(settled, command):
    island = settled[0]
    for folder in ("torch", "numpy", "source_only"):
        remove_tree(island.site / folder)
    remove_tree(island.home / "cache")
    hint = island.tool("verify", "--json", code=1).json["findings"][0]["hint"]
    assert "repair" in hint
    island.tool(command)
    island.tool("verify", "--deep")


def test_a_wheel_at_hand_can_be_added_and_removed(settled):
    island = settled[0]
    wheel = make_wheel(island.folder / "brought", "brought", "1.0", requires=["numpy"])
    assert "brought" in island.tool("add", wheel, "--json").json["packages"]
    assert "brought" not in island.tool("remove", "brought", "--json").json["packages"]


def test_what_was_packed_as_an_addition_can_be_removed_for_good(packed, tmp_path):
    island = Island(tmp_path)
    assert island.install(packed[0], "--dry-run").json["packages"]["lab"] == "1.0"
    island.install(packed[0])
    left = island.tool("remove", "lab", "timm", "--json").json["packages"]
    assert "loose" in left and not {"lab", "source-only", "timm", "plots"} & left.keys()
    assert island.tool("install", "--json").json["packages"] == left


def test_a_hash_in_the_users_file_is_checked_when_packing(world):
    world.publish("einops", "1.0")
    loose = make_wheel(world.folder / "loose", "loose", "0.1")
    for line in ("einops==1.0", loose.as_uri()):
        (world.folder / "wanted.txt").write_text(f"{line} --hash=sha256:{'0' * 64}", encoding="utf-8")
        assert pack(world, "-r", world.folder / "wanted.txt", code=1).json["error"]["code"] == "hash-mismatch"


def test_the_tool_installs_a_bundle_too(packed, tool, tmp_path):
    island, decoy = Island(tmp_path / "island"), make_wheel(tmp_path / "decoy", "torch", TORCH)
    env = tool.environment({"PIP_FIND_LINKS": decoy.parent, "TORCHRIG_VENDOR_INDEX": decoy.parent})
    command = tool.command("install", "--bundle", packed[0], "--prefix", island.prefix)

    plan = island(*command, "--dry-run", env=env).stdout
    assert f"torch {TORCH} from the bundle" in plan
    assert island(*command, "--require-gpu", "--json", env=env, code=1).json["error"]["code"] == "gpu-required"
    for options in (["--shared"], ["--recipe", "cpu"], ["--channel", "nightly"], ["--with", "deepspeed"]):
        island(*command, *options, env=env, code=2)
    assert not island.prefix.exists() and not snapshot(tool.home)

    assert island(*command, "--json", env=env).json["packages"] == packed[1]["packages"]
    assert (island.site / "torch/lib/kernels.bin").is_file()
    (wheel,) = island.prefix.glob(".torchrig/bundles/*/wheels/torch-*.whl")
    assert wheel.stat().st_nlink == 2, "the wheel store has no copy of its own"
    assert island(*command, "--json", env=env).json["changed"] is False


def test_a_checkout_that_lacks_its_dependencies_takes_them_from_the_bundle(packed, tmp_path):
    island = Island(tmp_path)
    planned = island("python3", ROOT / "install.py", f"--bundle={packed[0]}", "--dry-run", "--json").json
    assert (planned["status"], planned["packages"]["torch"]) == ("planned", TORCH)


def test_components_come_built_or_as_patched_source(tool, tmp_path):
    site = Site(tmp_path / "site")
    for name in ("helper", "builder"):
        make_wheel(site.wheels, name, "1.0")
    site.component("built", requirements=["helper"], build={"requirements": ["builder"]})
    site.install(tool)
    site.component("later", on_build="import builder", build={"requirements": ["builder"]})
    head = commit(project(tmp_path / "upstream", "cloned"), {"note.txt": "before\n"})
    step = ["{python}", "-c", "assert open('note.txt').read() == 'after\\n'"]
    source = {"git": str(tmp_path / "upstream"), "commit": head}
    folder = site.manifest("cloned", source=source, patches=["note.patch"], build={"steps": [step]})
    (folder / "note.patch").write_text("--- a/note.txt\n+++ b/note.txt\n@@ -1 +1 @@\n-before\n+after\n", "utf-8")
    site.component("unwanted")

    env = site.env | {"PIP_FIND_LINKS": f"{site.wheels} {tool_wheels()}"}
    options = ["--recipe", site.recipe_file, "--without", "unwanted", "--no-python", "--json"]
    answer = tool("bundle", "-o", tmp_path / "site.bundle", *options, env=env).json
    assert answer["components"] == {"built": "wheel", "later": "source", "cloned": "source"}
    for folder in (site.wheels, site.folder / "vendor", tmp_path / "upstream"):
        remove_tree(folder)

    island = Island(tmp_path / "island")  # It has no git.
    done = island.install(tmp_path / "site.bundle", "--without", "later")
    assert statuses(done) == {"built": "installed", "cloned": "installed"}
    (tmp_path / "site.bundle").unlink()
    done = island.tool("install", "--with", "later", "--json")
    assert statuses(done) == dict.fromkeys(("built", "later", "cloned"), "installed")
    assert "helper" in done.json["packages"] and "builder" not in done.json["packages"]
    assert site.builds() == ["built", "later"]


def test_a_new_bundle_takes_over_and_gc_deletes_the_old_one(world):
    prefix = world.prefix
    for version in ("2.2.0", "2.3.0"):
        world.publish("numpy", version)
        pack(world)
        assert world("install", "--bundle", world.folder / "site.bundle", "--json").json["packages"]["numpy"] == version
    world("gc")
    assert len(list(prefix.own_files.glob("bundles/*"))) == 2
    world("gc", "--all")
    (kept,) = prefix.own_files.glob("bundles/*")
    assert list(kept.glob("wheels/numpy-2.3.0-*"))

    world.publish("einops")
    assert "einops" in world("add", "einops", "--json").json["packages"], "an index serves the rest"


def test_real_torch_trains_on_a_machine_whose_python_is_too_old(tool, tmp_path):
    bundle, wheels = tmp_path / "cpu.bundle", real_torch_wheel().parent
    answer = tool("bundle", "--recipe", "cpu", "--vendor-index", wheels, "-o", bundle, "--json").json
    assert answer["python"] == HERE.python_minor

    # Where there is no Python at all, any unzip program gets the bundle's own out.
    with zipfile.ZipFile(bundle) as archive:
        archive.extractall(tmp_path, [name for name in archive.namelist() if name.startswith("start/")])
    (tmp_path / "start/bin/python3").chmod(0o755)
    island = Island(tmp_path / "island", old_python() or tmp_path / "start/bin/python3")
    assert island(tmp_path / "start/bin/python3", bundle, "--dry-run", "--json").json["status"] == "planned"

    installed = island.install(bundle).json
    assert (installed["status"], installed["python_version"]) == ("proven", answer["python_version"])
    assert installed["smoke"]["losses"][-1] < installed["smoke"]["losses"][0]
    assert Path(os.path.realpath(installed["python"])).is_relative_to(island.prefix / "python")
    bundle.unlink()
    island.tool("verify")
