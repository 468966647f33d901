"""Finds editions, and the stories in them, by the starts of their words or by other forms of those words."""

import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

from newsroom.archive.packing import scrub
from newsroom.archive.schema import SEARCH_TABLE, SPELLINGS_TABLE
from newsroom.errors import UsageError
from newsroom.records import Edition, Story, sources_of

MAX_QUERY_WORDS = 50
# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words, so each character is indexed alone.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff])")
# Stems alone would not do: "electi" starts "election", but not its stem "elect".
_ROWS_WITH_WORD = """SELECT rowid FROM search WHERE search MATCH ?
                     UNION SELECT rowid FROM spellings WHERE spellings MATCH ? || '*'"""


@dataclass(frozen=True, slots=True)
class StoryMatch:
    edition: str
    """The id of the edition, or of the follow-up answer, that holds it."""
    headline: str
    day: str
    """As 2026-12-31: that of the report that it leads on, or else its edition's."""


class SearchWords:
    """What the user typed. Each word is quoted, so that none is an operator."""

    def __init__(self, query: str) -> None:
        words = scrub(query).replace('"', " ").replace("\0", " ").split()
        if len(words) > MAX_QUERY_WORDS:
            raise UsageError(f"A search can have at most {MAX_QUERY_WORDS} words.")
        self._phrases = [f'"{_spaced(word)}"' for word in words if any(map(str.isalnum, word))] or ['""']

    def rows(self) -> tuple[str, list[str]]:
        """SQL and its parameters for the numbers of the editions that hold every word."""
        each = [f"SELECT * FROM ({_ROWS_WITH_WORD})"] * len(self._phrases)
        return " INTERSECT ".join(each), [phrase for phrase in self._phrases for _ in range(2)]

    def stories(self, editions: Sequence[Edition]) -> tuple[StoryMatch, ...]:
        """Those that hold the most of the words, which is all of them if only the topic does."""
        stories = [(edition, story) for edition in editions for story in (*edition.pieces, *edition.briefs)]
        with closing(sqlite3.connect(":memory:")) as db:
            db.executescript(f"{SEARCH_TABLE}; {SPELLINGS_TABLE}")
            for number, (_, story) in enumerate(stories):
                _add(db, number, _texts_of(story))
            held = Counter(
                number for phrase in self._phrases for (number,) in db.execute(_ROWS_WITH_WORD, [phrase] * 2)
            )
        most = max(held.values(), default=0)
        return tuple(_match(*pair) for number, pair in enumerate(stories) if held[number] == most)


def index(db: sqlite3.Connection, number: int | None, edition: Edition, briefing: str) -> None:
    stories = [text for story in edition.contents for text in _texts_of(story)]
    _add(db, number, [briefing, edition.topic, edition.headline, *stories])


def purge(db: sqlite3.Connection) -> None:
    """Until it is merged, an index still holds the words of what was deleted."""
    for table in ("search", "spellings"):
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")


def _add(db: sqlite3.Connection, number: int | None, texts: Sequence[str]) -> None:
    words = _spaced("\n".join(texts))
    for table in ("search", "spellings"):
        db.execute(f"INSERT INTO {table} (rowid, words) VALUES (?, ?)", (number, words))


def _texts_of(story: Story) -> list[str]:
    return [
        story.headline,
        *(sentence.text for sentence in story.sentences),
        *(f"{source.outlet} {source.title}" for source in dict.fromkeys(sources_of(story))),
    ]


def _match(edition: Edition, story: Story) -> StoryMatch:
    day = story.published.local_day if story.published else edition.window.end.astimezone().date()
    return StoryMatch(edition.id, story.headline or edition.headline, day.isoformat())


def _spaced(text: str) -> str:
    return _UNSPACED.sub(r" \1 ", text)
