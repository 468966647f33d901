"""The search and scrape tools that every worker shares. Both answer in passages that can be cited."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from newsroom.agents.context import RunContext
from newsroom.errors import SearchError
from newsroom.passages.selection import best_passages, select_passages
from newsroom.records import Article, Dossier, Focus, Gathered, Passage, Skipped, Window
from newsroom.research.questions import evidence_for, keywords, look
from newsroom.stories.relevance import sift

PAGES_PER_SEARCH = 6
MOST_QUERY_CHARACTERS = 200
NOTHING = "Nothing that bears on this was found."
ARGUMENTS = {"search": "query", "scrape": "url"}
DESCRIPTIONS = {"search": "Search for a missing fact.", "scrape": "Read a page whose address you were given."}


@dataclass(frozen=True)
class ToolScope:
    """What an agent's tools may bring back."""

    focus: Focus
    window: Window
    about: str
    """What to look for in a scraped page."""
    news: bool = True
    shelf: Gathered | None = None
    """What is already at hand. With it, a search covers this, the news and the general web."""


@dataclass(frozen=True)
class ToolResult:
    note: str = ""
    articles: tuple[Article, ...] = ()
    passages: tuple[Passage, ...] = ()
    failure: str = ""
    """Why a search did not work."""


@dataclass(frozen=True)
class Action:
    """A tool that ends the agent's work, for its caller to carry out: a transfer, say."""

    name: str
    description: str
    arguments: tuple[str, ...] = ()


def schema(name: str, description: str, *arguments: str) -> dict[str, Any]:
    properties = {argument: {"type": "string"} for argument in arguments}
    parameters = {"type": "object", "properties": properties, "required": list(arguments)}
    return {
        "type": "function",
        "function": {"name": name, "description": description, "parameters": parameters},
    }


def shared_tools(context: RunContext) -> tuple[str, ...]:
    """With sources alone, nothing else is searched, whoever asks."""
    return ("search", "scrape") if context.order.searches else ("scrape",)


def use(
    context: RunContext, name: str, arguments: Mapping[str, Any], scope: ToolScope, *, words: int
) -> ToolResult:
    """A mistake in the call comes back as a correction for the model."""
    value = arguments.get(ARGUMENTS[name])
    if not isinstance(value, str) or not value.strip():
        return ToolResult(f'Error: {name} takes one argument, "{ARGUMENTS[name]}", a string.')
    return (_search if name == "search" else _scrape)(context, value.strip(), scope, words)


def _search(context: RunContext, query: str, scope: ToolScope, words: int) -> ToolResult:
    if len(query) > MOST_QUERY_CHARACTERS:
        return ToolResult("Error: the query is too long. Use a few keywords.")
    if scope.shelf is not None:
        return _search_widely(context, query, scope.window, scope.shelf, words)
    try:
        gathered = context.research.look_up(
            query, scope.focus, scope.window, want=PAGES_PER_SEARCH, news=scope.news
        )
    except SearchError as error:
        return ToolResult(f"Error: {error.message}", failure=error.message)
    passages = best_passages(query, gathered.articles, words=words)
    return ToolResult("" if passages else NOTHING, gathered.articles, tuple(passages))


def _search_widely(
    context: RunContext, query: str, window: Window, shelf: Gathered, words: int
) -> ToolResult:
    found = look(context, keywords(query), window, shelf.leads)
    passages = evidence_for(query, [*shelf.articles, *found.articles], words=words)
    failure = found.failure.message if found.failure else ""
    note = "" if passages else f"Error: {failure}" if failure else NOTHING
    return ToolResult(note, found.articles, tuple(passages), failure)


def _scrape(context: RunContext, url: str, scope: ToolScope, words: int) -> ToolResult:
    page = context.gatherer.scrape(url)
    if isinstance(page, Skipped):
        return ToolResult(f"Not read: {page.reason}")
    if skipped := sift([page], scope.focus, scope.window).skipped:
        return ToolResult(f"Not usable: {skipped[0].reason}")
    passages = best_passages(scope.about, [page], words=words)
    return ToolResult(
        "", (page,), tuple(passages or select_passages(Dossier((page,)), scope.focus, words=words))
    )
