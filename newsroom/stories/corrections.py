"""Lets a correction beat its original among the articles of one run."""

import re
from collections.abc import Sequence
from dataclasses import replace

from newsroom.gather.files import file_name
from newsroom.gather.outlets import outlet_key
from newsroom.language.dates import amounts
from newsroom.language.edits import changed_figures, changes_a_fact, later_version
from newsroom.language.headlines import LONGEST_HEADLINE
from newsroom.language.lexicon import CALENDAR, EVERYDAY
from newsroom.language.notices import notice_in
from newsroom.language.sentences import split_sentences
from newsroom.language.words import stem, terms, tokens, word_count
from newsroom.records import Article, Gathered, Passage, Skipped, Source
from newsroom.text import shorten

COMPARED_SENTENCES = 20
# The share of an original's sentences that a new version of it keeps, edited or not.
KEPT_SHARE = 0.6
TITLE_SHARE = 0.7
SHARED_TERMS = 2
MOST_NOTE_SENTENCES = 3
SHORTEST_SENTENCE = 4
_IN_PLACE_OF = re.compile(r"(?:, (?:and )?not|rather than|instead of|, nicht|, et non) ([^.,;]{1,40})")


def corrected(articles: Sequence[Article]) -> Gathered:
    """Returns the articles without what their sources have taken back, and a reason for each that goes."""
    kept = {article.source.url: article for article in articles}
    skipped = []

    def drop(article: Article, reason: str) -> None:
        if kept.pop(article.source.url, None):
            skipped.append(Skipped(article.source.url, reason, "unwanted", article.named))

    for later in articles:
        if not (notice := notice_in(later.source.title, later.text)):
            continue
        for original in originals_of(later, list(kept.values())):
            if notice.withdraws:
                drop(original, "withdrawn by its source")
            elif len(later.text) < KEPT_SHARE * len(original.text):
                kept[original.source.url] = _amended(original, later)
            elif notice.labelled or edits_between(original.text, later.text):
                drop(original, "replaced by a corrected version")
                if later.source.url in kept:
                    kept[later.source.url] = retitled(later, original.text)
        if notice.withdraws:
            drop(later, "withdrawn by its source")
    return Gathered(tuple(kept.values()), tuple(skipped))


def originals_of(later: Article, earlier: Sequence[Article]) -> list[Article]:
    """Returns the articles that this one corrects or withdraws, with any copies of them."""
    notice = notice_in(later.source.title, later.text)
    if notice is None:
        return []
    title, said = set(terms(notice.title)), set(terms(f"{notice.title} {_opening(later.text)}"))
    earlier = [
        one for one in earlier if _may_precede(one, later) and len(said & _top_terms(one)) >= SHARED_TERMS
    ]
    # An article's own note is about itself, and so only about copies of it elsewhere.
    stands_alone = notice.labelled or later.text.startswith(notice.notes[0])

    def is_meant(one: Article) -> bool:
        own = set(terms(one.source.title))
        if title:
            return len(own & (said if notice.labelled else title)) >= TITLE_SHARE * max(1, len(own))
        return len((said - EVERYDAY) & _top_terms(one)) > SHARED_TERMS

    meant = [one for one in earlier if stands_alone and _has_one_sender(one, later) and is_meant(one)]
    versions = [one for one in earlier if _is_a_version(one.text, later.text)]
    # A sender may write to one formula, so only the closest, and of those the latest, is the one.
    closest = max(
        meant or versions, key=lambda one: (len(said & _top_terms(one)), _moment(one)), default=None
    )
    return [one for one in earlier if closest and (one is closest or _is_a_copy(one.text, closest.text))]


def edits_between(old: str, new: str) -> list[tuple[str, str]]:
    """Returns each of the old text's sentences whose facts have changed, with its new version."""
    before, after = _sentences(old), split_sentences(new)
    added = [sentence for sentence in after if sentence not in before]
    pairs = ((one, later_version(one, added)) for one in before if one not in after)
    return [(one, other) for one, other in pairs if other and changes_a_fact(one, other)]


