from dataclasses import replace

import pytest

from torchrig.base.errors import InputError
from torchrig.recipes import checks, load
from torchrig.recipes.dump import to_yaml


@pytest.fixture
def site(tmp_path):
    def write_and_load(text, name="site.yaml"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return load.load(str(tmp_path / name))

    return write_and_load


def test_a_child_merges_mappings_replaces_lists_and_removes_nulls(site):
    recipe = site(
        "extends: pascal\nplatforms: [linux-x86_64]\npackages: {Foo_Bar: '>=1'}\n"
        "vendor: {packages: {TorchAudio: null}}\nenv: {TORCHDYNAMO_DISABLE: null}\n"
    )
    assert (recipe.name, recipe.platforms, recipe.env) == ("site", ("linux-x86_64",), {})
    assert list(recipe.vendor.packages) == ["torch", "torchvision"]
    assert (recipe.packages["foo-bar"], recipe.packages["transformers"]) == (">=1", "==5.18.0")


def test_a_parent_file_and_a_vendor_folder_are_relative_to_the_file_that_names_them(site, tmp_path):
    site("extends: cpu\ntested: our cluster\nvendor: {index: wheels}\n", "base/base.yaml")
    recipe = site("extends: base/base.yaml\n")
    assert (recipe.vendor.index, recipe.tested) == (str(tmp_path / "base" / "wheels"), None)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffextends: pascal\r\n\r\n",
        "---\nextends: 'Pascal'  # ours\n...\n",
        "_note: x\nextends: pascal\nvendor:\n  _note: {any: [thing]}\npackages:\n  _why: x\n",
        "extends: pascal\npackages:\n#  numpy: 1.26.4\nenv:\n",
        '{"format": 1, "extends": "pascal"}',
    ],
)
def test_a_file_as_people_save_it_loads_the_same(site, text):
    ignored = {"name", "extends", "tested"}
    assert replace(site(text), **dict.fromkeys(ignored)) == replace(load.load("pascal"), **dict.fromkeys(ignored))


@pytest.mark.parametrize(
    ("python", "specifier"), [("3.10", "==3.10.*"), ("3.10.11", "==3.10.11"), ("'>=3.11'", ">=3.11")]
)
def test_an_unquoted_python_version_keeps_its_meaning(site, python, specifier):
    assert site(f"extends: cpu\npython: {python}\n").python == specifier


@pytest.mark.parametrize(
    ("text", "message", "hint"),
    [
        ("pakages: {}", "site.yaml:2: unknown key `pakages`", "`packages`"),
        ("vendor:\n  indx: x", "site.yaml:3: unknown key `indx`", "`index`"),
        ("env:\n  A:\n    value: '1'\n    resaon: x", "site.yaml:5: unknown key `resaon`", "`reason`"),
        ("packages:\n  Transformers: 4.57.6", "site.yaml:3: the recipe departs from the shared pin", "reasons"),
        ("packages:\n  transformers: null", "departs from the shared pin", "reasons"),
        ("packages:\n  torch: 2.5.1", "site.yaml:3: torch belongs to the vendor layer", "vendor.packages"),
        ("packages:\n  a_b: 1\n  A-B: 2", "site.yaml:4: the package `a-b` is given twice", "keep one"),
        ("vendor:\n  packages: {torch: '>=2'}", "site.yaml:3: .*not an exact version", "correct"),
        ("vendor:\n  pypi_fallback: true", "only a CPU recipe", "false"),
        ("vendor:\n  channel: nightly", "no index", "nightly_index"),
        ("vendor:\n  extras: {trch: [x]}", "site.yaml:3: `vendor.extras` names trch", "`torch`"),
        ("hardware:\n  archs: [8.6]", "site.yaml:3: .*not a GPU architecture", "correct"),
        ("hardware:\n  archs: [gfx942]", "a cuda build has no kernels for gfx942", "backend"),
        ("hardware:\n  archs: []", "which GPUs it serves", "archs"),
        ("hardware:\n  min_driver: {linux: new}", "not a version", "correct"),
        ("requirements: ['--index-url x']", "an option is not a requirement", "correct"),
        ("known_faults:\n  cnov: {signature: x, still_works: x, workaround: x}", "site.yaml:3: no smoke", "`conv`"),
        ("known_faults:\n  conv: {signature: (, still_works: x, workaround: x}", "regular expression", "escape"),
        ("format: 2", "site.yaml:2: `format`", "correct"),
        ("python: [3", "not valid YAML", "quotes"),
    ],
)
def test_a_fault_is_named_with_its_place(site, text, message, hint):
    with pytest.raises(InputError, match=message) as error:
        site(f"extends: cuda\n{text}\n")
    assert hint in error.value.finding.hint


def test_a_parents_reason_does_not_cover_a_childs_departure(site):
    with pytest.raises(InputError, match="without a reason"):
        site("extends: pascal\npackages: {transformers: 4.57.6}\n")
    recipe = site("extends: pascal\npackages: {transformers: 4.57.6}\nreasons: {transformers: our models need 4}\n")
    assert recipe.packages["transformers"] == "==4.57.6"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: site.yaml\n", "in a circle"),
        ("extends: absent.yaml\n", "site.yaml:1: there is no file"),
        ("extends: pascl\n", "site.yaml:1: there is no recipe named `pascl`"),
        ("", "`backend`: is missing"),
        ("extends: cpu # caf\xe9\n".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_file_that_is_no_recipe_is_refused(site, text, message):
    with pytest.raises(InputError, match=message):
        site(text)


@pytest.mark.parametrize("name", load.shipped_names())
def test_a_dumped_recipe_loads_as_itself(site, name):
    recipe = load.load(name)
    assert site(to_yaml(recipe)) == replace(recipe, extends=None)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("packages: {torch: 2.13.0+rocm7.2}", "its backend is cuda"),
        ("packages: {torch: 2.13.0+cu126, torchvision: 0.28.0+cu126, torchaudio: null}", "its index is that of cu130"),
        ("packages: {torchvision: 0.28.0+cu126}", "its torchvision is built for cu126"),
        ("packages: {torch: 2.11.0+cu130}", "its torchvision 0.28 is for torch 2.13"),
    ],
)
def test_a_torch_that_was_changed_alone_is_doubted(tmp_path, change, words):
    (tmp_path / "site.yaml").write_text(f"extends: cuda\nvendor:\n  {change}\n", encoding="utf-8")
    assert checks.doubts(load.load(str(tmp_path / "site.yaml")))[0].message.endswith(words)


def test_no_shipped_recipe_is_doubted():
    assert [doubt for recipe in load.shipped() for doubt in checks.doubts(recipe)] == []


def test_a_childs_archs_hold_on_every_platform(tmp_path):
    (tmp_path / "site.yaml").write_text("extends: cuda\nhardware: {archs: [sm_75]}\n", encoding="utf-8")
    assert load.load(str(tmp_path / "site.yaml")).on("linux-aarch64").hardware.archs == ("sm_75",)
    assert "sm_75" not in load.load("cuda").on("linux-aarch64").hardware.archs
