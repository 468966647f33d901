"""Finds, in a sentence, the words that are of the kind that a question asks for."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import TypeAlias

from newsroom.language.asking import AnswerKind, Asked, is_past, region_of, root_of
from newsroom.language.dates import WEEKDAY, dates, without_dates
from newsroom.language.figures import CLOCK, Figure, figures
from newsroom.language.lexicon import CALENDAR, SPEECH_VERBS
from newsroom.language.names import find_names, names
from newsroom.language.numerals import MONEY
from newsroom.language.wordlists import any_of, word_list
from newsroom.language.words import stem_list, tokens

Span: TypeAlias = tuple[int, int]
Finder: TypeAlias = Callable[[str, Asked], Iterator[Span]]

_REGIONS = word_list("subjects_regions")
_NOT_PERSONS = word_list("references_not_surnames") | {"AI"}
_ABOUT_MONEY = stem_list("asking_money")
_ANYONE = stem_list("asking_anyone")
_TIME_UNITS = frozenset({"seconds", "minutes", "hours", "days", "weeks", "months", "years", "decades"})
_NAMED_TIME = re.compile(
    r"\b(?:(?:next|last|this) (?:week(?:end)?|month|year|spring|summer|autumn|fall|winter)"
    r"|tomorrow|tonight|today|yesterday|\w+ (?:days|weeks|months|years) ago)\b"
)
_AFTER_SPEECH = re.compile(rf"\b(?:{any_of(SPEECH_VERBS)}|told \w+)(?: on| late| early)? $")
_BEFORE_A_PLACE = re.compile(r"\b(?:in|at|near|off|outside) (?:the )?(?:[a-z]+ (?:city of )?)?$")
_TALLY = re.compile(r"\b\d{1,3}(?:[-–:]| to |-to-| votes to )\d{1,3}\b(?![-–]| ?%| percent)|\bunanimous")
_AGE = re.compile(
    r"\b\d{1,3}[- ]years?[- ]old|(?<=[a-z], )\d{1,3}(?=, )"
    r"|\b(?:aged?|age of|was|turned) \d{1,3}\b(?![,.]\d|%| p)"
)
# "Since 1994" and "after Monday" tell when, not why.
_CAUSE = re.compile(
    rf"\b(?i:{any_of(word_list('asking_causes') | word_list('asking_weak_causes'))}|for(?= \w+ing\b)|as)\b"
    rf"(?! (?:\d{{4}}|(?i:{any_of(CALENDAR)}))\b(?!['’]s))"
)
_THE_WORLD = re.compile(r"\b(?:worldwide|globally|the world)\b")
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_BODY = re.compile(rf"\b(?:{any_of(word_list('asking_bodies'))})\b")
_ROLES = any_of(word_list("titles") | word_list("references_persons") | word_list("asking_roles"))


def spans_in(text: str, asked: Asked) -> list[Span] | None:
    """Returns where the text has something of the kind asked for, or None if any statement would do."""
    if asked.kind not in _FINDERS or (asked.kind == "thing" and not asked.noun):
        return None
    return list(_FINDERS[asked.kind](text, asked))


@lru_cache(maxsize=8)
def settings_in(text: str) -> dict[str, dict[int, str]]:
    """Returns the regions, weekdays, months and years that the text names, each by where it starts."""
    named = {name.start: " ".join(name.words).lower().replace(".", "") for name in find_names(text)}
    regions = {start: name for start, name in named.items() if name in _REGIONS}
    settings = {
        "region": regions | {world.start(): "world" for world in _THE_WORLD.finditer(text)},
        "day": {day.start(): day[1].lower() for day in WEEKDAY.finditer(text)},
        "month": {date.start: str(date.month) for date in dates(text)},
        "year": {year.start(): year[0] for year in _YEAR.finditer(text)},
    }
    return {sort: found for sort, found in settings.items() if found}


def _new_names(text: str, asked: Asked) -> Iterator[Span]:
    """Finds the names that the question does not have."""
    role = None if asked.verb else asked.subject
    known = frozenset().union(*(one.stems for one in asked.keywords if one.is_name and one != role))
    for name in find_names(text):
        words = [word for word in name.words if word not in _NOT_PERSONS and len(word) > 1]
        is_a_party_tag = re.search(r"\b[RDI](?:-|\., )$", text[: name.start])
        only_opens = name.start == 0 and len(words) == 1 and not names(words[0])
        # "Storm Ida" answers "Which storm…", but "Storm" does not.
        roots = set(map(root_of, words))
        if roots - asked.roots and not (is_a_party_tag or only_opens or roots & known):
            yield name.start, name.start + len(" ".join(name.words))


def _is_a_region(name: str) -> bool:
    return name.lower().replace(".", "") in _REGIONS


def _names(text: str, asked: Asked) -> Iterator[Span]:
    for start, end in _new_names(text, asked):
        # A country may do things, but "Kenyan" is no one, and no country is the mayor.
        may_be_a_country = asked.verb and _is_a_region(text[start:end])
        is_a_people = region_of(text[start:end]) and not may_be_a_country
        is_a_place = is_a_people or text.endswith((" in ", " at "), 0, start)
        if not (is_a_place or text.startswith(("'s", "’s", "-"), end)):
            yield start, end
    if asked.verb and not asked.noun:
        # Some go by no name: the council, the police.
        yield from (body.span() for body in _BODY.finditer(text) if body[0] not in asked.text)


def _places(text: str, asked: Asked) -> Iterator[Span]:
    for start, end in _new_names(text, asked):
        if _is_a_region(text[start:end]) if asked.noun else _BEFORE_A_PLACE.search(text[:start]):
            yield start, end


def _quantities(text: str, asked: Asked) -> Iterator[Figure]:
    """Finds the figures that count or measure, other than the question's own, ages and parts of names."""
    for figure in figures(without_dates(text)):
        is_in_a_name = re.search(r"[^\W\d]-?$", text[: figure.start], re.ASCII)
        is_an_age = _AGE.match(text, figure.start) and figure.unit in ("", "years")
        is_given = text[figure.start : figure.end] in tokens(asked.text)
        if figure.is_amount and not (is_in_a_name or is_an_age or is_given):
            yield figure


