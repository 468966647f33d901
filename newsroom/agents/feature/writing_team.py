"""The writing team: an outline, sections written and checked side by side, then one editor for the whole."""

from dataclasses import replace
from typing import Any, Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.managed import RemainingSteps
from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from newsroom.agents.context import RunContext
from newsroom.agents.feature import editing, sections
from newsroom.agents.feature.editing import Change
from newsroom.agents.feature.outline import draw_up
from newsroom.agents.feature.sections import SectionTask
from newsroom.agents.feature.state import FeatureState, WritingOutput, running
from newsroom.errors import NoNewsError
from newsroom.writing.pipeline import stopped_by, story_cost


class WritingState(FeatureState, total=False):
    changes: tuple[Change, ...]
    remaining_steps: RemainingSteps


def outline(team: WritingState, runtime: Runtime[RunContext]) -> Command[Literal["writer"]]:
    """Outlines once. When the piece comes back, only the sections with a note go to a writer."""
    context = runtime.context
    update: WritingOutput = {} if team["sections"] else draw_up(team, context)
    lineup = running(update or team)
    if not lineup:
        raise NoNewsError("None of the pages that were read has a news sentence fit to print.")
    sends: list[Send] = []
    budget = context.budget.tokens_left
    for section in lineup:
        if section.draft.done and not section.note:
            continue
        budget -= story_cost(section.words)
        # A small budget buys a few checked sections, rather than many that it cannot pay to check.
        if sends and budget < 0:
            unpaid = sections.filed(
                section, stopped_by("The token budget was too small for every section.", section.draft.story)
            )
            update["sections"] = update.get("sections", {}) | unpaid["sections"]
            update["shortfalls"] = update.get("shortfalls", frozenset()) | unpaid["shortfalls"]
            continue
        others = tuple(other.brief for other in lineup if other is not section)
        sends.append(
            Send("writer", SectionTask(team["assignment"], section, others, opens=section is lineup[0]))
        )
    return Command(goto=sends, update=update)


def writer(task: SectionTask, runtime: Runtime[RunContext]) -> Command[Literal["fact_check"]]:
    return Command(goto=Send("fact_check", replace(task, draft=sections.write(task, runtime.context))))


def fact_check(task: SectionTask, runtime: Runtime[RunContext]) -> WritingOutput:
    return sections.check(task, runtime.context)


def editor(team: WritingState, runtime: Runtime[RunContext]) -> Command[Literal["recheck", "__end__"]]:
    context = runtime.context
    settled = sections.with_excerpts(team, context)
    # Raising at the recursion limit would lose the checked sections, which the chief has not yet seen.
    if team["remaining_steps"] <= 1:
        return Command(goto="__end__", update={"sections": settled})
    update, changes = editing.read_whole(team | {"sections": settled}, context)
    update["sections"] = settled | update.get("sections", {})
    return Command(goto="recheck" if changes else "__end__", update={**update, "changes": changes})


def recheck(team: WritingState, runtime: Runtime[RunContext]) -> WritingOutput:
    return editing.recheck(team, team["changes"], runtime.context)


def writing_team() -> CompiledStateGraph[WritingState, RunContext, FeatureState, WritingOutput]:
    graph = StateGraph(
        WritingState, context_schema=RunContext, input_schema=FeatureState, output_schema=WritingOutput
    )
    nodes: tuple[Any, ...] = (outline, writer, fact_check, editor, recheck)
    for node in nodes:
        graph.add_node(node)
    graph.add_edge(START, "outline")
    graph.add_edge("fact_check", "editor")
    graph.set_finish_point("recheck")
    return graph.compile(name="writing_team")
