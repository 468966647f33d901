"""The search and scrape tools that every worker shares. Both answer in passages that can be cited."""

from dataclasses import dataclass
from typing import Annotated, Any

from langchain_core.tools import InjectedToolArg, tool
from langgraph.runtime import get_runtime
from pydantic import StringConstraints

from newsroom.agents.context import RunContext
from newsroom.passages.selection import best_passages, select_passages
from newsroom.records import Article, Dossier, Focus, Gathered, Passage, SearchFailure, Skipped, Window
from newsroom.research.questions import evidence_for, keywords, look
from newsroom.stories.relevance import sift

PAGES_PER_SEARCH = 6
MOST_QUERY_CHARACTERS = 200
NOTHING = "Nothing that bears on this was found."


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
    words: int = 0
    """The most that a result may hold."""


@dataclass(frozen=True)
class ToolResult:
    note: str = ""
    articles: tuple[Article, ...] = ()
    passages: tuple[Passage, ...] = ()
    failure: SearchFailure | None = None


@tool
def search(
    query: Annotated[
        str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_QUERY_CHARACTERS)
    ],
    scope: Annotated[Any, InjectedToolArg],
) -> ToolResult:
    """Search for a missing fact."""
    research = get_runtime(RunContext).context.research
    if scope.shelf is None:
        found = research.look_up(query, scope.focus, scope.window, want=PAGES_PER_SEARCH, news=scope.news)
        passages = best_passages(query, found.articles, words=scope.words)
    else:
        found = look(research, keywords(query), scope.window, scope.shelf.leads)
        passages = evidence_for(query, [*scope.shelf.articles, *found.articles], words=scope.words)
    note = "" if passages else f"Error: {found.failure.message}" if found.failure else NOTHING
    return ToolResult(note, found.articles, tuple(passages), found.failure)


@tool
def scrape(
    url: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)],
    scope: Annotated[Any, InjectedToolArg],
) -> ToolResult:
    """Read a page whose address you were given."""
    page = get_runtime(RunContext).context.gatherer.scrape(url)
    if isinstance(page, Skipped):
        return ToolResult(f"Not read: {page.reason}")
    if skipped := sift([page], scope.focus, scope.window).skipped:
        return ToolResult(f"Not usable: {skipped[0].reason}")
    passages = best_passages(scope.about, [page], words=scope.words)
    return ToolResult(
        "", (page,), tuple(passages or select_passages(Dossier((page,)), scope.focus, words=scope.words))
    )


TOOLS = {each.name: each for each in (search, scrape)}


def shared_tools(context: RunContext) -> tuple[str, ...]:
    """With sources alone, nothing else is searched, whoever asks."""
    return tuple(TOOLS) if context.order.searches else (scrape.name,)
