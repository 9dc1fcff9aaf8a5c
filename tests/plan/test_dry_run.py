"""A dry run prints the plan that the real run carries out."""

import pytest

from support.bundles import pack
from support.world import TORCH, make_writable, snapshot

pytestmark = pytest.mark.heavy


def planned_then_done(world, *command):
    before = snapshot(world.prefix.path)
    plan = world(*command, "--dry-run", "--json").json
    assert (plan["status"], snapshot(world.prefix.path)) == ("planned", before)
    done = world(*command, "--json").json
    assert (done["packages"], done["changed"]) == (plan["packages"], plan["changed"])
    assert plan["kept"] | plan["fetched"] | plan["built"] == done["packages"]
    return plan


def test_each_command_does_what_its_dry_run_said(world):
    world.publish("inner")
    world.publish("outer", requires=["inner"])
    world.install()
    assert planned_then_done(world, "install")["changed"] is False
    assert "Nothing to do" in world("repair", "--dry-run").stdout

    plan = planned_then_done(world, "add", "outer")
    assert (plan["fetched"], plan["kept"]["torch"]) == ({"inner": "1.0", "outer": "1.0"}, TORCH)

    make_writable(world.active.path)
    (world.site / "torch/lib/kernels.bin").unlink()
    assert planned_then_done(world, "repair")["fetched"] == {"torch": TORCH}

    assert "Drop" in world("remove", "outer", "--dry-run").stdout
    plan = planned_then_done(world, "remove", "outer")
    assert (plan["dropped"], plan["fetched"]) == ({"inner": "1.0", "outer": "1.0"}, {})
    assert world("remove", "torch", "--dry-run", "--json", code=2).json["error"]["code"] == "not-removable"


def test_a_dry_bundle_asks_no_server_and_writes_no_file(world):
    plan = pack(world, "--dry-run").json
    assert not (world.vendor_index.requests or world.public_index.requests or list(world.folder.glob("*.bundle")))
    packed = pack(world).json
    assert (plan["status"], plan["platform"]) == ("planned", packed["platform"])
    assert plan["fetched"]["torch"] == TORCH
    assert plan["packages"].items() <= packed["packages"].items()
