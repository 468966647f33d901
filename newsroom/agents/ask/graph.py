"""The graph behind `ask`: one research agent, with the first search done for it and a check after it."""

from dataclasses import replace
from functools import cache
from typing import Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from newsroom.agents.context import RunContext
from newsroom.agents.outcome import Outcome
from newsroom.agents.tool_loop import AgentTask, work_on
from newsroom.agents.tools import ToolScope
from newsroom.errors import LimitError, NewsroomError, NoNewsError, SearchError, SourceError
from newsroom.records import Article, Edition, Gathered, Usage
from newsroom.research.assignment import Assignment
from newsroom.research.questions import (
    evidence_for,
    first_look,
    timely,
)
from newsroom.research.service import distinct, failures_named
from newsroom.text import counted, one_line, shorten
from newsroom.writing import answers
from newsroom.writing.answers import Answer
from newsroom.writing.citations import numbered
from newsroom.writing.proofreading import LIMIT_REACHED, Copy, tokens_for

TOOL_ROUNDS = 3
ROLE = "correspondent"


class AskState(TypedDict, total=False):
    assignment: Assignment
    shelf: Gathered
    """What has been read, what could not be, and the feed entries that still may be."""
    search_failure: str
    search_hint: str
    limit: str
    copy: Copy | None
    """The model's answer, after the rules. None if it wrote none."""
    declined: bool
    edition: Edition
    usage: Usage


