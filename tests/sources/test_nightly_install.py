"""Nightlies through the command line, from a stand-in for AMD's index."""

import shutil
import sys
import venv

import pytest

from support import fake_torch
from support.vendor_index import stand_in_night
from support.wheels import make_wheel
from torchrig.base.files import remove_tree
from torchrig.dist.target import host_platform
from torchrig.store.generation import Generation

pytestmark = pytest.mark.heavy
RECIPE = """\
extends: strix-halo
platforms: [{platform}]
packages:
  sympy: ">=1.13"  # No shipped lock fits then, so the small public index serves.
vendor:
  index: {index}
  nightly_index: {index}
"""


@pytest.fixture
def nightly(world):
    world.recipe.write_text(RECIPE.format(platform=host_platform(), index=world.vendor_index.url), encoding="utf-8")
    return world


def publish(world, night):
    return stand_in_night(world.vendor, night, platform=None, needs=["sympy"])


def night_of(run):
    return run.json["packages"]["torch"][-8:]


def test_a_night_is_kept_until_an_upgrade_is_proven(nightly):
    publish(nightly, "20260829")
    publish(nightly, "20260830")["amd-torch-device-gfx1151"].unlink()
    first = nightly.install("--channel", "nightly", "--json")
    assert night_of(first) == "20260829" and "2026-08-30: amd-torch-device-gfx1151" in first.stderr

    newest = publish(nightly, "20260831")["torch"].name.split("-")[1]
    nightly.vendor_index.requests.clear()
    again = nightly.install("--channel", "nightly", "--json")
    assert (night_of(again), again.json["changed"], nightly.vendor_index.requests) == ("20260829", False, [])

    nightly.install("--channel", "nightly", "--upgrade", code=1, env={"STANDIN_TORCH": f"{newest}@fail"})
    assert nightly.versions()["torch"].endswith("20260829")
    assert night_of(nightly.install("--channel", "nightly", "--upgrade", "--json")) == "20260831"
    assert nightly.versions()["rocm-sdk-device-gfx1151"].endswith("20260831")
    assert not nightly.install("--channel", "nightly", "--upgrade", "--json").json["changed"]


def test_an_expired_night_is_repaired_from_the_store_or_names_the_nearest(nightly):
    expiring = publish(nightly, "20260829")
    nightly.install("--channel", "nightly")
    for file in expiring.values():
        file.unlink()
    publish(nightly, "20260902")

    def damage():
        (nightly.site / "torch/.kpack/gfx1151.kpack").unlink()
        nightly("verify", code=1)

    damage()
    nightly("repair")
    nightly("verify")
    assert nightly.versions()["torch"].endswith("20260829")

    damage()
    remove_tree(nightly.tool.home / "cache")
    error = nightly("repair", "--json", code=1).json["error"]
    assert error["code"] == "nightly-expired" and "the nearest is 2.15.0a0+rocm10.1.0a20260902" in error["message"]
    assert night_of(nightly("install", "--channel", "nightly", "--upgrade", "--json")) == "20260902"


def test_a_rocm_torch_that_is_already_there_is_noticed_and_can_be_adopted(nightly):
    theirs = Generation(nightly.folder / "theirs")
    venv.create(theirs.path, symlinks=sys.platform != "win32")
    version = "2.12.0a0+rocm7.13"
    shutil.unpack_archive(
        make_wheel(nightly.folder, "torch", version, fake_torch.files(version)), theirs.site_packages, "zip"
    )
    plan = nightly.install("--dry-run", "--json", env={"VIRTUAL_ENV": theirs.path}).json
    (note,) = [finding for finding in plan["findings"] if finding["code"] == "torch-present"]
    assert version in note["message"] and f"--adopt {theirs.python}" in note["hint"]
    assert nightly("install", "--adopt", theirs.python, "--json").json["packages"]["torch"] == version