def corrective_sentences(notice: Article) -> list[str]:
    """Returns what a short notice has to say, without its greeting."""
    sentences = [one for one in _sentences(notice.text) if word_count(one) >= SHORTEST_SENTENCE]
    return sentences[:MOST_NOTE_SENTENCES]


def retitled(article: Article, old_text: str) -> Article:
    """Returns the article, headed by its corrected sentence if its title still has the retracted fact."""
    for old, new in edits_between(old_text, article.text):
        if _gives(article.source.title, _particulars(old) - _particulars(new)):
            return _headed_by(article, new)
    return article


def _amended(original: Article, notice: Article) -> Article:
    """Returns the original without the sentences that a short notice corrects, and with the notice's."""
    if any(passage.source == notice.source for passage in original.amendments):
        return original
    sentences, said = split_sentences(original.text), corrective_sentences(notice)
    wrong, retracted = set(), set[str]()
    for correction in said:
        own = set(terms(correction))
        retracted |= _particulars(" ".join(_IN_PLACE_OF.findall(correction)))
        closest = max(sentences, key=lambda one: len(own.intersection(terms(one))))
        if len(own.intersection(terms(closest))) >= SHARED_TERMS:
            wrong.add(closest)
            retracted |= {f"{old.value:g}" for old, _ in changed_figures(closest, correction)}
    text = original.text
    for sentence in sentences:
        if sentence in wrong or _gives(sentence, retracted):
            text = text.replace(sentence, "")
    amended = replace(
        original,
        text="\n".join(filter(None, map(str.strip, text.splitlines()))),
        amendments=(*original.amendments, *(Passage(notice.source, one) for one in said)),
    )
    return _headed_by(amended, said[0]) if said and _gives(original.source.title, retracted) else amended


def _particulars(text: str) -> set[str]:
    """Returns the text's figures, days and names, in a form that can be compared."""
    named = (word for word in tokens(text) if stem(word) and (word[0].isupper() or word in CALENDAR))
    return {f"{figure.value:g}" for figure in amounts(text)} | set(named)


def _gives(text: str, particulars: set[str]) -> bool:
    return not particulars.isdisjoint(_particulars(text))


def _headed_by(article: Article, sentence: str) -> Article:
    title = shorten(sentence.removesuffix("."), LONGEST_HEADLINE)
    return replace(article, source=replace(article.source, title=title))


def _may_precede(one: Article, later: Article) -> bool:
    own, theirs = one.source.published, later.source.published
    if one.source.url == later.source.url or (own and theirs and own.at > theirs.latest):
        return False
    # Of two corrections that may be of the same hour, neither is the other's original.
    return notice_in(one.source.title, one.text) is None or bool(own and theirs and own.latest < theirs.at)


def _has_one_sender(one: Article, other: Article) -> bool:
    return _sender(one.source) == _sender(other.source)


def _sender(source: Source) -> str:
    """Files that name no outlet count as one sender's."""
    return (
        ""
        if source.url.startswith("file:") and source.outlet == file_name(source.url)
        else outlet_key(source)
    )


def _is_a_version(old: str, new: str) -> bool:
    before, after = _sentences(old), _sentences(new)
    return sum(sentence in after for sentence in before) >= KEPT_SHARE * max(1, len(before))


def _is_a_copy(text: str, original: str) -> bool:
    return _is_a_version(text, original) and not edits_between(text, original)


def _sentences(text: str) -> list[str]:
    return split_sentences(_opening(text))[:COMPARED_SENTENCES]


def _opening(text: str) -> str:
    return text[:6_000]


def _top_terms(article: Article) -> set[str]:
    return set(terms(f"{article.source.title} {article.text[:1_500]}"))


def _moment(article: Article) -> float:
    return article.source.published.at.timestamp() if article.source.published else 0
