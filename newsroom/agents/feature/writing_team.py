"""The writing team: an outline, sections written and checked side by side, then one editor for the whole."""

from dataclasses import replace
from typing import Any, Literal

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.managed import RemainingSteps
from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from newsroom.agents.bureau import Bureau
from newsroom.agents.editor import story_cost
from newsroom.agents.feature import editing, sections
from newsroom.agents.feature.editing import Change
from newsroom.agents.feature.outline import draw_up
from newsroom.agents.feature.sections import Task
from newsroom.agents.feature.state import Manuscript, Piece, running
from newsroom.errors import LimitError


class Team(Piece, total=False):
    changes: tuple[Change, ...]
    remaining_steps: RemainingSteps


def outline(team: Team, runtime: Runtime[Bureau]) -> Command[Literal["writer"]]:
    """Outlines once. When the piece comes back, only the sections with a note go to a writer."""
    bureau = runtime.context
    update: Manuscript = {} if team["sections"] else draw_up(team, bureau)
    lineup = running(update or team)
    sends: list[Send] = []
    budget = bureau.allowance.tokens_left
    for section in lineup:
        if section.draft.done and not section.note:
            continue
        budget -= story_cost(section.words)
        # A small budget buys a few checked sections, rather than many that it cannot pay to check.
        if sends and budget < 0:
            unpaid = sections.cut_short(
                section, LimitError("The token budget was too small for every section.")
            )
            update["sections"] = update.get("sections", {}) | unpaid["sections"]
            update["shortfalls"] = update.get("shortfalls", frozenset()) | unpaid["shortfalls"]
            continue
        others = tuple(other.brief for other in lineup if other is not section)
        sends.append(Send("writer", Task(team["assignment"], section, others, opens=section is lineup[0])))
    return Command(goto=sends, update=update)


def writer(task: Task, runtime: Runtime[Bureau]) -> Command[Literal["fact_check"]]:
    try:
        task = replace(task, copy=sections.write(task, runtime.context))
    except LimitError as error:
        return Command(goto=Send("fact_check", task), update=sections.cut_short(task.section, error))
    return Command(goto=Send("fact_check", task))


def fact_check(task: Task, runtime: Runtime[Bureau]) -> Manuscript:
    return sections.check(task, runtime) if task.copy else {}


def editor(team: Team, runtime: Runtime[Bureau]) -> Command[Literal["recheck", "__end__"]]:
    bureau = runtime.context
    settled = sections.with_excerpts(team, bureau)
    # Raising at the recursion limit would lose the checked sections, which the chief has not yet seen.
    if team["remaining_steps"] <= 1:
        return Command(goto="__end__", update={"sections": settled})
    update, changes = editing.read_whole(team | {"sections": settled}, bureau)
    update["sections"] = settled | update.get("sections", {})
    return Command(goto="recheck" if changes else "__end__", update={**update, "changes": changes})


def recheck(team: Team, runtime: Runtime[Bureau]) -> Manuscript:
    return editing.recheck(team, team["changes"], runtime.context)


def writing_team() -> CompiledStateGraph[Team, Bureau, Piece, Manuscript]:
    graph = StateGraph(Team, context_schema=Bureau, input_schema=Piece, output_schema=Manuscript)
    nodes: tuple[Any, ...] = (outline, writer, fact_check, editor, recheck)
    for node in nodes:
        graph.add_node(node)
    graph.add_edge(START, "outline")
    graph.add_edge("fact_check", "editor")
    graph.set_finish_point("recheck")
    return graph.compile(name="writing_team")
