"""Finding, judging and making the requirements locks."""

import re
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.needs import ROOT
from support.stack import Site
from support.vendor_index import VendorIndex
from support.wheels import make_sdist, make_wheel
from torchrig import relock
from torchrig.base.errors import InputError, RigError
from torchrig.dist import layers, pins
from torchrig.dist.package import Package
from torchrig.dist.target import PLATFORMS, Target
from torchrig.locks import combined, find, header, make
from torchrig.recipes import load
from torchrig.sources.user_config import UserSources
from torchrig.sources.uv import Uv

LINUX = Target("linux-x86_64", "3.11.0")
EVERY_TARGET = [Target(platform, f"3.{minor}.0") for platform in PLATFORMS for minor in (9, 10, 11, 12)]


def site_recipe(tmp_path, text):
    path = tmp_path / "site.yaml"
    path.write_text(text, encoding="utf-8")
    return load.load(str(path)), path


def versions(text, target=LINUX):
    return {package.name: package.version for package in pins.parse(text, target)}


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path / "the site")
    site.change(platforms=["linux-x86_64", "windows-x86_64"], python=">=3.11,<3.13")
    return site


def resolve(site, **options):
    uv = Uv(site.folder / "uv", UserSources(find_links=(str(site.wheels),), no_index=True))
    return make.resolve_ordinary(load.load(str(site.recipe_file)), uv, recipe_file=site.recipe_file, **options)


@pytest.mark.parametrize("name", load.shipped_names())
def test_a_shipped_lock_is_fresh_hashed_and_free_of_hosts_and_vendor_packages(name):
    recipe = load.load(name)
    assert relock.stale(recipe, None) == {}, f"run `torchrig lock {name}`"
    for path in find.own_folder(recipe, None).iterdir():
        assert not re.search(r"://|\.org|[ \"]/", path.read_text(encoding="utf-8")), path
    text = find.ordinary_lock(recipe, None)
    assert "built from source" not in text
    packages = pins.parse(text, header.targets_of(recipe)[-1])
    names = [package.name for package in packages]
    assert len(set(names)) == len(names) and {"pip", "numpy", "setuptools", "sympy", "transformers"} <= set(names)
    assert all(package.hashes and not layers.is_vendor(package.name) for package in packages)


def test_no_lock_outlives_its_recipe():
    assert {path.name for path in (ROOT / "envs").iterdir() if path.is_dir()} - {"tool"} == set(load.shipped_names())


def test_torch_2_5_gets_the_sympy_that_it_pins():
    assert versions(find.ordinary_lock(load.load("pascal"), None))["sympy"] == "1.13.1"


@pytest.mark.parametrize(
    ("change", "shares"),
    [
        ("vendor: {index: wheels}", True),
        ("vendor: {packages: {torch: 2.5.1+site.1}}", True),
        ("python: 3.11.4\nplatforms: [linux-x86_64]", True),
        ("vendor: {packages: {torch: 2.6.0+cu124}}", False),
        ("packages: {einops: '*'}", False),
        ("python: '>=3.9,<3.12'", False),
        ("platforms: [linux-aarch64]", False),
    ],
)
def test_a_site_recipe_shares_a_lock_unless_its_inputs_differ(tmp_path, change, shares):
    found = find.ordinary_lock(*site_recipe(tmp_path, f"extends: pascal\n{change}"))
    assert found == (find.ordinary_lock(load.load("pascal"), None) if shares else None)


def test_a_site_lock_saved_on_windows_fits_and_one_of_another_format_is_refused(tmp_path):
    recipe, file = site_recipe(tmp_path, "extends: cpu")
    text = find.ordinary_lock(recipe, file) + "site-only==1.0\n"
    own = tmp_path / "envs/site/requirements.txt"
    own.parent.mkdir(parents=True)
    own.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert find.ordinary_lock(recipe, file) == text
    own.write_text(text.replace("# format: 1", "# format: 2"), encoding="utf-8")
    with pytest.raises(InputError, match="not in format 1"):
        find.ordinary_lock(recipe, file)


def test_check_names_each_stale_lock(tool, tmp_path):
    shutil.copytree(ROOT / "envs/mi300", tmp_path / "envs/site")
    recipe, file = site_recipe(tmp_path, "extends: mi300")
    assert relock.stale(recipe, file) == {}
    shutil.copytree(ROOT / "vendor/deepspeed", tmp_path / "vendor/deepspeed")
    manifest = tmp_path / "vendor/deepspeed/manifest.yaml"
    manifest.write_text(manifest.read_text(encoding="utf-8").replace("hjson", "hjson<3"), encoding="utf-8")
    site_recipe(tmp_path, "extends: mi300\npython: 3.10.12")

    run = tool("lock", "--check", "--recipe", file, "--json", code=1)

    assert run.json["locks"]["site"]["stale"].keys() == {"conda.json", "components.txt"}


