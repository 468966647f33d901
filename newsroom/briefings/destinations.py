"""The places that a briefing goes: the caller, files, an Atom feed, and Apprise's services."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TypeAlias

from newsroom.archive.ledger import Ledger
from newsroom.archive.store import Archive
from newsroom.briefings.saved import Briefing
from newsroom.errors import UsageError
from newsroom.publish.atom import atom_feed
from newsroom.publish.deliver import Service
from newsroom.publish.files import ensure_writable, format_of, output_path, save, write_atomically
from newsroom.records import Edition

Step: TypeAlias = Callable[[], None]

FEED_ENTRIES = 30
SERVICE_BACKLOG = 10
_PASSWORD = re.compile(r"(?<=:)[^:/@]*(?=@)|(?<=[?&]pass=)[^&]*")


@dataclass(frozen=True)
class Destination:
    key: str
    """What the archive knows it by. It holds no secret."""
    label: str
    steps: Callable[[Edition], Sequence[Step]]
    """The messages or writes that deliver an edition. Each is booked, so a retry starts after the last."""
    service: Service | None = field(default=None, repr=False)
    probe: Step = lambda: None
    """Raises if it is known already that delivery would fail."""
    backlog: int | None = None
    """The most overdue editions that it takes in one run."""


def to_reader(reader: Callable[[Edition], None], *, backlog: int | None = None) -> Destination:
    return Destination(
        "reader", "standard output", lambda edition: [partial(reader, edition)], backlog=backlog
    )


def files(briefing: Briefing, archive: Archive, ledger: Ledger) -> list[Destination]:
    found = [_file(briefing, pattern, ledger) for pattern in briefing.outputs]
    found += [_feed(briefing, briefing.atom, archive, ledger)] if briefing.atom else []
    return found


def services(briefing: Briefing) -> list[Destination]:
    return [_service(briefing, url, place) for place, url in enumerate(briefing.deliver, 1)]


def _file(briefing: Briefing, pattern: str, ledger: Ledger) -> Destination:
    def path(when: datetime) -> Path:
        return briefing.config.parent / output_path(pattern, when=when.astimezone(), name=briefing.name)

    today = path(datetime.now(UTC))
    dated = path(datetime(2000, 1, 15, tzinfo=UTC)) != path(datetime(2001, 2, 20, 1, tzinfo=UTC))

    def write(edition: Edition) -> None:
        target = path(edition.window.end)
        # A second edition on one date must not replace the first, which may not have been read yet.
        earlier = ledger.times_before(edition.id) if dated else []
        if sharing := len(list(takewhile(lambda at: path(at) == target, earlier))):
            target = target.with_stem(f"{target.stem}-{sharing + 1}")
        save(edition, target, format_of(target) or briefing.format)

    return Destination(
        _key("file", pattern),
        pattern,
        lambda edition: [partial(write, edition)],
        probe=partial(ensure_writable, today),
    )


def _feed(briefing: Briefing, path: Path, archive: Archive, ledger: Ledger) -> Destination:
    def write() -> None:
        editions = [archive.edition(edition_id) for edition_id in ledger.editions(limit=FEED_ENTRIES)]
        write_atomically(path, atom_feed(editions, title=briefing.name, feed_id=f"briefing {briefing.name}"))

    return Destination(
        _key("atom", str(path)), str(path), lambda _: [write], probe=partial(ensure_writable, path)
    )


def _service(briefing: Briefing, url: str, place: int) -> Destination:
    try:
        service = Service(url)
    except UsageError as error:
        where = f"In [briefing.{briefing.name}] of {briefing.config}, deliver address {place}"
        raise UsageError(f"{where}: {error.message}", hint=error.hint) from None

    def steps(edition: Edition) -> list[Step]:
        title = f"{briefing.name}: {edition.stories[0].headline}"
        parts = service.parts(edition, title)
        titles = [f"({n}/{len(parts)}) {title}" for n in range(1, len(parts) + 1)] if parts[1:] else [title]
        return [partial(service.send, *message) for message in zip(titles, parts, strict=True)]

    # Without the password, which could be guessed from its hash.
    key = _key("service", _PASSWORD.sub("", url))
    return Destination(key, f"{service.name} (address {place})", steps, service, backlog=SERVICE_BACKLOG)


def _key(kind: str, address: str) -> str:
    return f"{kind}:{hashlib.sha256(address.encode(errors='replace')).hexdigest()[:16]}"
