"""What an article says of itself: when it first appeared, and that it was corrected, updated or withdrawn."""

import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import UTC, datetime

from newsroom.gather.dates import REVISED, WRITTEN_DATE, YEAR, day_of, read_date
from newsroom.language.wordlists import any_of, spellings, word_list
from newsroom.records import Published

LONGEST_NOTE = 1_200
WORD_END = r"(?![a-zß-ÿа-яё])"
"""Unlike `\\b`, it also holds inside a run of Chinese or Japanese."""

_MONTHS = spellings("english_months") | spellings("months")
_LINKS = word_list("note_links")
_FIRST = any_of(word_list("first_published"))
_LABELS = any_of(word_list("correction_labels"))
# A note may follow a label, such as "Editor's note:", or one other sentence.
NOTE_START = r"""[(\[*※【]?(?:[^:："“]{1,40}[:：] ?)?(?:[^."“]{1,200}\. )?"""
THIS_ARTICLE = rf"(?:an? (?:\w+ )?version of )?(?:{any_of(word_list('this_article'))})"
# Only small words and a date may come before the verb: "This story is about a book first published in
# 1998" says nothing of itself.
LINKING = rf"(?:[ ,]|(?:{any_of(_LINKS)}){WORD_END}|\d[\d./年月日년월일-]*+|[^\W\d]++ (?={YEAR})){{0,24}}?"

_APPEARED = re.compile(
    rf"{NOTE_START}{THIS_ARTICLE}(?P<before>{LINKING})"
    rf"(?:{_FIRST}|{any_of(word_list('published_verbs'))}){WORD_END}"
)
_FIRST_PUBLISHED = re.compile(
    rf"(?:.{{0,80}}[·|•:] )?\W{{0,2}}(?:article )?(?P<before>)(?:{_FIRST}){WORD_END}"
)
_MONTH_OR_YEAR = re.compile(rf"(?:(?P<month>{any_of(_MONTHS)})\.? (?:de |of )?)?(?<!\d)(?P<year>{YEAR})\b")
_UNSPACED_MONTH = re.compile(rf"(?P<year>{YEAR})[年년] ?(?:(?P<month>1[0-2]|[1-9])[月월] ?(?:\d\d?[日일])?)?")
_CORRECTED = re.compile(
    rf"\W{{0,2}}(?:{_LABELS})(?:\W{{1,3}}[^:：]{{0,30}}\d[^:：]{{0,15}}(?::\d\d[^:：]{{0,15}})?)?"
    r"(?: ?[:：】\]]|\.? [–—-]|\.) ?\D.{15}"
    rf"|{NOTE_START}(?:{any_of(word_list('earlier_version'))}"
    rf"|{THIS_ARTICLE}{LINKING}(?:{any_of(word_list('correction_verbs'))}){WORD_END})"
)
_EDIT = re.compile(rf"{THIS_ARTICLE}|{any_of(word_list('earlier_version'))}|\b(?:typo|links?|headline)\b")
_CORRECTION_HEADING = re.compile(rf"\W{{0,2}}(?:{_LABELS})(?:\W{{1,3}}.{{0,30}}\d.{{0,15}})?\W?")


def folded(text: str) -> str:
    """Returns the start of a line as the word lists spell it: in lower case, with plain apostrophes."""
    return text[:LONGEST_NOTE].lower().replace("’", "'")


def is_correction(line: str) -> bool:
    """Tells whether a line is an editor's note that corrects, updates or withdraws its article."""
    return len(line) <= LONGEST_NOTE and _CORRECTED.match(folded(line)) is not None


def speaks_of_an_edit(note: str) -> bool:
    """Tells whether a note is about its article's wording, and so brings no news."""
    return _EDIT.search(folded(note)) is not None


def heads_a_correction(line: str) -> bool:
    """Tells whether a line is only the label of such a note, perhaps with a date."""
    return _CORRECTION_HEADING.fullmatch(folded(line)) is not None


def first_published(lines: Iterable[str], language: str = "") -> Published | None:
    """Returns the day on which a note among these lines says that their article first appeared.

    A note that gives only a month or a year counts as its last day.
    """
    dated = (line[:LONGEST_NOTE] for line in lines if re.search(YEAR, line))
    return next(filter(None, (_noted_day(line, language) for line in dated)), None)


def earlier(stated: Published | None, first: Published | None) -> Published | None:
    """Returns `first` if it is plainly before `stated`. A day's difference may be only one of time zones."""
    return first if first and (not stated or (stated.day - first.day).days > 1) else stated


def _noted_day(line: str, language: str) -> Published | None:
    of_itself = _APPEARED.match(folded(line))
    if not (note := of_itself or _FIRST_PUBLISHED.match(folded(line))):
        return None
    start = note.start("before")
    rest = line[start:]
    if not (vague := _UNSPACED_MONTH.search(rest) or _MONTH_OR_YEAR.search(folded(rest))):
        return None
    date = WRITTEN_DATE.search(rest, 0, vague.end() + 6) or vague
    if not _only_names(line[note.end() : start + date.start()]):
        return None
    # "First published in 1998, the novel sold well" is a sentence of the story.
    after = re.split(r"\. |[·|•]", rest[date.end() :])[0]
    if not (of_itself or REVISED.search(after[:30]) or _only_names(after)):
        return None
    return (read_date(date[0], language) if WRITTEN_DATE.fullmatch(date[0]) else None) or _last_day(vague)


def _only_names(text: str) -> bool:
    """Tells whether the text holds no more than a place of publication, a weekday or a time."""
    words = (word.strip(",.:;()") for word in text.split())
    return not any(word.isalpha() and word.islower() and word not in _LINKS | {"am", "pm"} for word in words)


def _last_day(date: re.Match[str]) -> Published:
    year, month = int(date["year"]), int(_MONTHS.get(date["month"], date["month"] or 12))
    return day_of(datetime(year, month, monthrange(year, month)[1], tzinfo=UTC))
