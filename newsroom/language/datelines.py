"""Finds what opens a paragraph without being part of it, such as "LISBON (Reuters) -"."""

import re

_DATELINE = re.compile(
    r"""(?:
        (?:[A-Z][\w.'’ ,/-]{0,45})?\((?![DRI][-–.,])(?:[A-Z]|dpa|ots)[\w .&/'’-]{1,30}\)\ ?[-–—:]{1,2}
      | (?:[A-Z][\w.'’ ,/-]{0,30})?\((?:AP|AFP|CNN|Reuters)[\w ]{0,12}\)
      | [A-ZÀ-Ý][A-ZÀ-Ý.'’ /-]{2,30}(?:,\ [A-Z\d][\w. ]{1,20}){0,3}\ ?(?:[–—―]|--|-\ |:\ )
      | [A-Z][\w.]{2,15}(?:[ /,]{1,2}[A-Z][\w.]{1,15}){0,2}\ (?:[–—―]|--?)(?=\ [A-Z“"])
        (?![^.]{0,200}(?:[–—―]|\ --?\ ))    # a second dash makes it an aside
      | .{0,200}\bStand:\ [\d.]{10},?\ \d\d:\d\d\ Uhr
      | 【[^】]{2,30}】 | [（(\[][^）)\]]{2,30}[）)\]](?=\ ?[^\x00-\u052f])
      | [^\s，。]{2,20}日[电電訊讯]\ ?(?:[（(][^）)]{2,30}[）)])?
    )\ ?""",
    re.VERBOSE,
)
_BULLET = re.compile(r"(?:[-•*▪►]|\d\d?[.)](?= [A-Z][a-z]{0,4} )) ")


def preamble_length(paragraph: str, *, at_top: bool) -> int:
    """How much of the paragraph is a list's bullet or, at the top of an article, a dateline."""
    preamble = _BULLET.match(paragraph) or (at_top and _DATELINE.match(paragraph))
    return preamble.end() if preamble else 0


def dateline(text: str) -> str:
    found = _DATELINE.match(text)
    return found[0] if found else ""
