"""A laid-out page, in no format yet. Every `str` in it is plain text, which each format must keep so."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import Literal, TypeAlias
from urllib.parse import quote

from newsroom.publish.labels import Labels
from newsroom.records import Chart, Verdict

GroupRole: TypeAlias = Literal[
    "masthead", "opening", "glance", "lead", "story", "elsewhere", "timeline", "briefs", "notes", "draft"
]

_LINKABLE = re.compile(r"https?://[^/\s]|file:/", re.IGNORECASE)
_URL_PUNCTUATION = "%/:?#[]@!$&'()*+,;="


def link_target(url: str) -> str:
    """The address in a form that is safe to link to, or "" if it must not be a link."""
    return quote(url, safe=_URL_PUNCTUATION, errors="replace") if _LINKABLE.match(url) else ""


@dataclass(frozen=True, slots=True)
class Strong:
    text: str


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    target: str
    mark: str = ""
    """Follows the text where there can be no link."""


@dataclass(frozen=True, slots=True)
class Reference:
    """A source as the reader sees it. `target` is empty if its address cannot be a link."""

    number: int
    title: str
    attribution: str
    target: str
    when: str = ""
    """In a timeline, the day and colon that come before the title."""

    @property
    def credit(self) -> str:
        return f" — {self.attribution}" if self.attribution else ""


@dataclass(frozen=True, slots=True)
class Cite:
    reference: Reference
    passages: tuple[str, ...]
    linked: bool = False
    """The mark itself leads to the source, so that it survives being pasted elsewhere."""

    @property
    def mark(self) -> str:
        return f"[{self.reference.number}]"


@dataclass(frozen=True, slots=True)
class Marked:
    """A sentence of a draft, with its verdict."""

    text: str
    verdict: Verdict
    sign: str
    anchor: int | None = None


@dataclass(frozen=True, slots=True)
class Jump:
    """A link to the marked sentence with this anchor."""

    text: str
    anchor: int


Span: TypeAlias = str | Strong | Link | Cite | Marked | Jump
Line: TypeAlias = tuple[Span, ...]


def line(spans: Iterable[Span]) -> Line:
    """Neighbouring text is joined, so that a format escapes it as the whole that a parser will see."""
    joined: list[Span] = []
    for is_text, run in groupby(filter(None, spans), key=lambda span: isinstance(span, str)):
        neighbours = list(run)
        joined += ["".join(map(str, neighbours))] if is_text else neighbours
    return tuple(joined)


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    role: Literal["title", "section", "headline", "label"]


@dataclass(frozen=True, slots=True)
class Paragraph:
    spans: Line
    role: Literal["copy", "intro", "dateline", "notice", "evidence", "key"] = "copy"


@dataclass(frozen=True, slots=True)
class DraftLines:
    number: int
    """Of the first."""
    spans: Line
    role: Literal["copy", "heading", "verbatim"]


@dataclass(frozen=True, slots=True)
class Bullets:
    items: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class References:
    entries: tuple[Reference, ...]
    numbered: bool = True


@dataclass(frozen=True, slots=True)
class Advert:
    label: str
    lines: tuple[Line, ...]


@dataclass(frozen=True, slots=True)
class ChartBlock:
    story: int
    """The place of its story in the edition, from 0."""
    chart: Chart
    header: tuple[str, str, str]
    rows: tuple[tuple[str, str, Cite], ...]

    @property
    def table(self) -> tuple[Line, ...]:
        return (self.header, *self.rows)


@dataclass(frozen=True, slots=True)
class Group:
    role: GroupRole | Verdict
    blocks: tuple["Block", ...]


Block: TypeAlias = Heading | Paragraph | DraftLines | Bullets | References | Advert | ChartBlock | Group


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    blocks: tuple[Block, ...]
    labels: Labels
