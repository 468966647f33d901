"""Writes a Word equation on one line, so that its fractions, powers and signs keep their values."""

import re
from collections.abc import Iterator
from typing import Any

from newsroom.gather.word_xml import Span, name_of, printed

_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_ONE_TERM = re.compile(r"[\w.,]*|\([^()]*\)")
_SHIFTS = {"sup": "superscript", "sub": "subscript"}
_FIELD_FRACTION = re.compile(r"(?i)\s*EQ\s+\\f\s*\(([\w.]+)[,;]\s*([\w.]+)\)\s*")
UNREAD_EQUATION = "[equation]"
APART = "\u200b"
"""Becomes a space between two figures, so that 2 and a half is not read as 21/2, and nothing elsewhere."""


def equation_spans(element: Any) -> Iterator[Span]:
    """Yields the text of an equation, or of any part of one."""
    name = name_of(element)
    if name == "t":
        yield Span(element.text or "")
    elif name == "f":
        yield from (Span(APART), *_term(element, "num"), Span("/"), *_term(element, "den"))
        yield Span(APART)
    elif name in _SHIFTS:
        inner = [span for child in printed(element) for span in equation_spans(child)]
        yield Span("".join(span.text for span in inner), shift=_SHIFTS[name])
    elif name == "rad":
        yield from (span._replace(shift="superscript") for span in _part(element, "deg"))
        yield from (Span("√"), *_term(element, "e"))
    elif name == "d":
        yield Span(_sign(element, "begChr", "("))
        yield from _parted(element, _sign(element, "sepChr", "|"))
        yield Span(_sign(element, "endChr", ")"))
    elif name in ("m", "mr", "eqArr", "oMathPara", "func", "limLow", "limUpp"):
        yield from _parted(element, {"mr": ", ", "m": "; ", "eqArr": "; ", "oMathPara": "; "}.get(name, " "))
    elif name == "nary":
        yield Span(_sign(element, "chr", "∫"))
        yield from (*_part(element, "sub"), *_part(element, "sup"), Span(" "), *_part(element, "e"))
    else:
        yield from (span for child in printed(element) for span in equation_spans(child))


def field_equation(code: str) -> str:
    """Returns what an equation field of old versions of Word shows, or "" for any other field."""
    if fraction := _FIELD_FRACTION.fullmatch(code):
        return f"{APART}{fraction[1]}/{fraction[2]}{APART}"
    return UNREAD_EQUATION if code.upper().split()[:1] == ["EQ"] else ""


def _part(element: Any, name: str) -> list[Span]:
    return [span for child in element.iterfind(_M + name) for span in equation_spans(child)]


def _term(element: Any, name: str) -> list[Span]:
    spans = _part(element, name)
    is_one = _ONE_TERM.fullmatch("".join(span.text for span in spans if not span.shift))
    return spans if is_one else [Span("("), *spans, Span(")")]


def _parted(element: Any, separator: str) -> Iterator[Span]:
    for place, child in enumerate(one for one in printed(element) if not name_of(one).endswith("Pr")):
        yield from (Span(separator if place else ""), *equation_spans(child))


def _sign(element: Any, name: str, usual: str) -> str:
    found = element.find(f"*/{_M}{name}")
    return usual if found is None else str(found.get(f"{_M}val", ""))
