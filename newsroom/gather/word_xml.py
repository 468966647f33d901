"""Small helpers for the XML inside a Word file."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
USUAL_SIZE = 22.0
OFF = ("0", "false", "off")
_NEVER_PRINTED = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr"}


class Span(NamedTuple):
    text: str
    link: str = ""
    shift: str = ""
    """"superscript", "subscript", or "note" when the text is the number of a footnote."""
    size: float = USUAL_SIZE
    """In half points."""
    bold: bool = False


def name_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def printed(parent: Any) -> Iterator[Any]:
    """Yields an element's children, less what was deleted and the prompts of an empty form."""
    for child in parent:
        if name_of(child) not in _NEVER_PRINTED and child.find(f"{W}sdtPr/{W}showingPlcHdr") is None:
            yield child


def nearest(parent: Any, name: str) -> Iterator[Any]:
    """Yields the outermost elements of this name within the parent."""
    for child in printed(parent):
        yield from [child] if name_of(child) == name else nearest(child, name)


def first(owners: Iterable[Any], path: str) -> Any:
    """Returns the element at a path such as "rPr/color" in the first owner that has one, or None."""
    path = W + path.replace("/", f"/{W}")
    return next((found for owner in owners if (found := owner.find(path)) is not None), None)


def value(owners: Iterable[Any], path: str) -> str:
    """Returns the setting at that path, or "" if no owner has it."""
    found = first(owners, path)
    return "" if found is None else str(found.get(f"{W}val", "true"))


def number(owners: Iterable[Any], path: str, usual: int = 0) -> int:
    text = value(owners, path)
    return int(text) if text.removeprefix("-").isdecimal() else usual
