"""One section's way to print: written, checked as any story is, or else given as excerpts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.planning import language_of_sources, wishes
from newsroom.agents.feature.printing import without
from newsroom.agents.feature.state import FeatureState, Section, WritingOutput, running
from newsroom.errors import LimitError
from newsroom.language.genre import is_report
from newsroom.language.words import terms
from newsroom.models.client import Model
from newsroom.passages.excerpts import excerpt_story
from newsroom.passages.repeats import repeats
from newsroom.records import Assignment, Passage, Sentence, Story
from newsroom.text import defused, shorten
from newsroom.writing.citations import numbered, read_copy
from newsroom.writing.pipeline import (
    LIMIT_REACHED,
    Attempt,
    Draft,
    Written,
    fall_back,
    limits_met,
    settle_draft,
    story_cost,
    write_draft,
)
from newsroom.writing.proofreading import proofread, report_faults, tokens_for, verify
from newsroom.writing.stories import length, news_story

LEAST_ADDED_WORDS = 40


@dataclass(frozen=True)
class SectionTask:
    assignment: Assignment
    section: Section
    """As it stood before this task."""
    others: tuple[str, ...]
    """The briefs of the other sections."""
    opens: bool
    draft: Draft = field(default_factory=Draft)
    """Written, and waiting for the check."""


def write(task: SectionTask, context: RunContext) -> Draft:
    section, model = task.section, _writer(context)
    context.say("work", "writer", f"{'Rewriting' if section.note else 'Writing'} “{section.brief}”")

    def compose(attempt: Attempt) -> Written:
        passages = lengths.within(section.passages, int(length(section.passages) * attempt.share))
        words = section.words if attempt.share == 1 else min(section.words, length(passages))
        reply = model.ask("feature_section", **_fields(task, context, passages, words), notes=_notes(task))
        return Written(reply, passages, words)

    return write_draft(context, model, compose, section.draft.story)


def _fields(
    task: SectionTask, context: RunContext, passages: Sequence[Passage], words: int
) -> dict[str, Any]:
    comment = {article.source for article in task.section.cuttings.articles if not is_report(article)}
    views = ", ".join(str(n) for n, passage in enumerate(passages, 1) if passage.source in comment)
    return {
        "max_tokens": tokens_for(words),
        "topic": task.assignment.topic_in_prompts,
        "today": context.today,
        "language": language_of_sources([task.section]),
        "brief": defused(task.section.brief),
        "words": words,
        "passages": numbered(passages) + (f"\n\nFrom comment or analysis: {views}." if views else ""),
        "style": context.voice(task.assignment.style),
    }


def _writer(context: RunContext) -> Model:
    return replace(context.models.require("editor", purpose="A feature"), agent="writer")


def _notes(task: SectionTask) -> str:
    notes = ["This section opens the piece: start with its most important fact."] if task.opens else []
    if task.others:
        notes.append(f"Leave to other sections: {defused('; '.join(shorten(b, 80) for b in task.others))}")
    if task.section.note:
        notes.append(f"Your draft came back with this note: {task.section.note}")
        if story := task.section.draft.story:
            notes.append(f"It read: {defused(' '.join(sentence.text for sentence in story.sentences))}")
    return "".join(f"{note}\n" for note in notes) + wishes(task.assignment.instructions)


def check(task: SectionTask, context: RunContext) -> WritingOutput:
    draft = settle_draft(context, _writer(context), task.draft, partial(news_story, task.section.cuttings))
    # A reviewer or a reader who sent it back may have wanted it shorter.
    return filed(task.section, draft if task.section.note else _lengthened(task, context, draft))


def _lengthened(task: SectionTask, context: RunContext, draft: Draft) -> Draft:
    """A short section with evidence to spare goes on, once. Only the new sentences are checked."""
    section, model, story, copy = task.section, _writer(context), draft.story, draft.copy
    if story is None or copy is None or (written := length(story.sentences)) >= lengths.SHORT * section.words:
        return draft
    spare = _spare(section, story, lengths.words_that_fit(context) - written)
    unused = length(passage for passage in spare if passage not in story.cited)
    words = min(section.words - written, int(lengths.MOST_WORDS_PER_EVIDENCE * unused))
    # The other sections' first drafts and checks come before this.
    if words < LEAST_ADDED_WORDS or context.budget.tokens_left < story_cost(task.assignment.words):
        return draft
    context.say(
        "work", "writer", f"Adding to “{section.brief}”, which has {written} of {section.words} words"
    )
    try:
        reply = model.ask(
            "feature_more",
            **_fields(task, context, spare, words),
            written=defused(" ".join(sentence.text for sentence in story.sentences)),
            notes=_notes(replace(task, opens=False)),
        )
        more = proofread(*read_copy(reply, spare, titled=False), spare, words=words, news=False)
        report_faults(context, None, more)
        new = _without_repeats(more.sentences, story)
        # The heading has been judged, and what fails now is cut rather than mended.
        joined = replace(copy, headline="", sentences=(*copy.sentences, *new), sent_back=True)
        longer = replace(verify(context, model, joined), headline=copy.headline)
    except LimitError:
        return draft
    if longer.failure:
        return draft
    return replace(draft, copy=longer, story=news_story(section.cuttings, longer))


def _spare(section: Section, story: Story, words: int) -> tuple[Passage, ...]:
    """The passages that it does not cite, each source's after its first, which says what day is meant."""
    unused = [passage for passage in section.passages if passage not in story.cited]
    firsts = [next(first for first in section.passages if first.source == one.source) for one in unused]
    return lengths.within((p for p in section.passages if p in unused or p in firsts), words)


def _without_repeats(more: Sequence[Sentence], story: Story) -> tuple[Sentence, ...]:
    said = [set(terms(sentence.text)) for sentence in story.sentences]

    def is_a_repeat(sentence: Sentence) -> bool:
        return any(repeats(set(terms(sentence.text)), earlier) for earlier in said)

    return without(replace(story, sentences=(story.sentences[-1], *more)), is_a_repeat).sentences[1:]


def filed(section: Section, draft: Draft) -> WritingOutput:
    # A rewrite that fails leaves the version that passed, with its count of checks.
    best = section.draft if section.draft.story and draft.story == section.draft.story else draft
    return {
        "sections": {section.key: replace(section, draft=best, note="")},
        "shortfalls": limits_met([draft]),
    }


def with_excerpts(piece: FeatureState, context: RunContext) -> dict[str, Section]:
    """Every section, with its sources' own sentences in place of any that has no checked text."""
    sections = dict(piece["sections"])
    for section in running(piece):
        if section.draft.done:
            continue
        stories = [other.draft.story for other in sections.values() if other.draft.story]
        # Room for one whole sentence, however short the section.
        words = max(section.words, length(section.passages[:1]))
        printed = [sentence.text for story in stories for sentence in story.sentences]
        excerpts = excerpt_story(section.cuttings, piece["assignment"].focuses[0], words=words, avoid=printed)
        failed = replace(section.draft, failure=section.draft.failure or LIMIT_REACHED)
        sections[section.key] = replace(section, draft=fall_back(context, failed, excerpts))
    return sections
