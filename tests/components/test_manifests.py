"""Manifests, choosing among them, and the shipped checks."""

import runpy

import pytest
from packaging.requirements import Requirement

from support.needs import ROOT
from support.stack import Site
from torchrig.base.errors import InputError
from torchrig.components import component_lock as lock
from torchrig.components import manifest, stack
from torchrig.dist import pins
from torchrig.dist.target import Target
from torchrig.recipes import load

MI300 = Target("linux-x86_64", "3.10.11")
DEFAULTS = ["deepspeed", "bitsandbytes", "flash-attention", "axolotl"]
WITH_WHEEL = ["deepspeed", "bitsandbytes-0.49.0", "flash-attention", "axolotl"]
SOURCE = {"file": "demo-1.0.tar.gz", "sha256": "a" * 64}


def chosen(with_=(), without=(), recipe="mi300"):
    return [each.name for each in stack.select(load.load(recipe), with_, without)]


@pytest.mark.parametrize(
    ("with_", "without", "names"),
    [
        ([], [], DEFAULTS),
        (["bitsandbytes", "DeepSpeed"], [], DEFAULTS),
        ([], ["flash_attn, axolotl", ""], DEFAULTS[:2]),
        ([], ["all"], []),
        (["axolotl"], ["ALL"], ["axolotl"]),
        (["bitsandbytes-0.49.0"], [], WITH_WHEEL),
        (["bitsandbytes==0.49"], [], WITH_WHEEL),
        (["bitsandbytes@0.49.0"], ["bitsandbytes", "deepspeed"], ["flash-attention", "axolotl", "bitsandbytes-0.49.0"]),
    ],
)
def test_with_and_without_choose(with_, without, names):
    assert chosen(with_, without) == names


@pytest.mark.parametrize(
    ("with_", "without", "recipe", "words"),
    [
        (["deepsped"], [], "mi300", "did you mean `deepspeed`"),
        ([], ["axolotle"], "cpu", "did you mean `axolotl`"),
        (["deepspeed==0.16"], [], "mi300", "no component named"),
        (["bitsandbytes", "bitsandbytes-0.49.0"], [], "mi300", "are alternatives"),
        (["axolotl"], ["axolotl"], "mi300", "both --with and --without"),
        (["flash-attention"], [], "pascal", "is for rocm"),
        (["./no/such"], [], "cpu", "cannot read the component manifest"),
    ],
)
def test_a_bad_choice_is_refused(with_, without, recipe, words):
    with pytest.raises(InputError) as refusal:
        chosen(with_, without, recipe)
    assert words in refusal.value.finding.render()