def first_search(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    """Code does this, so that a model that never calls a tool still has something to answer from."""
    assignment, shelf, failure = first_look(runtime.context).result()
    return {
        "assignment": assignment,
        "shelf": shelf,
        "search_failure": failure.message if failure else "",
        "search_hint": failure.hint if failure else "",
        "limit": runtime.context.budget.overrun,
    }


def after_first_search(state: AskState, runtime: Runtime[RunContext]) -> Literal["correspondent", "excerpts"]:
    context, shelf = runtime.context, state["shelf"]
    more_to_try = shelf.articles or shelf.leads or (context.order.searches and not state["search_failure"])
    return (
        "correspondent" if context.models.model(ROLE) and more_to_try and not state["limit"] else "excerpts"
    )


def correspondent(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    context, assignment, shelf = runtime.context, state["assignment"], state["shelf"]
    model = context.models.require(ROLE, purpose="Answering")
    context.say("work", ROLE, f"Answering from {counted(len(shelf.articles), 'page')}")
    size = answers.evidence_words(model, assignment.words)
    tools: tuple[str, ...] = ("search", "scrape")
    failure = state["search_failure"]
    # A second try has no tools, which confuse small models, and less evidence if the first was too long.
    for _ in range(2):
        passages = evidence_for(assignment.topic, _timely(assignment, shelf), words=size)
        prompt = context.models.prompts.render(
            "answer",
            question=one_line(context.order.request),
            words=assignment.words,
            today=answers.today(context),
            passages=numbered(passages) or "(none yet)",
            tools=f"{context.models.prompts.render('answer_tools')}\n" if tools else "",
        )
        scope = ToolScope(
            context.order.focus(""), context.order.window(context.now), assignment.topic, shelf=shelf
        )
        task = AgentTask(
            ROLE, prompt, tokens_for(assignment.words), scope, tools, tuple(passages), TOOL_ROUNDS
        )
        try:
            work = work_on(context, task)
        except LimitError as error:
            return {"shelf": shelf, "limit": error.message}
        shelf = replace(shelf, articles=tuple(distinct([*work.articles, *shelf.articles])))
        failure = failure or next(iter(work.failures), "")
        if answers.declines(work.text) or not work.passages:
            return {"shelf": shelf, "search_failure": failure, "declined": True}
        copy = answers.proofread(context, work.text, work.passages, words=assignment.words)
        if copy.sentences:
            break
        tools, size = (), size if work.fitted else size // 2
    return {"shelf": shelf, "search_failure": failure, "copy": copy}


def after_correspondent(state: AskState) -> Literal["fact_check", "excerpts"]:
    return "fact_check" if state.get("copy") else "excerpts"


def fact_check(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    context, assignment, copy = runtime.context, state["assignment"], state["copy"]
    assert copy is not None
    model, articles = context.models.require(ROLE, purpose="Mending"), _timely(assignment, state["shelf"])
    try:
        answer = answers.settle(context, model, copy, assignment.topic, articles, words=assignment.words)
    except LimitError as error:
        return excerpts(state | {"limit": error.message}, runtime)
    if answer is None:
        raise _no_answer(state)
    return {"edition": _make_up(state, context, answer)}


def excerpts(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    if state.get("declined") or not (edition := _in_excerpts(state, runtime.context)):
        raise _no_answer(state)
    return {"edition": edition}


def after_answering(state: AskState) -> Literal["translator", "__end__"]:
    return "__end__" if state["assignment"].lang in ("", state["edition"].language) else "translator"


def translator(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    return {"edition": answers.in_language(runtime.context, state["edition"], state["assignment"].lang)}


@cache
def build_graph() -> CompiledStateGraph[AskState, RunContext, AskState, AskState]:
    graph = StateGraph(AskState, context_schema=RunContext)
    for node in (first_search, correspondent, fact_check, excerpts, translator):
        graph.add_node(node)
    graph.add_edge(START, "first_search")
    graph.add_conditional_edges("first_search", after_first_search)
    graph.add_conditional_edges("correspondent", after_correspondent)
    graph.add_conditional_edges("fact_check", after_answering)
    graph.add_conditional_edges("excerpts", after_answering)
    graph.add_edge("translator", END)
    return graph.compile(name="ask")


def outcome(state: AskState) -> Outcome:
    return Outcome(state["edition"])


def salvage(state: AskState, context: RunContext, reason: str) -> Outcome | None:
    """A checked answer goes out untranslated, and an unchecked one gives way to excerpts."""
    if edition := state.get("edition"):
        gap = f"{reason} Missing: the translation."
        return Outcome(replace(edition, status="partial", gaps=(gap, *edition.gaps)))
    if state.get("declined"):
        raise _no_answer(state)
    edition = _in_excerpts(state | {"limit": reason}, context) if "shelf" in state else None
    return Outcome(edition) if edition else None


def _timely(assignment: Assignment, shelf: Gathered) -> list[Article]:
    return list(timely(assignment.topic, shelf.articles, assignment.window))


def _in_excerpts(state: AskState, context: RunContext) -> Edition | None:
    assignment = state["assignment"]
    answer = answers.in_excerpts(
        assignment.topic,
        _timely(assignment, state["shelf"]),
        words=assignment.words,
        failure=LIMIT_REACHED if context.models.model(ROLE) else "",
    )
    return _make_up(state, context, answer) if answer else None


def _make_up(state: AskState, context: RunContext, answer: Answer) -> Edition:
    shelf = state["shelf"]
    gaps = list(filter(None, [state["search_failure"], _named_failures(shelf)]))
    if context.models.model(ROLE) is None and (wishes := state["assignment"].instructions):
        gaps.append(f"The builtin desk cannot follow “{'”, “'.join(wishes)}”; that needs a model.")
    for gap in gaps:
        context.say("warning", ROLE, gap)
    if unread := sum(not skip.named for skip in shelf.skipped):
        gaps.append(f"{unread} of {counted(unread + len(shelf.articles), 'page')} could not be read.")
    context.say("done", ROLE, f"Answered from {counted(len(answer.story.sources), 'source')}")
    question, limits = one_line(context.order.request), [state["limit"]] * bool(state["limit"])
    edition = answers.answer_edition(context, question, answer, shelf.articles, shortfalls=limits, gaps=gaps)
    model = context.models.model(ROLE)
    return replace(edition, writer=model.name if model else "builtin")


def _named_failures(shelf: Gathered) -> str:
    named = [skip for skip in shelf.skipped if skip.named]
    return failures_named(named) if named else ""


def _no_answer(state: AskState) -> NewsroomError:
    """Silence counts as "no answer" only if the searching and reading worked."""
    shelf = state["shelf"]
    if state["limit"]:
        return LimitError(f"{state['limit']} No answer had been found by then.", hint="Raise that limit.")
    if state["search_failure"]:
        return SearchError(state["search_failure"], hint=state["search_hint"])
    if shelf.skipped and not shelf.articles:
        why = _named_failures(shelf) or f"{counted(len(shelf.skipped), 'page')} failed."
        return SourceError(f"Nothing could be read. {why}")
    read = f"Read {counted(len(shelf.articles), 'page')}." if shelf.articles else "No page came up for it."
    question = shorten(state["assignment"].topic, 200)
    return NoNewsError(
        f"Found no answer to “{question}”. {read} {_named_failures(shelf)}".strip(),
        hint="Try other words, or name a page with --source.",
    )
