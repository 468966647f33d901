"""The chief reads the request and sends the piece from team to team. Code knows each next move."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from langgraph.runtime import Runtime
from langgraph.types import Command, Send

from newsroom.agents.ads_writer import ad_task
from newsroom.agents.closing import closing_move
from newsroom.agents.context import RunContext
from newsroom.agents.feature.assembly import assembled
from newsroom.agents.feature.chart_team import is_chartable
from newsroom.agents.feature.printing import printed_sections
from newsroom.agents.feature.review import due_for_review
from newsroom.agents.feature.state import FeatureState, running
from newsroom.agents.request import read_assignment
from newsroom.text import counted

FeatureMove: TypeAlias = Literal[
    "research_team",
    "writing_team",
    "chart_team",
    "ads_writer",
    "reviewer",
    "translator",
    "approval",
    "__end__",
]


def chief(state: FeatureState, runtime: Runtime[RunContext]) -> Command[FeatureMove]:
    context = runtime.context
    reason, goto, update = _next_move(state, context)
    context.say("decision", "chief", reason)
    return Command(goto=goto, update=update | {"usage": context.budget.usage})


def _next_move(
    piece: FeatureState, context: RunContext
) -> tuple[str, Sequence[FeatureMove | Send], FeatureState]:
    if "assignment" not in piece:
        assignment = read_assignment(context)
        subject = f"“{assignment.topic}”" if assignment.topic else "the sources"
        return (
            f"Research team: nothing is known of {subject} yet",
            ["research_team"],
            {"assignment": assignment},
        )

    if not piece["sections"]:
        teams: list[FeatureMove] = ["writing_team"]
        if not piece["shortfalls"] and is_chartable(piece, context):
            teams.append("chart_team")
        assignment, who = piece["assignment"], ", ".join(teams).replace("_", " ").capitalize()
        if assignment.ads:
            ad = Send("ads_writer", ad_task(assignment, piece["findings"].dossiers[: assignment.stories]))
            return f"{who}, ads writer: {counted(len(piece['angles']), 'angle')} researched", [*teams, ad], {}
        return f"{who}: {counted(len(piece['angles']), 'angle')} researched", teams, {}
    if returned := sum(bool(section.note) for section in running(piece)):
        return f"Back to the writing team: {counted(returned, 'section')}", ["writing_team"], {}
    if due_for_review(piece, context):
        return "Reviewer: the piece is edited and checked", ["reviewer"], {}

    update: FeatureState = {} if piece.get("edition") else assembled(piece, context)
    reason, move = closing_move(piece | update, context, counted(len(printed_sections(piece)), "section"))
    return reason, [move], update
