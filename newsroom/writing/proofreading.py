"""Checks a model's prose before anyone reads it: by the rules, and then by the judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from newsroom.checking.quantities import gives
from newsroom.checking.rules import (
    LEAST_OVERLAP,
    check_headline,
    check_rules,
    copied_run,
    overlap,
    unanchored_time,
)
from newsroom.language.boilerplate import is_boilerplate
from newsroom.language.dates import amounts
from newsroom.language.sentences import split_sentences
from newsroom.language.words import terms, word_count
from newsroom.passages.repeats import repeats
from newsroom.records import Checked, Layer, Passage, Sentence
from newsroom.text import shorten
from newsroom.writing.context import WritingContext
from newsroom.writing.cuts import closed_up, rejected

MOST_NEW_IN_A_REPEAT = 1 / 3
MOST_QUOTED = 2
COPIED = "It copies 15 or more words in a row: use your own."
_ABOUT_THE_EVIDENCE = re.compile(
    r"\b(?:the|this|these) (?:news |given |provided )?(?P<noun>passage|article|text)s?\b(?! of\b)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Copy:
    """Rejected sentences keep their places, so that mended ones can take them."""

    headline: str
    sentences: tuple[Sentence, ...]
    passages: tuple[Passage, ...]
    layers: tuple[Layer, ...] = ("rules",)
    sent_back: tuple[frozenset[int], ...] = ()
    """For each mending, the places of the sentences that went back."""
    mended: tuple[str, ...] = ()
    trusted: bool = True
    news: bool = True
    """News must lead on a dated source. An answer may rest on a reference page."""
    headline_passed: bool = False
    judged: bool = False
    """The judge has read it as it now stands."""
    refusal: str = ""
    """Why the judge's call was given up, if it was."""

    @property
    def kept(self) -> tuple[Sentence, ...]:
        return tuple(sentence for sentence in self.sentences if sentence.verdict != "unsupported")

    @property
    def cut(self) -> int:
        return len(self.sentences) - len(self.kept)

    @property
    def words(self) -> int:
        return sum(word_count(sentence.text) for sentence in self.kept)

    @property
    def failure(self) -> str:
        """Why it cannot run, or ""."""
        if not self.sentences:
            return "the model wrote nothing usable"
        if not self.trusted:
            return self.refusal or "the model could not be trusted to check its own work"
        return "the lead failed the check" if self.sentences[0].verdict == "unsupported" else ""


def tokens_for(words: int) -> int:
    """Room for so many words with their citations, in languages that take more tokens than English."""
    return int(words * 2.5) + 80


def by_rules(sentence: Sentence, passages: Sequence[Passage], *, leads: bool) -> Sentence:
    """Returns the sentence with the verdict of the rules on facts and on wording."""
    if sentence.verdict == "unsupported":
        return sentence
    sentence = check_rules(sentence)
    if sentence.verdict == "unsupported":
        return sentence
    if (aside := _ABOUT_THE_EVIDENCE.search(sentence.text)) and not any(
        aside["noun"].lower() in passage.text.lower() for passage in sentence.citations
    ):
        return rejected(sentence, "It talks about the passages: report the news itself.")
    if reason := unanchored_time(sentence):
        return rejected(sentence, reason)
    dated = [passage for passage in passages if passage.source.published]
    if leads and dated and not any(passage in dated for passage in sentence.citations):
        return rejected(sentence, "The first sentence must rest on a dated source.")
    return rejected(sentence, COPIED) if copied_run(sentence, passages) else sentence


def says_again(text: str, sentences: Sequence[Sentence]) -> bool:
    """It has the words of a sentence that stands, few others, and no figure of its own."""
    own = set(terms(text))
    standing = ((other.text, set(terms(other.text))) for other in sentences if other.verdict != "unsupported")
    return any(
        repeats(own, theirs)
        and len(own - theirs) <= MOST_NEW_IN_A_REPEAT * len(own)
        and all(gives(said, figure) for figure in amounts(text))
        for said, theirs in standing
    )


