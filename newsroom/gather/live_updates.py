"""Dates a status page or a live blog by its latest update, which is what makes it news."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from lxml.html import HtmlElement

from newsroom.gather.bylines import is_in_surroundings
from newsroom.gather.dates import REVISED, WIDEST_ZONE, WRITTEN_DATE, YEAR, read_date
from newsroom.gather.editors_notes import LONGEST_NOTE, speaks_of_an_edit
from newsroom.gather.page_lines import HOLDS_A_TEASER, SeenLine
from newsroom.language.wordlists import any_of, word_list
from newsroom.language.words import word_count
from newsroom.records import Published

LONGEST_STAMP = 80
STAMPS_READ = 3
"""From each end of the log, since it runs either way and dates are slow to read."""
STATUS_LINES = 4
HALF_A_YEAR = timedelta(days=183)

_CLOCK = r"(?<![\d:])\d\d?:\d\d(?::\d\d)?(?: ?[aApP]\.?[mM]\b\.?)?(?: ?(?:[A-Z]{3,4}\b(?:[+-]\d\d?)?|Z))?"
_DAY_IN_YEAR = r"(?:[A-Z][a-z]{2,8}\.? \d\d?|\d\d?\.? [^\W\d]{3,9})"
_DAY = rf"(?:{WRITTEN_DATE.pattern}|{_DAY_IN_YEAR})"
_STAMP = re.compile(rf"(?P<day>{_DAY})(?:\W{{1,3}}|T| \w\w )(?P<clock>{_CLOCK})")
_CLOCK_FIRST = re.compile(rf"(?P<clock>{_CLOCK})\W{{1,3}}(?:on )?(?P<day>{_DAY})")
_ANY_CLOCK = re.compile(r"\d:\d\d")
_STATUS = re.compile(rf"(?:Status: |\W)?(?:{any_of(word_list('status_words'))})(?: ?[:：\]]| [–—-] |$)", re.I)


@dataclass(frozen=True)
class Update:
    written: str
    """Its day and time, perhaps with no year."""
    paragraphs: tuple[str, ...]


def is_status_report(title: str, text: str) -> bool:
    """Tells whether a feed's entry opens as a status page's report of an incident does: "Resolved - …"."""
    opening = text.split("\n", STATUS_LINES)[:STATUS_LINES]
    return any(map(_STATUS.match, [*opening, *([title] if title.startswith("[") else [])]))


def timed_updates(lines: Sequence[SeenLine]) -> list[Update]:
    """Returns the posts of the page's log: two or more, marked up alike, each with a time and its own text.

    A byline's time has no twin, and the times of teasers and comments stand in the page's surroundings.
    """
    alike: defaultdict[tuple[str, ...], dict[int, str]] = defaultdict(dict)
    for place, line in enumerate(lines):
        if (written := _stamp(line)) and not is_in_surroundings(line.element):
            alike[tuple(box.tag for box in line.ancestors)][place] = written
    return max((_updates(stamps, lines) for stamps in alike.values() if len(stamps) > 1), key=len, default=[])


def latest_update(
    updates: Sequence[Update], text: str, language: str, near: Published | None
) -> Published | None:
    """Returns when the text last gained an update: by two or more posts in it, or by a dated one on top.

    A stamp with no year takes the one that puts it closest to `near`.
    """
    ends = [*updates[:STAMPS_READ], *updates[-STAMPS_READ:]]
    posted = {one.written for one in ends if any(line[-60:] in text for line in one.paragraphs)}
    stamps = posted if len(posted) > 1 else _update_on_top(text)
    moments = list(filter(None, (_moment(written, language, near) for written in stamps)))
    latest = max(moments, key=lambda moment: moment.at, default=None)
    # Times that are still to come make a programme of events, not a log.
    return latest if latest and latest.at < datetime.now(UTC) + WIDEST_ZONE else None


def _update_on_top(text: str) -> set[str]:
    """Returns the time in "Update, 3 March 2031: The bridge has reopened", unless it only notes an edit."""
    for line in text[:LONGEST_NOTE].splitlines()[:2]:
        label, _, news = line.partition(": ")
        if REVISED.match(label.lstrip("[(")) and len(label) < LONGEST_STAMP and not speaks_of_an_edit(news):
            if (timed := _STAMP.search(label) or _CLOCK_FIRST.search(label)) and word_count(news) > 3:
                return {f"{timed['day']} | {timed['clock']}"}
            if (day := re.search(_DAY, label)) and word_count(news) > 3:
                return {f"{day[0]} | "}
    return set()


def _stamp(line: SeenLine) -> str:
    """Returns the day and time that the line gives or opens with, unless it dates a mere revision."""
    start = line.text[:LONGEST_STAMP]
    if line.is_prose and not _ANY_CLOCK.search(start):
        return ""
    times = line.element.iter("time") if len(line.element) else ()
    marked = next((one.get("datetime", "") for one in times if _is_on(line, one)), "")
    if _ANY_CLOCK.search(marked):
        return "" if REVISED.match(start) and not line.is_prose else marked
    found = _ANY_CLOCK.search(start) and (_STAMP.search(start) or _CLOCK_FIRST.search(start))
    if not found or len(start[: found.start()].split()) > 2:
        return ""
    is_a_revision = REVISED.search(start[: found.start()]) and not line.is_prose
    return "" if is_a_revision else f"{found['day']} | {found['clock']}"


def _is_on(line: SeenLine, time: HtmlElement) -> bool:
    return " ".join(time.text_content().split()) in line.text[:LONGEST_STAMP]


def _updates(stamps: dict[int, str], lines: Sequence[SeenLine]) -> list[Update]:
    stamps_within = Counter(box for place in stamps for box in lines[place].ancestors)
    paragraphs = defaultdict(list)
    for line in lines:
        if line.is_prose:
            for box in line.ancestors:
                paragraphs[box].append(line.text)
    updates = []
    for place, written in stamps.items():
        own = [box for box in lines[place].ancestors if stamps_within[box] == 1]
        if own and HOLDS_A_TEASER(own[-1]):
            continue
        # Where posts have no element each, a time stands over its text.
        alone = not own or len(own[-1].text_content().strip()) <= LONGEST_STAMP / 2
        under = [line.text for line in lines[place : place + 2] if line.is_prose and alone]
        if text := (paragraphs[own[-1]] if own else []) or under:
            updates.append(Update(written, tuple(text)))
    return updates if len(updates) > 1 else []


def _moment(written: str, language: str, near: Published | None) -> Published | None:
    day, _, clock = written.partition(" | ")
    if re.search(YEAR, day):
        return read_date(f"{day} {clock}", language)
    if near is None:
        return None
    years = (near.at.year, near.at.year + 1, near.at.year - 1)
    moments = filter(None, (read_date(f"{day} {year} {clock}", language) for year in years))
    return next((moment for moment in moments if abs(moment.at - near.at) <= HALF_A_YEAR), None)
