"""Briefings for Python callers and for `resume`."""

from typing import Unpack

from newsroom import records
from newsroom.api.arguments import BriefOptions, argument, read_keywords
from newsroom.api.caller import Caller
from newsroom.api.results import Edition
from newsroom.archive.ledger import config_of_run
from newsroom.archive.store import Archive, RunRecord
from newsroom.briefings.batch import Batch
from newsroom.briefings.run import BatchOptions
from newsroom.config import Config
from newsroom.errors import UsageError


def brief(name: str, **options: Unpack[BriefOptions]) -> Edition | None:
    """Deliver what is new in a saved briefing, and return it. None means that nothing is new.

    If an earlier edition could be delivered only now, that one is returned, and the next call looks for news.
    """
    name, given = argument("name", name), read_keywords("brief", options, BriefOptions)
    if not isinstance(given.get("model", ""), str):
        raise UsageError('A briefing takes its model by name, as "provider:name".')
    loaded = Config.load(given.pop("config", None))
    caller = Caller(given.pop("on_event", None), given.pop("cancel", None))
    wanted = BatchOptions.of(given, one_edition=True)
    ours: list[records.Edition] = []
    batch = Batch(
        loaded, [name], wanted, caller.hear, lambda _, edition: ours.append(edition), read_all=False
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
