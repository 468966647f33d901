"""Checks that a passage gives a chart's point."""

import re

from newsroom.checking.rules import findings
from newsroom.language.clauses import split_clauses
from newsroom.language.dates import WEEKDAY, WHEN, dates, without_dates
from newsroom.language.figures import Figure, figures, same_unit, same_value
from newsroom.language.injection import addresses_a_model
from newsroom.language.numerals import SCALES, UNITS
from newsroom.language.wordlists import any_of
from newsroom.language.words import terms
from newsroom.records import Passage, Point

_SCALE = re.compile(rf"(?<![^\W\d])({any_of(SCALES)})s?(?![^\W\d])")
_UNIT_WORD = re.compile(r"[^\W\d]+|[^\w\s]")


def scales_in(unit: str) -> dict[str, float]:
    """The words of a chart's unit such as "billion", in order, each with its size."""
    return {found[0]: SCALES[found[1]] for found in _SCALE.finditer(unit.lower())}


def measures_in(unit: str) -> dict[str, str]:
    """Its words such as "dollars", the whole first, each with the unit that a figure would have."""
    return {word: UNITS[word] for word in (unit.lower(), *_UNIT_WORD.findall(unit.lower())) if word in UNITS}


def check_point(point: Point, unit: str) -> str:
    """`unit` is the chart's, such as "%" or "$ billion", so a value of 1.2 may stand for 1.2 billion."""
    passage, text = point.citation, point.citation.text
    if addresses_a_model(text):
        return "The passage gives orders to a model, so it is no evidence."
    scale = next(iter(scales_in(unit).values()), 1)
    measure = next(iter(measures_in(unit).values()), "")
    wanted = Figure(
        point.value * scale, measure, 0, 0, other=-point.value * scale if point.value < 0 else None
    )
    given = figures(without_dates(text))
    matches = [f for f in given if same_value(wanted, f) and (not measure or same_unit(wanted, f))]
    if not matches:
        return f"The passage does not give {point.value:,.12g} {unit}".strip() + "."
    label = set(terms(point.label))
    if any(findings(point.label, [Passage(passage.source, text)], title_case=True)) or not (
        label & set(terms(text))
        or figures(point.label)
        or any(dates(f"in {point.label}"))
        or _is_its_day(point)
    ):
        return f"The passage does not mention {point.label}."
    if not any(_goes_with_label(figure, label, text) for figure in matches):
        return f"The passage gives {point.label} another value."
    return ""


def _is_its_day(point: Point) -> bool:
    """Tells whether the label is the weekday that its report opens on, in a passage that names no time."""
    passage = point.citation
    if WHEN.search(passage.text) or any(dates(passage.text)) or any(f.is_year for f in figures(passage.text)):
        return False
    named = {day[0].casefold() for line in passage.context[:1] for day in WEEKDAY.finditer(line)}
    return named == {point.label.casefold()}


def _goes_with_label(figure: Figure, label: set[str], text: str) -> bool:
    """False if the label's own clause holds a different figure of the same kind, and not this one."""
    clauses = split_clauses(text, parting_moves=True)
    fit = [len(label & set(terms(clause))) for clause in clauses]
    own = [clause for clause, shared in zip(clauses, fit, strict=True) if shared == max(fit)]
    rivals = [
        other
        for clause in own
        for other in figures(without_dates(clause))
        if other.unit in (figure.unit, "") and not set(terms(clause[other.start : other.end])) <= label
    ]
    return all(other.unit != figure.unit for other in rivals) or any(
        same_value(figure, other) or other.value * figure.scale == figure.value for other in rivals
    )
