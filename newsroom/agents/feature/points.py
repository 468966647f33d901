"""Reads a chart maker's reply as data, and keeps only what the passages bear out."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from newsroom.agents.feature.replies import ChartReply
from newsroom.agents.feature.series import LEAST_POINTS, periods, things_counted
from newsroom.checking.points import check_point, measures_in, scales_in
from newsroom.checking.rules import check_headline, overlap
from newsroom.language.dates import WEEKDAY, amounts
from newsroom.language.figures import figures
from newsroom.language.words import terms
from newsroom.models.schemas import picked
from newsroom.records import Chart, Passage, Point
from newsroom.text import shorten

MOST_POINTS = 20
MOST_LABEL_CHARACTERS = 40
MOST_TITLE_CHARACTERS = 120
# A label may name a period or a place in other words, but may not be mostly the model's own.
LEAST_LABEL_OVERLAP = 0.5


def read_chart(said: ChartReply, passages: Sequence[Passage]) -> tuple[Chart | None, list[str]]:
    """The chart of the points that pass the rules, if there are enough, and every fault found."""
    title, unit = said.title, said.unit
    points: dict[str, Point] = {}
    faults = []
    for item in said.points[:MOST_POINTS]:
        label, value = item.label, _number(item.value)
        if not 0 < len(label) <= MOST_LABEL_CHARACTERS or value is None:
            faults.append("A point needs a short label and a number.")
            continue
        named = picked(passages, item.passage)
        # Small models forget the passage's number. The figure must still be found in one.
        offers = [Point(label, value, passage) for passage in named or passages]
        if (point := next((offer for offer in offers if not _point_fault(offer, unit)), None)) is None:
            faults.append(f"{label}: {_point_fault(offers[-1], unit)}")
        elif points.setdefault(label.casefold(), point).value != value:
            faults.append(f"{label} has two values.")
    kept, faults = tuple(points.values()), list(dict.fromkeys(faults))
    if len(kept) < LEAST_POINTS:
        return None, [*faults, f"A chart needs {LEAST_POINTS} points that the passages give."]
    if fault := _unit_fault(kept, unit) or _title_fault(title, background(kept, passages)):
        return None, [*faults, fault]
    title = title[0].upper() + title[1:] if title.split()[0].islower() else title
    return _arranged(Chart(title, unit, kept, said.kind)), faults


def background(points: Sequence[Point], passages: Sequence[Passage]) -> tuple[Passage, ...]:
    """What the points' own sources say, which is all that the title may draw on."""
    sources = {point.citation.source for point in points}
    return tuple(passage for passage in passages if passage.source in sources)


def _number(written: str) -> float | None:
    found = figures(written)
    return found[0].value / found[0].scale if len(found) == 1 else None


def _point_fault(point: Point, unit: str) -> str:
    if fault := check_point(point, unit):
        return fault
    is_a_time = periods(f"in {point.label}") or WEEKDAY.fullmatch(point.label)
    if not is_a_time and overlap(point.label, [point.citation]) < LEAST_LABEL_OVERLAP:
        return "The label is not in the passage's words."
    return ""


def _unit_fault(points: Sequence[Point], unit: str) -> str:
    """Every point must measure the same thing, and the unit must name that and nothing else."""
    scales, measures = scales_in(unit), measures_in(unit)
    names = {*terms(unit), *measures.values()}
    # "40 ships in May and 35 in June" leaves the second kind unsaid, which contradicts nothing.
    stated = [kinds for point in points if (kinds := _kinds(point, max(scales.values(), default=1)))]
    things = set(terms(unit)).difference(*map(terms, [*scales, *measures]))
    # "New flu cases" and "new flu deaths" share words, but neither is all of the other.
    other_things = not measures and any(not (things <= kinds or kinds <= things) for kinds in stated)
    if other_things or (stated and not names.intersection(*stated)):
        return "The points must all be in one unit, and the chart must name it."
    given = [*scales, *measures, *(f"{p.citation.source.title} {p.citation.text}" for p in points)]
    if len(unit) > MOST_LABEL_CHARACTERS or not set(terms(unit)) <= set(terms(" ".join(given))):
        return f"The passages do not give the unit {shorten(unit, MOST_LABEL_CHARACTERS)}."
    return ""


def _kinds(point: Point, scale: float) -> set[str]:
    """The unit that its passage gives the point's value, or else the terms for what that counts."""
    text, size = point.citation.text, abs(point.value) * scale
    same = [f for f in amounts(text) if any(math.isclose(size, abs(value)) for value in f.readings)]
    return {kind for f in same for kind in ([f.unit] if f.unit else things_counted(f, text))}


def _title_fault(title: str, passages: Sequence[Passage]) -> str:
    if not 0 < len(title) <= MOST_TITLE_CHARACTERS or overlap(title, passages) < LEAST_LABEL_OVERLAP:
        return "The title must be short, and in the passages' words."
    ruled = check_headline(title, passages)
    return f"The title: {ruled.reason}" if ruled.verdict == "unsupported" else ""


def _arranged(chart: Chart) -> Chart:
    """Years run in order. A line implies evenly spaced times, so anything else gets bars."""
    if all(point.label.isdecimal() and periods(point.label) for point in chart.points):
        points = tuple(sorted(chart.points, key=lambda point: int(point.label)))
        steps = {int(after.label) - int(before.label) for before, after in pairwise(points)}
        return replace(chart, points=points, kind=chart.kind if len(steps) == 1 else "bar")
    return (
        chart if all(periods(f"in {point.label}") for point in chart.points) else replace(chart, kind="bar")
    )
