"""One section's way to print: written, checked as any story is, or else given as excerpts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.planning import language_of_sources, wishes
from newsroom.agents.feature.state import FeatureState, Section, WritingOutput, running
from newsroom.language.genre import is_report
from newsroom.passages.excerpts import excerpt_story
from newsroom.records import Assignment, Passage
from newsroom.text import defused, shorten
from newsroom.writing.citations import numbered
from newsroom.writing.pipeline import (
    LIMIT_REACHED,
    Attempt,
    Draft,
    Written,
    fall_back,
    limits_met,
    settle_draft,
    write_draft,
)
from newsroom.writing.proofreading import tokens_for
from newsroom.writing.stories import length, news_story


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
    section, model = task.section, lengths.writer(context)
    context.say("work", "writer", f"{'Rewriting' if section.note else 'Writing'} “{section.brief}”")

    def compose(attempt: Attempt) -> Written:
        passages = lengths.within(section.passages, int(length(section.passages) * attempt.share))
        words = section.words if attempt.share == 1 else min(section.words, length(passages))
        reply = model.ask(
            "feature_section",
            max_tokens=tokens_for(words),
            required=True,
            topic=task.assignment.topic_in_prompts,
            today=context.today,
            language=language_of_sources([section]),
            brief=defused(section.brief),
            words=words,
            rules=context.models.prompts.render("editor_rules" if model.is_roomy else "editor_rules_small"),
            passages=numbered(passages, headlines=model.is_roomy) + _comment_in(section, passages),
            style=context.voice(task.assignment.style),
            notes=_notes(task),
        )
        return Written(reply, passages, words)

    return write_draft(context, model, compose, section.draft.story)


def _comment_in(section: Section, passages: Sequence[Passage]) -> str:
    comment = {article.source for article in section.reports.articles if not is_report(article)}
    views = ", ".join(str(n) for n, passage in enumerate(passages, 1) if passage.source in comment)
    return f"\n\nProbably from comment or analysis: {views}." if views else ""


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
    tell = partial(news_story, task.section.reports)
    return filed(task.section, settle_draft(context, lengths.writer(context), task.draft, tell))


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
        excerpts = excerpt_story(section.reports, piece["assignment"].focuses[0], words=words, avoid=printed)
        failed = replace(section.draft, failure=section.draft.failure or LIMIT_REACHED)
        sections[section.key] = replace(section, draft=fall_back(context, failed, excerpts))
    return sections
