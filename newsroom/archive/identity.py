"""Tells which of the briefings of one name in the archive, if any, a table in a config file is."""

import os
import sqlite3
from dataclasses import dataclass
from pathlib import Path

from newsroom.archive.packing import unpack
from newsroom.options import Order


@dataclass(frozen=True)
class BriefingIdentity:
    name: str
    config: Path
    subject: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """Its topics and sources, as the archive stores them."""
    destinations: frozenset[str] = frozenset()


def file_mark(path: Path) -> str:
    """The same after a move or a rename. The system reuses a deleted file's number, so that is too little."""
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"


def subject_of_run(db: sqlite3.Connection, *run_ids: str) -> tuple[tuple[str, ...], tuple[str, ...]] | None:
    """The topics and sources of the first of these runs that is still on record."""
    for run_id in run_ids:
        if row := db.execute("SELECT options FROM runs WHERE id = ?", (run_id,)).fetchone():
            order = unpack(row[0], Order)
            return order.topics, order.sources
    return None


def find_briefing(db: sqlite3.Connection, own: BriefingIdentity) -> int | None:
    """In doubt it is a new briefing, which may repeat a story but cannot send another's edition."""
    here = moved = None
    rows = db.execute("SELECT number, config, file, run FROM briefings WHERE name = ?", (own.name,))
    for number, config, mark, run_id in rows.fetchall():
        sent = db.execute(
            "SELECT edition, destination FROM deliveries WHERE briefing = ? ORDER BY at DESC", (number,)
        ).fetchall()
        subject = subject_of_run(db, run_id, *(edition for edition, _ in sent[:1]))
        used = {destination for _, destination in sent}
        same_file, same_subject = bool(mark) and mark == file_mark(own.config), subject == own.subject
        if Path(config).resolve() == own.config.resolve():
            # Another file may have been put in its place, with nothing in common but the name.
            replaced = subject and not (
                same_file or same_subject or own.destinations & used or not own.destinations
            )
            here = here if replaced else number
        elif same_file and (not os.path.lexists(config) or file_mark(Path(config)) != mark):
            return int(number)
        elif not os.path.lexists(config) and same_subject and own.destinations <= used:
            moved = number
    return here or moved
