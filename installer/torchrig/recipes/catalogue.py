"""What each shipped recipe serves. The `recipes` command and the docs' table are both made from this."""

from typing import Any

from torchrig.recipes.schema import Recipe

HEADER = ["Recipe", "For", "Platforms", "torch", "Python", "Architectures", "Driver", "Run on real hardware"]


def summary(recipe: Recipe) -> dict[str, Any]:
    return {
        "name": recipe.name,
        "description": recipe.description,
        "backend": recipe.backend,
        "platforms": list(recipe.platforms),
        "python": recipe.python,
        "torch": recipe.torch,
        "channel": recipe.vendor.channel,
        "index": recipe.vendor.nightly_index if recipe.vendor.channel == "nightly" else recipe.vendor.index,
        "packages": recipe.vendor.packages | recipe.packages,
        "components": list(recipe.components),
        "archs": list(recipe.hardware.archs),
        "platform_archs": recipe.hardware.platform_archs,
        "min_driver": recipe.hardware.min_driver,
        "automatic": recipe.hardware.priority > 0 or recipe.backend == "cpu",
        "tested": recipe.tested,
    }


def row(recipe: Recipe) -> list[str]:
    """The cells under HEADER."""
    return [
        recipe.name,
        recipe.description,
        ", ".join(recipe.platforms),
        "newest complete nightly" if recipe.vendor.channel == "nightly" else recipe.torch,
        ", ".join(sorted(recipe.python.removeprefix("==").split(","), reverse=True)) or "any",
        _archs(recipe),
        _driver(recipe),
        recipe.tested or "no",
    ]


def _archs(recipe: Recipe) -> str:
    elsewhere = (f"; on {name}: {' '.join(archs)}" for name, archs in recipe.hardware.platform_archs.items())
    return (" ".join(recipe.hardware.archs) or "-") + "".join(elsewhere)


def _driver(recipe: Recipe) -> str:
    hardware = recipe.hardware
    limits = {"from": hardware.min_driver, "best from": hardware.known_good_driver, "to": hardware.newest_driver}
    by_os = {
        os_name: " ".join(f"{word} {table[os_name]}" for word, table in limits.items() if os_name in table)
        for os_name in ("linux", "windows", "macos")
        if any(platform.startswith(os_name) for platform in recipe.platforms)
    }
    if len(set(by_os.values())) == 1:
        return next(iter(by_os.values())) or "-"
    return ", ".join(f"{text} ({os_name})" for os_name, text in by_os.items() if text)


def markdown(recipes: list[Recipe]) -> str:
    rows = [HEADER, ["---"] * len(HEADER), *([f"`{recipe.name}`", *row(recipe)[1:]] for recipe in recipes)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in rows)
