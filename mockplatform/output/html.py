"""A document as one HTML file, which has no script and loads nothing."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from mockplatform.output.document import Span, TextDocument


def render_html(title: Span, document: TextDocument) -> str:
    environment = Environment(
        loader=PackageLoader("mockplatform.output"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    blocks = [(type(block).__name__, block) for block in document.blocks]
    return environment.get_template("document.html").render(title=title, blocks=blocks)
