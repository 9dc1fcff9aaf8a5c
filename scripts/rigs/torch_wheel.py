"""The real CPU torch wheel, which the tests train on and relabel."""

from __future__ import annotations

import os
import platform
import sys
from dataclasses import replace
from pathlib import Path

from torchrig.base import console
from torchrig.base.files import link_or_copy
from torchrig.dist.target import Target, host_platform
from torchrig.recipes import load
from torchrig.sources import user_config, vendor, vendor_spec
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore

_HERE = Target(host_platform(), platform.python_version())


def at_hand(rigs: Path) -> Path | None:
    """The wheel, if one of pip's find-links folders or RIGS/wheels has it."""
    sources = user_config.read()
    sources = replace(sources, find_links=(*sources.find_links, str(rigs / "wheels")))
    section = load.load("cpu").vendor
    (_, _, where), *_ = vendor_spec.describe(section, None, None, sources, _HERE)
    return None if where == section.index else Path(where)


def set_up(rigs: Path) -> None:
    """Fetch it into RIGS/wheels from the mirror or folder that TORCHRIG_VENDOR_INDEX names. No vendor is asked."""
    if at_hand(rigs):
        return
    section, index = load.load("cpu").vendor, os.environ.get("TORCHRIG_VENDOR_INDEX")
    if not index:
        wheel = f"torch {section.packages['torch']}"
        console.say(f"The tests that relabel {wheel} need its wheel in PIP_FIND_LINKS or TORCHRIG_VENDOR_INDEX")
        return
    store = WheelStore(rigs / "store")
    uv = Uv(rigs / "store" / "uv", user_config.read())
    layer = vendor.acquire(section, _HERE, None, index=index, uv=uv, store=store, python=Path(sys.executable))
    (rigs / "wheels").mkdir(exist_ok=True)
    for package in layer.packages:
        (rigs / "wheels" / package.filename).unlink(missing_ok=True)
        link_or_copy(store.path(package), rigs / "wheels" / package.filename)
