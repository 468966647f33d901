"""Words the results, and what a briefing has told, for the model that plans."""

from collections.abc import Collection, Sequence
from datetime import UTC
from itertools import islice

from newsroom.language.genre import genre_of
from newsroom.language.injection import addresses_a_model
from newsroom.language.words import is_unspaced
from newsroom.passages.candidates import candidates_in
from newsroom.records import Article, Published, Told
from newsroom.research.results import SearchResult
from newsroom.text import defused, shorten

OPENING_CHARACTERS = 190
HEADLINE_CHARACTERS = 160
SENTENCES_TRIED = 5
MOST_TOLD = 40
# A line of the list, with room for the model's reply and for its searches.
TOKENS_PER_RESULT = 150


def listed(results: Sequence[SearchResult], *, first: int = 1, written: Collection[str] = ()) -> str:
    """Returns a numbered line for each result: time, outlet, hints, headline and opening."""
    return "\n".join(f"{number}. {_line(result, written)}" for number, result in enumerate(results, first))


def recently_told(told: Sequence[Told]) -> list[Told]:
    """Returns the stories that a briefing ran last, oldest first."""
    return sorted((story for story in told if story.ran), key=lambda story: story.earlier.at)[-MOST_TOLD:]


def listed_as_told(told: Sequence[Told]) -> str:
    lines = (
        f"T{number}. {story.earlier.at.astimezone(UTC):%a %d %b %H:%M} | {_quoted(story.earlier.headline)}"
        f" | {_opening(story.printed or ''.join(story.facts[:1]))}"
        for number, story in enumerate(told, 1)
    )
    return "\n".join(["Already told:", *lines]) if told else "Already told: nothing yet."


def _line(result: SearchResult, written: Collection[str]) -> str:
    article = result.seen
    source, kind = article.source, genre_of(article).kind
    hints = {
        kind: source.read and kind != "news",
        "the reader's own": article.named or article.followed,
        "page cannot be read": not result.readable,
        "already in the edition": source.url in written,
    }
    marks = "".join(f" ({hint})" for hint, holds in hints.items() if holds)
    outlet = defused(shorten(source.outlet, 40))
    return " | ".join(
        (_time(source.published), outlet + marks, _quoted(source.title), _opening(_start_of(article)))
    )


def _time(published: Published | None) -> str:
    if published is None:
        return "undated"
    return (
        f"{published.at.astimezone(UTC):%a %d %b %H:%M}" if published.exact else f"{published.day:%a %d %b}"
    )


def _start_of(article: Article) -> str:
    """Returns the text from its first sentence of prose, past any caption, byline or date line."""
    sentences = islice(candidates_in(article), SENTENCES_TRIED) if article.source.read else ()
    return article.text[next((one.start for one in sentences if one.is_evidence), 0) :]


def _opening(text: str) -> str:
    start = text[: 2 * OPENING_CHARACTERS]
    return _quoted(start, OPENING_CHARACTERS // (2 if is_unspaced(start) else 1))


def _quoted(text: str, limit: int = HEADLINE_CHARACTERS) -> str:
    return "" if addresses_a_model(text) else defused(shorten(text, limit)).replace("|", "/")
