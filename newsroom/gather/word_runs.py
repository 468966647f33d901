"""The text that a Word paragraph's runs show: their symbols, fields and equations, and nothing unseen."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from newsroom.gather.omissions import blanked
from newsroom.gather.symbol_fonts import as_shown
from newsroom.gather.word_colours import Colours
from newsroom.gather.word_equations import UNREAD_EQUATION, equation_spans, field_equation
from newsroom.gather.word_xml import OFF, USUAL_SIZE, Span, W, first, name_of, nearest, number, printed, value

TOO_SMALL = 5
"""In half points."""
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_LINK_FIELD = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\]+)')
_SYMBOL_FIELD = re.compile(r'(?i)\s*SYMBOL\s+(\d{2,3}|0x[\da-f]{2})\b(?:.*?\\f\s*"?([^"\\]+))?')
_CODE = re.compile(r"[\da-fA-F]{1,5}")
_SMALL_FIGURE = re.compile(r"[-−+]?\d{1,3}")


class Styles:
    def __init__(self, tree: Any) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in (() if tree is None else tree)}
        self.defaults: list[Any] = [] if tree is None else tree.findall(f"{W}docDefaults/{W}rPrDefault")

    def chain(self, name: str) -> list[Any]:
        """Returns a style, and those that it is based on."""
        chain: list[Any] = []
        while name and (style := self._by_id.get(name)) is not None and style not in chain:
            chain.append(style)
            name = value([style], "basedOn")
        return chain


@dataclass
class Surroundings:
    """What a run takes from the paragraph and the table that hold it, the nearest first."""

    styles: Sequence[Any] = ()
    shadings: Sequence[Any] = ()
    boxes: list[Any] = field(default_factory=list)
    """Collects the text boxes that are anchored among the runs."""


class RunReader:
    def __init__(self, styles: Styles, colours: Colours, links: Any) -> None:
        self._styles, self._colours = styles, colours
        self._fields: list[list[str]] = []
        self.links = links
        """The relationships of the part that is being read."""
        self.cited: list[tuple[str, str]] = []
        """The part and the id of each note whose mark has been met."""

    def spans(self, parent: Any, around: Surroundings, link: str = "") -> Iterator[Span]:
        """Yields the text within an element, with blanks for what is struck or cannot be seen."""
        for element in printed(parent):
            name = name_of(element)
            if name == "r":
                yield from self._run(element, around, link)
            elif name in ("oMath", "oMathPara"):
                runs = element.findall(".//{*}r")
                for run in runs:
                    shown = "".join(span.text for span in self._run(run, around, link))
                    run[:] = [run.makeelement(f"{W}t")]
                    run[0].text = shown
                yield from equation_spans(element)
            elif name == "hyperlink" and (target := self.links.get(element.get(_LINK_ID))):
                anchor = f"#{element.get(f'{W}anchor', '')}".rstrip("#")
                yield from self.spans(element, around, target.target_ref + anchor)
            else:
                code = element.get(f"{W}instr", "")
                shown = "".join(element.itertext()) if code else ""
                if code and not shown and (drawn := _drawn_by_field(code)):
                    yield Span(drawn)
                yield from self.spans(element, around, _link_in(code) or link)

    def _run(self, run: Any, around: Surroundings, link: str) -> Iterator[Span]:
        owners = [
            run,
            *self._styles.chain(value([run], "rPr/rStyle")),
            *around.styles,
            *self._styles.defaults,
        ]

        def is_on(name: str) -> bool:
            return value(owners, f"rPr/{name}") not in ("", *OFF)

        size = number(owners, "rPr/sz", int(USUAL_SIZE))
        takes_no_room = is_on("vanish") or 0 < size <= TOO_SMALL
        is_struck, is_unseen = (
            is_on("strike") or is_on("dstrike"),
            self._colours.hides(owners, around.shadings),
        )
        for element in printed(run):
            name, text = name_of(element), ""
            if name == "fldChar":
                text = self._follow_field(element.get(f"{W}fldCharType"))
            elif name == "instrText" and self._fields:
                self._fields[-1][0] += element.text or ""
            if takes_no_room or any(len(open_field) == 1 for open_field in self._fields):
                continue
            if text := text or _text_of(element, owners):
                if is_struck or is_unseen:
                    yield Span(blanked(text, struck=not is_unseen), size=size)
                else:
                    target = next(filter(None, (_link_in(code) for code, _ in self._fields)), link)
                    yield Span(text, target, _shift(owners, text), size, is_on("b"))
            elif name in ("footnoteReference", "endnoteReference") and not (is_struck or is_unseen):
                self.cited.append((name.replace("Reference", "s"), element.get(f"{W}id")))
                yield Span(str(len(self.cited)), shift="note")
            elif name == "ruby":
                yield from self.spans(element, around, link)
            else:
                around.boxes += nearest(element, "txbxContent")

    def _follow_field(self, step: str) -> str:
        """Notes a field's start, middle or end, and returns what one that stores no result draws."""
        if step == "begin":
            self._fields.append([""])
        elif self._fields and step == "separate":
            self._fields[-1][1:] = ["shown"]
        elif self._fields and len(ended := self._fields.pop()) == 1:
            return _drawn_by_field(ended[0])
        return ""


def _text_of(element: Any, owners: Sequence[Any]) -> str:
    name = name_of(element)
    if name == "t":
        text = (element.text or "").replace("\n", " ")
        fonts = (found for owner in owners if (found := first([owner], "rPr/rFonts")) is not None)
        named = (
            one for one in fonts if one.get(f"{W}ascii") or one.get(f"{W}asciiTheme") or one.get(f"{W}hAnsi")
        )
        chosen = next(named, None)
        return (
            text if chosen is None else as_shown(text, chosen.get(f"{W}ascii") or chosen.get(f"{W}hAnsi", ""))
        )
    if name == "sym" and _CODE.fullmatch(code := element.get(f"{W}char", "")):
        return _symbol(int(code, 16), element.get(f"{W}font", ""))
    if name == "object" and any("Equation" in one.get("ProgID", "") for one in element.iter("{*}OLEObject")):
        return UNREAD_EQUATION
    return _CHARACTERS.get(name, "")


def _symbol(code: int, font: str) -> str:
    shown = as_shown(chr(code), font)
    return "\ufffd" if "\ud800" <= shown <= "\uf8ff" or shown < " " else shown


def _drawn_by_field(code: str) -> str:
    if symbol := _SYMBOL_FIELD.match(code):
        return _symbol(int(symbol[1], 16 if "x" in symbol[1].lower() else 10), symbol[2] or "")
    return field_equation(code)


def _shift(owners: Sequence[Any], text: str) -> str:
    """Returns "superscript" or "subscript", also for a figure that was only moved up or down by hand."""
    if (shift := value(owners, "rPr/vertAlign")) in ("superscript", "subscript"):
        return shift
    if _SMALL_FIGURE.fullmatch(text) and abs(moved := number(owners[:1], "rPr/position")) >= 4:
        return "superscript" if moved > 0 else "subscript"
    return ""


def _link_in(code: str) -> str:
    return found[1] if (found := _LINK_FIELD.match(code)) else ""
