"""Model calls that the piece can do without: whatever goes wrong, code has a default."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from newsroom.agents.context import RunContext
from newsroom.agents.feature.state import Section
from newsroom.errors import LimitError
from newsroom.language.codes import language_name
from newsroom.models.schemas import Schema
from newsroom.writing.assembly import main_language

# Each agent of a feature uses the model of one of the newsroom's desks.
DESKS = {
    "research lead": "correspondent",
    "outliner": "editor",
    "editor": "editor",
    "chart maker": "editor",
    "reviewer": "supervisor",
}
S = TypeVar("S", bound=Schema)


def consult(
    context: RunContext,
    agent: str,
    prompt: str,
    schema: type[S],
    *,
    max_tokens: int,
    leaving: int = 0,
    **fields: object,
) -> tuple[S, frozenset[str]]:
    """The reply, or the schema's defaults if there is none; and any limit that stood in its way.

    `leaving` is how many tokens must be kept for work that matters more.
    """
    if (model := context.models.model(DESKS[agent])) is None:
        return schema(), frozenset()
    if context.budget.tokens_left < leaving:
        return schema(), frozenset({"The token budget was too small to plan the piece."})
    try:
        reply = replace(model, agent=agent).ask(prompt, max_tokens=max_tokens, required=False, **fields)
    except LimitError as error:
        return schema(), frozenset({error.message})
    return context.read_reply(agent, reply, schema), frozenset()


def language_of_sources(sections: Iterable[Section]) -> str:
    """Its name. The check compares like with like, so translation waits until the piece has passed."""
    return language_name(main_language(article for one in sections for article in one.reports.articles))


def wishes(instructions: tuple[str, ...]) -> str:
    return "".join(f"The reader asks: {instruction}\n" for instruction in instructions if instruction)
