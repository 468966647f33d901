"""Writes a document as HTML with no scripts and nothing to fetch. `_tag` escapes all that is not `_Html`."""

import re
from base64 import b64encode
from html import escape
from importlib.resources import files
from itertools import count, groupby
from typing import Literal, TypeAlias

from newsroom.publish.as_text import plain
from newsroom.publish.charts import draw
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

LONG_TITLE_CHARACTERS = 50
_CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_VOID_ELEMENTS = {"img", "meta"}
_BLOCK_ELEMENTS = {"head", "meta", "style", "header", "section", "aside", "h1", "h2", "h3", "p", "li", "tr"}
_HIDDEN = "display:none;mso-hide:all"
_LETTER = re.compile(r"[^\W\d_]")
_RIGHT_TO_LEFT_LETTER = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class _Html(str):
    """Markup that this module made."""


def _tag(element: str, /, *children: str, **attributes: str | None) -> _Html:
    pairs = "".join(
        f' {name.rstrip("_").replace("_", "-")}="{escape(value)}"'
        for name, value in attributes.items()
        if value is not None
    )
    content = "".join(child if isinstance(child, _Html) else escape(child, quote=False) for child in children)
    closing = "" if element in _VOID_ELEMENTS else f"</{element}>"
    return _Html(f"<{element}{pairs}>{content}{closing}" + ("\n" if element in _BLOCK_ELEMENTS else ""))


def _style(name: str) -> str:
    return (files("newsroom.publish") / "styles" / f"{name}.css").read_text(encoding="utf-8")


def scoped_css() -> str:
    """Styles for a fragment. They touch only `.newsroom`, and take the text colour of the page around it."""
    return _style("paper") + _style("browser") + _style("draft")


def _link(text: str, target: str, **attributes: str | None) -> _Html:
    if not target:
        return _tag("span", text, **attributes)
    return _tag("a", text, href=target, target="_blank", rel="noopener noreferrer", **attributes)


Passages: TypeAlias = Literal["cards", "tooltips", "none"]
"""How a citation shows its passage. A card needs the styles, which a feed reader strips."""


