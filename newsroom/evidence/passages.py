"""Chooses the evidence that a model is shown: few words, each passage able to stand on its own."""

from collections import Counter
from collections.abc import Sequence

from newsroom.evidence.candidates import Candidate, passage_of
from newsroom.evidence.conflicts import differing
from newsroom.evidence.references import vague_terms
from newsroom.evidence.retrieval import answers
from newsroom.evidence.salience import Salience, repeats
from newsroom.evidence.words import terms
from newsroom.records import Article, Dossier, Focus, Passage

_MOST_CONFLICTS = 2
_WORDS_PER_CANDIDATE = 5


def select_passages(dossier: Dossier, focus: Focus, *, words: int) -> list[Passage]:
    """The news first, then both sides of any differing figure, then whatever adds most."""
    salience = Salience(dossier, focus)
    allowed = set(salience.candidates)
    chosen = _Selection(words)

    def run_for(candidate: Candidate) -> list[Candidate]:
        run = [] if candidate.previous in chosen.sentences else candidate.with_antecedents(3)
        if candidate.previous in chosen.sentences or not run:
            return [candidate] if candidate.is_evidence and not candidate.leans else []
        return run if all(one in allowed and one.is_evidence for one in run) else []

    def value(candidate: Candidate) -> float:
        worth = salience.worth(candidate, chosen.told) * salience.quality(candidate)
        unexplained = set(terms(" ".join(candidate.surnames))) | vague_terms(candidate.text)
        worth *= 1 if unexplained <= chosen.told else 0.4
        worth *= 1 if candidate.is_printable else 0.3
        return worth * 0.85 ** chosen.taken[candidate.article.source.outlet]

    for lead in salience.leads()[:1]:
        chosen.add([lead])
    for pair in differing(salience.candidates)[:_MOST_CONFLICTS]:
        sides = [run_for(one) for one in pair if one not in chosen.sentences]
        if all(sides) and chosen.has_room([one for side in sides for one in side]):
            for side in sides:
                chosen.add(side)
    waiting = salience.ranked()[: max(30, words // _WORDS_PER_CANDIDATE)]
    while waiting := [one for one in waiting if chosen.has_room([one]) and chosen.is_new([one])]:
        best = max(waiting, key=value)
        waiting.remove(best)
        if (run := run_for(best)) and chosen.has_room(run) and chosen.is_new(run):
            chosen.add(run)
    return chosen.passages


def best_passages(question: str, articles: Sequence[Article], *, words: int) -> list[Passage]:
    """Best first, or [] when nothing bears on the question."""
    chosen = _Selection(words)
    for run in answers(question, articles):
        if chosen.has_room(run) and chosen.is_new(run):
            chosen.add(run)
    return chosen.passages


class _Selection:
    def __init__(self, words: int) -> None:
        self.passages: list[Passage] = []
        self.sentences: set[Candidate] = set()
        self.told: set[str] = set()
        self.taken: Counter[str] = Counter()
        self._words_left = words

    def has_room(self, run: Sequence[Candidate]) -> bool:
        """The first passage always fits: too little evidence is better than none."""
        return not self.passages or sum(one.words for one in run) <= self._words_left

    def is_new(self, run: Sequence[Candidate]) -> bool:
        return not any(repeats(one.terms, other.terms) for one in run for other in self.sentences)

    def add(self, run: list[Candidate]) -> None:
        self.passages.append(passage_of(run))
        self.sentences.update(run)
        self.told.update(*(one.terms for one in run))
        self.taken[run[0].article.source.outlet] += 1
        self._words_left -= sum(one.words for one in run)
