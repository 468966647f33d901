"""The graph behind `ask`: one research agent, with the first search done for it and a check after it."""

from functools import cache
from typing import Any, Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from newsroom.agents.ask.answering import ROLE, Answerer
from newsroom.agents.closing import SharedState, awaits_translation, translator
from newsroom.agents.context import RunContext
from newsroom.agents.outcome import Outcome
from newsroom.errors import ModelError
from newsroom.records import Gathered
from newsroom.research.follow_ups import FollowUp
from newsroom.research.questions import Question, first_look
from newsroom.text import counted, one_line
from newsroom.writing.pipeline import LIMIT_REACHED, Draft


class AskState(SharedState, total=False):
    question: Question
    shelf: Gathered
    draft: Draft | None
    """None once the model has declined to answer."""


def _answerer(state: AskState, context: RunContext) -> Answerer:
    assignment, model = state["assignment"], context.models.model(ROLE)
    follow_up = FollowUp.on(context.about, assignment)
    return Answerer(context, model, assignment, state["question"], state["shelf"], follow_up=follow_up)


def first_search(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    """Code does this, so that a model that never calls a tool still has something to answer from."""
    context = runtime.context
    assignment, question, shelf = first_look(context.research, context.about).result()
    draft = Draft(failure=LIMIT_REACHED if context.models.model(ROLE) else "", limit=context.budget.overrun)
    return {"assignment": assignment, "question": question, "shelf": shelf, "draft": draft}


def after_first_search(state: AskState, runtime: Runtime[RunContext]) -> Literal["correspondent", "excerpts"]:
    context, shelf = runtime.context, state["shelf"]
    more_to_try = shelf.articles or shelf.leads or (context.order.searches and not shelf.failure)
    return (
        "correspondent"
        if context.models.model(ROLE) and more_to_try and not context.budget.overrun
        else "excerpts"
    )


def correspondent(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    context = runtime.context
    answerer = _answerer(state, context)
    context.say("work", ROLE, f"Answering from {counted(len(answerer.shelf.articles), 'page')}")
    return {"draft": answerer.answer_with_tools(context.order.request), "shelf": answerer.shelf}


def after_correspondent(state: AskState) -> Literal["fact_check", "excerpts"]:
    return "fact_check" if state["draft"] and state["draft"].copy else "excerpts"


def conclude(state: AskState, runtime: Runtime[RunContext]) -> AskState:
    answerer = _answerer(state, runtime.context)
    draft = state["draft"] and answerer.settle(state["draft"])
    if draft and draft.refused and not draft.story:
        raise ModelError(f"No answer was written, because {draft.failure}.", hint="Try another --model.")
    if not draft or not draft.story:
        raise answerer.no_answer(draft.limit if draft else "")
    return _answered(answerer, draft)


def _answered(answerer: Answerer, draft: Draft) -> AskState:
    edition, foreign = answerer.edition(draft, one_line(answerer.context.order.request))
    return {"edition": edition, "foreign": (foreign,)}


def after_answering(state: AskState, runtime: Runtime[RunContext]) -> Literal["translator", "__end__"]:
    return "translator" if state["foreign"][0] and awaits_translation(state, runtime.context) else "__end__"


@cache
def build_graph() -> CompiledStateGraph[AskState, RunContext, AskState, AskState]:
    graph = StateGraph(AskState, context_schema=RunContext)
    # With no copy to check, concluding is falling back to excerpts.
    nodes: dict[str, Any] = {
        "first_search": first_search,
        ROLE: correspondent,
        "fact_check": conclude,
        "excerpts": conclude,
        "translator": translator,
    }
    for name, node in nodes.items():
        graph.add_node(name, node)
    graph.add_edge(START, "first_search")
    graph.add_conditional_edges("first_search", after_first_search)
    graph.add_conditional_edges(ROLE, after_correspondent)
    graph.add_conditional_edges("fact_check", after_answering)
    graph.add_conditional_edges("excerpts", after_answering)
    graph.add_edge("translator", END)
    return graph.compile(name="ask")


def outcome(state: AskState) -> Outcome:
    assert state["edition"] is not None
    return Outcome(state["edition"])


def salvage(state: AskState, context: RunContext) -> tuple[Outcome, list[str]] | None:
    """A checked answer goes out untranslated, and an unchecked one gives way to excerpts."""
    if state.get("edition"):
        return outcome(state), ["the translation"]
    if "shelf" not in state:
        return None
    answerer = _answerer(state, context)
    if state["draft"] is None:
        raise answerer.no_answer()
    draft = answerer.settle(Draft(failure=LIMIT_REACHED if answerer.model else ""))
    return (outcome(_answered(answerer, draft)), []) if draft.story else None
