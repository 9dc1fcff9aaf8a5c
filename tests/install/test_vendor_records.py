"""A wheel's RECORD vouches for nothing: pip never reads its hashes or sizes, so vendors get them wrong."""

import base64
import json
import os
from dataclasses import replace

import pytest

from support import fake_torch
from support.wheels import AMD, PYTORCH, make_wheel
from support.world import TORCH
from torchrig.base.files import sha256_of
from torchrig.dist import distributions
from torchrig.store import fingerprint

FILE = "torch/lib/libtorch_global_deps.so"


def change_unseen(path):
    """Other bytes, with the size and time as they were."""
    status = path.stat()
    path.write_bytes(b"x" * status.st_size)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.heavy
def test_a_wheel_with_every_fault_of_record_is_intact_and_its_damage_is_mended(world):
    libraries = dict.fromkeys((FILE, "torch/lib/libtorch_cpu.so", "torch/lib/libshm.so"), "code")
    habits = replace(PYTORCH, hex_digests=True, lists_record=False, newline="\r\n")
    make_wheel(world.vendor, "torch", TORCH, fake_torch.files(TORCH) | libraries, habits=habits)
    world.install()
    world("verify", "--deep")
    for path in libraries:
        change_unseen(world.site / path)
    assert all(os.path.normpath(path) in world("verify", "--deep", code=1).stdout for path in libraries)
    world("repair")
    world("verify", "--deep")
    assert {(world.site / path).read_bytes() for path in libraries} == {b"code"}


@pytest.mark.parametrize(
    "row", [",,", ",md5=AAAA,4", ",sha512=AAAA,4", ",sha256=AAAA,4", ",sha256=,4", ",sha256=A,four"]
)
def test_no_row_is_believed(tmp_path, row):
    (tmp_path / "p-1.dist-info").mkdir()
    (tmp_path / "p-1.dist-info/RECORD").write_text(f"p.py{row}\ngone.py{row}\np-1.dist-info/,,\n", encoding="utf-8")
    (tmp_path / "p.py").write_bytes(b"code")
    taken = fingerprint.take(distributions.installed([tmp_path])["p"])
    assert (list(taken.files), taken.damage(tmp_path, deep=True)) == (["p.py"], {})
    change_unseen(tmp_path / "p.py")
    assert taken.damage(tmp_path, deep=True) == {"p.py": "changed"}


@pytest.mark.parametrize("spell", [bytes.hex, lambda d: d.hex().upper(), lambda d: base64.b64encode(d).decode()])
def test_a_stored_fingerprint_may_spell_a_hash_as_its_wheel_did(tmp_path, spell):
    path = tmp_path / "p.py"
    path.write_bytes(b"code")
    stored = fingerprint.Fingerprint({"p.py": (4, 0, f"sha256={spell(bytes.fromhex(sha256_of(path)))}")})
    assert stored.damage(tmp_path) == {}
    path.write_bytes(b"edit")
    assert stored.damage(tmp_path) == {"p.py": "changed"}


@pytest.mark.heavy
def test_fingerprints_that_were_copied_from_amds_record_still_serve(world):
    world.install()
    (known,) = world.tool.home.glob("cache/known/sympy-*/fingerprint.json")
    for path in (fingerprint.location(world.active, "torch"), known):
        content = json.loads(path.read_text(encoding="utf-8")) | {"format": 1}
        for name, entry in content["files"].items():
            entry[2] = AMD.row(name, (world.site / name).read_bytes()).split(",")[1]
        path.write_text(json.dumps(content), encoding="utf-8")
    world("verify", "--deep")
    other = world.tool("install", "--recipe", world.recipe, "--prefix", world.folder / "other")
    assert "edited" not in other.stderr
