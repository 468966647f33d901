"""Every edition with its evidence, and the run that made it."""

import re
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal

from newsroom.archive.database import Database
from newsroom.archive.packing import pack, scrub, scrubbed, unpack
from newsroom.errors import UsageError
from newsroom.events import Event
from newsroom.options import Order
from newsroom.records import Edition
from newsroom.text import shorten

FILE_NAME = "archive.db"
UNPUBLISHED_RUNS_KEPT = timedelta(days=14)
MAX_QUERY_WORDS = 50
# Thai, Lao, Burmese, Khmer, kana and Han put no spaces between words, so each character is indexed alone.
_UNSPACED = re.compile("([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff])")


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


class Archive:
    def __init__(self, folder: Path, *, secrets: Sequence[str] = ()) -> None:
        """The given secrets, and the passwords and tokens in addresses, are blanked in all that is stored."""
        self.database = Database(folder / FILE_NAME)
        self.secrets = secrets

    def start_run(self, run_id: str, order: Order, *, at: datetime, briefing: str = "") -> datetime:
        """Erases the old runs that made no edition, and returns the moment before which they began."""
        with self.database.writing() as db:
            # Age is counted up to the run before this, so that one wrong clock erases nothing.
            before = db.execute("SELECT at FROM runs ORDER BY rowid DESC LIMIT 1").fetchone()
            expired = min(at, datetime.fromtimestamp(before[0] if before else 0, UTC)) - UNPUBLISHED_RUNS_KEPT
            db.execute(
                """INSERT INTO runs (id, at, briefing, status, options) VALUES (?, ?, ?, 'running', ?)
                   ON CONFLICT (id) DO UPDATE
                   SET status = 'running', error = '', options = excluded.options""",
                (run_id, at.timestamp(), briefing, pack(order, self.secrets)),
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

    def save(self, edition: Edition, *, briefing: str = "") -> None:
        with self.database.writing() as db:
            self.insert(db, edition, briefing)

    def insert(self, db: sqlite3.Connection, edition: Edition, briefing: str) -> None:
        """Save within the caller's transaction."""
        edition = scrubbed(edition, self.secrets)
        db.execute("DELETE FROM editions WHERE id = ?", (edition.id,))
        number = db.execute(
            """INSERT INTO editions (id, at, briefing, kind, status, topic, headline, stories, body)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
            (
                *(edition.id, edition.window.end.timestamp(), briefing, edition.kind, edition.status),
                *(edition.topic, edition.headline, len(edition.stories), pack(edition)),
            ),
        ).lastrowid
        texts = [briefing, edition.topic, edition.headline]
        for story in edition.pieces:
            texts += [story.headline, *(sentence.text for sentence in story.sentences)]
        texts += [f"{source.outlet} {source.title}" for source in edition.sources]
        db.execute("INSERT INTO search (rowid, words) VALUES (?, ?)", (number, _spaced("\n".join(texts))))
        db.execute("UPDATE runs SET published = 1 WHERE id = ?", (edition.id,))

    def edition(self, edition_id: str) -> Edition:
        with self.database.reading() as db:
            full_id = _full_id(db, "edition", edition_id)
            (body,) = db.execute("SELECT body FROM editions WHERE id = ?", (full_id,)).fetchone()
        return unpack(body, Edition)

    def history(
        self,
        query: str = "",
        *,
        briefing: str | None = None,
        limit: int = 20,
        before: datetime | None = None,
    ) -> list[Summary]:
        """Editions that hold every word of the query, newest first. A limit of -1 gives them all."""
        conditions: dict[str, Any] = {"1 = ?": 1}
        if query.strip():
            conditions["number IN (SELECT rowid FROM search WHERE search MATCH ?)"] = _match(query)
        if briefing is not None:
            conditions["briefing = ?"] = scrub(briefing)
        if before is not None:
            conditions["at < ?"] = before.timestamp()
        with self.database.reading() as db:
            rows = db.execute(
                f"""SELECT id, at, briefing, kind, status, topic, headline, stories FROM editions
                    WHERE {" AND ".join(conditions)} ORDER BY at DESC, number DESC LIMIT ?""",
                (*conditions.values(), limit),
            ).fetchall()
        return [Summary(row[0], datetime.fromtimestamp(row[1], UTC), *row[2:]) for row in rows]

    def delete(self, edition_ids: Sequence[str]) -> list[str]:
        """Erase editions, their runs and any delivery still owed. One unknown id erases nothing."""
        with self.database.writing() as db:
            full_ids = list(dict.fromkeys(_full_id(db, "edition", given) for given in edition_ids))
            rows = [(full_id,) for full_id in full_ids]
            db.executemany("DELETE FROM editions WHERE id = ?", rows)
            db.executemany("DELETE FROM runs WHERE id = ?", rows)
            db.execute("DELETE FROM deliveries WHERE NOT done AND edition NOT IN (SELECT id FROM editions)")
            # Until it is merged, the index still holds the deleted words.
            db.execute("INSERT INTO search (search) VALUES ('optimize')")
        return full_ids


def _spaced(text: str) -> str:
    return _UNSPACED.sub(r" \1 ", text)


def _match(query: str) -> str:
    """Each word as a quoted string, so that nothing the user types is an operator."""
    words = scrub(query).replace('"', " ").replace("\0", " ").split()
    if len(words) > MAX_QUERY_WORDS:
        raise UsageError(f"A search can have at most {MAX_QUERY_WORDS} words.")
    return " ".join(f'"{_spaced(word)}"' for word in words) or '""'


def _full_id(db: sqlite3.Connection, noun: Literal["run", "edition"], given: str) -> str:
    prefix = scrub(given).strip()
    if prefix.lower() == "last":
        # What a wrong clock dated in the future must not stay the last for ever.
        rows = db.execute(
            f"SELECT id FROM {noun}s ORDER BY iif(at > ?, 0, at) DESC, rowid DESC LIMIT 1",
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
