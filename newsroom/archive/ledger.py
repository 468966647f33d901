"""One briefing's books: what it has told, to whom it still owes an edition, and its run in progress."""

import sqlite3
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from newsroom.archive.identity import BriefingIdentity, file_mark, find_briefing, subject_of_run
from newsroom.archive.packing import pack, unpack
from newsroom.archive.store import Archive
from newsroom.records import Edition, Told

MEMORY_KEPT = timedelta(days=45)
LONGEST_GAP = timedelta(days=31)
_OWE = "INSERT OR IGNORE INTO deliveries (briefing, edition, at, since, destination) VALUES (?, ?, ?, ?, ?)"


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
    """A briefing keeps its books when its config file is moved."""

    def __init__(self, archive: Archive, identity: BriefingIdentity) -> None:
        self._archive, self._database, self._identity = archive, archive.database, identity
        self._name, self._config = identity.name, str(identity.config)
        with self._database.reading() as db:
            self._number = find_briefing(db, identity)
        self.last_run = self._moment("SELECT ran FROM briefings WHERE number = ?")
        """When the briefing ran before this run, if it has."""

    def open_run(self, now: datetime) -> None:
        """Notes where the file is, and when this run is.

        A leap backwards or of over a month may be a wrong clock, so memories and debts do not age by it.
        """
        with self._database.writing() as db:
            db.execute(
                """UPDATE briefings SET config = config || ' (replaced ' || number || ')'
                   WHERE name = ? AND config = ? AND number IS NOT ?""",
                (self._name, self._config, self._number),
            )
            self._enrol(db)
            (ran,) = db.execute("SELECT ran FROM briefings WHERE number = ?", (self._number,)).fetchone()
            gap = now.timestamp() - (ran or now.timestamp())
            if skipped := 0 if 0 <= gap <= LONGEST_GAP.total_seconds() else gap:
                db.execute("UPDATE memory SET seen = seen + ? WHERE briefing = ?", (skipped, self._number))
                db.execute(
                    "UPDATE deliveries SET since = since + ? WHERE briefing = ? AND NOT done",
                    (skipped, self._number),
                )
            db.execute(
                "UPDATE briefings SET config = ?, file = ?, ran = ? WHERE number = ?",
                (self._config, file_mark(self._identity.config), now.timestamp(), self._number),
            )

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
                """UPDATE briefings SET run = ?1, run_terms = ?2, began = min(coalesce(began, ?3), ?3)
                   WHERE number = ?4""",
                (run_id, terms, start.timestamp(), self._number),
            )

    def memory(self) -> dict[int, Told]:
        """Oldest first. It includes editions still on their way, whose stories must not be written twice."""
        with self._database.reading() as db:
            rows = db.execute(
                """SELECT number, told FROM memory WHERE briefing = ?1
                   AND (edition = '' OR edition IN (SELECT edition FROM deliveries WHERE briefing = ?1))
                   ORDER BY number""",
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
            self._remember(db, told)
            db.executemany(
                _OWE,
                [(self._number, edition.id, at, at, destination) for destination in destinations],
            )

    def pass_over(self, seen: Sequence[Told]) -> None:
        """Remembers pages that made no edition."""
        with self._database.writing() as db:
            self._remember(db, seen)

    def _remember(self, db: sqlite3.Connection, told: Sequence[Told]) -> None:
        db.executemany(
            "INSERT INTO memory (briefing, edition, seen, told) VALUES (?, ?, ?, ?)",
            [
                (
                    self._number,
                    one.earlier.edition,
                    one.earlier.at.timestamp(),
                    pack(one, self._archive.secrets),
                )
                for one in told
            ],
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

    def pass_on(self, destinations: Collection[str]) -> int:
        """What a removed destination is owed goes to those added since, as when an address is mended.

        It stays owed too, in case it comes back. Counts the editions that newly wait for that.
        """
        waiting = set()
        with self._database.writing() as db:
            pending = db.execute(
                """SELECT edition, at, since, destination, absence FROM deliveries
                   WHERE briefing = ? AND NOT done AND absence != 'passed'""",
                (self._number,),
            )
            for edition, at, since, destination, absence in pending.fetchall():
                if destination in destinations:
                    continue
                heirs = destinations if subject_of_run(db, edition) == self._identity.subject else ()
                passed = (
                    db.executemany(
                        _OWE, [(self._number, edition, at, since, heir) for heir in heirs]
                    ).rowcount
                    > 0
                )
                waiting |= set() if passed or absence else {edition}
                db.execute(
                    """UPDATE deliveries SET absence = ?
                       WHERE briefing = ? AND edition = ? AND destination = ?""",
                    ("passed" if passed else "missed", self._number, edition, destination),
                )
        return len(waiting)

    def owed(self) -> list[Owed]:
        """Oldest first."""
        with self._database.reading() as db:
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
        """Stop owing old editions, and count them. One that reached nobody is untold again."""
        with self._database.writing() as db:
            rows = db.execute(
                """DELETE FROM deliveries WHERE briefing = ? AND destination = ? AND NOT done AND since < ?
                   RETURNING absence""",
                (self._number, destination, before.timestamp()),
            )
            return sum(absence != "passed" for (absence,) in rows)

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
