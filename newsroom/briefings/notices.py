"""Words with no edition behind them: a failure, or the all-clear. They go to services, never to files."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from newsroom.archive.ledger import Ledger
from newsroom.briefings.destinations import Destination
from newsroom.errors import ArchiveError, NewsroomError, OutputError

REMINDER_AFTER = timedelta(hours=20)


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
    errors = announce(services, f"{name}: the briefing failed", str(error), failure=True)
    with suppress(ArchiveError):
        if ledger and len(errors) < len(services):
            ledger.note(kind, at=now)
    return errors
