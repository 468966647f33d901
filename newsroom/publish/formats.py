"""Editions, checks and articles in each format. Every result ends in a newline."""

import os
from collections.abc import Mapping

from newsroom.errors import UsageError
from newsroom.publish import as_json, notes
from newsroom.publish.as_html import scoped_css, to_fragment, to_html
from newsroom.publish.as_markdown import to_markdown
from newsroom.publish.as_text import to_text
from newsroom.publish.document import Document
from newsroom.publish.labels import Labels
from newsroom.publish.layout import lay_out
from newsroom.publish.reports import lay_out_article, lay_out_check
from newsroom.records import Article, Checked, Edition, Format
from newsroom.text import one_line


def _write(document: Document, format: Format, chart_files: Mapping[int, str] | None = None) -> str:
    match format:
        case "md":
            return to_markdown(document, chart_files)
        case "text":
            return to_text(document)
        case "html":
            return to_html(document)
    raise UsageError(f"There is no format called {format}.", hint="Choose md, json, html or text.")


def render(edition: Edition, format: Format, *, chart_files: Mapping[int, str] | None = None) -> str:
    """`chart_files` maps a story's place, from 0, to the image that Markdown should show for its chart."""
    if format == "json":
        return as_json.to_json(as_json.edition_data(edition))
    return _write(lay_out(edition), format, chart_files)


def render_check(checked: Checked, format: Format) -> str:
    if format == "json":
        return as_json.to_json(as_json.check_data(checked))
    return _write(lay_out_check(checked), format)


def render_article(article: Article, format: Format) -> str:
    if format == "json":
        return as_json.to_json(as_json.article_data(article), indent=None)
    return _write(lay_out_article(article), format)


def html_fragment(result: Edition | Checked, *, styled: bool = True) -> str:
    """For a notebook or another page. One that loads `as_html.scoped_css()` itself needs no `styled`."""
    document = lay_out(result) if isinstance(result, Edition) else lay_out_check(result)
    # One page may hold several editions, or the same one twice.
    fragment = to_fragment(document, id_prefix=f"passage-{os.urandom(4).hex()}")
    return f"<style>{scoped_css()}</style>\n{fragment}\n" if styled else f"{fragment}\n"


def process_notes(edition: Edition) -> list[str]:
    """What the newsletter style leaves out of the piece, in English like the rest of stderr."""
    return [one_line(note) for note in (*notes.method(edition, Labels()), *edition.gaps)]
