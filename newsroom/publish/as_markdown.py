"""Writes a document as Markdown, escaping only what a parser could take for markup."""

import os
import re
from collections.abc import Iterator, Mapping
from urllib.parse import quote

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
    Jump,
    Line,
    Link,
    Marked,
    Paragraph,
    Reference,
    References,
    Span,
    Strong,
)

_ENTITY = r"&(?=[#]?\w{1,32};)"
_INLINE_MARKUP = re.compile(
    rf"""[\\`*] | {_ENTITY}
    | (?<![^\W_])_ | _(?![^\W_])      # snake_case cannot open emphasis
    | <(?![ ]|[\d$.,%]{{1,20}}[ ])    # nor can "<5% " open a tag
    | (?<![ ])~ | ~(?![\d$€£])        # nor " ~5" close a strikethrough
    | (?<=\])\(
    """,
    re.VERBOSE,
)
_BLOCK_MARKUP = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[>\[]|#+(?: |$)|[-+](?:[ -]|$)))")
_CLOSING_HASHES = re.compile(r"(?<![^ ])(?=#+$)")
_ASCII_RUN = re.compile(r"([!-_a-{}~]+)")
_AUTOLINKED = re.compile(r"://|\bwww\.|[\w.+-]@[\w-]+\.\w|\w\.[a-z]{2,24}/", re.IGNORECASE)
_TARGET_MARKUP = re.compile(rf"[()]|{_ENTITY}")
_CELL_MARKUP = re.compile(r"\|")
_BRACKET = re.compile(r"[\[\]]")


def _backslashed(markup: re.Pattern[str], text: str) -> str:
    return markup.sub(r"\\\g<0>", text)


def _pieces(text: str) -> Iterator[tuple[str, bool]]:
    """Stretches of the text, and whether each is an address that a renderer would link by itself."""
    position = 0
    if _AUTOLINKED.search(text):
        for run in _ASCII_RUN.finditer(text):
            if _AUTOLINKED.search(run[0]):
                start = run.end() - len(run[0].lstrip("([\"'"))
                end = run.start() + len(run[0].rstrip(".,;:!?)]\"'"))
                yield text[position:start], False
                yield text[start:end], True
                position = end
    yield text[position:], False


def _escape(text: str, *, in_link: bool = False) -> str:
    """Addresses go in code spans, as backslashes do not stop every renderer from linking them."""
    escaped = []
    for piece, is_address in _pieces(text):
        if is_address:
            escaped.append(f"`{piece}`")
        else:
            piece = _backslashed(_INLINE_MARKUP, piece)
            escaped.append(_backslashed(_BRACKET, piece) if in_link else piece)
    return "".join(escaped)


def _on_the_web(target: str) -> bool:
    """Most renderers, Rich among them, refuse a link to a file and print its markup instead."""
    return target.lower().startswith("http")


def _link(label: str, target: str) -> str:
    return f"[{label}]({_backslashed(_TARGET_MARKUP, target)})"


def _span(span: Span) -> str:
    match span:
        case str():
            return _escape(span)
        case Marked(text) | Jump(text):
            return _escape(text)
        case Strong(text):
            return f"**{_escape(text)}**"
        case Link(text, target) if text == target:
            return f"<{target}>" if _on_the_web(target) else f"`{target}`"
        case Link(text, target, mark):
            if _on_the_web(target):
                return _link(_escape(text, in_link=True), target)
            return f"{_opening(_escape(text))} {mark}"
        case Cite(reference, _, linked):
            return (
                _link(span.mark, reference.target) if linked and _on_the_web(reference.target) else span.mark
            )


def _opening(text: str) -> str:
    """Escaped text, made safe to start a line with."""
    return _BLOCK_MARKUP.sub(r"\g<0>\\", text)


def _line(spans: Line) -> str:
    text = "".join(map(_span, spans)).strip()
    return _opening(text) if spans and isinstance(spans[0], str) and spans[0].strip() else text


def _reference(entry: Reference, numbered: bool) -> str:
    marker = f"{entry.number}." if numbered else "-"
    if _on_the_web(entry.target):
        title = _link(_escape(entry.title, in_link=True), entry.target)
        return f"{marker} {_opening(entry.when) if entry.when else ''}{title}{_escape(entry.credit)}"
    address = f", `{entry.target}`" if entry.target else ""
    return f"{marker} {_opening(_escape(entry.when + entry.title))}{_escape(entry.credit)}{address}"


def _figure(figure: ChartBlock, image: str | None) -> Iterator[str]:
    if image:
        yield f"![{_escape(figure.chart.title, in_link=True)}]({quote(os.fsencode(image))})"
    elif figure.chart.title:
        yield _span(Strong(figure.chart.title))
    header, *rows = (
        "| " + " | ".join(_backslashed(_CELL_MARKUP, _span(cell)) for cell in row) + " |"
        for row in figure.table
    )
    yield "\n".join((header, "|---|--:|---|", *rows))


def _blocks(block: Block, chart_files: Mapping[int, str]) -> Iterator[str]:
    match block:
        case Heading(level, text):
            yield "#" * level + " " + _CLOSING_HASHES.sub(r"\\", _escape(text))
        case Paragraph(spans, "dateline"):
            yield f"*{_line(spans)}*"
        case Paragraph(spans, "notice"):
            yield f"**{_line(spans)}**"
        case Paragraph(spans, "evidence"):
            yield f"> {_line(spans)}"
        case Paragraph(spans) | DraftLines(_, spans):
            yield _line(spans)
        case Bullets(items):
            yield "\n".join(f"- {_line(item)}" for item in items)
        case References(entries, numbered):
            yield "\n".join(_reference(entry, numbered) for entry in entries)
        case Advert(label, lines):
            yield "\n>\n".join(f"> {_line(spans)}" for spans in ((Strong(label),), *lines))
        case ChartBlock(story):
            yield from _figure(block, chart_files.get(story))
        case Group(_, blocks):
            for inner in blocks:
                yield from _blocks(inner, chart_files)


def to_markdown(document: Document, chart_files: Mapping[int, str] | None = None) -> str:
    parts = (part for block in document.blocks for part in _blocks(block, chart_files or {}))
    return "\n\n".join(filter(None, parts)) + "\n"
