"""The graph behind `feature`. Each team is a graph of its own, and everyone reports back to the chief."""

from dataclasses import replace
from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from newsroom.agents.ads_writer import ads_writer
from newsroom.agents.context import RunContext
from newsroom.agents.feature.assembly import assemble_edition
from newsroom.agents.feature.chart_team import chart_team
from newsroom.agents.feature.chief import awaits_translation, chief, foreign_sections
from newsroom.agents.feature.outline import as_researched
from newsroom.agents.feature.printing import printed_sections
from newsroom.agents.feature.research_team import research_team
from newsroom.agents.feature.review import approval, due_for_review, reviewer
from newsroom.agents.feature.sections import with_excerpts
from newsroom.agents.feature.state import FeatureState, running
from newsroom.agents.feature.writing_team import writing_team
from newsroom.agents.outcome import Outcome
from newsroom.writing.translation import translate


def advertise(piece: FeatureState, runtime: Runtime[RunContext]) -> FeatureState:
    lineup = piece["findings"].dossiers[: piece["assignment"].stories]
    return {"ads": ads_writer({"assignment": piece["assignment"], "lineup": lineup}, runtime)["ads"]}


def translator(piece: FeatureState, runtime: Runtime[RunContext]) -> FeatureState:
    edition = outcome(piece).edition
    return {
        "edition": translate(runtime.context, edition, foreign_sections(piece, edition)),
        "translated": True,
    }


@cache
def build_graph() -> CompiledStateGraph[FeatureState, RunContext, FeatureState, FeatureState]:
    models: dict[str, Any] = {
        "research_team": research_team(),
        "writing_team": writing_team(),
        "chart_team": chart_team(),
        "ads_writer": advertise,
        "reviewer": reviewer,
        "translator": translator,
        "approval": approval,
    }
    graph = StateGraph(FeatureState, context_schema=RunContext)
    graph.add_node(chief)
    graph.add_edge(START, "chief")
    for name, node in models.items():
        graph.add_node(name, node)
        graph.add_edge(name, "chief")
    return graph.compile(name="feature")


def outcome(piece: FeatureState) -> Outcome:
    assert piece["edition"] is not None
    return Outcome(piece["edition"])


def salvage(piece: FeatureState, context: RunContext, reason: str) -> Outcome | None:
    """What can be printed when the graph is stopped: checked sections, and excerpts for the rest."""
    if not piece.get("angles"):
        return None
    if not piece["sections"]:
        outline = as_researched(piece, context)
        piece = piece | {"sections": outline["sections"], "order": outline["order"]}
    piece = piece | {"sections": with_excerpts(piece, context)}
    if not printed_sections(piece):
        return None
    edition = piece.get("edition") or assemble_edition(piece, context)
    missing = ["the ad"] * (piece["assignment"].ads and "ads" not in piece)
    missing += ["the review"] * (due_for_review(piece, context) or any(s.note for s in running(piece)))
    missing += ["the translation"] * awaits_translation(piece, edition, context)
    gap = f"{reason} Missing: {', '.join(missing)}." if missing else reason
    return Outcome(replace(edition, status="partial", gaps=(gap, *edition.gaps)))
