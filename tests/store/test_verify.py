"""verify, repair, list, rollback and gc."""

import os
import shutil
import subprocess

import pytest

from support.world import TORCH, make_writable, vendor_files
from torchrig.base.files import remove_tree

pytestmark = pytest.mark.heavy


@pytest.fixture
def installed(world):
    world.install()
    return world


def test_verify_lists_every_difference_and_repair_mends_them_all_without_the_vendor(installed):
    world, before = installed, vendor_files(installed)
    world.publish("einops")
    world("add", "einops")
    make_writable(world.site)
    (world.site / "torch/lib/kernels.bin").write_text("edited through the hard link", encoding="utf-8")
    (world.site / "triton/__init__.py").unlink()
    (world.site / "torch/extra.py").write_text("", encoding="utf-8")
    (world.site / "einops/__init__.py").write_text("edited = True", encoding="utf-8")
    (world.site / "00-torchrig.pth").unlink()
    remove_tree(next(world.site.glob("sympy-*.dist-info")))
    answer = world("verify", "--json", code=1).json
    assert answer["files"] == {
        "torch": {"torch/lib/kernels.bin": "changed"},
        "triton-rocm": {"triton/__init__.py": "missing"},
        "einops": {"einops/__init__.py": "changed"},
        "_torchrig": {"00-torchrig.pth": "missing"},
        "vendor folders": {"torch/extra.py": "extra"},
    }
    assert "sympy 1.13.3 was uninstalled" in [finding["message"] for finding in answer["findings"]]

    world.vendor_index.requests.clear()
    assert world("repair", "--json").json["packages"]["torch"] == TORCH
    assert vendor_files(world) == before
    assert world.python("import einops; print(einops.__version__)") == "1.0"
    assert not world.vendor_index.requests
    world("verify", "--deep")
    assert world("repair", "--json").json["changed"] is False
    assert world("rollback", "--json", code=1).json["error"]["code"] == "generation-damaged"


def test_only_deep_sees_an_edit_that_keeps_size_and_time_and_neither_minds_a_touch(installed):
    path = installed.site / "torch/lib/kernels.bin"
    os.utime(installed.site / "torch/version.py")
    installed("verify")
    status = path.stat()
    path.write_text("VENDOR kernels", encoding="utf-8")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    installed("verify")
    assert "kernels.bin" in installed("verify", "--deep", code=1).stdout
    installed("repair")
    assert (installed.site / "torch/lib/kernels.bin").read_text(encoding="utf-8") == "vendor kernels"


def test_an_edit_that_reached_the_cache_does_not_reach_a_new_prefix(installed):
    (installed.site / "torch/lib/kernels.bin").write_text("VENDOR kernels", encoding="utf-8")
    python = installed.tool("--recipe", installed.recipe, "--prefix", installed.folder / "other", "--json").json[
        "python"
    ]
    (copy,) = (installed.folder / "other/generations").rglob("kernels.bin")
    assert copy.read_text(encoding="utf-8") == "vendor kernels" and "other" in python


def test_install_mends_damage_and_repair_works_with_no_cache(installed):
    before = vendor_files(installed)
    (installed.site / "torch/lib/kernels.bin").write_text("x", encoding="utf-8")
    assert installed.install("--json").json["changed"] is True
    assert vendor_files(installed) == before
    (installed.site / "torch/lib/kernels.bin").write_text("x", encoding="utf-8")
    shutil.rmtree(installed.tool.home / "cache")
    installed("repair")
    assert vendor_files(installed) == before


def test_a_damaged_receipt_is_named_and_can_be_left_behind(installed):
    installed("add", "pillow")
    installed.active.receipt_path.write_text("{", encoding="utf-8")
    assert installed("verify", "--json", code=1).json["error"]["code"] == "receipt-damaged"
    assert installed("rollback", "--json").json["generation"] == 1


def test_rollback_list_and_gc(installed):
    world = installed
    assert world("rollback", "--json", code=1).json["error"]["code"] == "no-generation"
    for name in ("one", "two", "three", "four"):
        world.publish(name)
        world("add", name)
        if name == "one":
            world("run", "--", "python", "-c", "pass")
    assert "four" not in world("rollback", "--json").json["packages"]
    assert [entry["active"] for entry in world("list", "--json").json["generations"]] == [False] * 3 + [True, False]
    world("rollback", "5")

    notes = world.prefix.path / "generations" / "77" / "notes.txt"
    notes.parent.mkdir()
    notes.write_text("mine", encoding="utf-8")
    reader = [world.prefix.generation(3).python, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(reader, stdin=subprocess.PIPE) as running:
        preview = world("gc", "--dry-run", "--json").json
        running.stdin.close()
    assert preview["deleted"] == [1]
    assert world("gc", "--json").json["deleted"] == [1, 3]
    assert world("gc", "--job-days", "0", "--json").json["deleted"] == [2]
    assert world("gc", "--all", "--json").json["deleted"] == [4]
    assert notes.exists()
    world("verify", "--deep")
