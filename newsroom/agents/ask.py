"""The graph behind `ask`: one research agent, with the first search done for it and a check after it."""

from dataclasses import replace
from functools import cache
from typing import Literal, TypedDict

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from newsroom.agents import answering
from newsroom.agents.answering import Answer
from newsroom.agents.assignment import Assignment
from newsroom.agents.bureau import Bureau
from newsroom.agents.citing import numbered
from newsroom.agents.copydesk import LIMIT_REACHED, Copy, tokens_for
from newsroom.agents.inquiry import (
    evidence_for,
    first_look,
    timely,
)
from newsroom.agents.loop import Job, work_on
from newsroom.agents.outcome import Outcome
from newsroom.agents.research import distinct, failures_named
from newsroom.agents.tools import Beat
from newsroom.errors import LimitError, NewsroomError, NoNewsError, SearchError, SourceError
from newsroom.records import Article, Edition, Haul, Usage
from newsroom.text import counted, one_line, shorten

TOOL_ROUNDS = 3
ROLE = "correspondent"


class Inquiry(TypedDict, total=False):
    assignment: Assignment
    shelf: Haul
    """What has been read, what could not be, and the feed entries that still may be."""
    search_failure: str
    search_hint: str
    limit: str
    copy: Copy | None
    """The model's answer, after the rules. None if it wrote none."""
    declined: bool
    edition: Edition
    usage: Usage


def first_search(state: Inquiry, runtime: Runtime[Bureau]) -> Inquiry:
    """Code does this, so that a model that never calls a tool still has something to answer from."""
    assignment, shelf, failure = first_look(runtime.context).result()
    return {
        "assignment": assignment,
        "shelf": shelf,
        "search_failure": failure.message if failure else "",
        "search_hint": failure.hint if failure else "",
        "limit": runtime.context.allowance.overrun,
    }


def after_first_search(state: Inquiry, runtime: Runtime[Bureau]) -> Literal["correspondent", "excerpts"]:
    bureau, shelf = runtime.context, state["shelf"]
    more_to_try = shelf.articles or shelf.leads or (bureau.order.searches and not state["search_failure"])
    return "correspondent" if bureau.staff.model(ROLE) and more_to_try and not state["limit"] else "excerpts"


def correspondent(state: Inquiry, runtime: Runtime[Bureau]) -> Inquiry:
    bureau, assignment, shelf = runtime.context, state["assignment"], state["shelf"]
    model = bureau.staff.require(ROLE, purpose="Answering")
    bureau.say("work", ROLE, f"Answering from {counted(len(shelf.articles), 'page')}")
    size = answering.evidence_words(model, assignment.words)
    tools: tuple[str, ...] = ("search", "scrape")
    failure = state["search_failure"]
    # A second try has no tools, which confuse small models, and less evidence if the first was too long.
    for _ in range(2):
        passages = evidence_for(assignment.topic, _timely(assignment, shelf), words=size)
        prompt = bureau.staff.prompts.render(
            "answer",
            question=one_line(bureau.order.request),
            words=assignment.words,
            today=answering.today(bureau),
            passages=numbered(passages) or "(none yet)",
            tools=f"{bureau.staff.prompts.render('answer_tools')}\n" if tools else "",
        )
        beat = Beat(bureau.order.focus(""), bureau.order.window(bureau.now), assignment.topic, shelf=shelf)
        job = Job(ROLE, prompt, tokens_for(assignment.words), beat, tools, tuple(passages), TOOL_ROUNDS)
        try:
            work = work_on(bureau, job)
        except LimitError as error:
            return {"shelf": shelf, "limit": error.message}
        shelf = replace(shelf, articles=tuple(distinct([*work.articles, *shelf.articles])))
        failure = failure or next(iter(work.failures), "")
        if answering.declines(work.text) or not work.passages:
            return {"shelf": shelf, "search_failure": failure, "declined": True}
        copy = answering.proofread(bureau, work.text, work.passages, words=assignment.words)
        if copy.sentences:
            break
        tools, size = (), size if work.fitted else size // 2
    return {"shelf": shelf, "search_failure": failure, "copy": copy}


def after_correspondent(state: Inquiry) -> Literal["fact_check", "excerpts"]:
    return "fact_check" if state.get("copy") else "excerpts"


