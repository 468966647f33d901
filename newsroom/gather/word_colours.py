"""Works out whether a run of a Word file shows against what lies behind it."""

import re
from collections.abc import Sequence
from itertools import chain, islice
from typing import Any, TypeAlias

from newsroom.gather.word_xml import W, first, name_of, value

Colour: TypeAlias = tuple[float, ...]
WHITE, BLACK = (255.0,) * 3, (0.0,) * 3
FAINTEST = 26
"""Of 255. Colours that differ by less look the same."""
NEAR_PARAGRAPHS = 5
_HEX = re.compile(r"#?([0-9a-fA-F]{6})\b")
_HIGHLIGHTS = {
    "black": "000000", "white": "FFFFFF", "red": "FF0000", "green": "00FF00", "blue": "0000FF",
    "yellow": "FFFF00", "cyan": "00FFFF", "magenta": "FF00FF", "darkRed": "800000", "darkGreen": "008000",
    "darkBlue": "000080", "darkYellow": "808000", "darkCyan": "008080", "darkMagenta": "800080",
    "darkGray": "808080", "lightGray": "C0C0C0",
}  # fmt: skip
_THEME_NAMES = {"background": "lt", "light": "lt", "text": "dk", "dark": "dk"}
_TRANSPARENT = 95_000


def _colour(code: str | None) -> Colour | None:
    return tuple(map(float, bytes.fromhex(found[1]))) if (found := _HEX.match(code or "")) else None


def _mixed(one: Colour, other: Colour, share_of_other: float) -> Colour:
    return tuple(a + (b - a) * share_of_other for a, b in zip(one, other, strict=True))


class Colours:
    """The colours of one document, from its root element, its theme and its headers."""

    def __init__(self, root: Any, theme: Any, headers: Sequence[Any]) -> None:
        self._theme = {
            name_of(entry): _colour(entry[0].get("lastClr") or entry[0].get("val"))
            for entry in (() if theme is None else theme.iterfind(".//{*}clrScheme/*"))
            if len(entry)
        }
        page = root.find(f"{W}background")
        self._page = (None if page is None else self._named(page, "color", "theme")) or WHITE
        self._has_letterhead = any(map(_has_a_backdrop, headers))

    def hides(self, owners: Sequence[Any], shadings: Sequence[Any]) -> bool:
        """Tells whether a run has the colour of its background. If that is unknown, it is taken to show.

        `owners` are the run and its styles, and `shadings` those of what holds it, from the inside out.
        """
        run = owners[0]
        if (fill := run.find(f"{W}rPr/{{*}}textFill")) is not None:
            alpha = max((one.get(f"{fill.tag[:-8]}val", "0") for one in fill.iter("{*}alpha")), default="0")
            is_clear = fill.find("{*}noFill") is not None or (
                alpha.isdecimal() and int(alpha) >= _TRANSPARENT
            )
            if is_clear and run.find(f"{W}rPr/{{*}}textOutline/{{*}}solidFill") is None:
                return True
        chosen = first(owners, "rPr/color")
        ink = None if chosen is None else self._named(chosen, "val", "theme")
        behind = _colour(_HIGHLIGHTS.get(value(owners, "rPr/highlight")))
        if not (ink or behind):
            # The automatic colour turns white on dark shading, though not on a highlight.
            return False
        behind = behind or next(filter(None, map(self._shade, [first(owners, "rPr/shd"), *shadings])), None)
        if any(abs(a - b) >= FAINTEST for a, b in zip(ink or BLACK, behind or self._page, strict=True)):
            return False
        return behind is not None or not self._may_be_on_a_shape(run)

    def _named(self, element: Any, attribute: str, theme: str) -> Colour | None:
        """Returns the colour that an element gives by its code, or else by its name in the theme."""
        name = element.get(f"{W}{theme}Color" if theme == "theme" else f"{W}{theme}", "")
        themed = self._theme.get(_THEME_NAMES.get(name[:-1], name[:-1]) + name[-1:])
        if not themed:
            return _colour(element.get(W + attribute))
        for change, towards in (("Tint", WHITE), ("Shade", BLACK)):
            if kept := _colour(element.get(f"{W}{theme}{change}", "") * 3):
                themed = _mixed(towards, themed, kept[0] / 255)
        return themed

    def _shade(self, shading: Any) -> Colour | None:
        if shading is None or (pattern := shading.get(f"{W}val", "clear")) == "nil":
            return None
        fill = self._named(shading, "fill", "themeFill")
        if pattern == "clear":
            return fill
        percent = 100 if pattern == "solid" else int(pattern[3:]) if pattern[3:].isdecimal() else 50
        return _mixed(fill or WHITE, self._named(shading, "color", "theme") or BLACK, percent / 100)

    def _may_be_on_a_shape(self, run: Any) -> bool:
        """Tells whether the run is in a coloured text box, or near a picture that is set behind the text."""
        ancestors = list(run.iterancestors())
        box = next((one for one in ancestors if name_of(one) in ("wsp", "shape", "rect", "roundrect")), None)
        if box is not None and _is_coloured(box):
            return True
        block = ancestors[-3] if len(ancestors) > 2 else run
        before = list(islice(block.itersiblings(preceding=True), NEAR_PARAGRAPHS))
        near = chain([block], before, islice(block.itersiblings(), 1))
        if box is not None:
            return sum(1 for one in near for _ in one.iter("{*}anchor", "{*}pic")) > 1
        return (self._has_letterhead and len(before) < NEAR_PARAGRAPHS) or any(map(_has_a_backdrop, near))


def _is_coloured(shape: Any) -> bool:
    if name_of(shape) != "wsp":
        return shape.get("fillcolor", "white").lower() not in ("white", "#fff", "#ffffff")
    fill = next((one for one in shape.iterfind("{*}spPr/*") if name_of(one).endswith("Fill")), None)
    if fill is None:
        return any(one.get("idx") != "0" for one in shape.iterfind("{*}style/{*}fillRef"))
    is_white = (
        len(fill) == 1 and not len(fill[0]) and fill[0].get("val", "").lower() in ("ffffff", "bg1", "lt1")
    )
    return name_of(fill) != "noFill" and not is_white


def _has_a_backdrop(element: Any) -> bool:
    return any(anchor.get("behindDoc") in ("1", "true") for anchor in element.iter("{*}anchor")) or any(
        "z-index:-" in shape.get("style", "") for shape in element.iter("{*}shape", "{*}rect")
    )
