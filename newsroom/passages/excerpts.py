"""The builtin writer: a story made of the sources' own sentences, in an order that reads as one."""

from collections import Counter
from collections.abc import Sequence, Set

from newsroom.language.asking import Asked
from newsroom.language.boilerplate import is_attributed, passes_judgement
from newsroom.language.dates import WHEN
from newsroom.language.genre import genre_of, is_report
from newsroom.language.lexicon import EVERYDAY
from newsroom.language.references import opening_terms, vague_terms
from newsroom.language.words import stem_list, terms
from newsroom.passages.candidates import Candidate, passage_of
from newsroom.passages.conflicts import differing, in_dispute
from newsroom.passages.coverage import earlier_steps, other_headlines
from newsroom.passages.direct_answers import direct_answers
from newsroom.passages.openings import headline_for, leads, tells_headline
from newsroom.passages.repeats import overlap, repeats, same_news
from newsroom.passages.salience import QUOTE_MARKS, Salience
from newsroom.records import Article, Dossier, Focus, Sentence, Story
from newsroom.text import one_line

MOST_FROM_AN_ARTICLE = 4
ANSWER_SENTENCES = 2
PARAGRAPH_WORDS = 75
# A sentence worth less than this share of the lead would be padding.
WORTH_PRINTING = 0.14
OWN_REPORT = 2
OWN_FIRST = 3
ADDED_SHARE = 0.25
# A sentence from far down another outlet's report shares this many telling words with the story's top.
CORE_TERMS = 2
CORE_SENTENCES = 3
TOP_SENTENCES = 5
_SHORTLIST = 48
_TITLES = stem_list("titles")


def story_of(dossier: Dossier, headline: str, sentences: Sequence[Sentence]) -> Story:
    """Returns the story that these sentences tell, whoever wrote them, with all that its dossier adds."""
    sources = tuple(article.source for article in (*dossier.articles, *dossier.reprints))
    cited = {passage.source.url for sentence in sentences for passage in sentence.citations}
    amendments = (
        Sentence(passage.text, (passage,), "supported", excerpt=True, opens_paragraph=True)
        for article in dossier.articles
        if article.source.url in cited
        for passage in article.amendments
    )
    return Story(
        headline,
        (*sentences, *amendments),
        sources,
        dossier.outlets,
        dossier.section,
        dossier.follows,
        before=dossier.steps[:-1],
        kind="news" if dossier.articles[0].named else dossier.kind,
        background=earlier_steps(dossier, headline),
        other_headlines=other_headlines(dossier, headline),
    )


def excerpt_story(dossier: Dossier, focus: Focus, *, words: int, avoid: Sequence[str] = ()) -> Story | None:
    """None if nothing is fit to print. `avoid` holds the sentences that the edition already has."""
    copy = _StorySoFar(words, avoid)
    lead = next(
        (one for one in leads(dossier, focus) if copy.has_room([one]) and not copy.has_said(one)), None
    )
    if lead is None:
        return None
    copy.add([lead])
    _Body(copy, dossier, focus).write()
    return story_of(dossier, headline_for(lead), copy.sentences())


def excerpt_answer(asked: Asked, articles: Sequence[Article], *, words: int) -> Story | None:
    """The passages that answer the question, or None if none surely does."""
    copy = _StorySoFar(words, ())
    copy.told.update(*(keyword.stems for keyword in asked.keywords))
    runs = direct_answers(asked, articles)
    disputed = in_dispute([run[-1] for run in runs])
    for run in runs:
        is_new = run[-1] in disputed or all(map(copy.is_new, run))
        fit = is_new and copy.has_room(run) and not any(one in copy.lines for one in run)
        # The best answer runs even with a bare surname; what follows it must read on.
        if fit and (not copy.lines or _reads_on(run, copy.lines[-1], copy.told)):
            copy.add(run)
        if len(copy.lines) >= ANSWER_SENTENCES:
            break
    return answer_story(asked.text, copy.sentences()) if copy.lines else None


def answer_story(question: str, sentences: Sequence[Sentence]) -> Story:
    """Its sources are those that it cites."""
    sources = tuple(dict.fromkeys(p.source for sentence in sentences for p in sentence.citations))
    outlets = len({source.credit or source.outlet for source in sources})
    return Story(one_line(question), tuple(sentences), sources, outlets)


