"""`recipes`: list the recipes and what each serves, or show one in full."""

import argparse
import textwrap

from torchrig.base import console
from torchrig.base.records import to_json
from torchrig.base.result import Result
from torchrig.base.settings import Settings
from torchrig.recipes import catalogue, checks, load
from torchrig.recipes.dump import to_yaml
from torchrig.recipes.schema import Recipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", metavar="NAME|FILE", help="check one recipe, and print it with all that it inherits"
    )


def run(args: argparse.Namespace, settings: Settings) -> Result:
    if args.name:
        recipe = load.load(args.name)
        doubts = checks.doubts(recipe)
        console.report(*doubts)
        data = {"recipe": to_json(recipe), "findings": [doubt.to_json() for doubt in doubts]}
        return Result(data, to_yaml(recipe).rstrip())
    recipes = load.shipped()
    return Result({"recipes": list(map(catalogue.summary, recipes))}, "\n\n".join(map(_paragraph, recipes)))


def _paragraph(recipe: Recipe) -> str:
    cells = zip(catalogue.HEADER[2:], catalogue.row(recipe)[2:], strict=True)
    rows = [
        [f"  {title.lower()}" if number == 0 else "", line]
        for title, cell in cells
        if cell != "-"
        for number, line in enumerate(textwrap.wrap(cell, 72))
    ]
    return f"{recipe.name}: {recipe.description}\n{console.table(rows)}"