class _Writer:
    def __init__(self, document: Document, *, passages: Passages, id_prefix: str) -> None:
        self.labels = document.labels
        self.direction = "rtl" if self.labels.right_to_left else "ltr"
        self.passages = passages
        self.id_prefix = id_prefix
        self.ids = (f"{id_prefix}-{number}" for number in count(1))

    def direction_of(self, text: str) -> str | None:
        """Set where most of the letters run against the page, as an untranslated excerpt may."""
        backward = 0 if text.isascii() else len(_RIGHT_TO_LEFT_LETTER.findall(text))
        direction = "rtl" if backward and 2 * backward > len(_LETTER.findall(text)) else "ltr"
        return None if direction == self.direction else direction

    def cite(self, cite: Cite) -> _Html:
        """A link, which a browser with popovers swaps for a button that opens the passage."""
        source = cite.reference
        tooltip = None if self.passages == "none" else " … ".join(cite.passages)
        link = _link(cite.mark, source.target, class_="cite-link", title=tooltip)
        if cite.linked or self.passages != "cards":
            return link
        card_id = next(self.ids)
        name = f"{self.labels.say('source')} {source.number}: {source.attribution}"
        toggle = {"type": "button", "popovertarget": card_id}
        card = _tag(
            "span",
            *(_tag("span", text, class_="words", dir=self.direction_of(text)) for text in cite.passages),
            _tag("span", *self.reference(source), class_="from"),
            _tag("button", self.labels.say("close"), **toggle, popovertargetaction="hide", class_="close"),
            id=card_id,
            class_="passage",
            popover="auto",
            role="note",
            dir=self.direction,
            style=_HIDDEN,
        )
        button = _tag("button", cite.mark, **toggle, class_="cite", aria_label=name, style=_HIDDEN)
        return _tag("span", link, button, card, class_="citation")

    def span(self, span: Span) -> str:
        match span:
            case str():
                return span
            case Strong(text):
                return _tag("strong", text, dir="auto")
            case Link(text, target):
                return _link(text, target, dir="ltr" if text == target else None)
            case Cite():
                return self.cite(span)
            case Jump(text, anchor):
                return _tag("a", text, href=f"#{self.id_prefix}-at-{anchor}")
            case Marked(text, verdict, sign, anchor):
                name = verdict.replace("_", " ")
                shown = _tag("span", sign, class_="sign", role="img", aria_label=name, title=name)
                own_id = None if anchor is None else f"{self.id_prefix}-at-{anchor}"
                return _tag("mark", shown, text, class_=f"is-{verdict}", id=own_id)

    def line(self, element: str, spans: Line, role: str | None = None) -> _Html:
        children: list[str] = []
        for cited, run in groupby(spans, key=lambda span: isinstance(span, Cite)):
            parts = [self.span(span) for span in run]
            if cited and children and children[-1].endswith(" "):
                # Marks stay on the line of the words that they support.
                children[-1] = children[-1].removesuffix(" ")
                parts = [_tag("span", "\xa0", *parts, class_="marks")]
            children += parts
        return _tag(element, *children, class_=role, dir=self.direction_of(plain(spans)))

    def reference(self, entry: Reference) -> tuple[str, ...]:
        title = _link(entry.title, entry.target, dir=self.direction_of(entry.title) or self.direction)
        when = [_tag("span", entry.when, class_="when")] if entry.when else []
        return *when, title, " ", _tag("span", entry.attribution, class_="attribution")

    def figure(self, figure: ChartBlock) -> _Html:
        if picture := draw(figure):
            address = f"data:{picture.media_type};base64,{b64encode(picture.data).decode()}"
            top = _tag("img", src=address, alt=figure.chart.title, width="600")
        else:
            top = _tag("figcaption", figure.chart.title)
        header = _tag("tr", *(_tag("th", cell, scope="col") for cell in figure.header))
        rows = (
            _tag("tr", _tag("td", label), _tag("td", _tag("bdi", value)), _tag("td", self.cite(cite)))
            for label, value, cite in figure.rows
        )
        return _tag("figure", top, _tag("table", _tag("thead", header), _tag("tbody", *rows)))

    def block(self, block: Block) -> _Html:
        match block:
            case Heading(1, text) if len(text) > LONG_TITLE_CHARACTERS:
                return self.line("h1", (text,), "title long")
            case Heading(level, text, role):
                return self.line(f"h{level}", (text,), role)
            case Paragraph(spans, role):
                return self.line("p", spans, role)
            case DraftLines(number, spans, role):
                gutter = _tag("span", str(number), class_="number")
                return _tag("div", gutter, self.line("p", spans), class_=f"lines {role}")
            case Bullets(items):
                return _tag("ul", *(self.line("li", item) for item in items))
            case References(entries, numbered):
                rows = (_tag("li", *self.reference(entry)) for entry in entries)
                return _tag("ol" if numbered else "ul", *rows, class_="references")
            case Advert(label, lines):
                copy = (self.line("p", spans) for spans in lines)
                return _tag("aside", _tag("p", label, class_="label"), *copy, class_="ad")
            case ChartBlock():
                return self.figure(block)
            case Group(role, blocks):
                element = "header" if role == "masthead" else "section"
                return _tag(element, *map(self.block, blocks), class_=role)


def to_fragment(document: Document, *, passages: Passages = "cards", id_prefix: str = "passage") -> str:
    """Returns one element of class `newsroom`."""
    writer = _Writer(document, passages=passages, id_prefix=id_prefix)
    blocks = map(writer.block, document.blocks)
    return _tag("div", *blocks, class_="newsroom", lang=document.labels.language, dir=writer.direction)


def to_html(document: Document, *, passages: Passages = "cards") -> str:
    is_a_draft = any(isinstance(block, Group) and block.role == "draft" for block in document.blocks)
    sheets = ["paper", "page", "browser", *(["draft"] if is_a_draft else [])]
    head = _tag(
        "head",
        _tag("meta", charset="utf-8"),
        _tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        _tag("meta", name="color-scheme", content="light dark"),
        _tag("meta", http_equiv="Content-Security-Policy", content=_CONTENT_POLICY),
        _tag("title", document.title),
        # Apart, because a mail client may drop a whole sheet for one rule that it does not know.
        *(_tag("style", _Html(_style(name))) for name in sheets),
    )
    body = _tag("body", _tag("main", to_fragment(document, passages=passages)))
    direction = "rtl" if document.labels.right_to_left else "ltr"
    return f"<!doctype html>\n{_tag('html', head, body, lang=document.labels.language, dir=direction)}\n"
