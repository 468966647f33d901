"""Writes an edition's opening and its briefs, in one call beside the stories."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from newsroom.language.codes import language_name
from newsroom.language.headlines import headline_of
from newsroom.models.client import Model
from newsroom.models.schemas import Phrase, Schema, read_reply
from newsroom.passages.excerpts import story_of
from newsroom.passages.whole_reports import whole_reports
from newsroom.records import Assignment, Dossier, Passage, Sentence, Story
from newsroom.text import defused
from newsroom.writing.assembly import main_language
from newsroom.writing.citations import numbered, read_paragraph
from newsroom.writing.context import WritingContext
from newsroom.writing.cuts import without
from newsroom.writing.lengths import BRIEF_WORDS, OPENING_WORDS
from newsroom.writing.proofreading import Copy, by_rules, report_faults, tokens_for

# From the first report, the second and so on, since any of them may hold the latest step.
WORDS_FROM_REPORTS = (130, 60, 60, 60)
MOST_STORIES = 6
MOST_OPENING_SENTENCES = 3
_NOTHING = Copy("", (), (), news=False)


class SummariesReply(Schema):
    opening: Phrase = ""
    briefs: list[Phrase] = []


@dataclass(frozen=True)
class Summaries:
    opening: Copy = _NOTHING
    briefs: Copy = _NOTHING
    """A sentence for each brief, which cites that brief's report alone."""


def write_summaries(
    context: WritingContext,
    model: Model,
    assignment: Assignment,
    stories: Sequence[Dossier],
    briefs: Sequence[Dossier],
) -> Summaries:
    """Returns what the rules have read, but not yet the judge. With no `stories`, there is no opening."""
    of_stories = [_evidence(dossier) for dossier in stories[:MOST_STORIES]]
    of_briefs = [_evidence(dossier) for dossier in briefs]
    passages = tuple(dict.fromkeys(passage for own in (*of_stories, *of_briefs) for passage in own))
    titles = [f"Story {n}. {defused(one.standing)}" for n, one in enumerate(stories[:MOST_STORIES], 1)]
    titles += [f"In brief, item {n}" for n in range(1, len(briefs) + 1)]
    blocks = zip(titles, [*of_stories, *of_briefs], strict=True)
    wanted = context.models.prompts.render("summaries_opening", words=OPENING_WORDS)
    reply = model.ask(
        "summaries",
        max_tokens=tokens_for(OPENING_WORDS + BRIEF_WORDS * len(briefs)),
        today=context.today,
        language=language_name(main_language(dossier.articles[0] for dossier in (*stories, *briefs))),
        topic=assignment.topic_in_prompts,
        opening=wanted if stories else "leave it empty.",
        brief_words=BRIEF_WORDS,
        passages="\n\n".join(f"{title}\n{numbered(own, passages, headlines=True)}" for title, own in blocks),
    )
    said = read_reply(reply, SummariesReply) or SummariesReply()
    opening = read_paragraph(said.opening, passages)[:MOST_OPENING_SENTENCES] if stories else []
    lines = [sentence for text in said.briefs for sentence in read_paragraph(text, passages)[:1]]
    return Summaries(_proofread(context, opening, passages), _proofread(context, lines, passages))


def passed(copy: Copy, cut: Collection[str] = ()) -> tuple[Sentence, ...]:
    """Returns the sentences that may run: none until a judge that can be trusted has read them."""
    return without(copy.sentences, cut) if copy.judged and copy.trusted else ()


def opening_to_run(copy: Copy, cut: Collection[str] = ()) -> tuple[Sentence, ...]:
    """Returns what may run of an opening. Without its first sentence it would miss the biggest news."""
    sentences = passed(copy, cut)
    return sentences if sentences and sentences[0].text == copy.sentences[0].text else ()


def as_a_brief(dossier: Dossier, lines: Sequence[Sentence]) -> Story:
    """Returns the story as the one of the `lines` that rests on its reports, or else as its headline."""
    own = [line for line in lines if dossier.urls.issuperset(p.source.url for p in line.citations)]
    alone = replace(dossier, background=())
    return replace(story_of(alone, headline_of(dossier.articles[0].source, ""), own[:1]), other_headlines=())


def _evidence(dossier: Dossier) -> list[Passage]:
    shares = zip(dossier.articles, WORDS_FROM_REPORTS, strict=False)
    return [passage for report, words in shares for passage in whole_reports([report], words=words)]


def _proofread(context: WritingContext, sentences: Sequence[Sentence], passages: tuple[Passage, ...]) -> Copy:
    ruled = tuple(by_rules(sentence, passages, leads=False) for sentence in sentences)
    report_faults(context, None, copy := Copy("", ruled, passages, news=False))
    return copy
