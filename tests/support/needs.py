"""What a test needs from outside the checkout."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# scripts/rigs.py sets the rigs up here.
RIGS = Path(os.environ.get("TORCHRIG_RIGS", ROOT / ".rigs"))


def rig_missing(reason):
    """Skip for want of a rig, unless every rig must be there, as in CI."""
    if os.environ.get("TORCHRIG_REQUIRE_RIGS"):
        pytest.fail(f"a rig is missing: {reason}")
    pytest.skip(reason)


def program(name):
    return shutil.which(name) or rig_missing(f"{name} is not installed")


def shared(*parts):
    """A path in the reference data beside the checkout, which is other people's and not ours to ship."""
    path = ROOT.parent.joinpath("shared", *parts)
    if not path.exists():
        pytest.skip(f"the reference data ../shared/{'/'.join(parts)} is absent")
    return path
