import json
import runpy

import jsonschema
import pytest
import yaml
from packaging.specifiers import SpecifierSet
from packaging.version import Version

from support.needs import ROOT
from torchrig.recipes import load

RECIPES = load.shipped()
each_recipe = pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.name)


def test_the_schema_and_the_support_table_are_up_to_date():
    derived = runpy.run_path(str(ROOT / "scripts" / "recipe_docs.py"))["derived"]()
    assert ROOT / "docs" / "recipes.md" in derived
    stale = [path.name for path, text in derived.items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `python -m scripts.recipe_docs`"


def test_the_schema_takes_the_shipped_files_and_catches_a_misspelt_key():
    schema = json.loads((ROOT / "recipes" / "recipe.schema.json").read_text(encoding="utf-8"))
    validator = jsonschema.Draft202012Validator(schema)
    for recipe in RECIPES:
        validator.validate(yaml.safe_load((ROOT / "recipes" / f"{recipe.name}.yaml").read_text(encoding="utf-8")))
    assert validator.is_valid({"_why": 1, "env": {"_why": "x"}, "packages": {"_why": ["x"], "numpy": 2.1}})
    assert not validator.is_valid({"vendor": {"indx": "x"}})
    assert not validator.is_valid({"backend": "vulkan"})


@each_recipe
def test_the_vendor_packages_are_of_one_build_line(recipe):
    assert len({Version(version).local for version in recipe.vendor.packages.values()}) == 1


@each_recipe
def test_the_usual_pythons_are_admitted(recipe):
    admitted = [version for version in ("3.10.11", "3.11.9", "3.12.3") if version in SpecifierSet(recipe.python)]
    assert len(admitted) == (1 if recipe.name == "mi300" else 3)


@each_recipe
def test_only_a_torch_before_2_7_departs_from_the_shared_transformers(recipe):
    assert (recipe.packages["transformers"] != "==5.10.1") == (Version(recipe.torch) < Version("2.7"))


@each_recipe
def test_variables_are_ones_that_this_build_reads(recipe):
    variables = recipe.env | recipe.job_env
    assert not {name for name in variables if name.startswith("RCCL_")} - {"RCCL_MSCCL_ENABLE"}
    if "PYTORCH_ALLOC_CONF" in variables:
        assert Version(recipe.torch) >= Version("2.10")
    if "windows-x86_64" in recipe.platforms:
        assert not any("expandable_segments" in variable.value for variable in variables.values())


@pytest.mark.heavy
def test_the_command_lists_the_recipes_and_shows_one(tool):
    listed = tool("recipes", "--json").json["recipes"]
    assert [(each["name"], each["tested"]) for each in listed] == [(each.name, each.tested) for each in RECIPES]
    assert "sm_60 sm_61" in tool("recipes").stdout
    assert yaml.safe_load(tool("recipes", "radeon").stdout)["vendor"]["packages"]["torch"] == "2.13.0+rocm10.0.0"
    assert "did you mean `pascal`" in tool("recipes", "pascl", code=2).stderr