class _StorySoFar:
    def __init__(self, words: int, avoid: Sequence[str]) -> None:
        self.lines: list[Candidate] = []
        self.told: set[str] = set()
        self.words_left = words
        self.taken: Counter[str] = Counter()
        self._said = [frozenset(terms(sentence)) for sentence in avoid]

    def has_room(self, run: Sequence[Candidate]) -> bool:
        wanted = Counter(one.article.source.url for one in run)
        return sum(one.words for one in run) <= self.words_left and all(
            self.taken[url] + count <= MOST_FROM_AN_ARTICLE for url, count in wanted.items()
        )

    def is_new(self, candidate: Candidate) -> bool:
        return not any(repeats(candidate.terms, said) for said in self._said)

    def has_said(self, candidate: Candidate) -> bool:
        """Stricter than not being new: a lead may recap another story, so long as it adds its own news."""
        return any(same_news(candidate.terms, said) for said in self._said)

    def add(self, run: Sequence[Candidate]) -> None:
        for candidate in run:
            self.lines.append(candidate)
            self.told |= candidate.terms
            self.words_left -= candidate.words
            self.taken[candidate.article.source.url] += 1
            self._said.append(candidate.terms)

    def sentences(self) -> tuple[Sentence, ...]:
        """A paragraph has one source, and the lead stands alone."""
        sentences = []
        length = 0
        for place, line in enumerate(self.lines):
            last = self.lines[place - 1]
            same_source = place > 0 and line.article is last.article
            joins = same_source and (line.leans or (place > 1 and length + line.words <= PARAGRAPH_WORDS))
            length = line.words + (length if joins else 0)
            sentences.append(
                Sentence(
                    line.text,
                    (passage_of([line]),),
                    "supported",
                    excerpt=True,
                    opens_paragraph=not joins,
                    runs_on=same_source and line.previous is last and last.is_whole,
                )
            )
        return tuple(sentences)


