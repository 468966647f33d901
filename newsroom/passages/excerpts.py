"""The builtin writer: a story made of the sources' own sentences, in an order that reads as one."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace

from newsroom.language.asking import Asked
from newsroom.language.boilerplate import is_attributed, passes_judgement
from newsroom.language.lexicon import EVERYDAY
from newsroom.language.references import vague_terms
from newsroom.language.words import stem_list, terms
from newsroom.passages.candidates import QUOTE_MARKS, Candidate, passage_of
from newsroom.passages.conflicts import differing, in_dispute
from newsroom.passages.coverage import earlier_steps, other_headlines
from newsroom.passages.direct_answers import direct_answers
from newsroom.passages.openings import headline_for, leads
from newsroom.passages.repeats import overlap, repeats, same_news
from newsroom.passages.salience import Salience
from newsroom.records import Article, Dossier, Focus, Sentence, Story
from newsroom.text import one_line

MOST_FROM_AN_ARTICLE = 4
ANSWER_SENTENCES = 2
PARAGRAPH_WORDS = 75
# The lead's report gives this many sentences before others have their turn, from those just after the lead.
OWN_FIRST = 3
NEARBY = 4
# Each further outlet needs this many words of the story's length.
WORDS_PER_OUTLET = 120
# At least this share of a sentence's terms must be new to the story.
FRESH_SHARE = 0.45
SCRAP_WORDS = 9
RAMBLE_WORDS = 55
# Another outlet's sentence is from its very top, names its source, or shares telling words with the lead.
CORE_TERMS = 2
TOP_SENTENCES = 3
BORROWING_DEPTH = 8
# It tells the lead again if it shares this much with it.
RETELLS = 0.4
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
        # What a model adds to a story's lead may be its aftermath, or another side's claim.
        other_headlines=() if dossier.vouched else other_headlines(dossier, headline),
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
    first, *rest = copy.sentences()
    # The lead stands alone, even where the next sentence leans on it.
    rest[:1] = [replace(second, opens_paragraph=True) for second in rest[:1]]
    return story_of(dossier, headline_for(lead), (first, *rest))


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
        self.most_borrowed = max(1, words // WORDS_PER_OUTLET)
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
        """Returns them in paragraphs, each from one source."""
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
    """Follows the lead with what its own report says next, and then with a fact or two that others add."""

    def __init__(self, copy: _StorySoFar, dossier: Dossier, focus: Focus) -> None:
        self._copy = copy
        self._lead = lead = copy.lines[0]
        # The reader asked about the subject, and needs no introduction to it.
        subject = set(terms(focus.subject))
        copy.told |= subject
        headlined = set(terms(lead.article.source.title))
        self._core = (lead.terms | headlined) - subject - EVERYDAY - _TITLES
        self._promised = {term for term in headlined if term[0].isdigit()}
        """The headline's figures, which the story should give."""
        salience = Salience(dossier)
        self._ranked = [one for one in salience.ranked if not salience.is_superseded(one)]
        self._allowed = set(self._ranked)
        self._rivals: dict[Candidate, Candidate] = {}
        for one, other in differing([one for one in salience.candidates if one in self._allowed]):
            self._rivals.setdefault(one, other)
            self._rivals.setdefault(other, one)

    def write(self) -> None:
        copy, lead = self._copy, self._lead
        copy.add(self._other_side(lead, []))
        own = [one for one in self._ranked if one.article is lead.article and one.start > lead.start]
        own.sort(key=lambda one: one.start)
        borrowed = list(filter(self._is_worth_borrowing, self._ranked))
        for one in own:
            has_its_turn = one.place - lead.place <= NEARBY and not (
                borrowed and len(copy.lines) >= OWN_FIRST
            )
            is_due = one in self._rivals or not one.terms.isdisjoint(self._promised - copy.told)
            if (has_its_turn and _has_substance(one)) or is_due:
                copy.add(self._run_for(one))
        # A story looks further, and takes less, so as not to be its lead alone.
        for one in own:
            if len(copy.lines) == 1:
                copy.add(self._run_for(one))
        for one in borrowed:
            if one.article.source.url not in copy.taken and len(copy.taken) <= copy.most_borrowed:
                copy.add(self._run_for(one))

    def _run_for(self, candidate: Candidate) -> list[Candidate]:
        """Returns the sentence with whatever must run beside it, or [] if it cannot run next."""
        copy, last = self._copy, self._copy.lines[-1]
        run = [candidate] if candidate.previous is last else candidate.with_antecedents(2)
        if not all(self._is_fit(one) and self._adds_something(one) for one in run):
            return []
        if not _reads_on(run, last, copy.told):
            return []
        for one in tuple(run):
            if (rival := self._rivals.get(one)) and rival not in copy.lines:
                # One of two differing figures alone would pass for agreed.
                if not (other_side := self._other_side(one, run)):
                    return []
                run += other_side
        return run if copy.has_room(run) else []

    def _other_side(self, candidate: Candidate, run: list[Candidate]) -> list[Candidate]:
        rival = self._rivals.get(candidate)
        side = rival.with_antecedents(2) if rival else []
        fits = all(self._is_fit(one) and one not in self._copy.lines for one in side)
        return side if fits and self._copy.has_room([*run, *side]) else []

    def _is_fit(self, candidate: Candidate) -> bool:
        return candidate in self._allowed and candidate.is_printable and not passes_judgement(candidate.text)

    def _adds_something(self, candidate: Candidate) -> bool:
        is_fresh = len(candidate.terms - self._copy.told) >= FRESH_SHARE * len(candidate.terms)
        return self._copy.is_new(candidate) and (is_fresh or candidate in self._rivals)

    def _is_worth_borrowing(self, candidate: Candidate) -> bool:
        """From another outlet the story wants a fact on its own event, not colour or its lead again."""
        is_own = candidate.article.source.outlet == self._lead.article.source.outlet
        if (
            candidate.article is self._lead.article
            or (is_own and not candidate.article.named)
            or candidate.leans
            or candidate.text[0] in QUOTE_MARKS
        ):
            return False
        is_on_the_story = (
            candidate.place < TOP_SENTENCES
            or is_attributed(candidate.text)
            or len(candidate.terms & self._core) >= CORE_TERMS
        )
        # An opening tells the same news, even when it shares few of the words.
        retells = candidate.place == 0 or overlap(candidate.terms, self._lead.terms) >= RETELLS
        return (
            is_on_the_story
            and candidate.place < BORROWING_DEPTH
            and _has_substance(candidate)
            and not retells
        )


def _has_substance(candidate: Candidate) -> bool:
    """Tells whether it is neither a scrap nor a ramble. A figure or a listed change may be short."""
    is_a_fact = candidate.article.lists_changes or any(map(str.isdigit, candidate.text))
    return (is_a_fact or candidate.words >= SCRAP_WORDS) and candidate.words <= RAMBLE_WORDS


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
