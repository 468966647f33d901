"""Words with no edition behind them: a failure, or the all-clear. They go to services, never to files."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from newsroom.archive.ledger import Ledger
from newsroom.briefings.destinations import Destination
from newsroom.errors import ArchiveError, ErrorKind, NewsroomError, OutputError

REMINDER_AFTER = timedelta(hours=20)
# An error's own words may hold paths and private addresses, so recipients get only its kind.
_CAUSES: dict[ErrorKind, str] = {
    "source": "its sources could not be read",
    "search": "the search failed",
    "model": "its model could not be used",
    "output": "it could not be saved or sent",
    "archive": "its archive could not be used",
    "limit": "it reached its limit of time or tokens",
    "usage": "a setting is wrong",
}


def all_clear(name: str) -> str:
    return f"{name}: nothing new since the last edition."


def announce(
    services: Sequence[Destination], title: str, text: str, *, failure: bool = False
) -> list[OutputError]:
    """Each service gets one try. The result says which did not take it."""
    errors = []
    for destination in services:
        try:
            if destination.service:
                destination.service.notice(title, text, failure=failure)
        except OutputError as error:
            errors.append(OutputError(f"Could not tell {destination.label}: {error}"))
    return errors


def announce_failure(
    services: Sequence[Destination], name: str, error: NewsroomError, ledger: Ledger | None, now: datetime
) -> list[OutputError]:
    """A failure that lasts is told once a day, if the archive is there to keep count."""
    kind = type(error).__name__
    with suppress(ArchiveError):
        if ledger and (last := ledger.noticed(kind)) and abs(now - last) < REMINDER_AFTER:
            return []
    cause = _CAUSES.get(error.kind, "newsroom met a bug")
    text = f"There is no edition, because {cause}. Whoever runs the briefing has the details, on stderr."
    errors = announce(services, f"{name}: the briefing failed", text, failure=True)
    with suppress(ArchiveError):
        if ledger and len(errors) < len(services):
            ledger.note(kind, at=now)
    return errors
