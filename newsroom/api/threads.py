"""Where named conversations are kept. They are the user's data: nothing but the user removes one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from urllib.parse import quote, unquote

from newsroom.errors import ArchiveError, UsageError
from newsroom.settings import Settings, likely
from newsroom.text import one_line, shorten

MOST_NAME_BYTES = 64
_NAME = re.compile(r"\w[\w .-]*")


def _folder(settings: Settings) -> Path:
    return settings.data_dir / "threads"


def _path(settings: Settings, name: str) -> Path:
    plain = one_line(name).casefold()
    if not _NAME.fullmatch(plain) or len(plain.encode()) > MOST_NAME_BYTES:
        raise UsageError(
            f"{shorten(name, 80)!r} cannot name a thread.",
            hint=f"Use up to {MOST_NAME_BYTES} letters, digits, spaces, dots and hyphens.",
        )
    return _folder(settings) / f"{quote(plain)}.db"


@contextmanager
def held(settings: Settings, name: str) -> Iterator[Path]:
    """The thread's file. Two processes in one thread would each overwrite the other's messages."""
    from filelock import FileLock, Timeout

    path = _path(settings, name)
    lock = FileLock(path.with_suffix(".lock"), blocking=False, thread_local=False)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise UsageError(f"The thread {one_line(name)} is open in another process.") from None
    except OSError as error:
        raise ArchiveError(f"Cannot write to {path.parent}: {error.strerror}.") from error
    try:
        yield path
    finally:
        lock.release()


def stored(settings: Settings) -> dict[str, datetime]:
    """Each thread's name and when it was last used, newest first."""
    times = {unquote(path.stem): path.stat().st_mtime for path in _folder(settings).glob("*.db")}
    newest = sorted(times, key=times.__getitem__, reverse=True)
    return {name: datetime.fromtimestamp(times[name]).astimezone() for name in newest}


def forget(settings: Settings, name: str) -> None:
    if not _path(settings, name).exists():
        names = tuple(stored(settings))
        raise UsageError(
            f"There is no thread called {one_line(name)}.", hint=likely(name, names) if names else ""
        )
    with held(settings, name) as path:
        try:
            for suffix in (".db", ".db-wal", ".db-shm", ".lock"):
                path.with_suffix(suffix).unlink(missing_ok=True)
        except OSError as error:
            raise ArchiveError(f"Cannot erase {path}: {error.strerror}.") from error
