"""The chief reads the request and sends the piece from team to team. Code knows each next move."""

from typing import Literal, TypeAlias

from langgraph.runtime import Runtime
from langgraph.types import Command

from newsroom.agents.bureau import Bureau
from newsroom.agents.feature.chart_team import chartable
from newsroom.agents.feature.makeup import make_up
from newsroom.agents.feature.proofs import proofs
from newsroom.agents.feature.readers import due_for_review
from newsroom.agents.feature.state import Piece, running
from newsroom.agents.makeup import language_of
from newsroom.agents.supervisor import read_assignment
from newsroom.records import Edition
from newsroom.text import counted

Move: TypeAlias = Literal[
    "research_team",
    "writing_team",
    "chart_team",
    "ads_writer",
    "reviewer",
    "translator",
    "approval",
    "__end__",
]


def chief(state: Piece, runtime: Runtime[Bureau]) -> Command[Move]:
    bureau = runtime.context
    reason, goto, update = _next_move(state, bureau)
    bureau.say("decision", "chief", reason)
    return Command(goto=goto, update=update | {"usage": bureau.allowance.usage})


def _next_move(piece: Piece, bureau: Bureau) -> tuple[str, list[Move], Piece]:
    if "assignment" not in piece:
        assignment = read_assignment(bureau)
        subject = f"“{assignment.topic}”" if assignment.topic else "the sources"
        return (
            f"Research team: nothing is known of {subject} yet",
            ["research_team"],
            {"assignment": assignment},
        )

    if not piece["sections"]:
        teams: list[Move] = ["writing_team"]
        if not piece["shortfalls"] and chartable(piece):
            teams.append("chart_team")
        if piece["assignment"].ads:
            teams.append("ads_writer")
        who = ", ".join(teams).replace("_", " ").capitalize()
        return f"{who}: {counted(len(piece['angles']), 'angle')} researched", teams, {}
    if returned := sum(bool(section.note) for section in running(piece)):
        return f"Back to the writing team: {counted(returned, 'section')}", ["writing_team"], {}
    if due_for_review(piece, bureau):
        return "Reviewer: the piece is edited and checked", ["reviewer"], {}

    edition = piece.get("edition") or make_up(piece, bureau)
    if awaits_translation(piece, edition, bureau):
        return "Translator: the sections are checked", ["translator"], {"edition": edition}
    if bureau.order.review and not piece.get("approved"):
        return "Holding the piece for your approval", ["approval"], {"edition": edition}
    return f"Publish: {counted(len(edition.stories), 'section')} checked", ["__end__"], {"edition": edition}


def foreign_sections(piece: Piece, edition: Edition) -> list[bool]:
    return [language_of(proof.section.cuttings.articles) != edition.language for proof in proofs(piece)]


def awaits_translation(piece: Piece, edition: Edition, bureau: Bureau) -> bool:
    wanted = any(foreign_sections(piece, edition)) or piece["assignment"].lang not in ("", "en")
    return wanted and not piece.get("translated") and bureau.staff.model("translator") is not None