def fact_check(state: Inquiry, runtime: Runtime[Bureau]) -> Inquiry:
    bureau, assignment, copy = runtime.context, state["assignment"], state["copy"]
    assert copy is not None
    model, articles = bureau.staff.require(ROLE, purpose="Mending"), _timely(assignment, state["shelf"])
    try:
        answer = answering.settle(bureau, model, copy, assignment.topic, articles, words=assignment.words)
    except LimitError as error:
        return excerpts(state | {"limit": error.message}, runtime)
    if answer is None:
        raise _no_answer(state)
    return {"edition": _make_up(state, bureau, answer)}


def excerpts(state: Inquiry, runtime: Runtime[Bureau]) -> Inquiry:
    if state.get("declined") or not (edition := _in_excerpts(state, runtime.context)):
        raise _no_answer(state)
    return {"edition": edition}


def after_answering(state: Inquiry) -> Literal["translator", "__end__"]:
    return "__end__" if state["assignment"].lang in ("", state["edition"].language) else "translator"


def translator(state: Inquiry, runtime: Runtime[Bureau]) -> Inquiry:
    return {"edition": answering.in_language(runtime.context, state["edition"], state["assignment"].lang)}


@cache
def build_graph() -> CompiledStateGraph[Inquiry, Bureau, Inquiry, Inquiry]:
    graph = StateGraph(Inquiry, context_schema=Bureau)
    for node in (first_search, correspondent, fact_check, excerpts, translator):
        graph.add_node(node)
    graph.add_edge(START, "first_search")
    graph.add_conditional_edges("first_search", after_first_search)
    graph.add_conditional_edges("correspondent", after_correspondent)
    graph.add_conditional_edges("fact_check", after_answering)
    graph.add_conditional_edges("excerpts", after_answering)
    graph.add_edge("translator", END)
    return graph.compile(name="ask")


def outcome(state: Inquiry) -> Outcome:
    return Outcome(state["edition"])


def salvage(state: Inquiry, bureau: Bureau, reason: str) -> Outcome | None:
    """A checked answer goes out untranslated, and an unchecked one gives way to excerpts."""
    if edition := state.get("edition"):
        gap = f"{reason} Missing: the translation."
        return Outcome(replace(edition, status="partial", gaps=(gap, *edition.gaps)))
    if state.get("declined"):
        raise _no_answer(state)
    edition = _in_excerpts(state | {"limit": reason}, bureau) if "shelf" in state else None
    return Outcome(edition) if edition else None


def _timely(assignment: Assignment, shelf: Haul) -> list[Article]:
    return list(timely(assignment.topic, shelf.articles, assignment.window))


def _in_excerpts(state: Inquiry, bureau: Bureau) -> Edition | None:
    assignment = state["assignment"]
    answer = answering.in_excerpts(
        assignment.topic,
        _timely(assignment, state["shelf"]),
        words=assignment.words,
        failure=LIMIT_REACHED if bureau.staff.model(ROLE) else "",
    )
    return _make_up(state, bureau, answer) if answer else None


def _make_up(state: Inquiry, bureau: Bureau, answer: Answer) -> Edition:
    shelf = state["shelf"]
    gaps = list(filter(None, [state["search_failure"], _named_failures(shelf)]))
    if bureau.staff.model(ROLE) is None and (wishes := state["assignment"].instructions):
        gaps.append(f"The builtin desk cannot follow “{'”, “'.join(wishes)}”; that needs a model.")
    for gap in gaps:
        bureau.say("warning", ROLE, gap)
    if unread := sum(not skip.named for skip in shelf.skipped):
        gaps.append(f"{unread} of {counted(unread + len(shelf.articles), 'page')} could not be read.")
    bureau.say("done", ROLE, f"Answered from {counted(len(answer.story.sources), 'source')}")
    question, limits = one_line(bureau.order.request), [state["limit"]] * bool(state["limit"])
    edition = answering.answer_edition(bureau, question, answer, shelf.articles, shortfalls=limits, gaps=gaps)
    model = bureau.staff.model(ROLE)
    return replace(edition, writer=model.name if model else "builtin")


def _named_failures(shelf: Haul) -> str:
    named = [skip for skip in shelf.skipped if skip.named]
    return failures_named(named) if named else ""


def _no_answer(state: Inquiry) -> NewsroomError:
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
