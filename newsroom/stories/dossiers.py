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
