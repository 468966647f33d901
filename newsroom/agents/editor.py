"""The editor's subgraph, which runs once for each story: write, check, mend, or fall back to excerpts."""

from dataclasses import dataclass
from functools import cache, partial
from operator import or_
from typing import Annotated, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from newsroom.agents.closing import Shortfalls, later_usage
from newsroom.agents.context import RunContext
from newsroom.agents.state import key_of
from newsroom.agents.tool_loop import AgentTask, work_on
from newsroom.agents.tools import ToolScope, shared_tools
from newsroom.language.codes import language_name
from newsroom.models.client import Model
from newsroom.passages.conflicts import conflicts
from newsroom.passages.excerpts import excerpt_story
from newsroom.passages.selection import select_passages
from newsroom.passages.whole_reports import whole_reports
from newsroom.records import Assignment, Dossier, Passage, Story, Usage
from newsroom.text import defused, shorten
from newsroom.writing.assembly import main_language
from newsroom.writing.citations import numbered
from newsroom.writing.pipeline import (
    WORDS_PER_EVIDENCE,
    Attempt,
    Draft,
    Written,
    check_draft,
    evidence_for_a_story,
    fall_back,
    given_up,
    limits_met,
    mend_draft,
    next_step,
    write_draft,
)
from newsroom.writing.proofreading import tokens_for
from newsroom.writing.stories import length, news_story

NO_MODEL = "the run went on with no model"
LEAST_WORDS = 20
TOLD_CHARACTERS = 1_500


@dataclass(frozen=True)
class StoryTask:
    assignment: Assignment
    dossier: Dossier
    words: int
    tokens: float
    """Its share of the budget."""
    beside: tuple[str, ...] = ()
    """What the edition's other stories are about."""
    note: str = ""
    earlier: Story | None = None
    """The version that the note is about."""


class StoryInput(TypedDict):
    task: StoryTask


class StoryOutput(Shortfalls, total=False):
    drafts: Annotated[dict[str, Draft], or_]
    usage: Annotated[Usage, later_usage]


class StoryState(StoryInput, StoryOutput, total=False):
    pass


def write(state: StoryState, runtime: Runtime[RunContext]) -> StoryOutput:
    context, task = runtime.context, state["task"]
    if (model := context.models.model("editor")) is None:
        return _filed(context, task, given_up(NO_MODEL, task.earlier))
    context.say("work", "editor", f"Writing “{shorten(task.dossier.headline, 120)}”")
    compose = partial(_compose, context, model, task)
    return _filed(context, task, write_draft(context, model, compose, task.earlier))


def check(state: StoryState, runtime: Runtime[RunContext]) -> StoryOutput:
    context, task = runtime.context, state["task"]
    if context.models.model("editor") is None:
        return _filed(context, task, given_up(NO_MODEL, task.earlier))
    return _filed(context, task, check_draft(context, _draft(state), partial(news_story, task.dossier)))


def mend(state: StoryState, runtime: Runtime[RunContext]) -> StoryOutput:
    context, task = runtime.context, state["task"]
    model = context.models.model("editor")
    draft = mend_draft(context, model, _draft(state)) if model else given_up(NO_MODEL, task.earlier)
    return _filed(context, task, draft)


def run_excerpts(state: StoryState, runtime: Runtime[RunContext]) -> StoryOutput:
    context, task = runtime.context, state["task"]
    story = excerpt_story(task.dossier, task.assignment.focus_of(task.dossier.section), words=task.words)
    return _filed(context, task, fall_back(context, _draft(state), story))


def _route(state: StoryState) -> str:
    return next_step(_draft(state)) or END


@cache
def editor() -> CompiledStateGraph[StoryState, RunContext, StoryInput, StoryOutput]:
    graph = StateGraph(
        StoryState, context_schema=RunContext, input_schema=StoryInput, output_schema=StoryOutput
    )
    graph.add_node(write)
    graph.add_node(check)
    graph.add_node(mend)
    graph.add_node("fall_back", run_excerpts)
    graph.add_edge(START, "write")
    graph.add_conditional_edges("write", _route, ["check", "mend", "fall_back", END])
    graph.add_conditional_edges("check", _route, ["mend", "fall_back", END])
    graph.add_conditional_edges("mend", _route, ["check", "mend", "fall_back", END])
    graph.add_edge("fall_back", END)
    return graph.compile(name="editor")


