"""HTML and XML from the files in templates/. Every value is escaped unless it is marked safe."""

from typing import Any


def filled(template: str, **values: Any) -> bytes:
    from jinja2 import Environment, PackageLoader, StrictUndefined  # `lantm train` needs none

    templates = Environment(
        loader=PackageLoader("lantm_core.results"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(template).render(values).encode()
