"""The search and scrape tools that every worker shares. Both answer in passages that can be cited."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from newsroom.agents.bureau import Bureau
from newsroom.errors import SearchError
from newsroom.evidence.passages import best_passages, select_passages
from newsroom.evidence.relevance import sift
from newsroom.records import Article, Dossier, Focus, Passage, Skipped, Window

PAGES_PER_SEARCH = 6
MOST_QUERY_CHARACTERS = 200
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


@dataclass(frozen=True)
class Finding:
    note: str = ""
    articles: tuple[Article, ...] = ()
    passages: tuple[Passage, ...] = ()


def schema(name: str, description: str, argument: str) -> dict[str, Any]:
    parameters = {"type": "object", "properties": {argument: {"type": "string"}}, "required": [argument]}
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
    try:
        haul = bureau.research.look_up(query, beat.focus, beat.window, want=PAGES_PER_SEARCH, news=beat.news)
    except SearchError as error:
        return Finding(f"Error: {error.message}")
    passages = best_passages(query, haul.articles, words=words)
    return Finding(
        "" if passages else "Nothing that bears on this was found.", haul.articles, tuple(passages)
    )


def _scrape(bureau: Bureau, url: str, beat: Beat, words: int) -> Finding:
    page = bureau.gatherer.scrape(url)
    if isinstance(page, Skipped):
        return Finding(f"Not read: {page.reason}")
    if skipped := sift([page], beat.focus, beat.window).skipped:
        return Finding(f"Not usable: {skipped[0].reason}")
    passages = best_passages(beat.about, [page], words=words)
    return Finding("", (page,), tuple(passages or select_passages(Dossier((page,)), beat.focus, words=words)))