class _Body:
    """Follows the lead with whatever adds most and can be understood at that point, again and again."""

    def __init__(self, copy: _StorySoFar, dossier: Dossier, focus: Focus) -> None:
        self._copy = copy
        # The reader asked about the subject, and needs no introduction to it.
        self._subject = set(terms(focus.subject))
        copy.told |= self._subject
        salience = self._salience = Salience(dossier)
        self._loose = dossier.loose
        lead = copy.lines[0]
        top = [one for one in salience.candidates if one.article is lead.article][:CORE_SENTENCES]
        told = lead.terms.union(terms(lead.article.source.title), *(one.terms for one in top))
        self._core = told - self._subject - EVERYDAY - _TITLES
        self._allowed = {one for one in salience.candidates if not salience.is_superseded(one)}
        self._rivals: dict[Candidate, Candidate] = {}
        for one, other in differing([one for one in salience.candidates if one in self._allowed]):
            self._rivals.setdefault(one, other)
            self._rivals.setdefault(other, one)

    def write(self) -> None:
        copy, lead = self._copy, self._copy.lines[0]
        runs = [[lead, *self._other_side(lead, [])]]
        copy.add(runs[0][1:])
        floor = WORTH_PRINTING * self._salience.worth(lead)
        waiting = list(dict.fromkeys([*self._salience.ranked[:_SHORTLIST], *self._rivals]))
        while waiting := [one for one in waiting if copy.is_new(one) and one.words <= copy.words_left]:
            offers = sorted(((self._value(one), one) for one in waiting), key=lambda offer: -offer[0])
            worthy = [one for value, one in offers if value >= floor]
            if len(copy.taken) == 1:
                # A second outlet is worth more to the reader than more of the first.
                others = (one for _, one in offers if one.article.source.url not in copy.taken)
                second = [one for one in others if self._salience.worth(one, copy.told) >= floor / 3]
                second.sort(key=lambda one: one.article.source.url in self._loose)
                worthy = second + worthy if len(copy.lines) >= OWN_FIRST else worthy + second
            run = next(filter(None, map(self._run_for, worthy)), None)
            if run is None:
                break
            copy.add(run)
            runs.append(run)
        self._arrange(runs)

    def _arrange(self, runs: list[list[Candidate]]) -> None:
        """Each source in one stretch and in its own order, if every sentence can still be understood."""
        # The other side of a dispute follows the first at once, so its source goes next.
        sides_first = sorted(runs[1:], key=lambda run: run[0].article is run[-1].article)
        urls = list(dict.fromkeys(line.article.source.url for run in (runs[0], *sides_first) for line in run))
        body = sorted(runs[1:], key=lambda run: (urls.index(run[0].article.source.url), run[0].start))
        lines = [line for run in body for line in run]
        opening = self._subject.union(*(line.terms for line in runs[0]))
        if _reads_on(lines, runs[0][-1], opening):
            self._copy.lines = [*runs[0], *lines]

    def _value(self, candidate: Candidate) -> float:
        copy, last = self._copy, self._copy.lines[-1]
        value = self._salience.worth(candidate, copy.told)
        if candidate.previous is last:
            value *= 1.35
        elif candidate.article is copy.lines[0].article and candidate.start < copy.lines[0].start:
            # What came before the lead was scene-setting for it.
            value *= 0.5
        if candidate.leans and candidate.previous is not last:
            value *= 0.7
        if (opening := opening_terms(candidate.text)) and opening.isdisjoint(copy.told):
            value *= 1 if candidate.previous is last else 0.6
        # The headline's promise is kept early.
        value *= 1 + tells_headline(candidate, copy.told)
        if candidate in self._rivals:
            value *= 2
        elif any(term[0].isdigit() for term in candidate.terms & copy.told):
            value *= 0.6
        # The report that gave the lead tells the story.
        return value * (
            OWN_REPORT
            if candidate.article is copy.lines[0].article
            else genre_of(candidate.article).news ** 2
        )

    def _run_for(self, candidate: Candidate) -> list[Candidate]:
        """The sentence with whatever must run beside it, or [] if it cannot run next."""
        follows_on = candidate.previous is self._copy.lines[-1]
        run = [candidate] if follows_on else candidate.with_antecedents(2)
        if not run or not all(self._is_fit(one) and self._adds_something(one) for one in run):
            return []
        if not _reads_on(run, self._copy.lines[-1], self._copy.told):
            return []
        for one in tuple(run):
            if (rival := self._rivals.get(one)) and rival not in self._copy.lines:
                # One of two differing figures alone would pass for agreed.
                if not (other_side := self._other_side(one, run)):
                    return []
                run += other_side
        return (
            run if self._copy.has_room(run) and (self._is_a_dispute(run) or self._keeps_balance(run)) else []
        )

    def _is_a_dispute(self, run: list[Candidate]) -> bool:
        return any(one in self._rivals for one in run)

    def _keeps_balance(self, run: list[Candidate]) -> bool:
        """Other outlets add to the lead's report. Only those that are sure to tell its event may add much."""
        lines = [*self._copy.lines, *run]
        added = sum(one.article.source.url in self._loose for one in lines)
        return run[0].article is lines[0].article or added <= max(1, ADDED_SHARE * len(lines))

    def _other_side(self, candidate: Candidate, run: list[Candidate]) -> list[Candidate]:
        rival = self._rivals.get(candidate)
        side = rival.with_antecedents(2) if rival else []
        fits = all(self._is_fit(one) and one not in self._copy.lines for one in side)
        return side if fits and self._copy.has_room([*run, *side]) else []

    def _is_fit(self, candidate: Candidate) -> bool:
        return candidate in self._allowed and candidate.is_printable and not passes_judgement(candidate.text)

    def _adds_something(self, candidate: Candidate) -> bool:
        copy, lead = self._copy, self._copy.lines[0]
        if candidate in self._rivals:
            return copy.is_new(candidate)
        if candidate.article is not lead.article and not self._is_worth_borrowing(candidate):
            return False
        return copy.is_new(candidate) and len(candidate.terms - copy.told) >= 0.45 * len(candidate.terms)

    def _is_worth_borrowing(self, candidate: Candidate) -> bool:
        """From another outlet the story wants facts, not colour."""
        if candidate.text[0] in QUOTE_MARKS or not self._is_on_the_story(candidate):
            return False
        if not (candidate.place and is_report(candidate.article)) and not _states_a_fact(candidate.text):
            return False
        # Its opening tells the same news, even when it shares few of the words.
        shared = overlap(candidate.terms, self._copy.lines[0].terms)
        return candidate.place >= 2 or shared < (0.4 if candidate.place else 0.15)

    def _is_on_the_story(self, candidate: Candidate) -> bool:
        """A round-up tells this event beside others, and only its lines on this one belong here."""
        near_its_top = candidate.place < TOP_SENTENCES and candidate.article.source.url not in self._loose
        return near_its_top or candidate.leans or len(candidate.terms & self._core) >= CORE_TERMS


def _states_a_fact(text: str) -> bool:
    return is_attributed(text) or any(map(str.isdigit, text)) or WHEN.search(text) is not None


def _reads_on(lines: Sequence[Candidate], last: Candidate, told: Set[str]) -> bool:
    """Whether a reader who has just read `last`, and met the terms `told`, can follow these lines."""
    for line in lines:
        assumed = set(terms(" ".join(line.surnames)))
        if line.previous is not last:
            if line.leans:
                return False
            assumed |= vague_terms(line.text)
        if not assumed <= told:
            return False
        told, last = told | line.terms, line
    return True
