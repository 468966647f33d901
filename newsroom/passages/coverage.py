"""Chooses what stands under a story: its earlier steps, and how other outlets headlined it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from newsroom.language.genre import is_report
from newsroom.language.headlines import headline_of, plainness
from newsroom.language.words import terms
from newsroom.passages.repeats import overlap
from newsroom.records import MOST_STEPS, Article, Dossier, Source

MOST_HEADLINES = 3
# Two headlines that share this much of their terms tell one step, or are as good as one headline.
SAME_STEP = 0.5
SAME_WORDING = 0.9


def earlier_steps(dossier: Dossier, headline: str) -> tuple[Source, ...]:
    """Returns one report for each of the story's last few earlier days, oldest first.

    A step that a briefing has told under another headline is left to that briefing's own timeline.
    """
    latest = dossier.articles[0].source.published
    by_day: dict[date, list[Source]] = {}
    for source in _headlined(dossier.background):
        if source.published and not (latest and source.published.at > latest.latest):
            by_day.setdefault(source.published.local_day, []).append(source)
    steps: list[Source] = []
    for _, reports in sorted(by_day.items()):
        told = [headline, *(step.title for step in steps)]
        for report in _most_typical_first(reports):
            briefed = [step.headline for step in dossier.steps if step.headline != report.title]
            if not _is_like(report.title, [*told, *briefed], SAME_STEP):
                steps.append(report)
                break
    return tuple(steps[-MOST_STEPS:])


def other_headlines(dossier: Dossier, headline: str) -> tuple[Source, ...]:
    """Returns a few reports of the latest step, each from another outlet and in other words."""
    reports = _headlined(dossier.articles)
    outlets = {report.outlet for report in reports if report.title == headline}
    chosen: list[Source] = []
    for report in _most_typical_first(reports):
        shown = [headline, *(other.title for other in chosen)]
        if report.outlet not in outlets and not _is_like(report.title, shown, SAME_WORDING):
            chosen.append(report)
            outlets.add(report.outlet)
    return tuple(chosen[:MOST_HEADLINES])


def _headlined(articles: Sequence[Article]) -> list[Source]:
    """Returns the sources of the news reports, each with its title cleaned for print."""
    return [
        replace(article.source, title=title)
        for article in articles
        if is_report(article) and (title := headline_of(article.source, ""))
    ]


def _most_typical_first(reports: Sequence[Source]) -> list[Source]:
    said = {report: set(terms(report.title)) for report in reports}

    def standing(report: Source) -> float:
        return plainness(report.title) * sum(overlap(said[report], other) for other in said.values())

    return sorted(reports, key=standing, reverse=True)


def _is_like(headline: str, others: Sequence[str], share: float) -> bool:
    return any(overlap(set(terms(headline)), set(terms(other))) >= share for other in others)
