"""Picks the one passage to show beside a sentence, and says whether it plainly contradicts it."""

from collections.abc import Callable, Sequence, Set
from itertools import pairwise

from newsroom.checking.negation import is_negated
from newsroom.checking.tables import misplaced_figures, with_units
from newsroom.language.dates import WEEKDAY, dates, weekday_of, without_dates
from newsroom.language.figures import (
    agrees,
    figures,
    without_figures,
)
from newsroom.language.lexicon import CALENDAR
from newsroom.language.names import names
from newsroom.language.wordlists import word_groups
from newsroom.language.words import stem, terms, tokens, words
from newsroom.records import Passage

# The share of a sentence's other words that a passage must have to be speaking of the same thing.
SAME_MATTER = 0.5
# An opposite or another name can turn up by chance, so they need a closer likeness.
SAME_WORDING = 0.7
LEAST_SHARED = 2
_OPPOSITES = {stem(a): stem(b) for pair in word_groups("opposites") for a, b in (pair, pair[::-1])}


def closest(text: str, passages: Sequence[Passage]) -> Passage | None:
    """A full sentence rather than a headline, other things being equal."""
    own = set(terms(text))
    return max(
        passages, key=lambda p: (len(own.intersection(terms(p.text))), p.text != p.source.title), default=None
    )


def contradiction(text: str, passages: Sequence[Passage]) -> Passage | None:
    """Returns a passage that says much the same with another figure, day or name, or the opposite sense."""
    by_text = {with_units(passage.text): passage for passage in passages}
    for _, line in misplaced_figures(with_units(text), list(by_text)):
        return by_text[line]
    matter = _matter(text)
    likeness = {passage: len(matter & _matter(passage.text)) for passage in passages}
    tests: list[tuple[Callable[[str, str], bool], float]] = [
        (_another_figure, SAME_MATTER),
        (_another_day, SAME_MATTER),
        (_opposed, SAME_WORDING),
        # "No fruit was left" may only reword "ran out of fruit".
        (_negated, 1),
        (_another_name, SAME_WORDING),
    ]
    for differs, share in tests:
        least = max(min(LEAST_SHARED, len(matter)), share * len(matter), 1)
        alike = sorted((p for p in passages if likeness[p] >= least), key=lambda p: -likeness[p])
        # Where one of them agrees on this point, the sentence failed for another reason.
        witnesses = passages if differs is _another_day else alike
        if alike and differs(text, " ".join(passage.text for passage in witnesses)):
            return next((passage for passage in alike if differs(text, passage.text)), None)
    return None


def _matter(text: str) -> set[str]:
    """What it speaks of, whatever its figures and days. Opposites count as one word."""
    found = terms(" ".join(word for word in words(without_figures(text)) if word not in CALENDAR))
    return {min(term, _OPPOSITES.get(term, term)) for term in found}


def _another_figure(text: str, passage: str) -> bool:
    said, given = (figures(without_dates(one)) for one in (text, passage))

    spare = [other for other in given if not any(agrees(own, other) for own in said)]
    return any(
        own.unit == other.unit
        and own.is_year == other.is_year
        and (own.unit or own.is_year or not (own.noun and other.noun) or stem(own.noun) == stem(other.noun))
        for own in said
        if not any(agrees(own, other) for other in given)
        for other in spare
    )


def _another_day(text: str, passage: str) -> bool:
    def weekdays(one: str) -> set[object]:
        return set(map(weekday_of, WEEKDAY.finditer(one)))

    def months(one: str) -> set[object]:
        return {found.month for found in dates(one)}

    def days(one: str) -> set[object]:
        return {(found.month, found.day) for found in dates(one) if found.day}

    return any(_exchanged(read(text), read(passage)) for read in (weekdays, months, days))


def _opposed(text: str, passage: str) -> bool:
    said, given = set(terms(text)), set(terms(passage))
    return any(_OPPOSITES.get(term) in given - said for term in said - given)


def _negated(text: str, passage: str) -> bool:
    differing = _denied(text) ^ _denied(passage)
    return not differing.isdisjoint(set(terms(text)).intersection(terms(passage)))


def _denied(text: str) -> set[str]:
    """The first content word after each "not"."""
    said = words(text)
    nots = (place for place, word in enumerate(said) if is_negated([word]))
    return {term for place in nots for term in terms(" ".join(said[place + 1 : place + 4]))[:1]}


def _another_name(text: str, passage: str) -> bool:
    """Half of a full name differs, as with a wrong surname after the right first name."""

    def beside(one: str, other: str) -> set[tuple[int, str]]:
        said, new = tokens(one), set(names(one)).difference(tokens(other))
        pairs = [(a, b) for a, b in pairwise(said) if a.istitle() and b.istitle() and stem(a) and stem(b)]
        return {(0, a) for a, b in pairs if b in new} | {(1, b) for a, b in pairs if a in new}

    return not beside(text, passage).isdisjoint(beside(passage, text))


def _exchanged(said: Set[object], given: Set[object]) -> bool:
    return bool(said - given and given - said)
