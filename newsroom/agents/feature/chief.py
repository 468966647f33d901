"""The chief reads the request and sends the piece from team to team. Code knows each next move."""

from typing import Literal, TypeAlias

from langgraph.runtime import Runtime
from langgraph.types import Command

from newsroom.agents.context import RunContext
from newsroom.agents.feature.assembly import assemble_edition
from newsroom.agents.feature.chart_team import chartable
from newsroom.agents.feature.printing import printed_sections
from newsroom.agents.feature.review import due_for_review
from newsroom.agents.feature.state import FeatureState, running
from newsroom.agents.supervisor import read_assignment
from newsroom.records import Edition
from newsroom.text import counted
from newsroom.writing.assembly import main_language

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


def _next_move(piece: FeatureState, context: RunContext) -> tuple[str, list[FeatureMove], FeatureState]:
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
        if not piece["shortfalls"] and chartable(piece):
            teams.append("chart_team")
        if piece["assignment"].ads:
            teams.append("ads_writer")
        who = ", ".join(teams).replace("_", " ").capitalize()
        return f"{who}: {counted(len(piece['angles']), 'angle')} researched", teams, {}
    if returned := sum(bool(section.note) for section in running(piece)):
        return f"Back to the writing team: {counted(returned, 'section')}", ["writing_team"], {}
    if due_for_review(piece, context):
        return "Reviewer: the piece is edited and checked", ["reviewer"], {}

    edition = piece.get("edition") or assemble_edition(piece, context)
    if awaits_translation(piece, edition, context):
        return "Translator: the sections are checked", ["translator"], {"edition": edition}
    if context.order.review and not piece.get("approved"):
        return "Holding the piece for your approval", ["approval"], {"edition": edition}
    return f"Publish: {counted(len(edition.stories), 'section')} checked", ["__end__"], {"edition": edition}


def foreign_sections(piece: FeatureState, edition: Edition) -> list[bool]:
    return [
        main_language(printed.section.cuttings.articles) != edition.language
        for printed in printed_sections(piece)
    ]


def awaits_translation(piece: FeatureState, edition: Edition, context: RunContext) -> bool:
    wanted = any(foreign_sections(piece, edition)) or piece["assignment"].lang not in ("", "en")
    return wanted and not piece.get("translated") and context.models.model("translator") is not None
