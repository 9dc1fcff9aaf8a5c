"""The real CPU torch wheel, which the tests train on and relabel."""

from __future__ import annotations

import os
import platform
import sys
from pathlib import Path

from torchrig.files import link_or_copy
from torchrig.recipes import load
from torchrig.sources import user_config, vendor
from torchrig.sources.uv import Uv
from torchrig.sources.wheel_store import WheelStore
from torchrig.target import Target, host_platform


def set_up(rigs: Path) -> None:
    """Put it in RIGS/wheels, unless pip's find-links folder has it. TORCHRIG_VENDOR_INDEX names a mirror."""
    section, sources = load.load("cpu").vendor, user_config.read()
    target = Target(host_platform(), platform.python_version())
    (_, _, where), *_ = vendor.describe(section, None, None, sources, target)
    if where != section.index:
        return
    store = WheelStore(rigs / "store")
    uv = Uv(rigs / "store" / "uv", sources)
    # Named outright, so that PyPI's CUDA build cannot stand in.
    index = os.environ.get("TORCHRIG_VENDOR_INDEX") or section.index
    layer = vendor.acquire(section, target, None, index=index, uv=uv, store=store, python=Path(sys.executable))
    (rigs / "wheels").mkdir(exist_ok=True)
    for package in layer.packages:
        (rigs / "wheels" / package.filename).unlink(missing_ok=True)
        link_or_copy(store.path(package), rigs / "wheels" / package.filename)
