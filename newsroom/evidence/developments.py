"""Tells a development from a retelling, by setting an article's news against what is already known."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from newsroom.evidence.dates import dates, without_dates
from newsroom.evidence.figures import CLOCK, Figure, figures, same_value
from newsroom.evidence.vocabulary import EVERYDAY, WEEKDAYS
from newsroom.evidence.words import stem, terms, tokens, words

CONTEXT_CHARACTERS = 30
SAME_SENTENCE_SHARE = 0.7
NEW_SENTENCE_SHARE = 0.4

# What turns a story. The words of one line say the same thing, so one for another is a retelling.
_TURNS = """
    resigns resigned quits quit ousted sacked fired steps_down stepped_down stepping_down
    arrests arrested detained detains in_custody
    charged charges indicted indicts indictment
    convicted convicts guilty
    acquitted acquits acquittal not_guilty
    sentenced sentences jailed years_in
    dies died dead killed kills kill killing deaths death toll fatalities bodies
    injured injures injuring injuries wounded wounding hurt
    rescued rescues found_alive
    ends ended end_strike ending is_over lifted lifts resumes resumed reopens reopened restored returned_to
    agreed agrees reach_deal reaches_deal reached_deal reach_agreement reached_agreement settles settled
    accepts accepted accept accepting
    approves approved passes passed adopts adopted ratified ratifies clears cleared
    rejects rejected reject blocks blocked vetoes vetoed overturns overturned voted_down votes_down
    signed signs_bill signs_law signs_order signs_deal signs_into
    cancels cancelled canceled cancelling canceling scraps scrapped called_off calls_off call_off
    postpones postponed delays delay delayed scrubs scrubbed
    suspends suspended halts halted closes closed shuts shut bans banned grounded
    withdraws withdrew drops_out dropped_out
    wins won victory elected defeats defeated
    concedes conceded
    endorses endorsed endorsement backs
    sues sued lawsuit
    investigates investigating investigation inquiry probe probes
    strike strikes walkout walk_out walks_out walked_out
    fined fines
    recalls recalled
    bankrupt bankruptcy insolvency
    launches launch launched lifts_off lifted_off liftoff blasts_off blasted_off
    docks docked lands landed splashes_down splashed_down
    explodes exploded explosion crashes crashed collapses collapsed shot_down downed
    rules_that ruled court_ruling court_rules judge_rules court_orders judge_orders upholds upheld
    apologises apologizes apologised apologized
    denies denied
    declares declared
    appoints appointed nominates nominated
"""
_TURN_OF = {word: line.split()[0] for line in _TURNS.strip().splitlines() for word in line.split()}
# Matched against the few words before a turn: a condition reaches further than a "to" or a "not".
_NOT_YET = re.compile(
    r"\b(?:would|could|if|whether|unless|whoever)\b"
    r"|\b(?:to|will|may|might|expected|likely|be|not|no|before|until)(?: \S+)?$"
)

_YEARS_OLD = re.compile(r"(?:[ -]years?)?[ -]old\b")
_LOOKS_AHEAD = re.compile(r"\b(?:will|(?:expected|set|due|plans|scheduled) to|ahead of)\b")
_MOVED_TO = re.compile(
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
        return [figure for figure in figures(without_dates(self.text)) if _is_quantity(figure, self.text)]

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
        said = [*words(self.text), ""]
        found = set()
        for place, word in enumerate(said[:-1]):
            turn = _TURN_OF.get(f"{word}_{said[place + 1]}") or _TURN_OF.get(word)
            if turn and not _NOT_YET.search(" ".join(said[max(0, place - 5) : place])):
                found.add(turn)
        return frozenset(found)

    @cached_property
    def days(self) -> frozenset[str]:
        """The weekdays on which it says that something happened."""
        return WEEKDAYS.intersection(terms(_LOOKS_AHEAD.split(self.text)[0]))

    def around(self, figure: Figure) -> set[str]:
        near = self.text[max(0, figure.start - CONTEXT_CHARACTERS) : figure.end + CONTEXT_CHARACTERS]
        alike = {_TURN_OF[word] for word in words(near) if word in _TURN_OF}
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
                or _MOVED_TO.search(statement.text, 0, new.start)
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


def _is_quantity(figure: Figure, text: str) -> bool:
    """Not a year, a time, a rank or an age."""
    before, after = text[: figure.start], text[figure.end :]
    if _YEARS_OLD.match(after):
        return False
    if figure.value < 100 and not figure.unit and before.endswith(", ") and after.startswith(","):
        return False
    is_year = not figure.unit and 1900 <= figure.value <= 2100 and figure.end - figure.start == 4
    return not (is_year or figure.ordinal or figure.unit == CLOCK or (figure.spelled and figure.value == 1))


def _is_among(new: Figure, known: Sequence[Figure]) -> bool:
    return any(same_value(new, old) or _is_rounded(new, old) for old in known)


def _is_rounded(new: Figure, old: Figure) -> bool:
    """As "about 300" and 297 are one figure. A bare 300 after 297 is news."""
    rough = max(new, old, key=lambda figure: figure.step)
    loose = rough.hedge or rough.scale > 1 or (rough.unit and rough.step >= 1)
    gap = abs(new.value - old.value)
    reach = rough.step if rough.hedge else rough.step / 2
    return bool(loose) and new.step != old.step and gap <= min(reach, 0.1 * abs(rough.value))
