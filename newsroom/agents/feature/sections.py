"""One section's way to print: written, checked as any story is, or else given as excerpts."""

from dataclasses import dataclass, replace

from langgraph.runtime import Runtime

from newsroom.agents import editor
from newsroom.agents.context import RunContext
from newsroom.agents.feature import lengths
from newsroom.agents.feature.planning import wishes
from newsroom.agents.feature.state import FeatureState, Section, WritingOutput, running
from newsroom.agents.state import Draft, WriteTask
from newsroom.errors import LimitError
from newsroom.models.client import Model
from newsroom.research.assignment import Assignment
from newsroom.text import shorten
from newsroom.writing import proofreading
from newsroom.writing.citations import defused, numbered, read_copy
from newsroom.writing.proofreading import LIMIT_REACHED, Copy


@dataclass(frozen=True)
class SectionTask:
    assignment: Assignment
    section: Section
    """As it stood before this task."""
    others: tuple[str, ...]
    """The briefs of the other sections."""
    opens: bool
    copy: Copy | None = None
    """Written, and waiting for the check."""


def write(task: SectionTask, context: RunContext) -> Copy:
    """Proofread, and mended if the rules call for it, but not yet judged."""
    section, model = task.section, _writer(context)
    context.say("work", "writer", f"{'Rewriting' if section.note else 'Writing'} “{section.brief}”")
    passages, words = section.passages, section.words
    # A second try has half the evidence, in case the prompt was too long or confused a small model.
    for _ in range(2):
        reply = model.ask(
            "feature_section",
            max_tokens=proofreading.tokens_for(words),
            topic=task.assignment.topic or "the reader's own sources",
            brief=defused(section.brief),
            words=words,
            passages=numbered(passages),
            style=context.voice(task.assignment.style),
            notes=_notes(task),
        )
        copy = proofreading.proofread(*read_copy(reply, passages), passages, words=words)
        if copy.sentences:
            break
        passages = lengths.within(passages, lengths.length(passages) // 2)
        words = min(words, lengths.length(passages))
    proofreading.report_faults(context, None, copy)
    return proofreading.mend(context, model, copy) if proofreading.needs_mending(copy) else copy


def _writer(context: RunContext) -> Model:
    return replace(context.models.require("editor", purpose="A feature"), agent="writer")


def _notes(task: SectionTask) -> str:
    notes = ["This section opens the piece: start with its most important fact."] * task.opens
    if task.others:
        notes.append(f"Leave to other sections: {defused('; '.join(shorten(b, 80) for b in task.others))}")
    if task.section.note:
        notes.append(f"Your draft came back with this note: {task.section.note}")
        if story := task.section.draft.story:
            notes.append(f"It read: {defused(' '.join(sentence.text for sentence in story.sentences))}")
    return "".join(f"{note}\n" for note in notes) + wishes(task.assignment.instructions)


def check(task: SectionTask, runtime: Runtime[RunContext]) -> WritingOutput:
    section = task.section
    writing = WriteTask(task.assignment, (section.cuttings,), section.words, (Draft(task.copy),))
    checked = editor.fact_check(writing, runtime)
    (draft,) = checked["drafts"].values()
    return filed(section, draft) | {"shortfalls": checked.get("shortfalls", frozenset())}


def cut_short(section: Section, error: LimitError) -> WritingOutput:
    return filed(section, Draft(failure=LIMIT_REACHED)) | {"shortfalls": frozenset({error.message})}


def filed(section: Section, draft: Draft) -> WritingOutput:
    """A rewrite that fails leaves the version that passed."""
    best = section.draft if section.draft.story and not draft.story else draft
    return {"sections": {section.key: replace(section, draft=best, note="")}}


def with_excerpts(piece: FeatureState, context: RunContext) -> dict[str, Section]:
    """Every section, with its sources' own sentences in place of any that has no checked text."""
    sections = dict(piece["sections"])
    for section in running(piece):
        if section.draft.done:
            continue
        stories = [other.draft.story for other in sections.values() if other.draft.story]
        task = WriteTask(
            piece["assignment"],
            (section.cuttings,),
            # Room for one whole sentence, however short the section.
            max(section.words, lengths.length(section.passages[:1])),
            (replace(section.draft, failure=section.draft.failure or LIMIT_REACHED),),
            excerpts=True,
            avoid=tuple(sentence.text for story in stories for sentence in story.sentences),
        )
        (draft,) = editor.pick_excerpts(context, task).values()
        sections[section.key] = replace(section, draft=draft)
    return sections
