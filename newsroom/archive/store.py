"""Every edition with its evidence, and the run that made it."""

import sqlite3
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from newsroom.archive.database import Database
from newsroom.archive.packing import pack, scrub, scrubbed, unpack
from newsroom.archive.search import SearchWords, StoryMatch, index, purge
from newsroom.errors import ArchiveError, UsageError
from newsroom.events import Event
from newsroom.options import Order
from newsroom.records import Edition
from newsroom.text import counted, shorten

FILE_NAME = "archive.db"
UNPUBLISHED_RUNS_KEPT = timedelta(days=14)


@dataclass(frozen=True, slots=True)
class RunRecord:
    id: str
    order: Order
    at: datetime
    briefing: str
    status: Literal["running", "finished", "failed", "paused"]
    """A run that was killed stays "running"."""
    error: str
    events: tuple[Event, ...]

    @property
    def subject(self) -> str:
        return self.briefing or self.order.request or ", ".join(self.order.topics + self.order.sources)


@dataclass(frozen=True, slots=True)
class Summary:
    id: str
    at: datetime
    briefing: str
    kind: str
    status: str
    topic: str
    headline: str
    stories: int
    answers: tuple[str, ...] = ()
    """The ids of the answers to its follow-up questions, oldest first."""
    matches: tuple[StoryMatch, ...] = ()
    """In a search, the stories that hold the words."""

    @property
    def contents(self) -> tuple[str, ...]:
        """For a list, such as ("3 stories", "2 follow-ups")."""
        size = (
            counted(self.stories, "story", "stories") if self.kind in ("edition", "briefing") else self.kind
        )
        return (size, counted(len(self.answers), "follow-up")) if self.answers else (size,)


@dataclass(frozen=True, slots=True)
class Erased:
    editions: list[str]
    answers: list[str]
    """Those that went because their edition did."""
    runs: list[str]
    """Of all these, and of the follow-up questions that got no answer."""


