"""Deciding needs no disk, no index and no GPU."""

from dataclasses import FrozenInstanceError, replace

import pytest

from torchrig.base.settings import Settings
from torchrig.dist.package import Package
from torchrig.machine.model import Machine
from torchrig.plan import setup as setups
from torchrig.plan.decide import decide
from torchrig.plan.plan import BasePython, Resolution
from torchrig.plan.request import Request
from torchrig.sources.vendor_spec import VendorLayer
from torchrig.store.generation import Generation
from torchrig.store.previous import Previous
from torchrig.store.verify import Inspection

MACHINE, REQUEST = Machine("linux"), Request("cpu")
TORCH = Package("torch", "2.13.0+cpu", "vendor", sha256="a")
KNOWN = Resolution(BasePython("python", "3.11.7"), lock="sympy==1.14.0\ntransformers==5.10.1\n")
RESOLVED = replace(KNOWN, vendor=VendorLayer([TORCH], "index", ["sympy>=1.13"]))


def plan_for(resolution, previous=None, request=REQUEST):
    return decide(request, MACHINE, setups.make(request, Settings(), MACHINE), previous, resolution)


def names(packages):
    return sorted(package.name for package in packages)


@pytest.fixture
def installed(tmp_path):
    receipt = replace(plan_for(RESOLVED).receipt, status="proven")
    return Previous(Generation(tmp_path), receipt, Inspection(intact=dict.fromkeys(receipt.versions())))


def test_it_asks_for_each_layer_until_it_is_complete():
    assert plan_for(KNOWN).to_look_up == "vendor"
    outgrown = replace(KNOWN, vendor=VendorLayer([TORCH], "index", ["sympy>=2"]))
    assert plan_for(outgrown).to_look_up == "ordinary"
    assert plan_for(replace(outgrown, ordinary="sympy==2.0\n")).receipt.versions()["sympy"] == "2.0"
    plan = plan_for(RESOLVED)
    assert (plan.to_look_up, names(plan.fetched), plan.kept) == (None, ["sympy", "torch", "transformers"], ())
    with pytest.raises(FrozenInstanceError):
        plan.receipt.torch = "another"


def test_a_new_lock_keeps_torch_and_fetches_only_what_differs(installed):
    assert not plan_for(KNOWN, installed).changes
    plan = plan_for(replace(KNOWN, lock="transformers==5.10.1\nnumpy==2.0\n"), installed)
    assert [names(part) for part in (plan.kept, plan.fetched, plan.dropped)] == [
        ["torch", "transformers"],
        ["numpy"],
        ["sympy"],
    ]


def test_upgrade_looks_again_and_changes_only_for_other_bytes(installed):
    upgrade = replace(REQUEST, upgrade=True)
    assert plan_for(KNOWN, installed, upgrade).to_look_up == "vendor"
    assert not plan_for(RESOLVED, installed, upgrade).changes
    rebuilt = replace(KNOWN, vendor=VendorLayer([replace(TORCH, sha256="b")], "index", []))
    assert names(plan_for(rebuilt, installed, upgrade).fetched) == ["torch"]
