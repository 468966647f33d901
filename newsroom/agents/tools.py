"""The search and scrape tools that every worker shares. Both answer in passages that can be cited."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from newsroom.agents.bureau import Bureau
from newsroom.agents.inquiry import evidence_for, keywords, look
from newsroom.errors import SearchError
from newsroom.evidence.passages import best_passages, select_passages
from newsroom.evidence.relevance import sift
from newsroom.records import Article, Dossier, Focus, Haul, Passage, Skipped, Window

PAGES_PER_SEARCH = 6
MOST_QUERY_CHARACTERS = 200
NOTHING = "Nothing that bears on this was found."
ARGUMENTS = {"search": "query", "scrape": "url"}
DESCRIPTIONS = {"search": "Search for a missing fact.", "scrape": "Read a page whose address you were given."}


@dataclass(frozen=True)
class Beat:
    """What an agent's tools may bring back."""

    focus: Focus
    window: Window
    about: str
    """What to look for in a scraped page."""
    news: bool = True
    shelf: Haul | None = None
    """What is already at hand. With it, a search covers this, the news and the general web."""


@dataclass(frozen=True)
class Finding:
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


def shared_tools(bureau: Bureau) -> tuple[str, ...]:
    """With sources alone, nothing else is searched, whoever asks."""
    return ("search", "scrape") if bureau.order.searches else ("scrape",)


def use(bureau: Bureau, name: str, arguments: Mapping[str, Any], beat: Beat, *, words: int) -> Finding:
    """A mistake in the call comes back as a correction for the model."""
    value = arguments.get(ARGUMENTS[name])
    if not isinstance(value, str) or not value.strip():
        return Finding(f'Error: {name} takes one argument, "{ARGUMENTS[name]}", a string.')
    return (_search if name == "search" else _scrape)(bureau, value.strip(), beat, words)


def _search(bureau: Bureau, query: str, beat: Beat, words: int) -> Finding:
    if len(query) > MOST_QUERY_CHARACTERS:
        return Finding("Error: the query is too long. Use a few keywords.")
    if beat.shelf is not None:
        return _search_widely(bureau, query, beat.window, beat.shelf, words)
    try:
        haul = bureau.research.look_up(query, beat.focus, beat.window, want=PAGES_PER_SEARCH, news=beat.news)
    except SearchError as error:
        return Finding(f"Error: {error.message}", failure=error.message)
    passages = best_passages(query, haul.articles, words=words)
    return Finding("" if passages else NOTHING, haul.articles, tuple(passages))


def _search_widely(bureau: Bureau, query: str, window: Window, shelf: Haul, words: int) -> Finding:
    found = look(bureau, keywords(query), window, shelf.leads)
    passages = evidence_for(query, [*shelf.articles, *found.articles], words=words)
    failure = found.failure.message if found.failure else ""
    note = "" if passages else f"Error: {failure}" if failure else NOTHING
    return Finding(note, found.articles, tuple(passages), failure)


def _scrape(bureau: Bureau, url: str, beat: Beat, words: int) -> Finding:
    page = bureau.gatherer.scrape(url)
    if isinstance(page, Skipped):
        return Finding(f"Not read: {page.reason}")
    if skipped := sift([page], beat.focus, beat.window).skipped:
        return Finding(f"Not usable: {skipped[0].reason}")
    passages = best_passages(beat.about, [page], words=words)
    return Finding("", (page,), tuple(passages or select_passages(Dossier((page,)), beat.focus, words=words)))
