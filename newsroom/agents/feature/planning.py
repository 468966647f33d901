"""Model calls that the piece can do without: whatever goes wrong, code has a default."""

from dataclasses import replace
from typing import Any

from newsroom.agents.context import RunContext
from newsroom.errors import LimitError
from newsroom.models.replies import json_object

# Each agent of a feature uses the model of one of the newsroom's desks.
DESKS = {
    "research lead": "correspondent",
    "outliner": "editor",
    "editor": "editor",
    "chart maker": "editor",
    "reviewer": "supervisor",
}


def consult(
    context: RunContext, agent: str, prompt: str, *, max_tokens: int, leaving: int = 0, **fields: object
) -> tuple[dict[str, Any], frozenset[str]]:
    """The reply's JSON object, empty if there is none, and any limit that stood in its way.

    `leaving` is how many tokens must be kept for work that matters more.
    """
    if (model := context.models.model(DESKS[agent])) is None:
        return {}, frozenset()
    if context.budget.tokens_left < leaving:
        return {}, frozenset({"The token budget was too small to plan the piece."})
    try:
        reply = replace(model, agent=agent).ask(prompt, max_tokens=max_tokens, **fields)
    except LimitError as error:
        return {}, frozenset({error.message})
    return json_object(reply), frozenset()


def objects(value: object) -> list[dict[str, Any]]:
    """The objects in a JSON list, with lower-case keys."""
    items = value if isinstance(value, list) else []
    return [{key.lower(): part for key, part in item.items()} for item in items if isinstance(item, dict)]


def wishes(instructions: tuple[str, ...]) -> str:
    return "".join(f"The reader asks: {instruction}\n" for instruction in instructions if instruction)
