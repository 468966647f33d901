"""Finds the sentences that bear on a question, for a model to judge: BM25, preferring the kind asked for."""

import math
from collections.abc import Sequence

from newsroom.language.asking import take_apart
from newsroom.language.figures import figures
from newsroom.language.search import TextIndex
from newsroom.language.words import stem_list, terms
from newsroom.passages.answer_spans import spans_in
from newsroom.passages.candidates import Candidate, candidates_in
from newsroom.records import Article

# The share of the question, by weight, that a sentence and its surroundings must speak to.
ENOUGH = 0.55
# A long question has words to spare.
ENOUGH_OF_A_LONG_ONE = 0.4

MOST_ANSWERS = 80
NEAR_THE_BEST = 0.5
_K1, _B = 1.2, 0.4

_ASKING = stem_list("answers_asking")


def answers(question: str, articles: Sequence[Article]) -> list[list[Candidate]]:
    """Returns runs of sentences that stand on their own, best first, down to half of the best one's score."""
    best = 0.0
    given: set[Candidate] = set()
    runs: list[list[Candidate]] = []
    for score, candidate in _scored(question, articles):
        if score < NEAR_THE_BEST * best or len(runs) == MOST_ANSWERS:
            break
        run = candidate.with_antecedents(3)
        if run and given.isdisjoint(run) and all(one.is_evidence for one in run):
            best = max(best, score)
            given.update(run)
            runs.append(run)
    return runs


def _scored(question: str, articles: Sequence[Article]) -> list[tuple[float, Candidate]]:
    asked = set(terms(question)) - _ASKING
    by_article = [list(candidates_in(article)) for article in articles]
    every = [candidate for sentences in by_article for candidate in sentences]
    if not asked or not every:
        return []
    index = TextIndex(candidate.terms & asked for candidate in every)
    weights = {term: index.weight(term) for term in asked}
    usual_length = max(1.0, sum(len(candidate.terms) for candidate in every) / len(every))
    parsed = take_apart(question)
    enough = ENOUGH if len(asked) <= 5 else ENOUGH_OF_A_LONG_ONE

    def share(found: set[str]) -> float:
        return math.fsum(weights[term] for term in found) / math.fsum(weights.values())

    scored = []
    for article, sentences in zip(articles, by_article, strict=True):
        about = asked & set(terms(article.source.title)).union(*(one.terms for one in sentences[:1]))
        for candidate in sentences:
            own = asked & candidate.terms
            if not own:
                continue
            around = (about | (asked & candidate.previous.terms if candidate.previous else set())) - own
            if share(own | around) < enough or (
                parsed.kind == "count" and not _counts(candidate.text, asked)
            ):
                continue
            length = 1 - _B + _B * len(candidate.terms) / usual_length
            score = (share(own) + 0.35 * share(around)) * (_K1 + 1) / (1 + _K1 * length)
            score *= 0.5 if spans_in(candidate.text, parsed) == [] else 1
            scored.append((score * (1 + 0.2 / (1 + candidate.place)), candidate))
    return sorted(scored, key=lambda entry: -entry[0])


def _counts(sentence: str, asked: set[str]) -> bool:
    """Says whether a figure other than a year stands beside something that the question names."""
    return any(
        asked.intersection(terms(sentence[max(0, figure.start - 20) : figure.end + 30]))
        for figure in figures(sentence)
        if not (figure.ordinal or figure.is_year or sentence.endswith("-", 0, figure.start))
    )
