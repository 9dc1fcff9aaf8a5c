import pytest

from support.proving import add_distribution, receipt_for
from torchrig.dist.package import Package
from torchrig.prove import requirements
from torchrig.store.generation import Generation

TORCH = ("torch", "2.12.0a0+rocm7.13")


@pytest.fixture
def check(tmp_path):
    def run(*distributions, recipe="cpu", unlisted=(), by_hand=(), **fields):
        generation = Generation(tmp_path / "1")
        for distribution in (*distributions, *unlisted):
            add_distribution(generation.site_packages, *distribution)
        packages = [
            Package(name, version, "ordinary", "by hand" if name in by_hand else "lock")
            for name, version, *_ in distributions
        ]
        result = requirements.check(generation, receipt_for(recipe, packages=packages, **fields))
        return result.status, result.detail

    return run


@pytest.mark.parametrize(
    "need",
    [
        "torch>=2.12",
        "torch==2.12.0",
        "Torch (>=2)",
        "triton>=2.3",
        'absent; extra == "docs"',
        'absent; python_version < "3"',
        "not a requirement !!",
    ],
)
def test_needs_that_are_met(check, need):
    assert check(TORCH, ("pytorch-triton-rocm", "3.1.0"), ("app", "1", need))[0] == "pass"


@pytest.mark.parametrize(
    ("need", "words"),
    [
        ("torch>=2.13", "app needs torch>=2.13, but 2.12.0a0+rocm7.13 is installed"),
        ("triton", "app needs triton, which is not installed"),
        ('absent; python_version > "3" or extra == "docs"', "app needs absent"),
        ("lib[Fast_Path]", "needs speedups"),
    ],
)
def test_needs_that_are_not(check, need, words):
    status, detail = check(TORCH, ("lib", "1", 'speedups; extra == "fast-path"'), ("app", "1", need))
    assert status == "fail"
    assert words in detail


def test_a_missing_device_wheel_is_found_through_the_recipes_extra(check):
    torch = (*TORCH, 'amd-torch-device-gfx1151; extra == "device-gfx1151"')
    assert "needs amd-torch-device-gfx1151" in check(torch, recipe="strix-halo", arch="gfx1151")[1]


def test_an_extra_that_the_user_asked_for_counts(check):
    assert check(("lib", "1", 'speedups; extra == "fast"'), added=["lib[fast]", "-e ./here"])[0] == "fail"


def test_a_waiver_holds_for_its_package_only(check):
    status, detail = check(("axolotl", "1", "xformers"), ("app", "1", "xformers"), waived={"axolotl": ["XFormers"]})
    assert (status, detail) == ("fail", "app needs xformers, which is not installed")


def test_packages_outside_the_receipt_are_not_judged_and_those_by_hand_are_only_told(check):
    status, detail = check(TORCH, ("toy", "1", "absent"), unlisted=[("stranger", "1", "gone")], by_hand=["toy"])
    assert status == "pass"
    assert "toy needs absent" in detail
    assert "stranger" not in detail
