"""Chooses the evidence that a model is shown: few words, each passage able to stand on its own."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

from newsroom.language.references import vague_terms
from newsroom.language.words import terms
from newsroom.passages.answers import answers
from newsroom.passages.candidates import Candidate, passage_of
from newsroom.passages.conflicts import differing, in_dispute
from newsroom.passages.openings import leads
from newsroom.passages.salience import Salience, repeats
from newsroom.records import Article, Dossier, Focus, Passage

_MOST_CONFLICTS = 2
_WORDS_PER_CANDIDATE = 5


def select_passages(dossier: Dossier, focus: Focus, *, words: int) -> list[Passage]:
    """The news first, then both sides of any differing figure, then whatever adds most."""
    salience = Salience(dossier)
    allowed = {one for one in salience.candidates if not salience.is_superseded(one)}
    chosen = _Selection(words)

    def run_for(candidate: Candidate) -> list[Candidate]:
        """What the sentence needs that is not yet chosen, or [] if it cannot be had."""
        run = [one for one in candidate.with_antecedents(3) if one not in chosen.sentences]
        return run if all(one in allowed and one.is_evidence for one in run) else []

    def value(candidate: Candidate) -> float:
        worth = salience.worth(candidate, chosen.told)
        unexplained = set(terms(" ".join(candidate.surnames))) | vague_terms(candidate.text)
        worth *= 1 if unexplained <= chosen.told else 0.4
        return worth * 0.85 ** chosen.taken[candidate.article.source.outlet]

    for lead in islice(leads(dossier, focus), 1):
        chosen.add([lead])
    for pair in differing(salience.candidates)[:_MOST_CONFLICTS]:
        sides = [run_for(one) for one in pair if one not in chosen.sentences]
        if all(sides) and chosen.has_room([one for side in sides for one in side]):
            for side in sides:
                chosen.add(side)
    shortlist = salience.ranked[: max(30, words // _WORDS_PER_CANDIDATE)]
    while shortlist:
        # Values change as the selection grows, so they are worked out again after each passage.
        offers = iter(sorted(shortlist, key=value, reverse=True))
        for run in map(run_for, offers):
            if run and chosen.has_room(run) and chosen.is_new(run):
                chosen.add(run)
                break
        shortlist = list(offers)
    return chosen.passages


def best_passages(question: str, articles: Sequence[Article], *, words: int) -> list[Passage]:
    """Best first, or [] when nothing bears on the question."""
    chosen = _Selection(words)
    runs = answers(question, articles)
    disputed = in_dispute([run[-1] for run in runs])
    for run in runs:
        if chosen.has_room(run) and (run[-1] in disputed or chosen.is_new(run)):
            chosen.add(run)
    return chosen.passages


class _Selection:
    def __init__(self, words: int) -> None:
        self._runs: list[list[Candidate]] = []
        self.sentences: set[Candidate] = set()
        self.told: set[str] = set()
        self.taken: Counter[str] = Counter()
        self._words_left = words

    @property
    def passages(self) -> list[Passage]:
        return [passage_of(run) for run in self._runs]

    def has_room(self, run: Sequence[Candidate]) -> bool:
        """The first passage always fits: too little evidence is better than none."""
        return not self._runs or sum(one.words for one in run) <= self._words_left

    def is_new(self, run: Sequence[Candidate]) -> bool:
        return not any(repeats(one.terms, other.terms) for one in run for other in self.sentences)

    def add(self, run: list[Candidate]) -> None:
        """A run that leans on the end of a chosen passage becomes part of that passage."""
        antecedent = next((one for one in self._runs if run[0].leans and one[-1] is run[0].previous), None)
        if antecedent:
            antecedent += run
        else:
            self._runs.append(list(run))
        self.sentences.update(run)
        self.told.update(*(one.terms for one in run))
        self.taken[run[0].article.source.outlet] += 1
        self._words_left -= sum(one.words for one in run)
