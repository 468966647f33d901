"""Finds the run that `resume` should go on with, and what the user wants done with its draft."""

from collections.abc import Sequence
from dataclasses import replace

from newsroom.api.checkpoint_file import CheckpointFile
from newsroom.archive.store import Archive, RunRecord
from newsroom.errors import UsageError
from newsroom.options import Decision, Order
from newsroom.settings import Settings


def resumable(archive: Archive, settings: Settings, run_id: str | None) -> RunRecord:
    """The named run, or else the newest that left a draft or a checkpoint."""
    if run_id is None:
        waiting = (
            record
            for record in archive.unfinished()
            if record.status == "paused" or CheckpointFile(settings, record.id).path.exists()
        )
        if (record := next(waiting, None)) is None:
            raise UsageError("There is no unfinished run to resume.")
        return record
    record = archive.run(run_id)
    if record.status == "finished":
        raise UsageError(f"The run {record.id} has finished.", hint=f"`newsroom show {record.id}` prints it.")
    return record


def decide(
    record: RunRecord, *, approve: bool, drop: Sequence[int], note: str | None, can_ask: bool = False
) -> tuple[Order, Decision | None]:
    """The order to go on with, and the word on its draft. With no word and nobody to ask, it is approved."""
    if record.status != "paused":
        if approve or drop or note is not None:
            raise UsageError(f"The run {record.id} is not waiting for review.")
        return record.order, None
    if note is not None:
        if drop or approve:
            raise UsageError(
                "A note goes alone.", hint="Read the new draft, then approve it or drop stories."
            )
        return record.order, Decision("note", note=note)
    if drop:
        return replace(record.order, review=not approve), Decision("drop", tuple(drop))
    return record.order, None if can_ask and not approve else Decision("approve")