def proofread(
    headline: str,
    sentences: Sequence[Sentence],
    passages: Sequence[Passage],
    *,
    words: int,
    news: bool = True,
) -> Copy:
    """The rule check. Repeats and whatever runs far past the length are dropped without counting as cuts."""
    kept: list[Sentence] = []
    length = 0
    for sentence in sentences:
        if says_again(sentence.text, kept):
            continue
        length += word_count(sentence.text)
        if kept and length > words * 1.2:
            break
        kept.append(by_rules(sentence, passages, leads=news and not kept))
    if headline and (
        check_headline(headline, passages).verdict == "unsupported"
        or overlap(headline, passages) < LEAST_OVERLAP
    ):
        headline = ""
    return Copy(headline, tuple(kept), tuple(passages), news=news)


def report_faults(context: WritingContext, before: Copy | None, after: Copy) -> None:
    for sentence in after.sentences:
        if sentence.verdict == "unsupported" and not (before and sentence in before.sentences):
            context.say(
                "verdict", "fact check", f"Rejected “{shorten(sentence.text, 160)}”: {sentence.reason}"
            )


def judged(context: WritingContext, copies: Sequence[Copy]) -> list[Copy]:
    """Returns the copies with the judge's verdicts on all that the rules left open, from one reading."""
    due = [_for_the_judge(copy) for copy in copies]
    checked = context.checker.read([sentence for sentences in due for sentence in sentences])
    verdicts = iter(checked.sentences)
    read = [
        _with_verdicts(copy, replace(checked, sentences=tuple(islice(verdicts, len(own))))) if own else copy
        for copy, own in zip(copies, due, strict=True)
    ]
    for before, after in zip(copies, read, strict=True) if checked.trusted else ():
        report_faults(context, before, after)
    return [replace(copy, judged=True) for copy in read]


def _for_the_judge(copy: Copy) -> list[Sentence]:
    """Returns the sentences that are still open, and last any headline, with all that the piece cites."""
    due = [sentence for sentence in copy.sentences if sentence.verdict == "no_mismatch"]
    if copy.headline and not copy.headline_passed:
        cited = dict.fromkeys(passage for sentence in copy.kept for passage in sentence.citations)
        due.append(check_headline(copy.headline, list(cited)))
    return due


def _with_verdicts(copy: Copy, checked: Checked) -> Copy:
    verdicts = iter(checked.sentences)

    def settled(sentence: Sentence) -> Sentence:
        # With no judge to say that it sums its passages up, a sentence must have some of their words.
        unlike = (
            sentence.verdict == "no_mismatch" and overlap(sentence.text, sentence.citations) < LEAST_OVERLAP
        )
        return rejected(sentence, "Its passages are about something else.") if unlike else sentence

    sentences = tuple(settled(next(verdicts)) if s.verdict == "no_mismatch" else s for s in copy.sentences)
    is_false = any(headline.verdict == "unsupported" for headline in verdicts)
    return replace(
        copy,
        headline="" if is_false else copy.headline,
        headline_passed=True,
        sentences=sentences,
        layers=tuple(dict.fromkeys(copy.layers + checked.layers)),
        trusted=checked.trusted,
        refusal=checked.refusal,
    )


def finished(copy: Copy) -> Copy:
    """Returns the copy as it will run. A few sentences that only copy their source become quotations."""
    sentences, quoted = list(copy.sentences), list[str]()
    for place, sentence in enumerate(sentences):
        if sentence.reason != COPIED or len(quoted) == MOST_QUOTED:
            continue
        passage = max(sentence.citations, key=lambda passage: overlap(sentence.text, [passage]))
        again = any(says_again(own, sentences) for own in split_sentences(passage.text))
        if not (again or is_boilerplate(passage.text)):
            sentences[place] = Sentence(
                passage.text, (passage,), "supported", excerpt=True, opens_paragraph=True
            )
            quoted.append(passage.text)
    return replace(copy, sentences=closed_up(sentences), mended=(*copy.mended, *quoted))
