"""One briefing's books: what it has told, to whom it still owes an edition, and its run in progress."""

import os
import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from newsroom.archive.packing import pack, unpack
from newsroom.archive.store import Archive
from newsroom.records import Edition, Told

MEMORY_KEPT = timedelta(days=45)
_OWE = "INSERT OR IGNORE INTO deliveries (briefing, edition, at, destination) VALUES (?, ?, ?, ?)"


@dataclass(frozen=True, slots=True)
class Owed:
    edition: str
    destination: str
    parts_sent: int = 0


def config_of_run(archive: Archive, run_id: str) -> Path | None:
    """The config file of the briefing whose latest run this is."""
    with archive.database.reading() as db:
        row = db.execute("SELECT config FROM briefings WHERE run = ?", (run_id,)).fetchone()
    return Path(row[0]) if row else None


class Ledger:
    """A briefing is a name in a config file. It keeps its books when the file is moved."""

    def __init__(self, archive: Archive, name: str, config: Path) -> None:
        self._archive, self._database = archive, archive.database
        self._name, self._config = name, str(config)
        with self._database.reading() as db:
            rows = db.execute("SELECT config, number FROM briefings WHERE name = ?", (name,)).fetchall()
        numbers = {Path(path).resolve(): number for path, number in rows}
        moved = [number for path, number in numbers.items() if not os.path.lexists(path)]
        self._number: int | None = numbers.get(config.resolve(), max(moved, default=None))

    @property
    def began(self) -> datetime | None:
        """The start of the first period that the briefing covered."""
        return self._moment("SELECT began FROM briefings WHERE number = ?")

    def last_delivered(self, *, before: datetime) -> datetime | None:
        return self._moment(
            "SELECT max(at) FROM deliveries WHERE briefing = ? AND done AND at < ?", before.timestamp()
        )

    def latest_run(self) -> tuple[str, str]:
        """Its id, and the terms that it was started on. Both are empty before the first."""
        with self._database.reading() as db:
            row = db.execute(
                "SELECT run, run_terms FROM briefings WHERE number = ?", (self._number,)
            ).fetchone()
        return row or ("", "")

    def begin(self, run_id: str, terms: str, *, start: datetime) -> None:
        with self._database.writing() as db:
            self._enrol(db)
            db.execute(
                """UPDATE briefings SET config = ?1, run = ?2, run_terms = ?3,
                   began = min(coalesce(began, ?4), ?4) WHERE number = ?5""",
                (self._config, run_id, terms, start.timestamp(), self._number),
            )

    def memory(self) -> dict[int, Told]:
        """Oldest first. It includes editions still on their way, whose stories must not be written twice."""
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT number, told FROM memory WHERE briefing = ?1
                   AND edition IN (SELECT edition FROM deliveries WHERE briefing = ?1) ORDER BY number""",
                (self._number,),
            ).fetchall()
        return {number: unpack(told, Told) for number, told in rows}

    def succeed(self, *, seen: Collection[int], now: datetime) -> None:
        """After a good run, keep the memories whose pages still turn up and drop those long out of sight."""
        with self._database.writing() as db:
            db.execute("UPDATE briefings SET notice = '' WHERE number = ?", (self._number,))
            db.executemany(
                "UPDATE memory SET seen = ? WHERE number = ?", [(now.timestamp(), n) for n in seen]
            )
            db.execute(
                "DELETE FROM memory WHERE briefing = ? AND seen < ?",
                (self._number, (now - MEMORY_KEPT).timestamp()),
            )

    def publish(self, edition: Edition, told: Sequence[Told], destinations: Collection[str]) -> None:
        """All in one transaction, so that a kill leaves either no edition or one that is owed."""
        at = edition.window.end.timestamp()
        with self._database.writing() as db:
            self._archive.insert(db, edition, self._name)
            db.executemany(
                "INSERT INTO memory (briefing, edition, seen, told) VALUES (?, ?, ?, ?)",
                [(self._number, edition.id, at, pack(story, self._archive.secrets)) for story in told],
            )
            db.executemany(
                _OWE,
                [(self._number, edition.id, at, destination) for destination in destinations],
            )

    def editions(self, *, limit: int) -> list[str]:
        """The ids of the latest, newest first."""
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT id FROM editions WHERE briefing = ?
                   AND id IN (SELECT edition FROM deliveries WHERE briefing = ?)
                   ORDER BY at DESC, number DESC LIMIT ?""",
                (self._name, self._number, limit),
            )
            return [edition for (edition,) in rows]

    def times_before(self, edition_id: str) -> list[datetime]:
        """When the editions before this one were made, newest first."""
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT at FROM deliveries WHERE briefing = ?1 AND edition NOT IN (
                       SELECT id FROM editions WHERE number >= (SELECT number FROM editions WHERE id = ?2)
                   ) GROUP BY edition ORDER BY at DESC""",
                (self._number, edition_id),
            )
            return [datetime.fromtimestamp(row[0], UTC) for row in rows]

    def owed(self, destinations: Collection[str]) -> list[Owed]:
        """Oldest first. What a removed destination was owed passes to those added since."""
        with self._database.writing() as db:
            pending = "SELECT edition, at, destination FROM deliveries WHERE briefing = ? AND NOT done"
            for edition, at, destination in db.execute(pending, (self._number,)).fetchall():
                if destination not in destinations:
                    db.executemany(
                        _OWE,
                        [(self._number, edition, at, heir) for heir in destinations],
                    )
                    db.execute(
                        "DELETE FROM deliveries WHERE briefing = ? AND edition = ? AND destination = ?",
                        (self._number, edition, destination),
                    )
            rows = db.execute(
                """SELECT edition, destination, parts_sent FROM deliveries JOIN editions ON id = edition
                   WHERE deliveries.briefing = ? AND NOT done ORDER BY number""",
                (self._number,),
            )
            return [Owed(*row) for row in rows]

    def sent(self, owed: Owed, *, parts: int, done: bool) -> None:
        with self._database.writing() as db:
            db.execute(
                """UPDATE deliveries SET parts_sent = ?, done = ?
                   WHERE briefing = ? AND edition = ? AND destination = ?""",
                (parts, done, self._number, owed.edition, owed.destination),
            )

    def give_up(self, destination: str, *, before: datetime) -> int:
        """Stop owing old editions, and count them. If one reached nobody, its stories are untold again."""
        with self._database.writing() as db:
            return db.execute(
                "DELETE FROM deliveries WHERE briefing = ? AND destination = ? AND NOT done AND at < ?",
                (self._number, destination, before.timestamp()),
            ).rowcount

    def noticed(self, failure: str) -> datetime | None:
        """When the destinations heard of this failure, if no run has succeeded since."""
        return self._moment("SELECT notice_at FROM briefings WHERE number = ? AND notice = ?", failure)

    def note(self, failure: str, *, at: datetime) -> None:
        with self._database.writing() as db:
            self._enrol(db)
            db.execute(
                "UPDATE briefings SET notice = ?, notice_at = ? WHERE number = ?",
                (failure, at.timestamp(), self._number),
            )

    def _enrol(self, db: sqlite3.Connection) -> None:
        """Not before the first write: a dry run leaves no trace."""
        if self._number is None:
            added = db.execute(
                "INSERT INTO briefings (name, config) VALUES (?, ?)", (self._name, self._config)
            )
            self._number = added.lastrowid

    def _moment(self, query: str, *values: object) -> datetime | None:
        with self._database.reading() as db:
            row = db.execute(query, (self._number, *values)).fetchone()
        return datetime.fromtimestamp(row[0], UTC) if row and row[0] is not None else None
