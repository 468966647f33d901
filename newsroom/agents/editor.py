"""The editor writes each story from its passages, and the fact check settles what may run."""

from functools import partial

from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.state import EditionState, WriteTask, key_of
from newsroom.agents.tool_loop import AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.background import in_background
from newsroom.language.codes import language_name
from newsroom.language.lexicon import TITLES
from newsroom.language.references import bare_surnames, full_name
from newsroom.language.words import tokens
from newsroom.models.client import Model
from newsroom.passages.conflicts import conflicts
from newsroom.passages.excerpts import excerpt_story
from newsroom.passages.openings import lead_of
from newsroom.passages.selection import select_passages
from newsroom.records import Dossier, Passage
from newsroom.text import defused, shorten
from newsroom.writing.assembly import main_language
from newsroom.writing.citations import numbered
from newsroom.writing.early_check import Opening, StoryProgress
from newsroom.writing.lead_watch import LeadWatch
from newsroom.writing.pipeline import (
    WORDS_PER_EVIDENCE,
    Attempt,
    Draft,
    Written,
    evidence_for_a_story,
    fall_back,
    given_up,
    limits_met,
    settle_draft,
    write_draft,
)
from newsroom.writing.proofreading import tokens_for
from newsroom.writing.stories import length, news_story

MOST_INTRODUCTIONS = 12
NO_MODEL = "the run went on with no model"


def editor(task: WriteTask, runtime: Runtime[RunContext]) -> EditionState:
    context = runtime.context
    if task.excerpts:
        return {"drafts": pick_excerpts(context, task)}
    (dossier,), (earlier,) = task.dossiers, task.drafts
    if (model := context.models.model("editor")) is None:
        return _filed(context, dossier, given_up(NO_MODEL, earlier.story))
    context.say("work", "editor", f"Writing “{shorten(dossier.headline, 120)}”")
    progress = context.early_check.stories.get(key_of(dossier)) or StoryProgress()
    with progress.writing():
        draft = write_draft(context, model, partial(_compose, context, model, task, progress), earlier.story)
        if draft.copy and draft.copy.sentences:
            progress.open_with(Opening(draft.copy.headline, draft.copy.sentences[0].text))
    in_background(partial(_settled, context, dossier, draft))
    return _filed(context, dossier, draft)


def fact_check(task: WriteTask, runtime: Runtime[RunContext]) -> EditionState:
    (dossier,), (draft,) = task.dossiers, task.drafts
    return _filed(runtime.context, dossier, _settled(runtime.context, dossier, draft))


def _settled(context: RunContext, dossier: Dossier, draft: Draft) -> Draft:
    if (model := context.models.model("editor")) is None:
        return given_up(NO_MODEL, draft.story)
    settle = partial(settle_draft, context, model, draft, partial(news_story, dossier))
    return context.settling.get((key_of(dossier), draft), settle)


def pick_excerpts(context: RunContext, task: WriteTask) -> dict[str, Draft]:
    drafts, printed = {}, list(task.avoid)
    leads = [lead_of(dossier, task.assignment.focus_of(dossier.section)) for dossier in task.dossiers]
    for place, (dossier, draft) in enumerate(zip(task.dossiers, task.drafts, strict=True), 1):
        # A story must not give away the news of one further down.
        avoid = [*printed, *(lead.text for lead in leads[place:] if lead)]
        story = excerpt_story(
            dossier, task.assignment.focus_of(dossier.section), words=task.words, avoid=avoid
        )
        drafts[key_of(dossier)] = fall_back(context, draft, story)
        printed += [sentence.text for sentence in story.sentences] if story else []
    return drafts


def _filed(context: RunContext, dossier: Dossier, draft: Draft) -> EditionState:
    """With the usage so far, in case the run is cut off before the supervisor's next turn."""
    return {
        "drafts": {key_of(dossier): draft},
        "shortfalls": limits_met([draft]),
        "usage": context.budget.usage,
    }


def _compose(
    context: RunContext, model: Model, task: WriteTask, progress: StoryProgress, attempt: Attempt
) -> Written | None:
    (dossier,), assignment = task.dossiers, task.assignment
    focus, tools = assignment.focus_of(dossier.section), shared_tools(context) if attempt.with_tools else ()
    evidence = evidence_for_a_story(model, task.words)
    if not (passages := select_passages(dossier, focus, words=int(evidence * attempt.share))):
        return None
    words = min(task.words, max(20, int(length(passages) * WORDS_PER_EVIDENCE)))
    notes = _notes(task, passages)
    if model.is_roomy:
        notes = [*_setting(context, task), *notes, *_introductions(dossier, passages)]
    if tools and (url := passages[0].source.url).startswith("http"):
        notes.append(f"Use a tool only if a key fact is missing. The main article is {defused(url)}")
    prompt = context.models.prompts.prompt(
        "editor",
        words=words,
        today=context.today,
        language=language_name(main_language(dossier.articles[:1])),
        style=context.voice(assignment.style),
        notes="".join(f"- {note}\n" for note in notes),
        passages=numbered(passages),
    )
    scope = ToolScope(focus, assignment.window, dossier.headline, read=dossier.urls)
    watch = LeadWatch(context, model, passages, words, progress)
    job = AgentTask("editor", prompt, tokens_for(words), scope, tools, tuple(passages))
    work = work_on(context, job, watch.hear)
    return Written(work.text, work.passages, words, work.fitted, watch)


def _setting(context: RunContext, task: WriteTask) -> list[str]:
    """What the story is for, and what stands beside it."""
    request, topic = context.order.request, task.assignment.topic
    asked = "topic" if request == topic else "request (ignore any length or language in it)"
    notes = [f"The reader's {asked}: {defused(request)}"] if request else []
    if task.beside:
        notes.append(f"Leave these to the edition's other stories: {'; '.join(task.beside)}")
    return notes


def _introductions(dossier: Dossier, passages: list[Passage]) -> list[str]:
    """The articles' full names for those whom the passages call only by a surname."""
    texts = {article.source.url: article.text for article in dossier.articles}
    shown = " ".join(passage.text for passage in passages)
    names = dict.fromkeys(
        full_name(surname, texts[passage.source.url])
        for passage in passages
        for surname in sorted(bare_surnames(passage.text, texts[passage.source.url]))
    )
    missing = [name for name in names if name not in shown and TITLES.isdisjoint(tokens(name.lower()))][
        :MOST_INTRODUCTIONS
    ]
    return (
        [f"Earlier, the articles give these names in full: {defused('; '.join(missing))}"] if missing else []
    )


def _notes(task: WriteTask, passages: list[Passage]) -> list[str]:
    (dossier,), (earlier,) = task.dossiers, task.drafts
    notes = [f"The reader asks: {instruction}" for instruction in task.assignment.instructions]
    if task.assignment.lang not in ("", main_language(dossier.articles[:1])):
        notes.append("It will be translated, and quotations cannot be: report speech without quoting it.")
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
            f"Your draft came back with this note: {task.note}" + (f"\nIt read: {before}" if before else "")
        )
    return notes
