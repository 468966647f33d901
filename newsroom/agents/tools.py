"""The workers' tools. `search` and `scrape` answer in passages that can be cited.

The correspondent's planning has the same two in its own terms: numbered results.
"""

from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

from langchain_core.tools import InjectedToolArg, tool
from langgraph.runtime import get_runtime
from pydantic import StringConstraints

from newsroom.agents.context import RunContext
from newsroom.errors import SearchError
from newsroom.passages.selection import best_passages, select_passages, sentences_of
from newsroom.passages.whole_reports import whole_reports
from newsroom.records import (
    Article,
    Assignment,
    Dossier,
    Focus,
    Gathered,
    Passage,
    SearchFailure,
    Skipped,
    Window,
)
from newsroom.research.questions import evidence_for, look
from newsroom.research.request import keywords
from newsroom.research.results import SearchResult, more_results, opened
from newsroom.stories.relevance import sift
from newsroom.text import defused
from newsroom.writing.citations import byline
from newsroom.writing.stories import length

PAGES_PER_SEARCH = 6
LEAST_RESULT_WORDS = 40
ALL_READ = "That page has nothing more than you already have."
MOST_QUERY_CHARACTERS = 200
NOTHING = "Nothing new that bears on this was found."
RESULTS_PER_SEARCH = 20
QueryText: TypeAlias = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MOST_QUERY_CHARACTERS)
]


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
    read: frozenset[str] = frozenset()
    """The addresses of pages that the agent has in hand. A search passes over them."""
    known: tuple[Passage, ...] = ()
    """What the agent has been shown. No result repeats it."""
    words: int = 0
    """The most that a result may hold."""
    assignment: Assignment | None = None
    """What is being planned."""
    results: tuple[SearchResult, ...] = ()
    """What the planner has been shown."""


@dataclass(frozen=True)
class ToolResult:
    note: str = ""
    articles: tuple[Article, ...] = ()
    passages: tuple[Passage, ...] = ()
    failure: SearchFailure | None = None
    results: tuple[SearchResult, ...] = ()


@tool
def search(
    query: QueryText,
    scope: Annotated[Any, InjectedToolArg],
) -> ToolResult:
    """Search for a missing fact."""
    research = get_runtime(RunContext).context.research
    if scope.shelf is None:
        found = research.look_up(
            query, scope.focus, scope.window, want=PAGES_PER_SEARCH, news=scope.news, besides=scope.read
        )
        articles = found.articles
    else:
        found = look(research, keywords(query), scope.window, scope.shelf.leads)
        articles = (*scope.shelf.articles, *found.articles)
    passages = evidence_for(query, articles, words=scope.words, known=scope.known)
    note = "" if passages else f"Error: {found.failure.message}" if found.failure else NOTHING
    return ToolResult(note, found.articles, tuple(passages), found.failure)


@tool
def scrape(
    url: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)],
    scope: Annotated[Any, InjectedToolArg],
    looking_for: str = "",
) -> ToolResult:
    """Read more of a page whose address you were given."""
    page = get_runtime(RunContext).context.gatherer.scrape(url)
    if isinstance(page, Skipped):
        return ToolResult(f"Not read: {page.reason}")
    if page.source.url not in scope.read and (skipped := sift([page], scope.focus, scope.window).skipped):
        return ToolResult(f"Not usable: {skipped[0].reason}")
    passages = best_passages(looking_for or scope.about, [page], words=scope.words, known=scope.known)
    # What matches no question is still new: the page goes on from where the agent's passages end.
    unread = Dossier((page,), known=sentences_of([*scope.known, *passages]))
    if (room := scope.words - length(passages)) >= LEAST_RESULT_WORDS:
        passages += select_passages(unread, scope.focus, words=room)
    return ToolResult("" if passages else ALL_READ, (page,), tuple(passages))


@tool
def search_news(query: QueryText, scope: Annotated[Any, InjectedToolArg]) -> ToolResult:
    """Search for more results. They are numbered on from those that you have."""
    research = get_runtime(RunContext).context.research
    try:
        found = more_results(research, scope.assignment, query, scope.results, most=RESULTS_PER_SEARCH)
    except SearchError as error:
        return ToolResult(f"Error: {error.message}", failure=SearchFailure(error.message, error.hint))
    return ToolResult("" if found else NOTHING, results=tuple(found))


@tool
def open_result(number: int, scope: Annotated[Any, InjectedToolArg]) -> ToolResult:
    """Read the start of a result's page."""
    if not 1 <= number <= len(scope.results):
        return ToolResult(f"Error: the results are numbered from 1 to {len(scope.results)}.")
    read = opened(get_runtime(RunContext).context.research, scope.assignment, [scope.results[number - 1]])
    if not (read and (page := read[0].article)):
        return ToolResult(f"Result {number} cannot be used.")
    text = " ".join(passage.text for passage in whole_reports([page], words=scope.words))
    return ToolResult(defused(f"Result {number}, quoted from {byline(page.source)}: {text}"))


TOOLS = {each.name: each for each in (search, scrape, search_news, open_result)}


def shared_tools(context: RunContext) -> tuple[str, ...]:
    """Returns a writer's tools. With sources alone, nothing else is searched, whoever asks."""
    return (search.name, scrape.name) if context.order.searches else (scrape.name,)


def planning_tools(context: RunContext) -> tuple[str, ...]:
    return (search_news.name, open_result.name) if context.order.searches else (open_result.name,)
