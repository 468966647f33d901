"""Turns the articles that were read into ranked stories."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import log2, sqrt

from newsroom.gather.outlets import site_name
from newsroom.language.entities import Entities
from newsroom.language.genre import eventfulness, freshness, straightness
from newsroom.language.turns import looks_ahead
from newsroom.records import Article, Dossier, Focus, Window
from newsroom.stories.grouping import group
from newsroom.stories.likeness import Vector, mean, product, profile, weigh
from newsroom.stories.reprints import Original, fold, voice
from newsroom.stories.subjects import Subject, Text

SAME_OUTLET_DISCOUNT = 0.75
ECHO_DISCOUNT = 0.5
FRONT_PAGE = 8
ECHO_CHECKED = 200
FULL_CHARACTERS = 1_000


def assemble(articles: Sequence[Article], focus: Focus, window: Window) -> list[Dossier]:
    """A dossier for each event, the most important first.

    An event that only undated pages report is left out, unless the user named one of them.
    """
    subject = Subject(focus.subject)
    reports = fold(articles)
    originals = [report.article for report in reports]
    vectors, threshold = weigh([profile(article.source.title, article.text) for article in originals])
    stories: list[tuple[Dossier, Vector]] = []
    entities = [Entities.of(article) for article in originals]
    for event in group(vectors, entities, [article.source.published for article in originals], threshold):
        centre = mean([vectors[place] for place in event])
        typicality = {reports[place]: product(vectors[place], centre) for place in event}
        dossier = _dossier(typicality, subject, window)
        if may_lead(dossier.articles[0]):
            stories.append((dossier, centre))
    return _varied(stories, threshold)


def merge(dossiers: Sequence[Dossier]) -> Dossier:
    """One dossier from several about one event. The highest-ranked keeps its lead article."""
    ranked = sorted(dossiers, key=lambda dossier: -dossier.score)
    articles = tuple(dict.fromkeys(article for dossier in ranked for article in dossier.articles))
    return replace(
        ranked[0],
        articles=articles,
        reprints=tuple(dict.fromkeys(reprint for dossier in ranked for reprint in dossier.reprints)),
        outlets=_outlets(articles),
        follows=next((dossier.follows for dossier in ranked if dossier.follows), None),
        known=tuple(dict.fromkeys(sentence for dossier in ranked for sentence in dossier.known)),
    )


def narrowed(dossier: Dossier, articles: Sequence[Article], reprints: Sequence[Article]) -> Dossier:
    """The dossier with only these, and the rank that they alone would earn."""
    kept = replace(dossier, articles=tuple(articles), reprints=tuple(reprints), outlets=_outlets(articles))
    return replace(kept, score=dossier.score * _reach(kept) / _reach(dossier))


def _reach(dossier: Dossier) -> float:
    repeats = max(0, len(dossier.articles) + len(dossier.reprints) - dossier.outlets)
    return 1 + log2(dossier.outlets) + 0.1 * log2(1 + repeats)


def _outlets(articles: Sequence[Article]) -> int:
    """Articles count once if one outlet or agency wrote them, even under two names on one site."""
    by_site: dict[str, str] = {}
    voices = set()
    for article in articles:
        site = "" if article.source.credit else site_name(article.source.url)
        # A file or a numeric address says nothing of who publishes there.
        voices.add(
            by_site.setdefault(site, voice(article)) if site.replace("-", "").isalnum() else voice(article)
        )
    return len(voices)


def _dossier(typicality: dict[Original, float], subject: Subject, window: Window) -> Dossier:
    merits = {report: _merit(report.article, subject, window) for report in typicality}

    def claim_to_lead(report: Original) -> tuple[bool, bool, float]:
        article = report.article
        fullness = min(1.0, 0.5 + len(article.text) / FULL_CHARACTERS / 2)
        worth = merits[report] * fullness * sqrt(typicality[report])
        return may_lead(article), article.source.published is not None, worth

    event = sorted(typicality, key=claim_to_lead, reverse=True)
    articles = tuple(report.article for report in event)
    reprints = tuple(reprint for report in event for reprint in report.reprints)
    dossier = Dossier(articles, reprints, _outlets(articles))
    # A preview goes stale faster than a report.
    keeps = freshness(articles[0].source.published, window) if looks_ahead(dossier.headline) else 1
    return replace(dossier, score=_reach(dossier) * max(merits.values()) * keeps)


def _merit(article: Article, subject: Subject, window: Window) -> float:
    title = article.source.title
    fit = (
        1.0
        if subject.takes_everything
        else subject.fit_either(Text(title, article.text[:FULL_CHARACTERS])).score
    )
    fresh = freshness(article.source.published, window)
    return (0.3 + 0.7 * fit) * (0.3 + 0.7 * fresh) * straightness(article) * eventfulness(title)


def may_lead(article: Article) -> bool:
    return article.named or article.source.published is not None


def _varied(stories: list[tuple[Dossier, Vector]], threshold: float) -> list[Dossier]:
    """A story counts for less if it echoes a better one, or if its only outlet already has a better one."""
    stories.sort(key=lambda story: -story[0].score)
    led: Counter[str] = Counter()
    varied = []
    for place, (dossier, centre) in enumerate(stories):
        better = stories[: min(place, FRONT_PAGE)] if place < ECHO_CHECKED else []
        echo = max((product(centre, other) for _, other in better), default=0.0)
        score = dossier.score * (1 - ECHO_DISCOUNT * min(1.0, echo / threshold) ** 2)
        outlet = voice(dossier.articles[0])
        if dossier.outlets == 1:
            score *= SAME_OUTLET_DISCOUNT ** min(led[outlet], 5)
            led[outlet] += 1
        varied.append(replace(dossier, score=score))
    return sorted(varied, key=lambda dossier: -dossier.score)
