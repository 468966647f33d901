"""The graph behind `feature`. Each team is a graph of its own, and everyone reports back to the chief."""

from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from newsroom.agents.ads_writer import ads_writer
from newsroom.agents.closing import approval_step, translator, unfinished
from newsroom.agents.context import RunContext
from newsroom.agents.feature.assembly import assembled
from newsroom.agents.feature.chart_team import chart_team
from newsroom.agents.feature.chief import chief
from newsroom.agents.feature.outline import as_researched
from newsroom.agents.feature.printing import printed_sections
from newsroom.agents.feature.research_team import research_team
from newsroom.agents.feature.review import due_for_review, reviewer, revise
from newsroom.agents.feature.sections import with_excerpts
from newsroom.agents.feature.state import FeatureState, running
from newsroom.agents.feature.writing_team import writing_team
from newsroom.agents.outcome import Outcome


@cache
def build_graph() -> CompiledStateGraph[FeatureState, RunContext, FeatureState, FeatureState]:
    nodes: dict[str, Any] = {
        "research_team": research_team(),
        "writing_team": writing_team(),
        "chart_team": chart_team(),
        "ads_writer": ads_writer,
        "reviewer": reviewer,
        "translator": translator,
        "approval": approval_step(revise),
    }
    graph = StateGraph(FeatureState, context_schema=RunContext)
    graph.add_node(chief)
    graph.add_edge(START, "chief")
    for name, node in nodes.items():
        graph.add_node(name, node)
        graph.add_edge(name, "chief")
    return graph.compile(name="feature")


def outcome(piece: FeatureState) -> Outcome:
    assert piece["edition"] is not None
    return Outcome(piece["edition"])


def salvage(piece: FeatureState, context: RunContext) -> tuple[Outcome, list[str]] | None:
    """Checked sections, and excerpts for the rest."""
    if not piece.get("angles"):
        return None
    if not piece["sections"]:
        outline = as_researched(piece, context)
        piece = piece | {"sections": outline["sections"], "order": outline["order"]}
    piece = piece | {"sections": with_excerpts(piece, context)}
    if not printed_sections(piece):
        return None
    if not piece.get("edition"):
        piece = piece | assembled(piece, context)
    unreviewed = due_for_review(piece, context) or any(section.note for section in running(piece))
    return outcome(piece), [*unfinished(piece, context), *(["the review"] if unreviewed else [])]
