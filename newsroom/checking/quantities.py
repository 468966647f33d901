"""Checks the figures of a sentence: each must be in the evidence, and must count the same thing there."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from newsroom.checking.arithmetic import can_be_worked_out, is_that_share
from newsroom.checking.tables import cells_in
from newsroom.language.cache import TextCache
from newsroom.language.dates import without_dates
from newsroom.language.figures import (
    Figure,
    agrees,
    figures,
    implied_figures,
    misstates_bound,
    rounds_to,
    same_unit,
    same_value,
)
from newsroom.language.shares import shares
from newsroom.language.wordlists import any_of, spellings, word_list
from newsroom.language.words import stem, terms
from newsroom.records import Finding

MOST_COUNTED = 5
# A toll is the figure that news gets wrong most hurtfully, and it is often reworded.
_FATES = spellings("quantities_fates")
_FATE_AFTER = re.compile(
    rf"(?: (?!and |but |when |after |that |who |which )[\w'’-]+){{0,5}}? ({any_of(_FATES)})\b"
)
_FATE_BEFORE = re.compile(
    r"\b(kill(?:ed|ing|s)|injur(?:ed|ing|es)|wound(?:ed|ing)|arrested|rescued) "
    r"(?:at least |about |nearly |some |more than |over |another )?$"
)
_SINGULARS = {"people": "person", "men": "man", "women": "woman", "children": "child"}
# The digits of F-16, G7 and 401(k) are part of a name.
_NUMBERED_NAME = re.compile(
    rf"(?<![\w$])(?:{any_of(word_list('quantities_numbered_names'))}"
    r"|[A-Z][A-Za-z]*-?\d{1,3}(?:[A-Z]\w*)?|\d+(?:\([a-z]\))+)(?![\d%]|[.,]\d)"
)
_SPAN = re.compile(r"(?<=\d)['’]?s\b")
_ALREADY_KNOWN = re.compile(r"\b(?:the|these|those|all|its|their|his|her) $", re.IGNORECASE)


def figure_fault(text: str, evidence: Sequence[str]) -> str:
    """The first reason to reject or to doubt one of its figures, or ""."""
    return next((finding.reason for finding in figure_findings(text, evidence)), "")


def figure_findings(text: str, evidence: Sequence[str], *, years: Iterable[int] = ()) -> Iterator[Finding]:
    if not (claimed := _with_fates(text)):
        return
    given = [figure for passage in evidence for figure in figures_given(passage)]
    given += [Figure(year, "", 0, 0, is_year=True) for year in years]
    kept_shares = [share for share in shares(text) if any(is_that_share(share, other) for other in given)]
    for figure in claimed:
        # "13 of the 18" is a share too, but one whose figures must be exact.
        is_a_kept_share = any(
            share.start <= figure.start < share.end
            and (figure.spelled or max(one.value for one in figures(text[share.start : share.end])) <= 10)
            for share in kept_shares
        )
        if is_a_kept_share or _is_a_manner_of_speech(figure, text, given):
            continue
        if _is_a_span(figure, text) and _has_the_decade(figure, evidence):
            continue
        written = text[figure.start : figure.end]
        equal = [other for other in given if same_value(figure, other) or _is_its_size(figure, other)]
        fitting = [other for other in equal if same_unit(figure, other)]
        rounded = [other for other in given if same_unit(figure, other) and rounds_to(other, figure)]
        if not fitting and not rounded:
            yield _lacking(figure, text, evidence, given, equal)
        elif not rounded and all(misstates_bound(figure, one) and not one.spelled for one in fitting):
            # A round figure may itself stand for a little more or less.
            is_round = figure.step > figure.scale and not fitting[0].hedge
            reason = f"The passages do not say “{figure.hedge_words} {written}”."
            yield Finding("conflict" if is_round else "wrong", reason)
        elif _counts_something_else(figure, fitting or rounded, given):
            yield Finding("conflict", f"The passages give another figure than {written} for “{figure.noun}”.")
    # In a table's row, the words after a figure are the next column's.
    if not cells_in(text) and (reason := _misplaced(text, [one for one in evidence if not cells_in(one)])):
        yield Finding("conflict", reason)


def _lacking(
    figure: Figure, text: str, evidence: Sequence[str], given: Sequence[Figure], equal: Sequence[Figure]
) -> Finding:
    """Only digits that no reading of the evidence explains are certainly wrong."""
    written = text[figure.start : figure.end]
    reason = f"The passages {'give another unit for' if equal else 'do not give the figure'} {written}."
    for name in _NUMBERED_NAME.finditer(text):
        if name.start() <= figure.start < name.end() and not figure.unit:
            others = [other for passage in evidence for other in _NUMBERED_NAME.findall(passage)]
            is_renumbered = any(_letters(other) == _letters(name[0]) != "" for other in others)
            return Finding("wrong" if is_renumbered else "detail", f"The passages do not name {name[0]}.")
    # Plain counts are so many that only those of one passage may be added up.
    groups = [given] if figure.unit else map(figures_given, evidence)
    if any(can_be_worked_out(figure, group) for group in groups):
        return Finding("detail", reason)
    if not figure.spelled:
        return Finding("wrong", reason)
    # A small count is often the writer's own, of things that the passages name one by one.
    is_large = bool(figure.unit) or figure.value > MOST_COUNTED
    has_a_rival = _counted(figure) and any(_counted(other) == _counted(figure) for other in given)
    return Finding("conflict" if is_large and has_a_rival else "detail", reason)


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name)).lower()


def gives(passage: str, figure: Figure) -> bool:
    """Whether the passage has this figure in any spelling, or one that rounds to it."""
    return any(agrees(figure, other) for other in _all_figures(passage))


@TextCache
def _all_figures(text: str) -> tuple[Figure, ...]:
    return tuple(figures(text))


def _misplaced(text: str, evidence: Sequence[str]) -> str:
    """A figure before the very words that the evidence has after a different one."""
    given = [pair for passage in evidence for pair in _with_words_after(passage)]
    for figure, after in _with_words_after(text):
        alike = [other for other, its in given if its == after and other.unit == figure.unit]
        if alike and not any(same_value(figure, one) or rounds_to(one, figure) for one in alike):
            return f"The passages give another figure than {text[figure.start : figure.end]} for that."
    return ""


@TextCache
def _with_words_after(text: str) -> tuple[tuple[Figure, list[str]], ...]:
    found = [figure for figure in figures(text) if figure.is_amount and not figure.spelled]
    ends = [*(figure.start for figure in found[1:]), len(text)]
    after = (terms(text[figure.end : end])[:2] for figure, end in zip(found, ends, strict=False))
    return tuple((figure, own) for figure, own in zip(found, after, strict=True) if len(own) == 2)


@TextCache
def figures_given(text: str) -> tuple[Figure, ...]:
    """All that the text lets a writer say. The 12 of "12 May" is not among them, but a year is."""
    plain = without_dates(text)
    years = [figure for figure in figures(text) if plain[figure.start] == "~" and figure.is_year]
    # "In his 30s" and "the 1990s" give no exact figure.
    exact = [figure for figure in _with_fates(plain) if not _is_a_span(figure, plain)]
    return (*exact, *years, *implied_figures(text), *shares(plain))


def _is_a_span(figure: Figure, text: str) -> bool:
    return figure.value % 10 == 0 and _SPAN.match(text, figure.end) is not None


def _has_the_decade(span: Figure, evidence: Sequence[str]) -> bool:
    """The 1990s, or the '90s, for any year in them."""
    given = (figure for passage in evidence for figure in _all_figures(passage))
    return any(
        span.value in (one.value // 10 * 10, one.value % 100 // 10 * 10 if one.is_year else None)
        for one in given
    )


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


def _is_a_manner_of_speech(figure: Figure, text: str, given: Sequence[Figure]) -> bool:
    """As in "at first", "one driver" and "the two drivers", unless the evidence counts drivers."""
    if not figure.spelled:
        return False
    if figure.ordinal:
        return figure.value < 3 and not any(other.ordinal and other.noun == figure.noun for other in given)
    rivals = {_counted(other) for other in given if other.value > 1}
    refers_back = (
        figure.value <= MOST_COUNTED and not figure.unit and _ALREADY_KNOWN.search(text, 0, figure.start)
    )
    return bool(figure.value == 1 or refers_back) and (not _counted(figure) or _counted(figure) not in rivals)


def _counted(figure: Figure) -> str:
    return figure.unit or stem(_SINGULARS.get(figure.noun, figure.noun)) or figure.noun


def _is_its_size(claimed: Figure, given: Figure) -> bool:
    """A change of -3% is a fall of 3%, and 67% is two-thirds."""
    is_a_fall = given.value < 0 and math.isclose(claimed.value, -given.value)
    return is_a_fall or is_that_share(claimed, given)


def _counts_something_else(figure: Figure, fitting: Sequence[Figure], given: Sequence[Figure]) -> bool:
    """As "12 dead" does, where the passage has "3 dead and 12 injured"."""
    noun = stem(figure.noun)
    if not noun or figure.unit or any(stem(other.noun) in ("", noun) for other in fitting):
        return False
    if figure.noun in _FATES or any(other.noun in _FATES for other in fitting):
        return figure.noun in _FATES and all(other.noun in _FATES for other in fitting)
    # Anyone may be called people.
    return figure.noun != "people" and any(stem(other.noun) == noun and not other.unit for other in given)