def _draft(state: StoryState) -> Draft:
    return state["drafts"][key_of(state["task"].dossier)]


def _filed(context: RunContext, task: StoryTask, draft: Draft) -> StoryOutput:
    """Returns the draft with the usage so far, in case the run is cut off before the supervisor's turn."""
    return {
        "drafts": {key_of(task.dossier): draft},
        "shortfalls": limits_met([draft]),
        "usage": context.budget.usage,
    }


def _compose(context: RunContext, model: Model, task: StoryTask, attempt: Attempt) -> Written | None:
    dossier, assignment = task.dossier, task.assignment
    focus, tools = assignment.focus_of(dossier.section), shared_tools(context) if attempt.with_tools else ()
    evidence = int(evidence_for_a_story(model, task.words, task.tokens) * attempt.share)
    if model.is_roomy:
        passages = whole_reports([*dossier.articles, *dossier.background], words=evidence)
    else:
        passages = select_passages(dossier, focus, words=evidence)
    if not passages:
        return None
    words = min(task.words, max(LEAST_WORDS, int(length(passages) * WORDS_PER_EVIDENCE)))
    notes = [*(_setting(context, task) if model.is_roomy else _disputes(dossier, passages)), *_wishes(task)]
    if tools and (url := dossier.articles[0].source.url).startswith("http"):
        notes.append(f"Use a tool only if a key fact is missing. The main article is {defused(url)}")
    prompts = context.models.prompts
    prompt = prompts.prompt(
        "editor",
        words=words,
        today=context.today,
        language=language_name(main_language(dossier.articles[:1])),
        style=context.voice(assignment.style),
        rules=prompts.render("editor_rules" if model.is_roomy else "editor_rules_small"),
        notes="".join(f"- {note}\n" for note in notes),
        passages=numbered(passages, headlines=model.is_roomy),
    )
    scope = ToolScope(focus, assignment.window, dossier.headline, read=dossier.urls)
    job = AgentTask("editor", prompt, tokens_for(words), scope, tools, tuple(passages), required=True)
    work = work_on(context, job)
    return Written(work.text, work.passages, words, work.fitted)


def _setting(context: RunContext, task: StoryTask) -> list[str]:
    """Returns notes on what the story is, whom it is for, and what stands beside it."""
    request, dossier = context.order.request, task.dossier
    asked = "topic" if request == task.assignment.topic else "request (ignore any length or language in it)"
    notes = [f"The reader's {asked}: {defused(request)}"] if request else []
    notes.append(f"Your story, as the correspondent saw it: {matter_of(dossier)}")
    if task.beside:
        notes.append(f"Leave these to the edition's other stories: {'; '.join(task.beside)}")
    if dossier.printed_before:
        notes.append(f"The reader has been told: {defused(shorten(dossier.printed_before, TOLD_CHARACTERS))}")
    return notes


def matter_of(dossier: Dossier) -> str:
    """Returns what the story is about, in a few words for a prompt."""
    return f"“{defused(shorten(dossier.standing or dossier.headline, 160))}”"


def _disputes(dossier: Dossier, passages: list[Passage]) -> list[str]:
    """Returns notes on the differing figures, which a small model would not notice."""
    pairs = [
        [passages.index(one) + 1 for one in pair] for pair in conflicts(dossier) if set(pair) <= set(passages)
    ]
    return [f"Passages {a} and {b} give different figures. Report both, each attributed." for a, b in pairs]


def _wishes(task: StoryTask) -> list[str]:
    notes = [f"The reader asks: {instruction}" for instruction in task.assignment.instructions]
    if follows := task.dossier.follows:
        notes.append(f"The reader already knows “{defused(follows.headline)}”. Give only what is new.")
    if task.note:
        before = " ".join(sentence.text for sentence in task.earlier.sentences) if task.earlier else ""
        read = f"\nIt read: {before}" if before else ""
        notes.append(f"Your draft came back with this note: {task.note}{read}")
    return notes
