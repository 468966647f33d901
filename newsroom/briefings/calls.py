"""Briefings for Python callers and for `resume`."""

import threading
from datetime import datetime
from os import PathLike
from pathlib import Path

from newsroom import records
from newsroom.api.caller import Caller
from newsroom.api.results import Edition
from newsroom.archive.ledger import config_of_run
from newsroom.archive.store import Archive, RunRecord
from newsroom.briefings.batch import Batch
from newsroom.briefings.run import BatchOptions
from newsroom.config import Config
from newsroom.errors import UsageError
from newsroom.events import Emit
from newsroom.options import deadline_seconds


def brief(
    name: str,
    *,
    config: str | PathLike[str] | None = None,
    dry_run: bool = False,
    model: str | None = None,
    max_tokens: int | None = None,
    deadline: str | float | None = None,
    on_event: Emit | None = None,
    cancel: threading.Event | None = None,
    now: datetime | None = None,
) -> Edition | None:
    """Deliver what is new in a saved briefing, and return it. None means that nothing is new.

    If an earlier edition could be delivered only now, that one is returned, and the next call looks for news.
    """
    options = BatchOptions(dry_run, model, max_tokens, deadline_seconds(deadline), now, one_edition=True)
    loaded = Config.load(Path(config) if config else None)
    caller = Caller(on_event, cancel)
    ours: list[records.Edition] = []
    batch = Batch(
        loaded, [name], options, caller.hear, lambda _, edition: ours.append(edition), read_all=False
    )
    with caller.attending(batch.stop):
        (report,) = batch.run()
        for error in report.errors:
            raise error
    return Edition.of((ours or report.editions)[-1]) if report.editions else None


def config_of(record: RunRecord, archive: Archive) -> Config:
    """The file that a briefing's unfinished run came from."""
    if (path := config_of_run(archive, record.id)) is None:
        raise UsageError(f"A later run of {record.briefing} has taken the place of {record.id}.")
    return Config.load(path)
