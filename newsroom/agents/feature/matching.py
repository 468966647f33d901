"""Finds the evidence that bears on an angle, anywhere in the pages that were read."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache

from newsroom.agents.feature.evidence import Evidence, evidence_in
from newsroom.agents.feature.state import Angle
from newsroom.language.search import TextIndex
from newsroom.language.words import terms
from newsroom.records import Article, Focus

MOST_ARTICLES = 24
OPENING_CHARACTERS = 400
# One shared word is chance.
LEAST_SHARED = 2
# What each sign adds to a passage's fit. Having the angle's keywords adds up to 1.
BESIDE_THEM = 0.35
OWN_STORY = 0.5
BEST_REPORT = 0.2
NAMES_THE_SUBJECT = 0.15
ENOUGH_KEYWORDS = 3
PLACES_TO_HALVE = 6


def fits(angle: Angle, articles: Sequence[Article], focus: Focus) -> dict[Evidence, float]:
    """Only what bears on the angle, each with how well: from near 0 to about 2."""
    # Every page at hand is about the subject, so its words would match anything.
    subject = frozenset(terms(focus.subject))
    query = frozenset(terms(angle.query)) - subject
    keywords = query.union(terms(angle.keywords)) - subject
    own = {url for story in angle.stories for url in story.urls}
    best = {story.articles[0].source.url for story in angle.stories}
    index = TextIndex(_terms_of(article) & keywords for article in articles)
    nearest = [articles[place] for place, _ in index.search(keywords)[:MOST_ARTICLES]]
    stories = [article for article in articles if article.source.url in own][:MOST_ARTICLES]
    weights = {term: index.weight(term) for term in keywords if any(term in _terms_of(a) for a in nearest)}
    enough = sum(sorted(weights.values())[-ENOUGH_KEYWORDS:]) or 1.0

    def share(found: Set[str]) -> float:
        return min(1.0, sum(weights[term] for term in sorted(found)) / enough)

    fit: dict[Evidence, float] = {}
    for article in dict.fromkeys([*stories, *nearest]):
        opening = keywords.intersection(terms(f"{article.source.title} {article.text[:OPENING_CHARACTERS]}"))
        belongs = article.source.url in own or len(opening & query) > len(query) / 2
        standing = OWN_STORY * belongs + BEST_REPORT * (article.source.url in best)
        for evidence, neighbours in _with_neighbours(evidence_in(article)):
            has = keywords & evidence.terms
            near = keywords & neighbours - has
            # A report wanders as it goes on, which shows if the angle's words are well known.
            strays = bool(angle.keywords) and evidence.run[0].place >= PLACES_TO_HALVE and not (has or near)
            if (belongs and not strays) or (has and len(has | near) >= min(LEAST_SHARED, len(keywords))):
                fit[evidence] = (
                    share(has)
                    + BESIDE_THEM * share(near)
                    + NAMES_THE_SUBJECT * bool(subject & evidence.terms)
                    + standing / (1 + evidence.run[0].place / PLACES_TO_HALVE)
                )
    return fit


@lru_cache(maxsize=1024)
def _terms_of(article: Article) -> frozenset[str]:
    return frozenset(terms(f"{article.source.title} {article.text}"))


def _with_neighbours(every: Sequence[Evidence]) -> Iterator[tuple[Evidence, frozenset[str]]]:
    for place, evidence in enumerate(every):
        around = every[max(0, place - 1) : place + 2]
        yield evidence, frozenset[str]().union(*(one.terms for one in around))
