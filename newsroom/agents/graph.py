"""The supervisor graph behind `write` and `brief`. Every agent reports back to the supervisor."""

from collections.abc import Callable
from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from newsroom.agents.ads_writer import ads_writer
from newsroom.agents.context import RunContext
from newsroom.agents.correspondent import correspondent
from newsroom.agents.editor import editor, fact_check, pick_excerpts
from newsroom.agents.outcome import Outcome
from newsroom.agents.review import approval, review
from newsroom.agents.state import Draft, EditionState, key_of, ready, running
from newsroom.agents.supervisor import supervisor, task_for
from newsroom.research.service import urls_of
from newsroom.text import counted
from newsroom.writing.assembly import assemble_edition
from newsroom.writing.proofreading import LIMIT_REACHED
from newsroom.writing.translation import translator

WORKERS: tuple[Callable[..., Any], ...] = (
    correspondent,
    editor,
    ads_writer,
    fact_check,
    review,
    translator,
    approval,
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
    chosen = frozenset().union(*map(urls_of, running(state)))
    others = tuple(dossier for dossier in state["findings"].dossiers if chosen.isdisjoint(urls_of(dossier)))
    return Outcome(state["edition"], tuple(ready(state)), others)


def salvage(state: EditionState, context: RunContext, reason: str) -> Outcome | None:
    """What can be printed when the graph is stopped: checked stories, and excerpts for unchecked drafts."""
    drafts = state["drafts"]
    begun = [dossier for dossier in running(state) if key_of(dossier) in drafts]
    if unchecked := [dossier for dossier in begun if not drafts[key_of(dossier)].story]:
        stopped = {key_of(dossier): Draft(failure=LIMIT_REACHED) for dossier in unchecked}
        state = state | {"drafts": drafts | stopped}
        state["drafts"] |= pick_excerpts(context, task_for(state, unchecked, excerpts=True))
    if not ready(state):
        return None
    missing = [counted(n, "story", "stories")] if (n := len(running(state)) - len(begun)) else []
    missing += ["the ad"] * (state["assignment"].ads and "ads" not in state)
    missing += ["the translation"] * bool(state["assignment"].lang and not state.get("translated"))
    account = f"Missing: {', '.join(missing)}." if missing else "The supervisor had not finished its review."
    return outcome(state | {"edition": assemble_edition(state, context, missing=[f"{reason} {account}"])})
