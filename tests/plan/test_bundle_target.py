"""Which platform, Python and GPU a bundle is made for."""

import sys

import pytest
from packaging.specifiers import SpecifierSet

from torchrig.base.errors import InputError
from torchrig.bundle.wheels import glibc_needed
from torchrig.dist.target import host_platform
from torchrig.locks.header import python_versions
from torchrig.machine.model import Machine
from torchrig.plan import bundle_target
from torchrig.plan.request import Request

LINUX = Machine("linux")


def take(recipe, machine=LINUX, platform=None, python=None, arch=None, **order):
    return bundle_target.take(Request(recipe, **order), machine, platform=platform, python=python, arch=arch)


def minors(taken):
    return [version.rpartition(".")[0] for version in python_versions(taken.recipe.python)]


@pytest.mark.skipif(sys.platform == "win32", reason="it is about another platform than this one")
def test_a_recipe_for_another_os_is_packed_for_that_os_with_its_locked_python():
    taken = take("strix-halo")
    assert (taken.platform, taken.arch, minors(taken)) == ("windows-x86_64", "gfx1151", ["3.12"])


def test_for_this_platform_the_running_python_is_the_default():
    assert minors(take("cpu", platform=host_platform())) == ["{}.{}".format(*sys.version_info)]


def test_an_exact_python_stays_exact():
    assert take("mi300").recipe.python == take("mi300", python="3.10").recipe.python == "==3.10.11"
    assert SpecifierSet(take("cpu", python="3.13.2").recipe.python) == "==3.13.2"


@pytest.mark.parametrize("word", ["windows-x86_64", "Windows", "win-64", "windows-AMD64"])
def test_a_platform_has_several_spellings(word):
    assert take("pascal", platform=word).recipe.platforms == ("windows-x86_64",)


def test_with_no_recipe_it_is_this_machines():
    assert take(None).recipe.name == "cpu"


def test_the_channel_and_the_gpu_are_taken():
    assert take("strix-halo", channel="nightly").recipe.vendor.channel == "nightly"
    assert take("radeon-windows", arch="GFX1201").arch == "gfx1201"


@pytest.mark.parametrize(
    ("recipe", "options", "words"),
    [
        ("strix-halo", {"platform": "linux"}, "is for windows-x86_64, not linux-x86_64"),
        ("cpu", {"platform": "windos-x86_64"}, "did you mean `windows-x86_64`"),
        ("cpu", {"platform": ""}, "no platform"),
        ("pascal", {"python": "3.13"}, "3.10, 3.11, 3.12"),
        ("mi300", {"python": "3.10.12"}, "==3.10.11"),
        ("cpu", {"python": "/usr/bin/python3"}, "choose --python from"),
        ("radeon-windows", {}, "name the target's with --arch"),
        ("pascal", {"arch": "gfx942"}, "sm_60, sm_61"),
        ("cpu", {"arch": "sm_61"}, "leave out --arch"),
        (None, {"platform": "windows"}, "name it with --recipe"),
    ],
)
def test_what_cannot_be_packed_is_explained(recipe, options, words):
    with pytest.raises(InputError) as raised:
        take(recipe, **options)
    assert words in raised.value.finding.render()


@pytest.mark.parametrize(
    ("tag", "minor"),
    [("any", 0), ("win_amd64", 0), ("manylinux_2_28_x86_64", 28), ("manylinux2014_x86_64.manylinux_2_28_x86_64", 17)],
)
def test_the_glibc_that_a_wheel_needs(tag, minor):
    assert glibc_needed(f"manylinux_2_99-1.0-py3-none-{tag}.whl") == minor
