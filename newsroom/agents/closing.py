"""How an edition or a feature ends: translated if need be, approved if asked, then published."""

from collections.abc import Callable
from operator import or_
from typing import Annotated, Any, Literal, TypeAlias, TypedDict, TypeVar

from langgraph.runtime import Runtime
from langgraph.types import interrupt

from newsroom.agents.context import RunContext
from newsroom.options import Decision
from newsroom.records import Ad, Assignment, Edition, Usage
from newsroom.writing.translation import needs_translating, translate

State = TypeVar("State", bound="SharedState")
ClosingMove: TypeAlias = Literal["translator", "approval", "__end__"]


def later_usage(one: Usage, other: Usage) -> Usage:
    """Returns the later of two counts. Workers side by side each report the whole run's."""
    return max(other, one, key=lambda usage: usage.model_calls)


class Shortfalls(TypedDict, total=False):
    shortfalls: Annotated[frozenset[str], or_]
    """The limits that were reached. Any makes the edition partial."""


class SharedState(Shortfalls, total=False):
    assignment: Assignment
    ads: tuple[Ad, ...]
    edition: Edition | None
    foreign: tuple[bool, ...]
    """For each of the edition's pieces, whether it is in another language than the edition."""
    translated: bool
    approved: bool
    usage: Annotated[Usage, later_usage]


def awaits_translation(state: SharedState, context: RunContext) -> bool:
    return not state.get("translated") and needs_translating(
        context, state["assignment"].lang, state.get("foreign", ())
    )


def closing_move(state: SharedState, context: RunContext, checked: str) -> tuple[str, ClosingMove]:
    """The reason and the move, once the state has its edition. `checked` counts its stories in words."""
    if awaits_translation(state, context):
        return f"Translator: {checked} checked", "translator"
    if context.order.review and not state.get("approved"):
        return "Holding the edition for your approval", "approval"
    return f"Publish: {checked} checked", "__end__"


def translator(state: SharedState, runtime: Runtime[RunContext]) -> SharedState:
    assert state["edition"] is not None
    return {"edition": translate(runtime.context, state["edition"], state["foreign"]), "translated": True}


def approval_step(revise: Callable[[State, Decision], State]) -> Callable[..., Any]:
    """The node that waits for the user. `revise` gives the workflow's own update for a drop or a note."""

    def approval(state: Any) -> dict[str, Any]:
        decision: Decision = interrupt("approval")
        if decision.action == "approve":
            return {"approved": True}
        return {**revise(state, decision), "edition": None, "translated": False}

    return approval


def unfinished(state: SharedState, context: RunContext) -> list[str]:
    """Which of the steps that every workflow has are still to be done."""
    due = {
        "the ad": state["assignment"].ads and not {"ads", "ad_draft"} & state.keys(),
        "the translation": awaits_translation(state, context),
    }
    return [step for step, is_due in due.items() if is_due]
