"""One process at a time. The system releases a lock when its process dies, so a kill leaves none behind."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from newsroom.errors import ArchiveError


@contextmanager
def exclusive(path: Path) -> Iterator[bool]:
    """Whether the lock at `path`, in a folder of the data folder, was free and is now ours."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, blocking=False, thread_local=False)
    try:
        for folder in (path.parent.parent, path.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        yield False
        return
    except OSError as error:
        raise ArchiveError(
            f"Cannot write to {path.parent}: {error.strerror}.",
            hint="Set XDG_DATA_HOME to a folder that you own.",
        ) from error
    try:
        yield True
    finally:
        lock.release()
