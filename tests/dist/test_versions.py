import pytest
from packaging.specifiers import SpecifierSet

from torchrig.dist import versions


@pytest.mark.parametrize(
    ("version", "specifier", "met"),
    [
        ("2.5.0.post1", "==2.5.0", False),
        ("2.5.0.post1+rocm6.2", "<=2.5.0", False),
        ("2.5.0.post1", "==2.5.0.*", True),
        ("2.5.0.post1+rocm6.2", ">=2.5.0", True),
    ],
)
def test_a_post_release_is_judged_as_pip_judges_it(version, specifier, met):
    from pip._vendor.packaging.specifiers import SpecifierSet as PipSpecifierSet

    assert PipSpecifierSet(specifier).contains(version) is met
    assert versions.satisfies(version, SpecifierSet(specifier)) is met
    assert versions.meets(version, specifier) is met
