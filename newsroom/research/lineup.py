"""From ranked dossiers to those worth running: each has news to lead with, and no two have the same."""

import re
from collections.abc import Callable, Sequence
from datetime import timedelta

from newsroom.language.entities import Entities
from newsroom.language.genre import FEATURE, straightness
from newsroom.language.words import terms
from newsroom.passages.candidates import Candidate
from newsroom.passages.salience import Salience, same_news
from newsroom.records import Dossier, Focus
from newsroom.stories.dossiers import merge

# Shares of the top story's score below which a story would be padding.
LEAST_NEWS = 0.07
LEAST_COMMENT = 0.2
SAME_DAY = timedelta(days=1)
_ON_THE_EVE = re.compile(r"\b(?:what to (?:watch|expect)|tonight|tomorrow|to begin|set to)\b", re.IGNORECASE)


def line_up(ranked: Sequence[Dossier], focus_of: Callable[[str], Focus], *, most: int) -> list[Dossier]:
    """In the order given. A dossier whose lead says what another's does is merged into that one."""
    best: dict[str, float] = {}
    for dossier in ranked:
        best[dossier.section] = max(best.get(dossier.section, 0.0), dossier.score)
    chosen: list[Dossier] = []
    leads: list[Candidate] = []
    last_resort: list[Dossier] = []
    for dossier in ranked:
        if len(chosen) == most:
            break
        focus, named = focus_of(dossier.section), any(article.named for article in dossier.articles)
        if chosen and not named and _is_padding(dossier, best[dossier.section]):
            continue
        salience = Salience(dossier, focus)
        if (lead := next(salience.leads(), None)) is None:
            continue
        if not named and (not salience.has_the_news(lead) or _has_happened(lead, leads)):
            last_resort.append(dossier)
        elif (twin := _twin_of(lead, leads, focus)) is not None:
            chosen[twin] = merge([chosen[twin], dossier])
        else:
            chosen.append(dossier)
            leads.append(lead)
    return chosen or last_resort[:1]


def _is_padding(dossier: Dossier, best: float) -> bool:
    is_news = any(straightness(article) >= FEATURE for article in dossier.articles)
    return not dossier.follows and dossier.score < best * (LEAST_NEWS if is_news else LEAST_COMMENT)


def _behind(lead: Candidate, other: Candidate) -> timedelta:
    own, later = lead.article.source.published, other.article.source.published
    return later.at - own.at if own and later else timedelta()


def _has_happened(lead: Candidate, leads: Sequence[Candidate]) -> bool:
    """It was written on the eve of something, and a better story is over a day newer."""
    overtaken = any(_behind(lead, other) > SAME_DAY for other in leads)
    return overtaken and _ON_THE_EVE.search(lead.article.source.title) is not None


def _twin_of(lead: Candidate, leads: Sequence[Candidate], focus: Focus) -> int | None:
    subject = set(terms(focus.subject))
    for place, other in enumerate(leads):
        if Entities.of(lead.article).differs_from(Entities.of(other.article)):
            continue
        if abs(_behind(lead, other)) <= SAME_DAY and same_news(lead.terms - subject, other.terms - subject):
            return place
    return None
