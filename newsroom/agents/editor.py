"""The editor writes each story from its passages, and the fact check settles what may run."""

from dataclasses import replace
from itertools import chain

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import Draft, EditionState, WriteTask, key_of
from newsroom.agents.tool_loop import AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.errors import LimitError
from newsroom.language.headlines import choose_headline
from newsroom.language.words import word_count
from newsroom.models.client import Model
from newsroom.passages.conflicts import conflicts
from newsroom.passages.excerpts import excerpt_story, story_of
from newsroom.passages.selection import select_passages
from newsroom.records import Dossier, Passage, Sentence
from newsroom.text import counted, shorten
from newsroom.writing import proofreading
from newsroom.writing.citations import defused, numbered, read_copy
from newsroom.writing.proofreading import LIMIT_REACHED, Copy, tokens_for

EVIDENCE_PER_WORD = 2.0
LEAST_EVIDENCE_WORDS = 120
# A story is shorter than its evidence, or it is padded.
WORDS_PER_EVIDENCE = 0.8
PROMPT_TOKENS = 700
TOKENS_PER_EVIDENCE_WORD = 2.2


def story_cost(words: int) -> int:
    """About how many tokens it takes to write and check a story."""
    return PROMPT_TOKENS + 10 * words


def editor(task: WriteTask, runtime: Runtime[RunContext]) -> EditionState:
    context = runtime.context
    if task.excerpts:
        return {"drafts": pick_excerpts(context, task)}
    (dossier,), (earlier,) = task.dossiers, task.drafts
    context.say("work", "editor", f"Writing “{shorten(dossier.headline, 120)}”")
    try:
        copy = _write(context, context.models.require("editor", purpose="Writing"), task)
    except LimitError as error:
        return _fall_back(dossier, earlier, error)
    return {"drafts": {key_of(dossier): Draft(copy, story=earlier.story)}}


def fact_check(task: WriteTask, runtime: Runtime[RunContext]) -> EditionState:
    context, (dossier,), (draft,) = runtime.context, task.dossiers, task.drafts
    assert draft.copy is not None
    try:
        copy = proofreading.verify(context, context.models.require("editor", purpose="Mending"), draft.copy)
    except LimitError as error:
        return _fall_back(dossier, draft, error)
    title = shorten(copy.headline or dossier.headline, 120)
    if copy.failure:
        context.say("verdict", "fact check", f"“{title}” cannot run as written: {copy.failure}")
        # A rewrite that fails leaves the version that passed.
        outcome = Draft(story=draft.story, done=True) if draft.story else Draft(copy, copy.failure)
        return {"drafts": {key_of(dossier): outcome}}
    context.say(
        "verdict", "fact check", f"“{title}”: {counted(len(copy.kept), 'sentence')} kept, {copy.cut} cut"
    )
    sentences = _with_both_figures(dossier, list(copy.kept))
    story = story_of(dossier, copy.headline or choose_headline(dossier.articles, sentences), sentences)
    failure = "the model only copied its sources" if story.excerpts else ""
    return {"drafts": {key_of(dossier): Draft(copy, failure, None if failure else story, done=not failure)}}


def pick_excerpts(context: RunContext, task: WriteTask) -> dict[str, Draft]:
    drafts, printed = {}, list(task.avoid)
    for dossier, draft in zip(task.dossiers, task.drafts, strict=True):
        focus = task.assignment.focus_of(dossier.section)
        story = excerpt_story(dossier, focus, words=task.words, avoid=printed)
        drafts[key_of(dossier)] = replace(draft, story=story, done=True)
        if story:
            printed += [sentence.text for sentence in story.sentences]
            account = counted(len(story.sentences), "excerpt")
            context.say("done", "editor", f"“{shorten(story.headline, 120)}”: {account}")
    return drafts


def _fall_back(dossier: Dossier, draft: Draft, error: LimitError) -> EditionState:
    outcome = Draft(story=draft.story, done=True) if draft.story else Draft(failure=LIMIT_REACHED)
    return {"drafts": {key_of(dossier): outcome}, "shortfalls": frozenset({error.message})}


def _write(context: RunContext, model: Model, task: WriteTask) -> Copy:
    (dossier,), assignment = task.dossiers, task.assignment
    focus = assignment.focus_of(dossier.section)
    fits = (model.context_tokens - PROMPT_TOKENS) / (TOKENS_PER_EVIDENCE_WORD + 2.5 / EVIDENCE_PER_WORD)
    evidence = max(LEAST_EVIDENCE_WORDS, int(min(task.words * EVIDENCE_PER_WORD, fits)))
    tools = shared_tools(context)
    copy = Copy("", (), ())
    # A second try has no tools, which confuse small models, and less evidence if the first was too long.
    for _ in range(2):
        if not (passages := select_passages(dossier, focus, words=evidence)):
            break
        held = sum(word_count(passage.text) for passage in passages)
        words = min(task.words, max(20, int(held * WORDS_PER_EVIDENCE)))
        prompt = context.models.prompts.render(
            "editor",
            words=words,
            style=context.voice(assignment.style),
            notes="".join(f"- {note}\n" for note in _notes(task, passages, scrapes=bool(tools))),
            passages=numbered(passages),
        )
        scope = ToolScope(focus, assignment.window, dossier.headline)
        work = work_on(context, AgentTask("editor", prompt, tokens_for(words), scope, tools, tuple(passages)))
        copy = proofreading.proofread(*read_copy(work.text, work.passages), work.passages, words=words)
        if copy.sentences:
            break
        tools, evidence = (), evidence if work.fitted else evidence // 2
    proofreading.report_faults(context, None, copy)
    # Mending now, not after the judge, saves judging twice.
    return proofreading.mend(context, model, copy) if proofreading.needs_mending(copy) else copy


def _notes(task: WriteTask, passages: list[Passage], *, scrapes: bool) -> list[str]:
    (dossier,), (earlier,) = task.dossiers, task.drafts
    notes = [f"The reader asks: {instruction}" for instruction in task.assignment.instructions]
    if dossier.follows:
        notes.append(
            f"The reader already knows “{defused(dossier.follows.headline)}”. Give only what is new."
        )
    for pair in conflicts(dossier):
        if all(passage in passages for passage in pair):
            one, other = (passages.index(passage) + 1 for passage in pair)
            notes.append(f"Passages {one} and {other} give different figures. Report both, each attributed.")
    if task.note:
        before = " ".join(sentence.text for sentence in earlier.story.sentences) if earlier.story else ""
        notes.append(
            f"Your draft came back with this note: {task.note}" + f"\nIt read: {before}" * bool(before)
        )
    url = dossier.articles[0].source.url
    if scrapes and url.startswith("http"):
        notes.append(f"Use a tool only if a key fact is missing. The main article is {defused(url)}")
    return notes


def _with_both_figures(dossier: Dossier, sentences: list[Sentence]) -> list[Sentence]:
    """A story that gives one of two disputed figures gets the other, in its source's words."""
    for pair in conflicts(dossier):
        cited = set(chain.from_iterable(sentence.citations for sentence in sentences))
        if len(missing := [passage for passage in pair if passage not in cited]) == 1:
            place = next(n for n, sentence in enumerate(sentences) if set(pair) & set(sentence.citations)) + 1
            while place < len(sentences) and not sentences[place].opens_paragraph:
                place += 1
            other = Sentence(missing[0].text, (missing[0],), "supported", excerpt=True, opens_paragraph=True)
            sentences.insert(place, other)
    return sentences
