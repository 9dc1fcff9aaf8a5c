"""The rig that provides the real CPU torch asks only the sources that it is given."""

import os
from dataclasses import replace

import pytest

from scripts.rigs import torch_wheel
from support import fake_torch
from support.vendor_index import VendorIndex
from support.wheels import make_wheel
from torchrig.recipes import load


@pytest.fixture
def vendor(tmp_path, monkeypatch):
    """The `cpu` recipe's own index, on loopback. pip has no settings."""
    for name in [name for name in os.environ if name.startswith(("PIP_", "UV_", "TORCHRIG_VENDOR"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    recipe = load.load("cpu")
    make_wheel(tmp_path / "wheels", "torch", recipe.torch, fake_torch.files(recipe.torch))
    with VendorIndex(tmp_path / "wheels") as index:
        moved = replace(recipe, vendor=replace(recipe.vendor, index=index.url))
        monkeypatch.setattr(load, "load", lambda name: moved)
        yield index


def test_with_no_source_it_says_what_to_set(vendor, tmp_path, capsys):
    torch_wheel.set_up(tmp_path / "rigs")
    assert (vendor.requests, torch_wheel.at_hand(tmp_path / "rigs")) == ([], None)
    assert "TORCHRIG_VENDOR_INDEX" in capsys.readouterr().err


@pytest.mark.parametrize("variable", ["PIP_FIND_LINKS", "TORCHRIG_VENDOR_INDEX"])
def test_it_takes_the_wheel_from_a_folder_that_is_named(vendor, tmp_path, monkeypatch, variable):
    monkeypatch.setenv(variable, str(vendor.folder))
    torch_wheel.set_up(tmp_path / "rigs")
    assert torch_wheel.at_hand(tmp_path / "rigs").read_bytes() == next(vendor.folder.glob("*.whl")).read_bytes()
    assert vendor.requests == []
