"""The supervisor graph behind `write` and `brief`. Every agent reports back to the supervisor."""

from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from newsroom.agents.answer import answer
from newsroom.agents.closing import approval_step, translator, unfinished
from newsroom.agents.context import RunContext
from newsroom.agents.correspondent import correspondent
from newsroom.agents.editor import editor
from newsroom.agents.excerpts import excerpts
from newsroom.agents.outcome import Outcome
from newsroom.agents.page import assembled, briefs_to_run, stories_to_run
from newsroom.agents.review import review, revise
from newsroom.agents.short_pieces import ads_writer, fact_check, summaries
from newsroom.agents.state import EditionState, key_of, running, written
from newsroom.agents.supervisor import supervisor
from newsroom.text import counted


@cache
def build_graph() -> CompiledStateGraph[EditionState, RunContext, EditionState, EditionState]:
    workers: dict[str, Any] = {
        "correspondent": correspondent,
        "editor": editor(),
        "excerpts": excerpts,
        "summaries": summaries,
        "answer": answer,
        "ads_writer": ads_writer,
        "fact_check": fact_check,
        "review": review,
        "translator": translator,
        "approval": approval_step(revise),
    }
    graph = StateGraph(EditionState, context_schema=RunContext)
    graph.add_node(supervisor)
    graph.add_edge(START, "supervisor")
    for name, worker in workers.items():
        graph.add_node(name, worker)
        graph.add_edge(name, "supervisor")
    return graph.compile(name="write")


def outcome(state: EditionState) -> Outcome:
    assert state["edition"] is not None
    plan = state["plan"]
    dropped = [dossier for dossier in plan.stories if dossier not in running(state)]
    # A chosen story that a limit kept out is not passed over: the next briefing may still tell it.
    return Outcome(
        state["edition"],
        (*plan.corrections, *stories_to_run(state), *briefs_to_run(state)),
        (*dropped, *plan.others),
        plan.passed_over,
    )


def salvage(state: EditionState, context: RunContext) -> tuple[Outcome, list[str]] | None:
    """Returns the stories that passed the check, and what the edition lacks."""
    if "plan" not in state or not written(state):
        return None
    if not state.get("edition"):
        state = state | assembled(state, context)
    unwritten = sum(key_of(dossier) not in state["drafts"] for dossier in running(state))
    missing = [counted(unwritten, "story", "stories")] if unwritten else []
    return outcome(state), missing + unfinished(state, context) or ["the supervisor's last word"]
