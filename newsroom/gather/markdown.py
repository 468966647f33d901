"""The one Markdown parser, for the user's notes and drafts."""

import re
from functools import cache

from markdown_it import MarkdownIt

FRONT_MATTER = re.compile(
    r"(---|\+\+\+)[ \t]*\n(?=\s*(?:#.*\n\s*)*[\w-]+[ \t]*[:=])((?s:.{0,5000}?))\n\1[ \t]*(?:\n|\Z)"
)
# Markdown itself ends a comment at a blank line, which would publish the rest of a private aside.
# One that opens a line and is never closed runs to the end, as in a browser.
COMMENT = re.compile(
    r"(?<!`)<!--(?:(?!<!--).)*?-->|^[ \t]*<!--.*?(?:-->|\Z)"
    r"|(?<!\S)%%(?:(?!%%).)+%%|^\[(?://|comment)\]: (?:#|<>) [^\n]*",
    re.S | re.M,
)

_DESTINATION = re.compile(r"[/#]|^(?:mailto|tel):|[^\W\d]\.[a-z]{2,5}$", re.I)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """So that "[Update]: cancelled" is text. Nothing parsed here is ever linked or opened."""
        return not url or _DESTINATION.search(url) is not None

    def normalizeLink(self, url: str) -> str:
        return url


@cache
def parser(*, plain: bool = False) -> MarkdownIt:
    """Plain text has paragraphs, lists and links, but nothing in it is code, markup or struck out."""
    markdown = _Parser("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
    # People indent paragraphs far more often than they mean code by it.
    markdown.disable("code")
    return markdown.disable(["fence", "html_block", "html_inline", "strikethrough"]) if plain else markdown
