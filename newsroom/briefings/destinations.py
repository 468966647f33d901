"""The places that a briefing goes: the caller, files, an Atom feed, and Apprise's services."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import TypeAlias

from newsroom.archive.ledger import Ledger
from newsroom.archive.store import Archive
from newsroom.briefings.definition import Briefing
from newsroom.errors import UsageError
from newsroom.publish.atom import atom_feed
from newsroom.publish.deliver import Service
from newsroom.publish.files import ensure_writable, format_of, is_dated, output_path, save, write_atomically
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
    found = [_file(briefing, pattern) for pattern in briefing.outputs]
    found += [_feed(briefing, briefing.atom, archive, ledger)] if briefing.atom else []
    return found


def services(briefing: Briefing) -> list[Destination]:
    return [_service(briefing, url, place) for place, url in enumerate(briefing.deliver, 1)]


def _file(briefing: Briefing, pattern: str) -> Destination:
    def path(when: datetime) -> Path:
        return briefing.config.parent / output_path(pattern, when=when.astimezone(), name=briefing.name)

    today = path(datetime.now(UTC))

    def write(edition: Edition) -> None:
        target = path(edition.window.end)
        save(edition, target, format_of(target) or briefing.format, dated=is_dated(pattern))

    return Destination(
        _key("file", pattern),
        pattern,
        lambda edition: [partial(write, edition)],
        probe=partial(ensure_writable, today),
    )


def _feed(briefing: Briefing, path: Path, archive: Archive, ledger: Ledger) -> Destination:
    def write() -> None:
        editions = [archive.edition(edition_id) for edition_id in ledger.editions(limit=FEED_ENTRIES)]
        write_atomically(
            path,
            atom_feed(editions, title=briefing.title or briefing.name, feed_id=f"briefing {briefing.name}"),
        )

    return Destination(
        _atom_key(briefing), str(path), lambda _: [write], probe=partial(ensure_writable, path)
    )


def _service(briefing: Briefing, url: str, place: int) -> Destination:
    try:
        service = Service(url)
    except UsageError as error:
        where = f"In [briefing.{briefing.name}] of {briefing.config}, deliver address {place}"
        raise UsageError(f"{where}: {error.message}", hint=error.hint) from None

    def steps(edition: Edition) -> list[Step]:
        title = ": ".join([briefing.title or briefing.name, *edition.headlines[:1]])
        parts = service.parts(edition, title)
        titles = [f"({n}/{len(parts)}) {title}" for n in range(1, len(parts) + 1)] if parts[1:] else [title]
        return [partial(service.send, *message) for message in zip(titles, parts, strict=True)]

    return Destination(
        _service_key(url), f"{service.name} (address {place})", steps, service, backlog=SERVICE_BACKLOG
    )


def keys(briefing: Briefing) -> frozenset[str]:
    """Those of the destinations in its table."""
    found = [*(_key("file", pattern) for pattern in briefing.outputs), *map(_service_key, briefing.deliver)]
    return frozenset([*found, _atom_key(briefing)] if briefing.atom else found)


def _atom_key(briefing: Briefing) -> str:
    return _key("atom", str(briefing.atom))


def _service_key(url: str) -> str:
    # Without the password, which could be guessed from its hash.
    return _key("service", _PASSWORD.sub("", url))


def _key(kind: str, address: str) -> str:
    return f"{kind}:{hashlib.sha256(address.encode(errors='replace')).hexdigest()[:16]}"