def _counts(text: str, asked: Asked) -> Iterator[Span]:
    counted = asked.noun.stems | asked.noun.kin if asked.noun else frozenset()
    if asked.keywords and not asked.verb:
        # In other languages we cannot tell the noun from the verb, but it comes first.
        counted |= asked.keywords[0].stems if re.match(r"(?!how|wh)", asked.text, re.I) else frozenset()
    for figure in _quantities(text, asked):
        after = re.split(r"[,;] |\d| (?:in|on|to|for|and|as|at|with) ", text[figure.end :])[0]
        following = [root_of(word) for word in [figure.unit, *tokens(after)[:4]]]
        before = map(root_of, tokens(text[: figure.start])[-8:])
        # "The toll rose to 61" and "61 died" name nothing after the figure.
        is_bare = not figure.unit and (root_of(figure.noun) in {"", *asked.roots} or is_past(figure.noun))
        is_of_anyone = not counted or not counted.isdisjoint(_ANYONE)
        if figure.unit not in {"%", *MONEY} and (
            not counted.isdisjoint(following)
            or (is_of_anyone and (is_bare or not _ANYONE.isdisjoint(following)))
            or (is_bare and not counted.isdisjoint(before))
        ):
            yield figure.start, figure.end


def _amounts(text: str, asked: Asked) -> Iterator[Span]:
    wants_money = any(
        not _ABOUT_MONEY.isdisjoint(part.stems) for part in (asked.verb, asked.noun, asked.subject) if part
    )
    for figure in _quantities(text, asked):
        measures = figure.unit or (figure.scale > 1 and not root_of(figure.noun)) or "point" in figure.noun
        if figure.unit in MONEY if wants_money else measures and figure.unit not in _TIME_UNITS:
            yield figure.start, figure.end
    yield from (match.span() for match in re.finditer(r"\b(?:half|quarter)[- ][\w -]{0,16}point", text))


def _sizes(text: str, asked: Asked) -> Iterator[Span]:
    for figure in _quantities(text, asked):
        if figure.unit not in {"", "%", *MONEY, *_TIME_UNITS}:
            yield figure.start, figure.end


def _durations(text: str, asked: Asked) -> Iterator[Span]:
    for figure in _quantities(text, asked):
        says_when = text.startswith((" ago", " after", " before", " later", " earlier"), figure.end)
        # A "nine-day strike" says how long the strike was, but a "four-year low" does not.
        following = {root_of(word) for word in tokens(text[figure.end :])[:3]}
        is_anothers = "-" in text[figure.start : figure.end] and following.isdisjoint(asked.roots)
        if figure.unit in _TIME_UNITS and not (says_when or is_anothers):
            yield figure.start, figure.end
    yield from (
        match.span() for match in re.finditer(r"\b(?:until|through) (?:the end of |mid-)?[A-Z\d]\w+", text)
    )
    if asked.verb is None:
        # "How long is the wall?"
        yield from _sizes(text, asked)


def _times(text: str, asked: Asked) -> Iterator[Span]:
    found = [(date.start, date.end) for date in dates(text)]
    found += [match.span() for pattern in (WEEKDAY, _NAMED_TIME) for match in pattern.finditer(text)]
    found += [
        (one.start, one.end) for one in figures(without_dates(text)) if one.is_year or one.unit == CLOCK
    ]
    for start, end in found:
        # "Lee said on Monday" dates the remark and not its subject.
        is_a_label = text[start:end].isdigit() and text.endswith(("the ", "his ", "her "), 0, start)
        if not (text[start:end] in asked.text or is_a_label or _AFTER_SPEECH.search(text[:start])):
            yield start, end


def _things(text: str, asked: Asked) -> Iterator[Span]:
    return (span for span in _new_names(text, asked) if not region_of(text[slice(*span)]))


def _descriptions(text: str, asked: Asked) -> Iterator[Span]:
    """Finds "Lee, the mayor", "Lee is a" and "mayor Ann Lee"."""
    for keyword in (keyword for keyword in asked.keywords if keyword.is_name):
        name = re.escape(keyword.text)
        described = rf"{name}(?:, (?:an?|the|who|one)| (?:is|was) (?:an?|the))\b|\b(?i:{_ROLES})\.?,? {name}"
        yield from (match.span() for match in re.finditer(described, text))


def _matching(pattern: re.Pattern[str]) -> Finder:
    return lambda text, _: (match.span() for match in pattern.finditer(text))


_FINDERS: dict[AnswerKind, Finder] = {
    "name": _names,
    "place": _places,
    "count": _counts,
    "amount": _amounts,
    "size": _sizes,
    "vote": _matching(_TALLY),
    "duration": _durations,
    "age": _matching(_AGE),
    "time": _times,
    "thing": _things,
    "reason": _matching(_CAUSE),
    "manner": _matching(re.compile(rf"\b(?:{any_of(word_list('asking_means'))})\b")),
    "description": _descriptions,
}
