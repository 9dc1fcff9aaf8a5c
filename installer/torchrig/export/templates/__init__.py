"""The templates of container files and completion scripts."""

from pathlib import Path

from torchrig.activate.render import templates_in


def render(name: str, /, **values: object) -> str:
    return templates_in(Path(__file__).parent).get_template(name).render(values)
