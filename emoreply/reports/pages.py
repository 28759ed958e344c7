"""Self-contained HTML pages, which hold no script, load nothing, and escape every value.

Charts are tables, so that the reader's browser draws the Chinese in its own fonts.
"""

from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined

from corpora.files import writing
from corpora.formats.writers import printable


def write_page(template: str, values: Mapping[str, object], path: str) -> None:
    templates = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    with writing(path) as stream:
        stream.write(templates.get_template(template).render(values))