@given(st.lists(st.sampled_from([None, "1.0", "2.0"]), min_size=len(EVERY_TARGET), max_size=len(EVERY_TARGET)))
def test_markers_give_each_target_its_own_resolution_back(choices):
    resolved = {
        target: [Package("a", version, "ordinary", "lock", hashes=(version[0] * 64,))] if version else []
        for target, version in zip(EVERY_TARGET, choices, strict=True)
    }
    text = combined.render("digest", resolved, {})
    assert {target: pins.parse(text, target) for target in resolved} == resolved


@pytest.mark.heavy
def test_each_target_gets_what_the_public_torch_needs_from_wheels_that_run_there(site):
    make_wheel(site.wheels, "torch", "2.5.0", requires=["sympy==1.13.1", "triton; sys_platform == 'linux'", "fast"])
    make_wheel(site.wheels, "triton", "3.1.0", requires=["filelock"])
    for name, version in (("sympy", "1.13.1"), ("sympy", "1.14.0"), ("filelock", "3.0"), ("fast", "1.0")):
        make_wheel(site.wheels, name, version)
    make_wheel(site.wheels, "fast", "2.0", tag="cp312-cp312-manylinux_2_28_x86_64")
    make_wheel(site.wheels, "fast", "3.0", tag="py3-none-manylinux_2_34_x86_64")

    text = resolve(site)

    core = {"transformers": "5.10.1", "numpy": "2.0", "pip": "26.0", "setuptools": "80.0", "sympy": "1.13.1"}
    assert versions(text) == core | {"filelock": "3.0", "fast": "1.0"}
    assert versions(text, Target("linux-x86_64", "3.12.3")) == core | {"filelock": "3.0", "fast": "2.0"}
    assert versions(text, Target("windows-x86_64", "3.12.3")) == core | {"fast": "1.0"}
    assert "the site" not in text and all(package.hashes for package in pins.parse(text, LINUX))


@pytest.mark.heavy
def test_a_torch_that_the_index_lacks_is_assumed_to_have_the_usual_needs(site, capsys):
    for name in ("filelock", "fsspec", "jinja2", "networkx", "sympy", "typing-extensions"):
        make_wheel(site.wheels, name, "1.0")
    text = resolve(site, target=LINUX)
    assert "sympy" in versions(text) and "# needs assumed for: torch" in text
    assert "the index has no torch==2.5.0" in capsys.readouterr().err


@pytest.mark.heavy
def test_the_vendors_own_requirements_and_version_bind_through_the_users_index(site, tmp_path):
    site.change(packages={"liger": "*", "plain": "*"})
    make_wheel(site.wheels, "liger", "1.0", requires=["torch>=2.4", "triton"])
    make_wheel(site.wheels, "liger", "2.0", requires=["torch>=2.6"])
    make_wheel(site.wheels, "sympy", "1.13.1")
    make_sdist(site.wheels, "plain", "1.0")
    needs = ["sympy==1.13.1", "pytorch-triton-rocm==3.1.0", "optree; extra == 'optree'"]
    with VendorIndex(site.wheels, missing=404) as index:
        uv = Uv(tmp_path / "uv", UserSources(index=index.url))
        text = make.resolve_ordinary(load.load(str(site.recipe_file)), uv, vendor_requirements=needs, target=LINUX)
    assert versions(text).keys() == {"transformers", "numpy", "pip", "sympy", "liger", "plain"}
    assert versions(text)["liger"] == "1.0" and "# built from source: plain" in text

    site.change(packages={"liger": "2.0"})
    with pytest.raises(RigError, match="no available version fits"):
        resolve(site, vendor_requirements=needs, target=LINUX)


@pytest.mark.heavy
def test_lock_keeps_versions_until_told_to_upgrade_and_install_then_uses_its_files(tool, tmp_path):
    site = Site(tmp_path / "site")
    site.change(python=">=3.10,<3.15", extends="cpu", vendor=site.recipe["vendor"] | {"pypi_fallback": False})
    make_wheel(site.wheels, "torch", "2.5.0")
    make_wheel(site.wheels, "helper", "1.0")
    site.component("demo", requirements=["helper"])

    def lock(*options):
        return tool("lock", site.recipe_file, "--json", *options, env=site.env).json["locks"]["site"]["changed"]

    assert lock() == ["requirements.txt", "components.txt", "conda.json"]
    make_wheel(site.wheels, "helper", "2.0")
    run = site.install(tool)
    assert run.json["packages"]["helper"] == "1.0" and "resolv" not in run.stderr.lower()

    recipe = load.load(str(site.recipe_file))
    uv = Uv(tmp_path / "uv", UserSources(find_links=(str(site.wheels),), no_index=True))
    assert relock.remake(recipe, site.recipe_file, uv, upgrade=False) == []
    make_wheel(site.wheels, "numpy", "3.0")
    assert versions(resolve(site, target=LINUX))["numpy"] == "2.0"
    assert versions(resolve(site, target=LINUX, upgrade=True))["numpy"] == "3.0"
