"""Turns the articles that were read into ranked stories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import log2

from newsroom.evidence.addresses import site_name
from newsroom.evidence.grouping import group
from newsroom.evidence.ranking import freshness, straightness
from newsroom.evidence.reprints import Report, fold, voice
from newsroom.evidence.subjects import Subject, Text
from newsroom.records import Article, Dossier, Focus, Window

SAME_OUTLET_DISCOUNT = 0.8


def assemble(articles: Sequence[Article], focus: Focus, window: Window) -> list[Dossier]:
    """A dossier for each event, the most important first.

    An event that only undated pages report is left out, unless the user named one of them.
    """
    subject = Subject(focus.subject)
    reports = fold(articles)
    events = [[reports[n] for n in members] for members in group([report.article for report in reports])]
    dossiers = [_dossier(event, subject, window) for event in events]
    return _varied([dossier for dossier in dossiers if _may_lead(dossier.articles[0])])


def merge(dossiers: Sequence[Dossier]) -> Dossier:
    """One dossier from several about one event. The highest-ranked keeps its lead article."""
    ranked = sorted(dossiers, key=lambda dossier: -dossier.score)
    articles = tuple(dict.fromkeys(article for dossier in ranked for article in dossier.articles))
    return replace(
        ranked[0],
        articles=articles,
        reprints=tuple(dict.fromkeys(reprint for dossier in ranked for reprint in dossier.reprints)),
        outlets=independent_outlets(articles),
        follows=next((dossier.follows for dossier in ranked if dossier.follows), None),
        known=tuple(dict.fromkeys(sentence for dossier in ranked for sentence in dossier.known)),
    )


def independent_outlets(articles: Sequence[Article]) -> int:
    """Articles count once if they share an author's outlet, or are one site's own under two names."""
    by_site: dict[str, str] = {}
    voices = set()
    for article in articles:
        site = "" if article.source.credit else site_name(article.source.url)
        is_domain = bool(site) and not any(mark in site for mark in ".:")
        voices.add(by_site.setdefault(site, voice(article)) if is_domain else voice(article))
    return len(voices)


def _dossier(event: list[Report], subject: Subject, window: Window) -> Dossier:
    merits = {report: _merit(report.article, subject, window) for report in event}
    event = sorted(
        event, key=lambda r: (not _may_lead(r.article), not r.article.source.published, -merits[r])
    )
    articles = tuple(report.article for report in event)
    reprints = tuple(reprint for report in event for reprint in report.reprints)
    outlets = independent_outlets(articles)
    reach = 1 + log2(outlets) + 0.1 * log2(1 + len(articles) - outlets + len(reprints))
    return Dossier(articles, reprints, outlets, round(reach * merits[event[0]], 4))


def _merit(article: Article, subject: Subject, window: Window) -> float:
    fit = 1.0 if subject.takes_everything else subject.fit(Text(article.source.title, article.text)).score
    return (
        (0.3 + 0.7 * fit) * straightness(article) * (0.3 + 0.7 * freshness(article.source.published, window))
    )


def _may_lead(article: Article) -> bool:
    return article.named or article.source.published is not None


def _varied(dossiers: list[Dossier]) -> list[Dossier]:
    """Each story that an outlet has to itself counts for less than its last."""
    led: Counter[str] = Counter()
    varied = []
    for dossier in sorted(dossiers, key=lambda dossier: -dossier.score):
        if dossier.outlets == 1:
            outlet = voice(dossier.articles[0])
            dossier = replace(dossier, score=dossier.score * SAME_OUTLET_DISCOUNT ** min(led[outlet], 5))
            led[outlet] += 1
        varied.append(dossier)
    return sorted(varied, key=lambda dossier: -dossier.score)
