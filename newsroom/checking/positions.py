"""Finds where each claim stands in its draft. The parser gives only its block's line, and no markup."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from newsroom.checking.claims import Claim
from newsroom.gather.markdown import COMMENT
from newsroom.records import LeftOut
from newsroom.text import one_line, printable

CLAIMS_AHEAD = 4
SPARE_WORDS = 100

# Editors count lines by these alone, where Python also counts form feeds and more.
_LINE_END = re.compile(r"\r\n?|\n")
_ADDRESS = (
    r"\]\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}(?: \"[^\"\n]{0,300}\")?\)|\]\[[^\[\]\n]{0,60}\]"
    r"|\[\^[\w-]{1,40}\]|<?(?:https?|file)://[^\s<>`\"“”\[\]()]{1,2000}(?<![.,;:!?*_])>?"
)
_MARKUP = r"~~[^~]{1,500}~~|</?\w[^<>]{0,500}>|&#?\w+;"
_UNREAD = {True: re.compile(_ADDRESS), False: re.compile(f"{_ADDRESS}|{_MARKUP}")}
# Scripts without spaces go letter by letter, since markup may fall anywhere in them.
_WORD = re.compile(r"[^\W_\u0e00-\U0010ffff]+|[^\W_]")
_OPENING = re.compile(r"[“„«「\"'‘(\[*_¿¡$€£`]+$")
_CLOSING = re.compile(r"(?:[\0.!?…。！？”»」\"'’)\]*_%`:]| (?=[»?!]))*")


class Position(NamedTuple):
    line: int
    column: int
    start: int
    end: int


def tidied(draft: str) -> str:
    """The draft with nothing unprintable in it, and with its lines as its writer's editor numbers them."""
    # Markdown takes no no-break space after a "#" or a "-", and word processors leave them anywhere.
    lines = _LINE_END.split(draft.replace("\xa0", " "))
    return "\n".join(printable(" ".join(line.splitlines())) for line in lines)


def locate(draft: str, claims: Sequence[Claim], *, plain: bool = False) -> Iterator[Position]:
    """For a tidied draft and its claims in order. The positions are in order too, and never overlap."""
    seen = _UNREAD[plain].sub(_blank, draft if plain else COMMENT.sub(partial(_blank, filler=" "), draft))
    found = list(_WORD.finditer(seen))
    words, starts = [word[0] for word in found], [word.start() for word in found]
    lines = [0, *(end.end() for end in re.finditer("\n", draft)), len(draft)]
    blocks = sorted({claim.line for claim in claims})
    said = [_WORD.findall(claim.text.removeprefix(claim.about)) for claim in claims]

    def offset(line: int) -> int:
        return lines[min(max(line, 1), len(lines)) - 1]

    done = 0
    for place, claim in enumerate(claims):
        top = max(done, offset(claim.line))
        later = bisect_right(blocks, claim.line)
        bottom = offset(blocks[later]) if later < len(blocks) else len(draft)
        ahead = [
            word
            for n in range(place + 1, min(len(claims), place + CLAIMS_AHEAD))
            if claims[n].line == claim.line
            for word in said[n]
        ]
        first = bisect_left(starts, top)
        last = min(bisect_left(starts, bottom), first + 2 * len(said[place] + ahead) + SPARE_WORDS)
        if matched := _matched(said[place], ahead, words[first:last]):
            start, end = found[first + matched[0]].start(), found[first + matched[-1]].end()
            opening = _OPENING.search(seen, max(top, start - 8), start)
            closing = _CLOSING.match(seen, end, max(end, bottom))
            start, done = opening.start() if opening else start, closing.end() if closing else end
        else:
            start = done = top
        line = min(bisect_right(lines, start), len(lines) - 1)
        yield Position(line, start - offset(line) + 1, start, done)


def unread_lines(draft: str, positions: Iterable[Position], left_out: Sequence[LeftOut]) -> Iterator[LeftOut]:
    """Yields each line with a letter or digit that is neither in a claim's place nor already listed."""
    checked = {one.line + n for one in positions for n in range(draft.count("\n", one.start, one.end) + 1)}
    listed: dict[int, set[str]] = defaultdict(set)
    for part in left_out:
        listed[part.line].update(_WORD.findall(part.text))
    # What is listed may run on for many lines.
    running: set[str] = set()
    for number, line in enumerate(draft.split("\n"), 1):
        running = listed.get(number, running)
        if number not in checked and number not in listed and not running.issuperset(_WORD.findall(line)):
            yield LeftOut(number, "markup", one_line(line))


def _blank(markup: re.Match[str], filler: str = "\0") -> str:
    """A sentence runs on over the default filler, so that it keeps its closing link or mark."""
    return re.sub(r"[^\n]", filler, markup[0])


def _matched(own: list[str], ahead: list[str], written: list[str]) -> Sequence[int]:
    """The places of its words among those written. The claims that follow keep it off their words."""
    if written[: len(own)] == own:
        return range(len(own))
    runs = SequenceMatcher(None, own + ahead, written, autojunk=False).get_matching_blocks()
    return [run.b + n for run in runs for n in range(run.size) if run.a + n < len(own)]
