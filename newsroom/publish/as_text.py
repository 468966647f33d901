"""Writes a document as plain text. A paragraph is one line, for the reader's own program to wrap."""

import unicodedata
from collections.abc import Iterator

from newsroom.publish.document import (
    Advert,
    Block,
    Bullets,
    ChartBlock,
    Cite,
    Document,
    DraftLines,
    Group,
    Heading,
    Line,
    Link,
    Paragraph,
    Reference,
    References,
    Span,
)

MAX_RULE_COLUMNS = 72
INDENT = "    "


def _columns(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(character) in "WF" else 1
        for character in text
        if not unicodedata.combining(character)
    )


def _span(span: Span) -> str:
    if isinstance(span, Link) and span.mark:
        return f"{span.text} {span.mark}"
    return span if isinstance(span, str) else span.mark if isinstance(span, Cite) else span.text


def plain(spans: Line) -> str:
    return "".join(map(_span, spans))


def _reference(entry: Reference, numbered: bool) -> str:
    marker = f"[{entry.number}] " if numbered else "- "
    address = f"\n{' ' * len(marker)}{entry.target}" if entry.target else ""
    return f"{marker}{entry.when}{entry.title}{entry.credit}{address}"


def _table(figure: ChartBlock) -> Iterator[str]:
    rows = [tuple(map(_span, row)) for row in figure.table]
    width = max(_columns(row[0]) for row in rows) + max(_columns(row[1]) for row in rows) + 2
    yield figure.chart.title
    for label, value, mark in rows:
        yield f"{INDENT}{label}{' ' * (width - _columns(label + value))}{value}  {mark}"


def _block(block: Block) -> str:
    """The block with the blank line above it, which a dateline or evidence goes without."""
    match block:
        case Heading(_, text, "section"):
            return f"\n== {text} ==\n"
        case Heading(level, text):
            return f"\n{text}\n{('=' if level == 1 else '-') * min(_columns(text), MAX_RULE_COLUMNS)}\n"
        case Paragraph(spans, "dateline"):
            return f"{plain(spans)}\n"
        case Paragraph(spans, "evidence"):
            return f"{INDENT}{plain(spans)}\n"
        case Paragraph(spans, "notice"):
            return f"\n** {plain(spans)} **\n"
        case Paragraph(spans) | DraftLines(_, spans):
            return f"\n{plain(spans)}\n"
        case Bullets(items):
            return "\n" + "".join(f"- {plain(item)}\n" for item in items)
        case References(entries, numbered):
            return "\n" + "".join(f"{_reference(entry, numbered)}\n" for entry in entries)
        case Advert(label, lines):
            return f"\n{INDENT}[{label}]\n" + "".join(f"{INDENT}{plain(spans)}\n" for spans in lines)
        case ChartBlock():
            return "\n" + "".join(f"{row}\n" for row in _table(block))
        case Group(_, blocks):
            return "\n" + "".join(map(_block, blocks)).lstrip("\n")


def to_text(document: Document) -> str:
    return "".join(map(_block, document.blocks)).strip("\n") + "\n"
