"""`envs` and `gc --cache`."""

import os
import shutil
import time
from pathlib import Path

import pytest

from support.vendor_index import stand_in_night
from support.world import TORCH, make_writable, snapshot
from torchrig.base.files import remove_tree
from torchrig.disk import usage
from torchrig.dist.target import host_platform
from torchrig.store import lock

heavy = pytest.mark.heavy


def stored(world):
    return sorted(path.name for path in world.tool.home.glob("cache/wheels/files/*/*.whl"))


def break_torch(world):
    make_writable(world.active.path)
    (world.site / "torch/__init__.py").unlink()


def test_a_file_counts_once_and_is_freed_only_with_its_last_link(tmp_path):
    for name in ("a", "b"):
        (tmp_path / name).mkdir()
    (tmp_path / "a/shared").write_bytes(bytes(100))
    (tmp_path / "a/alone").write_bytes(bytes(7))
    os.link(tmp_path / "a/shared", tmp_path / "b/shared")
    assert usage.measure([tmp_path / "a"]) == usage.DiskUse(107, 7)
    assert usage.measure([tmp_path / "a", tmp_path / "b"]) == usage.DiskUse(107, 107)


@heavy
def test_envs_lists_every_environment_and_its_last_use(world):
    assert world.tool("envs", "--json").json["environments"] == []
    other = world.folder / "other"
    world.tool("install", "--recipe", world.recipe, "--prefix", other)
    world.install()
    remove_tree(other)
    long_ago = (time.time() - 40 * 86_400,) * 2
    os.utime(world.active.in_use_file, long_ago)
    world.python("pass")
    assert world.active.in_use_file.stat().st_mtime > long_ago[0]

    gone, here = world.tool("envs", "--json").json["environments"]
    assert (gone["prefix"], gone["status"]) == (str(other), "missing")
    assert (here["torch"], here["status"], here["last_used"]) == (TORCH, "unproven", time.strftime("%Y-%m-%d"))
    assert here["bytes"] > here["own_bytes"] > 0
    assert f"* {world.prefix.path}" in world.tool("envs").stdout


@heavy
def test_it_warns_frees_the_cache_and_leaves_an_environment_that_works_and_repairs(world):
    world.install()
    before = snapshot(world.tool.home / "cache")
    preview = world("gc", "--cache", "--dry-run", "--json").json
    assert preview["freed_bytes"] > 0 and snapshot(world.tool.home / "cache") == before
    with lock.hold(world.prefix, "add"):
        assert world("gc", "--cache", "--json", code=1).json["error"]["code"] == "prefix-busy"

    done = world("gc", "--cache", "--json")
    assert f"a repair of {world.prefix.path} needs the network" in done.stderr
    assert {"torch", "sympy"} <= set(done.json["repairs_need_network"][str(world.prefix.path)])
    assert {path.split("/")[0] for path in snapshot(world.tool.home / "cache")} == {"wheels"} and not stored(world)
    world("verify", "--deep")
    break_torch(world)
    world("repair")


@heavy
def test_it_works_after_the_environment_was_deleted_by_hand(world):
    world.install()
    remove_tree(world.prefix.path)
    assert world.tool("gc", "--cache", "--json").json["freed_bytes"] > 0
    assert (stored(world), world.tool("envs", "--json").json["environments"]) == ([], [])


@heavy
def test_it_keeps_the_last_copy_of_a_nightly_in_use(world):
    url = world.vendor_index.url
    recipe = f"extends: strix-halo\nplatforms: [{host_platform()}]\npackages: {{sympy: '>=1.13'}}\n"
    world.recipe.write_text(f"{recipe}vendor: {{index: '{url}', nightly_index: '{url}'}}\n", encoding="utf-8")
    for night in ("20260829", "20260830"):
        stand_in_night(world.vendor, night, platform=None, needs=["sympy"])
        world.install("--channel", "nightly", "--upgrade")
    shutil.rmtree(world.vendor)

    world("gc", "--cache")
    assert any("20260829" in name for name in stored(world)), "the previous generation still uses it"
    answer = world("gc", "--all", "--cache", "--json").json
    assert {night for night in ("20260829", "20260830") if night in " ".join(stored(world))} == {"20260830"}
    assert "torch" not in answer["repairs_need_network"][str(world.prefix.path)]
    break_torch(world)
    world("repair")

    # An earlier release kept no list of prefixes, so one that nobody knows of may use what it stored.
    kept = [name for name in stored(world) if "20260830" in name]
    remove_tree(world.tool.home / "prefixes")
    (world.tool.home / "last-prefix").unlink()
    assert "earlier release" in world.tool("gc", "--cache").stdout
    assert stored(world) == kept


@heavy
@pytest.mark.parametrize("fate", [Path.unlink, lambda wheel: wheel.write_bytes(b"rebuilt")])
def test_it_keeps_a_wheel_whose_file_is_gone_or_rebuilt(world, fate):
    world.install("--vendor-index", world.vendor)
    (wheel,) = world.vendor.glob("torch-*")
    fate(wheel)
    world("gc", "--cache")
    assert stored(world) == [wheel.name]
