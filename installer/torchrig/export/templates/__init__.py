"""The templates of container files and completion scripts."""

from __future__ import annotations

from pathlib import Path

from torchrig.activate.quoting import FILTERS


def render(name: str, /, **values: object) -> str:
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(FILTERS)
    return environment.get_template(name).render(values)
