"""The supervisor graph behind `write` and `brief`. Every agent reports back to the supervisor."""

from collections.abc import Callable
from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from newsroom.agents.ads_writer import ads_writer
from newsroom.agents.answer import answer
from newsroom.agents.closing import approval_step, translator, unfinished
from newsroom.agents.context import RunContext
from newsroom.agents.correspondent import correspondent
from newsroom.agents.editor import editor, fact_check, pick_excerpts
from newsroom.agents.outcome import Outcome
from newsroom.agents.review import review, revise
from newsroom.agents.state import EditionState, key_of, ready, running
from newsroom.agents.supervisor import assembled, supervisor, task_for
from newsroom.records import urls_of
from newsroom.text import counted
from newsroom.writing.pipeline import LIMIT_REACHED, Draft

WORKERS: tuple[Callable[..., Any], ...] = (
    correspondent,
    editor,
    answer,
    ads_writer,
    fact_check,
    review,
    translator,
    approval_step(revise),
)


@cache
def build_graph() -> CompiledStateGraph[EditionState, RunContext, EditionState, EditionState]:
    graph = StateGraph(EditionState, context_schema=RunContext)
    graph.add_node(supervisor)
    graph.add_edge(START, "supervisor")
    for worker in WORKERS:
        graph.add_node(worker)
        graph.add_edge(worker.__name__, "supervisor")
    return graph.compile(name="write")


def outcome(state: EditionState) -> Outcome:
    assert state["edition"] is not None
    # A chosen story that a limit kept out is not passed over: the next briefing may still tell it.
    chosen = urls_of(running(state))
    others = tuple(dossier for dossier in state["findings"].dossiers if chosen.isdisjoint(dossier.urls))
    return Outcome(
        state["edition"],
        (*state["findings"].corrections, *ready(state)),
        (*others, *state["findings"].unread),
    )


def salvage(state: EditionState, context: RunContext) -> tuple[Outcome, list[str]] | None:
    """Checked stories, and excerpts for unchecked drafts."""
    drafts = state["drafts"]
    begun = [dossier for dossier in running(state) if key_of(dossier) in drafts]
    if unchecked := [dossier for dossier in begun if not drafts[key_of(dossier)].story]:
        stopped = {key_of(dossier): Draft(failure=LIMIT_REACHED) for dossier in unchecked}
        state = state | {"drafts": drafts | stopped}
        state["drafts"] |= pick_excerpts(context, task_for(state, context, unchecked, excerpts=True))
    if not ready(state):
        return None
    if not state.get("edition"):
        state = state | assembled(state, context)
    missing = [counted(n, "story", "stories")] if (n := len(running(state)) - len(begun)) else []
    if state["assignment"].question and (draft := state.get("answer", Draft())) and not draft.done:
        missing.append("the answer")
    last_step = "the fact check" if unchecked else "the supervisor's last word"
    return outcome(state), missing + unfinished(state, context) or [last_step]
