"""The page cache: forgetful, self-pruning, and never the reason that a run fails."""

import hashlib
import sqlite3
import threading
import time
import weakref
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from newsroom.archive.database import create_private

FILE_NAME = "pages.db"
VERSION = 1
"""A cache of another version is emptied. Version 0 may hold the tokens of feed addresses."""
MAX_BYTES = 200_000_000
BUSY_SECONDS = 0.5
_SETUP = """
PRAGMA auto_vacuum = FULL;
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, expires REAL, size INTEGER, value BLOB);
CREATE INDEX IF NOT EXISTS entries_by_expiry ON entries (expires, size);
"""
_PRUNE = """
DELETE FROM entries WHERE rowid IN (
    SELECT rowid FROM (SELECT rowid, expires, sum(size) OVER (ORDER BY expires DESC) AS total FROM entries)
    WHERE expires <= ? OR total > ?
)"""


class PageCache:
    def __init__(self, folder: Path, *, max_bytes: int = MAX_BYTES) -> None:
        self._path = folder / FILE_NAME
        self._max_bytes = max_bytes
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None
        self._bytes_until_pruning = 0

    def get(self, key: str) -> bytes | None:
        row = self._execute(
            "SELECT value FROM entries WHERE key = ? AND expires > ?", _digest(key), time.time()
        )
        try:
            return zlib.decompress(row[0]) if row else None
        except zlib.error:
            return None

    def put(self, key: str, value: bytes, *, seconds: float) -> None:
        packed, now = zlib.compress(value, 1), time.time()
        self._execute(
            "REPLACE INTO entries VALUES (?, ?, ?, ?)", _digest(key), now + seconds, len(packed), packed
        )
        self._bytes_until_pruning -= len(packed)
        if self._bytes_until_pruning < 0:
            self._bytes_until_pruning = self._max_bytes // 10
            self._execute(_PRUNE, now, self._max_bytes - self._bytes_until_pruning)

    def _execute(self, statement: str, *values: object) -> Any:
        with self._lock:
            try:
                self._connection = self._connection or self._open()
                return self._connection.execute(statement, values).fetchone()
            except (sqlite3.Error, OSError) as error:
                if getattr(error, "sqlite_errorname", "") in ("SQLITE_CORRUPT", "SQLITE_NOTADB"):
                    self._discard()
                return None

    def _open(self) -> sqlite3.Connection:
        create_private(self._path)
        connection = sqlite3.connect(
            self._path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.executescript(_SETUP)
            if connection.execute("PRAGMA user_version").fetchone()[0] != VERSION:
                connection.executescript(f"DELETE FROM entries; PRAGMA user_version = {VERSION};")
        except sqlite3.Error:
            connection.close()
            raise
        # Not at exit, when an abandoned fetch may still be using it.
        weakref.finalize(self, connection.close).atexit = False
        return connection

    def _discard(self) -> None:
        self._connection = None
        with suppress(OSError):
            for path in self._path.parent.glob(f"{FILE_NAME}*"):
                path.unlink()


def _digest(key: str) -> bytes:
    """Keys are addresses, which may hold tokens."""
    return hashlib.sha256(key.encode(errors="replace")).digest()
