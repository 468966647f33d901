"""Tells a development from a retelling, by setting an article's news against what is already known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from newsroom.language.dates import amounts, dates, without_dates
from newsroom.language.figures import Figure, same_value
from newsroom.language.lexicon import EVERYDAY, WEEKDAYS
from newsroom.language.turns import TURN_OF, before_looking_ahead, turns_in
from newsroom.language.words import stem, terms, tokens, words

CONTEXT_CHARACTERS = 30
SAME_SENTENCE_SHARE = 0.7
NEW_SENTENCE_SHARE = 0.4


_YEARS_OLD = re.compile(r"(?:[ -]years?)?[ -]old\b")
MOVED_TO = re.compile(
    r"\b(?:(?:rises?|rose|risen|climb\w*|jump\w*|grow[sn]?|grew|falls?|fell|raise[sd]|revised|up|down) to"
    r"|now|reach(?:es|ed)|tops|hits)(?: \w+){0,2} $",
    re.IGNORECASE,
)
_NAMED_NUMBER = re.compile(r"[A-Z][\w&]*[ -]$")


@dataclass(frozen=True)
class Statement:
    """One sentence or headline, taken apart as far as is asked."""

    text: str

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(term for term in terms(self.text) if not term[0].isdigit())

    @cached_property
    def figures(self) -> list[Figure]:
        return [figure for figure in amounts(self.text) if not _is_an_age(figure, self.text)]

    @cached_property
    def dates(self) -> frozenset[tuple[int, int | None]]:
        """Months and their days. Weekdays are left out: "Monday" becomes "last Monday" with no news."""
        return frozenset((dated.month, dated.day) for dated in dates(self.text))

    @cached_property
    def undated(self) -> list[str]:
        return terms(without_dates(self.text))

    @cached_property
    def turns(self) -> frozenset[str]:
        """What it says has happened, leaving out what is only expected."""
        return turns_in(self.text)

    @cached_property
    def days(self) -> frozenset[str]:
        """The weekdays on which it says that something happened."""
        return WEEKDAYS.intersection(terms(before_looking_ahead(self.text)))

    def around(self, figure: Figure) -> set[str]:
        near = self.text[max(0, figure.start - CONTEXT_CHARACTERS) : figure.end + CONTEXT_CHARACTERS]
        alike = {TURN_OF[word] for word in words(near) if word in TURN_OF}
        # Names stand beside every figure of a story, whatever it counts.
        common = {stem(token) for token in tokens(near) if not token[0].isupper()}
        return (common & self.terms) - WEEKDAYS - EVERYDAY | alike


class Knowledge:
    """What the earlier coverage of a story said."""

    def __init__(self, sentences: Sequence[str]) -> None:
        self._said = {text: Statement(text) for text in sentences}
        self.terms = frozenset().union(*(known.terms for known in self._said.values()))

    @cached_property
    def turns(self) -> frozenset[str]:
        return frozenset().union(*(known.turns for known in self._said.values()))

    @cached_property
    def days(self) -> frozenset[str]:
        return frozenset().union(*(known.days for known in self._said.values()))

    def unknown_share(self, *statements: Statement) -> float:
        """The share of their telling words that the earlier coverage never used."""
        telling = frozenset().union(*(statement.terms for statement in statements)) - EVERYDAY
        return len(telling - self.terms) / len(telling) if telling else 0.0

    def adds(self, statement: Statement) -> bool:
        """Whether it holds anything that a reader of the earlier edition would not know."""
        return statement.text not in self._said and bool(
            self.unknown_share(statement) >= NEW_SENTENCE_SHARE
            or statement.turns - self.turns
            or any(self._new_figures(statement))
            or self.is_revised(statement)
        )

    def changes_a_figure(self, statement: Statement) -> bool:
        """Whether it gives a new value for something that was already counted."""
        return any(
            old.unit == new.unit
            and (
                (new.noun == old.noun and stem(new.noun))
                or MOVED_TO.search(statement.text, 0, new.start)
                or statement.around(new) & known.around(old)
            )
            for new in self._new_figures(statement)
            for known in self._said.values()
            for old in known.figures
        )

    def repeats_a_figure(self, statement: Statement) -> bool:
        """The surest sign of a retelling. The number in a name, as in "Falcon 9", is no such sign."""
        return any(
            (figure.unit or figure.value >= 10)
            and not _NAMED_NUMBER.search(statement.text, 1, figure.start)
            and any(_is_among(figure, known.figures) for known in self._said.values())
            for figure in statement.figures
        )

    def is_revised(self, statement: Statement) -> bool:
        """Whether it is an earlier sentence again, with another figure or date in it."""
        if statement.text in self._said:
            return False
        if statement.dates:
            moved = [
                known for known in self._said.values() if known.dates and known.undated == statement.undated
            ]
            if moved and not any(statement.dates <= known.dates for known in moved):
                return True
        if not statement.figures:
            return False
        twins = [
            known
            for known in self._said.values()
            if known.figures
            and len(known.terms & statement.terms) >= SAME_SENTENCE_SHARE * len(known.terms | statement.terms)
        ]
        before = [old for twin in twins for old in twin.figures]
        return bool(twins) and any(not _is_among(new, before) for new in statement.figures)

    def _new_figures(self, statement: Statement) -> Iterator[Figure]:
        for new in statement.figures:
            if not any(_is_among(new, known.figures) for known in self._said.values()):
                yield new


def _is_an_age(figure: Figure, text: str) -> bool:
    before, after = text[: figure.start], text[figure.end :]
    between_commas = before.endswith(", ") and after.startswith(",")
    return bool(_YEARS_OLD.match(after)) or (between_commas and figure.value < 100 and not figure.unit)


def _is_among(new: Figure, known: Sequence[Figure]) -> bool:
    return any(same_value(new, old) or _is_rounded(new, old) for old in known)


def _is_rounded(new: Figure, old: Figure) -> bool:
    """As "about 300" and 297 are one figure. A bare 300 after 297 is news."""
    rough = max(new, old, key=lambda figure: figure.step)
    loose = rough.hedge or rough.scale > 1 or (rough.unit and rough.step >= 1)
    gap = abs(new.value - old.value)
    reach = rough.step if rough.hedge else rough.step / 2
    return bool(loose) and new.step != old.step and gap <= min(reach, 0.1 * abs(rough.value))
