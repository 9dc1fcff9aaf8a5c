"""Faults that others have reported of a build."""

import pytest

from support import machines
from support.patient import MI300X, codes, machine
from torchrig.doctor import reported


@pytest.mark.parametrize(("recipe", "warned"), [("mi300", True), ("instinct", False)])
def test_an_install_warns_with_the_way_round(tool, tmp_path, recipe, warned):
    run = tool("install", "--dry-run", "--recipe", recipe, "--machine", machines.named(tmp_path, "no-gpu"))
    assert [words in run.stderr for words in ("NaN gradients", "SDPBackend.MATH", "#138764")] == [warned] * 3


def test_another_gpu_or_build_of_that_release_is_not_blamed():
    assert reported.faults("2.5.0+rocm6.2", ["gfx90a"]) == reported.faults("2.5.0+rocm6.1", ["gfx942"]) == []


def test_doctor_notes_it_in_any_environment(patient):
    patient.torch("2.5.0+rocm6.2", hip="6.2.41133")
    assert codes(patient.examine(machine(MI300X), checks=["reported-faults"]), "note") == ["reported-fault"]
