"""Turns the articles that were read into ranked stories."""

from collections.abc import Sequence
from dataclasses import replace

from newsroom.language.genre import genre_of
from newsroom.records import Article, Dossier, Focus, Window
from newsroom.stories.ranking import Ranking
from newsroom.stories.reprints import independent_outlets
from newsroom.stories.subjects import Subject


def assemble(
    articles: Sequence[Article], focus: Focus, window: Window, *, running: bool = True
) -> list[Dossier]:
    """Returns a dossier for each running story or, without `running`, each event, the most important first.

    An event that only undated pages report is left out, unless the user named one of them.
    """
    notices = {passage.source.url for article in articles for passage in article.amendments}
    reports = [article for article in articles if article.source.url not in notices]
    return list(Ranking(reports, Subject(focus.subject), window).dossiers(running=running))


def merge(dossiers: Sequence[Dossier]) -> Dossier:
    """One dossier from several about one event. The first that is news, and whole, keeps its lead article."""
    ranked = sorted(dossiers, key=lambda one: (one.kind != "news", genre_of(one.articles[0]).starts_midway))
    articles = tuple(dict.fromkeys(article for dossier in ranked for article in dossier.articles))
    return replace(
        ranked[0],
        articles=articles,
        reprints=tuple(dict.fromkeys(reprint for dossier in ranked for reprint in dossier.reprints)),
        outlets=independent_outlets(articles),
        score=max(dossier.score for dossier in ranked),
        steps=next((dossier.steps for dossier in ranked if dossier.steps), ()),
        known=tuple(dict.fromkeys(sentence for dossier in ranked for sentence in dossier.known)),
    )


def narrowed(dossier: Dossier, articles: Sequence[Article], reprints: Sequence[Article] = ()) -> Dossier:
    """The dossier with only these, ranked lower for the outlets that it loses."""
    outlets = independent_outlets(articles)
    return replace(
        dossier,
        articles=tuple(articles),
        reprints=tuple(reprints),
        outlets=outlets,
        score=dossier.score * min(1, outlets / dossier.outlets),
        kind=genre_of(articles[0]).kind,
    )
