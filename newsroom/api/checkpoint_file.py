"""Where an unfinished run's checkpoint lies, and who holds it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from newsroom.agents.outcome import CHECKPOINT_FORMAT
from newsroom.archive.locks import exclusive
from newsroom.errors import UsageError
from newsroom.settings import Settings


class CheckpointFile:
    def __init__(self, settings: Settings, run_id: str) -> None:
        self._run_id = run_id
        self.path = settings.data_dir / "checkpoints" / f"{run_id}.db"

    @property
    def exists(self) -> bool:
        """False too for one of another format, which cannot be read."""
        try:
            with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=rw", uri=True)) as connection:
                return bool(connection.execute("PRAGMA user_version").fetchone()[0] == CHECKPOINT_FORMAT)
        except sqlite3.Error:
            return False

    @contextmanager
    def held(self) -> Iterator[Path]:
        """Two processes on one checkpoint would each pay for the same work."""
        with exclusive(self.path.with_suffix(".lock")) as ours:
            if not ours:
                raise UsageError(f"The run {self._run_id} is still going in another process.")
            for stale in () if self.exists else self.path.parent.glob(f"{self.path.name}*"):
                stale.unlink(missing_ok=True)
            yield self.path

    def remove(self) -> None:
        for path in self.path.parent.glob(f"{self._run_id}.*"):
            with suppress(OSError):
                path.unlink()

    def remove_others(self, *, before: datetime) -> None:
        """Remove the checkpoints that nobody came back for."""
        for path in self.path.parent.glob("*"):
            with suppress(OSError):
                if not path.name.startswith(f"{self._run_id}.") and path.stat().st_mtime < before.timestamp():
                    path.unlink()
