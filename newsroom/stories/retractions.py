"""Finds what a briefing has told that its sources have since changed, corrected or withdrawn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from newsroom.gather.addresses import without_fragment
from newsroom.gather.outlets import page_key
from newsroom.language.edits import changed_figures, changes_a_word
from newsroom.language.headlines import headline_of
from newsroom.language.lexicon import EVERYDAY
from newsroom.language.notices import notice_in
from newsroom.language.sentences import split_sentences
from newsroom.language.turns import event_day, is_provisional, turns_in
from newsroom.language.words import terms
from newsroom.publish.labels import Labels
from newsroom.records import Article, Correction, Dossier, Passage, Sentence, Source, Story, Told
from newsroom.stories.corrections import (
    KEPT_SHARE,
    MOST_NOTE_SENTENCES,
    SHARED_TERMS,
    corrective_sentences,
    edits_between,
    originals_of,
    retitled,
)
from newsroom.stories.developments import MOVED_TO

WATCHED_FOR = timedelta(days=7)
MOST_WATCHED = 40
_COUNTS_THAT_GROW = turns_in("killed injured")


@dataclass(frozen=True)
class _Telling:
    """One source of a story that ran."""

    story: Told
    cited: Article
    """The source, with only the sentences that were cited from it."""
    since: frozenset[str]
    """The sentences and addresses that this and later editions have had before them."""


def watched_pages(told: Sequence[Told], now: datetime) -> list[Source]:
    """Returns the web pages that the latest editions cited, which are read again in case they changed."""
    recent = (story for story in reversed(told) if now - story.earlier.at <= WATCHED_FOR)
    sources = {passage.source.url: passage.source for story in recent for passage in story.cited}
    return [one for url, one in sources.items() if url.startswith("http") and "***" not in url][:MOST_WATCHED]


def retractions(told: Sequence[Told], articles: Sequence[Article]) -> list[tuple[Dossier, Story]]:
    """Returns a correction for each told story that needs one. A page that has gone is an empty article."""
    tellings = list(_tellings(told))
    by_page = defaultdict(list)
    for telling in tellings:
        by_page[_address(telling.cited.source)].append(telling)
    found = []
    for article in articles:
        own = by_page.get(_address(article.source), [])
        if not own and notice_in(article.source.title, article.text):
            originals = originals_of(article, [telling.cited for telling in tellings])
            own = [one for one in tellings if one.cited in originals and article.source.url not in one.since]
        stories = (_correction(telling, article) for telling in own)
        if story := next(filter(None, stories), None):
            found.append((Dossier((article,), steps=story.timeline), story))
    # Copies of one report are corrected together.
    return list({tuple(s.text for s in story.sentences) or story: (d, story) for d, story in found}.values())


def _tellings(told: Sequence[Told]) -> Iterator[_Telling]:
    """Yields every source of every story that ran, newest first."""
    since: frozenset[str] = frozenset()
    retracted: set[str] = set()
    for story in reversed([one for one in told if one.ran]):
        since |= {*story.urls, *story.facts}
        retracted.update(story.retracted)
        for cited in _cited_by(story):
            standing = [line for line in cited.text.splitlines() if line not in retracted]
            if standing:
                yield _Telling(story, Article(cited.source, "\n".join(standing)), since)


def _cited_by(story: Told) -> list[Article]:
    by_source: defaultdict[Source, list[str]] = defaultdict(list)
    for passage in story.cited:
        by_source[passage.source] += split_sentences(passage.text)
    return [Article(source, "\n".join(sentences)) for source, sentences in by_source.items()]


def _address(source: Source) -> str:
    """A feed entry with no page has an anchor made from its text, so it is known by its title."""
    is_entry = source.private and "#" in source.url
    return f"{without_fragment(source.url)} {source.title}" if is_entry else page_key(source.url)


def _correction(telling: _Telling, article: Article) -> Story | None:
    cited, notice = telling.cited, notice_in(article.source.title, article.text)
    is_same_page = _address(article.source) == _address(cited.source)
    notes = [note for note in (notice.notes if notice else ()) if note not in telling.since]
    if not article.text or (notice and notice.withdraws):
        said = notes or ([] if is_same_page else corrective_sentences(article))
        return _story(telling, article, said, cited.text.splitlines(), withdrawn=True)
    edits = edits_between(cited.text, article.text)
    if not is_same_page:
        # Its source says that it is a correction, so any change is told, in a cited sentence or not.
        edits = edits or edits_between("\n".join(telling.story.facts), article.text)
        is_short = len(article.text) < KEPT_SHARE * sum(map(len, telling.story.facts))
        if is_short or not (edits or notes):
            notes = [one for one in corrective_sentences(article) if one not in telling.since]
    elif not notes:
        edits = [(old, new) for old, new in edits if not _has_moved_on(old, new, cited, article)]
    elif not edits:
        subject = set(terms(cited.text)) - EVERYDAY
        notes = notes if len(subject.intersection(terms(" ".join(notes)))) >= SHARED_TERMS else []
    said = list(dict.fromkeys([*(new for _, new in edits), *notes[:MOST_NOTE_SENTENCES]]))
    return _story(telling, retitled(article, cited.text), said, [old for old, _ in edits]) if said else None


def _has_moved_on(old: str, new: str, before: Article, now: Article) -> bool:
    """Whether the old sentence was true in its time: a price, a growing count, or another day's news."""
    then, published = before.source.published, now.source.published
    if then and published and then.day < published.day == event_day(new, published.day):
        return True
    figures = changed_figures(old, new)
    says_so = any(
        MOVED_TO.search(new, 0, after.start) and not MOVED_TO.search(old, 0, figure.start)
        for figure, after in figures
    )
    grew = all(after.value > figure.value for figure, after in figures) and not changes_a_word(old, new)
    return says_so or is_provisional(old) or (grew and bool(turns_in(new) & _COUNTS_THAT_GROW))


def _story(
    telling: _Telling, article: Article, said: Sequence[str], was: Sequence[str], *, withdrawn: bool = False
) -> Story:
    told, labels = telling.story, Labels(article.language or "en")
    headline = (
        headline_of(telling.cited.source, was[0]) if withdrawn else headline_of(article.source, said[0])
    )
    label = labels.say("withdrawn" if withdrawn else "correction") + labels.colon
    sentences = tuple(
        Sentence(text, (Passage(article.source, text),), "supported", excerpt=True, opens_paragraph=True)
        for text in said
    )
    return Story(
        label + headline,
        sentences,
        (article.source,),
        follows=told.earlier,
        before=told.steps,
        correction=Correction(tuple(was), withdrawn),
    )
