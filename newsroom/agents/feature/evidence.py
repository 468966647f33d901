"""Cuts whole articles into the passages that a feature can use, and says how good each one is."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property, lru_cache
from itertools import islice, takewhile

from newsroom.language.boilerplate import is_personal, passes_judgement
from newsroom.language.dates import relative_day
from newsroom.language.genre import is_report
from newsroom.language.turns import is_provisional, is_unsettled
from newsroom.passages.candidates import Candidate, candidates_in, passage_of
from newsroom.passages.salience import quality
from newsroom.records import Article, Passage

# A story is told from the top of a report. Causes, effects and background lie further down.
SENTENCES_READ = 80
LONGEST_RUN = 3
CURRENT_FOR = timedelta(days=1)
HALF_WORTH_AFTER = timedelta(days=14)
STALE = 0.3
COMMENT = 0.6


@dataclass(eq=False)
class Evidence:
    """A sentence that stands on its own, and those that lean on it. No two share a sentence."""

    run: list[Candidate]

    @property
    def article(self) -> Article:
        return self.run[0].article

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset[str]().union(*(sentence.terms for sentence in self.run))

    @cached_property
    def passage(self) -> Passage | None:
        """None for a caption, a plug, a fragment or its writer's own opinion."""
        sound = list(takewhile(_is_sound, self.run)) if self.run[0].is_printable else []
        return passage_of(sound) if sound else None

    def worth(self, now: datetime) -> float:
        """Up to 1, for a plain fact from a new report. 0 for what must not be used."""
        if self.passage is None:
            return 0
        published, first = self.article.source.published, self.run[0]
        age = max(now - published.latest, timedelta()) if published else HALF_WORTH_AFTER
        worth = quality(first) / (1 + age / HALF_WORTH_AFTER) * (1 if is_report(self.article) else COMMENT)
        if published is None or age < CURRENT_FOR:
            return worth
        text = self.passage.text
        if not is_report(self.article) and (relative_day(text) or is_unsettled(text)):
            return 0
        # A report's opening tells what happened, whatever it goes on to expect.
        if first.place == 0:
            return worth
        return 0 if is_provisional(text) else worth * STALE if is_unsettled(text) else worth


@lru_cache(maxsize=256)
def evidence_in(article: Article) -> list[Evidence]:
    return list(map(Evidence, _runs(article)))


def _runs(article: Article) -> Iterator[list[Candidate]]:
    run: list[Candidate] = []
    for sentence in islice(candidates_in(article), SENTENCES_READ):
        if not sentence.leans:
            yield from [run] if run else []
            run = [sentence]
        elif run and sentence.previous is run[-1] and len(run) < LONGEST_RUN:
            run.append(sentence)
    yield from [run] if run else []


def _is_sound(sentence: Candidate) -> bool:
    if not sentence.is_evidence or is_personal(sentence.text, may_say_we=sentence.article.named):
        return False
    return is_report(sentence.article) or not passes_judgement(sentence.text)