class Archive:
    def __init__(self, folder: Path, *, secrets: Sequence[str] = ()) -> None:
        """The given secrets, and the passwords and tokens in addresses, are blanked in all that is stored."""
        self.database = Database(folder / FILE_NAME)
        self.secrets = secrets

    def start_run(
        self, run_id: str, order: Order, *, at: datetime, briefing: str = "", about: Edition | None = None
    ) -> datetime:
        """Erases the old runs that made no edition, and returns the moment before which they began."""
        with self.database.writing() as db:
            owner = _owner(db, about.id) if about else None
            # Age is counted up to the run before this, so that one wrong clock erases nothing.
            before = db.execute("SELECT at FROM runs ORDER BY rowid DESC LIMIT 1").fetchone()
            expired = min(at, datetime.fromtimestamp(before[0] if before else 0, UTC)) - UNPUBLISHED_RUNS_KEPT
            db.execute(
                """INSERT INTO runs (id, at, briefing, status, options, about)
                   VALUES (?, ?, ?, 'running', ?, ?)
                   ON CONFLICT (id) DO UPDATE
                   SET status = 'running', error = '', options = excluded.options""",
                (run_id, at.timestamp(), briefing, pack(order, self.secrets), owner),
            )
            db.execute(
                "DELETE FROM runs WHERE NOT published AND at < ? AND id != ?",
                (expired.timestamp(), run_id),
            )
        return expired

    def end_run(
        self,
        run_id: str,
        status: Literal["finished", "failed", "paused"],
        events: Sequence[Event],
        *,
        error: str = "",
    ) -> None:
        with self.database.writing() as db:
            db.execute(
                "UPDATE runs SET status = ?, error = ? WHERE id = ?",
                (status, scrub(error, self.secrets), run_id),
            )
            db.execute(
                "INSERT INTO traces SELECT id, ? FROM runs WHERE id = ?",
                (pack(list(events), self.secrets), run_id),
            )

    def run(self, run_id: str) -> RunRecord:
        with self.database.reading() as db:
            return _run(db, _full_id(db, "run", run_id))

    def unfinished(self) -> list[RunRecord]:
        with self.database.reading() as db:
            rows = db.execute("SELECT id FROM runs WHERE status != 'finished' ORDER BY at DESC, rowid DESC")
            return [_run(db, run_id) for (run_id,) in rows.fetchall()]

    def save(self, edition: Edition, *, briefing: str = "", about: Edition | None = None) -> None:
        """An answer `about` an edition is kept under it, and so not at all if that has been erased."""
        with self.database.writing() as db:
            if about is None:
                # A resumed follow-up knows its edition only by the record of its start.
                started = db.execute("SELECT about FROM runs WHERE id = ?", (edition.id,)).fetchone()
                self.insert(db, edition, briefing, started[0] if started else None)
            elif owner := _owner(db, about.id):
                self.insert(db, edition, briefing, owner)

    def insert(
        self, db: sqlite3.Connection, edition: Edition, briefing: str, about: str | None = None
    ) -> None:
        """Save within the caller's transaction."""
        edition = scrubbed(edition, self.secrets)
        stories = len(edition.stories) + len(edition.briefs)
        db.execute("DELETE FROM editions WHERE id = ?", (edition.id,))
        number = db.execute(
            """INSERT INTO editions (id, at, briefing, kind, status, topic, headline, stories, body, about)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                *(edition.id, edition.window.end.timestamp(), briefing, edition.kind, edition.status),
                *(edition.topic, edition.headline, stories, pack(edition), about),
            ),
        ).lastrowid
        index(db, number, edition, briefing)
        db.execute("UPDATE runs SET published = 1 WHERE id = ?", (edition.id,))

    def edition(self, edition_id: str) -> Edition:
        with self.database.reading() as db:
            return _edition(db, _full_id(db, "edition", edition_id))

    def owner(self, edition_id: str) -> str:
        """The full id of an edition or, given a follow-up answer's, of the edition that it belongs to."""
        with self.database.reading() as db:
            full_id = _full_id(db, "edition", edition_id)
            return _owner(db, full_id) or full_id

    def answers(self, edition_id: str) -> list[Edition]:
        """To the follow-up questions about the edition with this full id, oldest first."""
        with self.database.reading() as db:
            return _undamaged(db, _answer_ids(db, edition_id))

    def history(
        self,
        query: str = "",
        *,
        briefing: str | None = None,
        limit: int = 20,
        before: datetime | None = None,
    ) -> list[Summary]:
        """Editions that hold every word of the query, newest first. A limit of -1 gives them all.

        A follow-up answer is not listed, but its edition is found by it.
        """
        conditions: dict[str, Sequence[Any]] = {"about IS NULL": ()}
        if words := SearchWords(query) if query.strip() else None:
            rows, phrases = words.rows()
            conditions[f"id IN (SELECT coalesce(about, id) FROM editions WHERE number IN ({rows}))"] = phrases
        if briefing is not None:
            conditions["briefing = ?"] = [scrub(briefing)]
        if before is not None:
            conditions["at < ?"] = [before.timestamp()]
        with self.database.reading() as db:
            found = db.execute(
                f"""SELECT id, at, briefing, kind, status, topic, headline, stories FROM editions
                    WHERE {" AND ".join(conditions)} ORDER BY at DESC, number DESC LIMIT ?""",
                (*(value for values in conditions.values() for value in values), limit),
            ).fetchall()
            return [_summary(db, row, words) for row in found]

    def delete(self, edition_ids: Sequence[str]) -> Erased:
        """Erase editions with their follow-ups, runs and owed deliveries. One unknown id erases nothing."""
        with self.database.writing() as db:
            named = list(dict.fromkeys(_full_id(db, "edition", given) for given in edition_ids))
            answers = [answer for each in named for answer in _answer_ids(db, each)]
            asked = [
                run for each in named for (run,) in db.execute("SELECT id FROM runs WHERE about = ?", (each,))
            ]
            runs = list(dict.fromkeys([*named, *answers, *asked]))
            for table in ("editions", "runs"):
                db.executemany(f"DELETE FROM {table} WHERE id = ?", [(run,) for run in runs])
            db.execute("DELETE FROM deliveries WHERE NOT done AND edition NOT IN (SELECT id FROM editions)")
            purge(db)
        return Erased(named, [answer for answer in answers if answer not in named], runs)


def _edition(db: sqlite3.Connection, full_id: str) -> Edition:
    (body,) = db.execute("SELECT body FROM editions WHERE id = ?", (full_id,)).fetchone()
    return unpack(body, Edition)


def _undamaged(db: sqlite3.Connection, full_ids: Sequence[str]) -> list[Edition]:
    """One damaged record must not hide those that are listed with it."""
    editions = []
    for full_id in full_ids:
        with suppress(ArchiveError):
            editions.append(_edition(db, full_id))
    return editions


def _owner(db: sqlite3.Connection, full_id: str) -> str | None:
    row = db.execute("SELECT coalesce(about, id) FROM editions WHERE id = ?", (full_id,)).fetchone()
    return row[0] if row else None


def _answer_ids(db: sqlite3.Connection, full_id: str) -> tuple[str, ...]:
    rows = db.execute("SELECT id FROM editions WHERE about = ? ORDER BY number", (full_id,))
    return tuple(answer for (answer,) in rows)


def _summary(db: sqlite3.Connection, row: Sequence[Any], words: SearchWords | None) -> Summary:
    summary = Summary(row[0], datetime.fromtimestamp(row[1], UTC), *row[2:])
    answers = _answer_ids(db, summary.id)
    matches = words.stories(_undamaged(db, [summary.id, *answers])) if words else ()
    return replace(summary, answers=answers, matches=matches)


def _full_id(db: sqlite3.Connection, noun: Literal["run", "edition"], given: str) -> str:
    prefix = scrub(given).strip()
    if prefix.lower() == "last":
        # What a wrong clock dated in the future must not stay the last for ever.
        rows = db.execute(
            f"""SELECT id FROM {noun}s WHERE about IS NULL
                ORDER BY iif(at > ?, 0, at) DESC, rowid DESC LIMIT 1""",
            (time.time() + 86_400,),
        )
    else:
        rows = db.execute(
            f"SELECT id FROM {noun}s WHERE id >= ?1 AND id < ?1 || char(1114111) ORDER BY id LIMIT 4",
            (prefix,),
        )
    found: list[str] = [row[0] for row in rows] if prefix else []
    if not found:
        missing = f"no {noun}s yet" if prefix.lower() == "last" else f"no {noun} {shorten(prefix, 60)!r}"
        raise UsageError(f"The archive has {missing}.", hint="`newsroom history` lists the editions.")
    if len(found) > 1 and found[0] != prefix:
        raise UsageError(
            f"Several {noun}s start with {prefix}: {', '.join(found)}.", hint="Give more of the id."
        )
    return found[0]


def _run(db: sqlite3.Connection, run_id: str) -> RunRecord:
    options, at, briefing, status, error = db.execute(
        "SELECT options, at, briefing, status, error FROM runs WHERE id = ?", (run_id,)
    ).fetchone()
    traces = db.execute("SELECT events FROM traces WHERE run = ? ORDER BY rowid", (run_id,))
    events = tuple(event for (trace,) in traces for event in unpack(trace, list[Event]))
    started = datetime.fromtimestamp(at, UTC)
    return RunRecord(run_id, unpack(options, Order), started, briefing, status, error, events)