def test_a_site_manifest_is_found_by_name_or_path_and_outranks_a_shipped_one(tmp_path):
    site = Site(tmp_path)
    own = site.manifest("deepspeed", source=SOURCE)
    site.manifest("demo", source=SOURCE, default=False).rename(tmp_path / "elsewhere")
    site.change(components=["deepspeed", "./elsewhere"])
    child = tmp_path / "lab" / "child.yaml"
    child.parent.mkdir()
    child.write_text("extends: ../site.yaml", encoding="utf-8")

    assert [each.folder for each in stack.select(load.load(str(child)), recipe_file=child)] == [
        own,
        tmp_path / "elsewhere",
    ]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"source": {"git": "https://example.invalid/a.git"}}, "not pinned"),
        ({"source": {"git": "https://example.invalid/a.git", "commit": "main"}}, "source.commit"),
        ({"source": SOURCE | {"file": "../demo-1.0.tar.gz"}}, "source.file"),
        ({"requirments": []}, "did you mean `requirements`"),
        ({"requirements": ["triton>=2"]}, "vendor layer"),
        ({"requirements": ["a b"]}, "requirements.0"),
        ({"requirements": ["a @ https://example.invalid/a.whl"]}, "names no URL"),
        ({"overrides": {"a": "newest"}}, "overrides.a"),
        ({"package": "torch"}, "vendor layer"),
        ({"patches": ["lost.patch"]}, "there is no file"),
        ({"build": {"gb_per_job": 0}}, "gb_per_job"),
        (
            {"source": SOURCE | {"file": "demo-1.0-py3-none-any.whl"}, "build": {"hours": 1}},
            "cannot be patched or built",
        ),
        ({"source": SOURCE | {"file": "demo.whl"}}, "not a wheel's name"),
        ({"format": 2}, "format"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_place(tmp_path, keys, words):
    folder = Site(tmp_path).manifest("demo", **{"source": SOURCE} | keys)
    with pytest.raises(InputError) as refusal:
        manifest.load(folder)
    assert words in refusal.value.finding.render() and "manifest.yaml:1" in str(refusal.value)


def test_a_manifest_saved_on_windows_is_the_same_manifest(tmp_path):
    shipped = manifest.load(ROOT / "vendor" / "deepspeed")
    text = (shipped.folder / manifest.MANIFEST_FILE).read_text(encoding="utf-8")
    text = text.replace(shipped.spec.source.sha256, shipped.spec.source.sha256.upper())
    (tmp_path / manifest.MANIFEST_FILE).write_text(text, encoding="utf-8-sig", newline="\r\n")
    (tmp_path / shipped.spec.check).touch()
    for patch in shipped.patches:
        (tmp_path / patch.name).touch()
    assert manifest.load(tmp_path).spec == shipped.spec


def test_every_subset_of_the_stack_has_hashed_pins_that_agree_with_the_core_and_hold_no_cuda_build():
    recipe = load.load("mi300")
    manifests = stack.ComponentCatalogue(recipe, None).lockable()
    stack_pins = lock.locked(recipe, None, manifests, MI300, recipe.torch)
    core = pins.parse((ROOT / "envs/mi300/requirements.txt").read_text(encoding="utf-8"), MI300)

    assert len(manifests) == 5 and stack_pins.to_run([]) == core
    for each in manifests:
        packages = {package.name: package for package in stack_pins.to_run([each])}
        assert all(package.hashes for package in packages.values())
        for requirement in map(Requirement, each.spec.requirements):
            assert packages[requirement.name].version in requirement.specifier
        assert {"xformers", "triton", "bitsandbytes", "torch", "autoawq", "cmake"}.isdisjoint(packages)


@pytest.mark.heavy
def test_the_flash_attention_check_tells_right_from_wrong():
    check = runpy.run_path(str(ROOT / "vendor/checks/check_flash_attn.py"))
    assert "match fp32 SDPA" in check["compare"](check["sdpa"], "cpu")
    with pytest.raises(SystemExit, match="differ from SDPA"):
        check["compare"](lambda query, key, value: check["sdpa"](query * 1.1, key, value), "cpu")
    with pytest.raises(SystemExit, match="differ from SDPA"):
        check["compare"](lambda query, key, value: check["sdpa"](query, key.detach() + 0 * key, value), "cpu")


@pytest.mark.parametrize(
    ("earlier", "new", "expected"),
    [
        (([], ["all"]), (["deepspeed"], []), ["deepspeed"]),
        (([], ["axolotl,deepspeed"]), (["Axolotl"], ["flash-attn"]), ["axolotl", "bitsandbytes"]),
        ((["bitsandbytes-0.49.0"], ["all"]), (["axolotl"], []), ["axolotl", "bitsandbytes-0.49.0"]),
        ((["bitsandbytes-0.49.0"], ["all"]), ([], ["bitsandbytes"]), []),
        ((["bitsandbytes-0.49.0"], ["all"]), (["bitsandbytes"], []), ["bitsandbytes"]),
        ((["bitsandbytes-0.49.0", "axolotl"], []), (["deepspeed"], ["all"]), ["deepspeed"]),
    ],
)
def test_a_further_choice_changes_only_what_it_names(earlier, new, expected):
    recipe = load.load("mi300")
    chosen = stack.select(recipe, *stack.amended(recipe, None, earlier, new))
    assert sorted(manifest.name for manifest in chosen) == expected


def test_a_component_that_was_added_by_its_path_is_left_out_by_its_name(tmp_path):
    folder = Site(tmp_path).component("kernels", default=False)
    assert stack.amended(load.load("cpu"), None, ((str(folder),), ()), ((), ("kernels",))) == ((), ())
