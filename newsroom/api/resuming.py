"""Finds the run that `resume` should go on with."""

from newsroom.api.bookmarks import Bookmark
from newsroom.archive.store import Archive, RunRecord
from newsroom.errors import UsageError
from newsroom.settings import Settings


def resumable(archive: Archive, settings: Settings, run_id: str | None) -> RunRecord:
    """The named run, or else the newest that left a checkpoint."""
    if run_id is None:
        waiting = (record for record in archive.unfinished() if Bookmark(settings, record.id).exists)
        if (record := next(waiting, None)) is None:
            raise UsageError("There is no unfinished run to resume.")
        return record
    record = archive.run(run_id)
    if record.status == "finished":
        raise UsageError(f"The run {record.id} has finished.", hint=f"`newsroom show {record.id}` prints it.")
    return record
