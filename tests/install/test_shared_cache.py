"""Prefixes that share a home share its cache."""

import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from support.wheels import make_wheel
from torchrig.dist import distributions
from torchrig.install import populate


def test_a_wheel_is_admitted_while_another_install_writes_its_bytecode(tmp_path, monkeypatch):
    draft = SimpleNamespace(context=SimpleNamespace(cache=tmp_path / "cache"), record=lambda name, taken: None)
    shutil.unpack_archive(make_wheel(tmp_path, "tiny", "1.0"), tmp_path / "site", "zip")
    tiny = distributions.installed([tmp_path / "site"])["tiny"]
    bytecode = populate.known_folder(draft, tiny) / "3.11"
    bytecode.mkdir(parents=True)
    remove_folder = shutil.os.rmdir

    def just_after_the_other_wrote(path, **options):
        Path(bytecode, "late.pyc").touch()
        remove_folder(path, **options)

    monkeypatch.setattr(shutil.os, "rmdir", just_after_the_other_wrote)
    assert populate.admit(draft, tiny)
    assert bytecode.with_name("fingerprint.json").is_file()


@pytest.mark.heavy
def test_four_repairs_at_once_all_succeed(world):
    tool, prefixes = world.tool, [world.folder / f"prefix-{number}" for number in range(4)]
    for prefix in prefixes:
        tool("install", "--recipe", world.recipe, "--prefix", prefix)
    for prefix in prefixes:
        next(prefix.glob("generations/1/**/kernels.bin")).write_bytes(b"edited")
    options = {"env": tool.environment(), "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
    repairs = [subprocess.Popen(tool.command("repair", "--prefix", prefix), **options) for prefix in prefixes]
    outputs = [repair.communicate()[0] for repair in repairs]
    assert [repair.returncode for repair in repairs] == [0] * 4, outputs
    for prefix in prefixes:
        assert next(prefix.glob("generations/2/**/kernels.bin")).read_bytes() == b"vendor kernels"
