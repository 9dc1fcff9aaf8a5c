"""A recipe as one YAML file that needs no other."""

from dataclasses import replace

import yaml

from torchrig.base.records import to_json
from torchrig.base.redact import redact_values
from torchrig.recipes.load import shared_pins
from torchrig.recipes.schema import Recipe


def to_yaml(recipe: Recipe) -> str:
    data = {"format": 1, **to_json(replace(recipe, extends=None), defaults=False)}
    data["python"] = _as_written(recipe.python)
    # The shared pins come back on loading, unless the file removes them.
    data["packages"] = dict.fromkeys(shared_pins()) | {name: _as_written(pin) for name, pin in recipe.packages.items()}
    return yaml.safe_dump(redact_values(data), sort_keys=False, allow_unicode=True, width=120)


def _as_written(specifier: str) -> str:
    return (specifier if "," in specifier or specifier.startswith("===") else specifier.removeprefix("==")) or "*"
