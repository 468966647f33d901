"""Checks the figures of a sentence: each must be in the evidence, and must count the same thing there."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from newsroom.language.dates import without_dates
from newsroom.language.figures import (
    Figure,
    any_of,
    figures,
    implied_figures,
    is_year,
    rounds_to,
    same_unit,
    same_value,
)
from newsroom.language.wordlists import spellings
from newsroom.language.words import stem

# A toll is the figure that news gets wrong most hurtfully, and it is often reworded.
_FATES = spellings("quantities_fates")
_FATE_AFTER = re.compile(
    rf"(?: (?!and |but |when |after |that |who |which )[\w'’-]+){{0,5}}? ({any_of(_FATES)})\b"
)
_FATE_BEFORE = re.compile(
    r"\b(kill(?:ed|ing|s)|injur(?:ed|ing|es)|wound(?:ed|ing)|arrested|rescued) "
    r"(?:at least |about |nearly |some |more than |over |another )?$"
)
_IN_A_YEAR = re.compile(r"(?: [a-z]+){0,3}? in (\d{4})\b")
_SINGULARS = {"people": "person", "men": "man", "women": "woman", "children": "child"}
_OPPOSITE_BOUNDS = {"over", "under"}


def figure_fault(text: str, evidence: Sequence[str], *, years: Iterable[int] = ()) -> str:
    given = [figure for passage in evidence for figure in figures_given(passage)]
    given += [Figure(year, "", 0, 0) for year in years]
    for figure in _with_fates(text):
        written = text[figure.start : figure.end]
        if _is_a_manner_of_speech(figure, given):
            continue
        equal = [other for other in given if same_value(figure, other) or _is_its_size(figure, other)]
        fitting = [other for other in equal if same_unit(figure, other)]
        if not fitting and not any(same_unit(figure, other) and rounds_to(other, figure) for other in given):
            return f"The passages {'give another unit for' if equal else 'do not give the figure'} {written}."
        if fitting and all({figure.hedge, other.hedge} == _OPPOSITE_BOUNDS for other in fitting):
            return f"The passages say {fitting[0].hedge} {written}, not {figure.hedge}."
        if fitting and _counts_something_else(figure, fitting, given):
            return f"The passages give another figure than {written} for “{figure.noun}”."
    return _year_fault(text, evidence)


def gives(passage: str, figure: Figure) -> bool:
    """Whether the passage has this figure in any spelling, or one that rounds to it."""
    return any(
        same_unit(figure, other) and (same_value(figure, other) or rounds_to(other, figure))
        for other in _all_figures(passage)
    )


@lru_cache(maxsize=1024)
def _all_figures(text: str) -> tuple[Figure, ...]:
    return tuple(figures(text))


def _year_fault(text: str, evidence: Sequence[str]) -> str:
    """In a series, a figure that is there may still be given to the wrong year."""
    given = [pair for passage in evidence for pair in _yearly(passage)]
    for figure, year in _yearly(text):
        years = {when for other, when in given if same_value(figure, other)}
        if years and year not in years and any(when == year for _, when in given):
            return f"The passages give {text[figure.start : figure.end]} for {min(years)}, not {year}."
    return ""


def _yearly(text: str) -> list[tuple[Figure, str]]:
    dated = ((figure, _IN_A_YEAR.match(text, figure.end)) for figure in figures(text))
    return [(figure, year[1]) for figure, year in dated if year and is_year(year[1])]


@lru_cache(maxsize=4096)
def figures_given(text: str) -> tuple[Figure, ...]:
    """All that the text lets a writer say. The 12 of "12 May" is not among them, but a year is."""
    plain = without_dates(text)
    years = [figure for figure in figures(text) if plain[figure.start] == "~" and figure.is_year]
    return (*_with_fates(plain), *years, *implied_figures(text))


def _with_fates(text: str) -> list[Figure]:
    """The figures, with "dead" or the like as the noun of those that are tolls."""
    found = figures(text)
    limits = [figure.start for figure in found[1:]] + [len(text)]
    for place, (figure, limit) in enumerate(zip(found, limits, strict=False)):
        before = _FATE_BEFORE.search(text, max(0, figure.start - 22), figure.start)
        fate = before or _FATE_AFTER.match(text, figure.end, limit)
        if fate and not figure.unit and not figure.ordinal and not figure.is_year:
            found[place] = replace(figure, noun=_FATES[fate[1]])
    return found


def _is_a_manner_of_speech(figure: Figure, given: Sequence[Figure]) -> bool:
    """As in "at first", "one of them" and "one driver", unless the evidence counts drivers."""
    if not figure.spelled:
        return False
    if figure.ordinal:
        return figure.value < 3 and not any(other.ordinal and other.noun == figure.noun for other in given)
    rivals = {_counted(other) for other in given if other.value > 1}
    return figure.value == 1 and (not _counted(figure) or _counted(figure) not in rivals)


def _counted(figure: Figure) -> str:
    return figure.unit or stem(_SINGULARS.get(figure.noun, figure.noun)) or figure.noun


def _is_its_size(claimed: Figure, given: Figure) -> bool:
    """A change of -3% is a fall of 3%, and 67% is two-thirds."""
    if given.value < 0:
        return math.isclose(claimed.value, -given.value)
    is_a_share = claimed.unit == "%" and any(f.spelled and f.value % 1 > 0 for f in (claimed, given))
    return is_a_share and abs(claimed.value - given.value) < 0.7


def _counts_something_else(figure: Figure, fitting: Sequence[Figure], given: Sequence[Figure]) -> bool:
    """As "12 dead" does, where the passage has "3 dead and 12 injured"."""
    noun = stem(figure.noun)
    if not noun or figure.unit or any(stem(other.noun) in ("", noun) for other in fitting):
        return False
    if figure.noun in _FATES or any(other.noun in _FATES for other in fitting):
        return figure.noun in _FATES and all(other.noun in _FATES for other in fitting)
    # Anyone may be called people.
    return figure.noun != "people" and any(stem(other.noun) == noun and not other.unit for other in given)
