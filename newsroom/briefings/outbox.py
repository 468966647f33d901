"""Carries a briefing's editions to its destinations, each on its own account."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from newsroom.archive.ledger import Ledger, Owed
from newsroom.archive.store import Archive
from newsroom.briefings.destinations import Destination
from newsroom.errors import OutputError
from newsroom.events import Emit, Event
from newsroom.records import Edition
from newsroom.text import counted

OWED_FOR = timedelta(days=14)
AGENT = "courier"
_REMOVED = "a destination that was removed"


class Outbox:
    def __init__(
        self,
        destinations: Sequence[Destination],
        archive: Archive,
        ledger: Ledger,
        emit: Emit,
        *,
        check: Callable[[], None],
    ) -> None:
        """`check` raises once the user has asked to stop."""
        self._destinations = {destination.key: destination for destination in destinations}
        self._archive, self._ledger, self._emit, self._check = archive, ledger, emit, check
        self.handed: list[Edition] = []
        """The editions that reached any destination in this run."""
        self.failures: dict[str, OutputError] = {}

    @property
    def keys(self) -> list[str]:
        return list(self._destinations)

    def probe(self) -> None:
        """Refuse to write an edition that is known to have nowhere to go."""
        errors = []
        for destination in self._destinations.values():
            try:
                destination.probe()
            except OutputError as error:
                errors.append(error)
        if errors and len(errors) == len(self._destinations):
            raise errors[0]

    def catch_up(self, now: datetime) -> None:
        """Send what earlier runs could not, oldest first. A destination that fails waits for the next run."""
        if waiting := self._ledger.pass_on(self.keys):
            self._warn(
                f"{_REMOVED.capitalize()} is still owed {counted(waiting, 'edition')}. "
                f"Put it back within {OWED_FOR.days} days, or add another in its place."
            )
        owed = self._ledger.owed()
        for key in dict.fromkeys([*self.keys, *(item.destination for item in owed)]):
            destination, backlog = (
                self._destinations.get(key),
                [item for item in owed if item.destination == key],
            )
            if destination and all(map(self._send, backlog[: destination.backlog])):
                continue
            if dropped := self._ledger.give_up(key, before=now - OWED_FOR):
                label = destination.label if destination else _REMOVED
                self._warn(
                    f"Gave up sending {counted(dropped, 'old edition')} to {label}. See `newsroom history`."
                )

    def _warn(self, text: str) -> None:
        self._emit(Event("warning", AGENT, text))

    def deliver(self, edition_id: str) -> None:
        for key in self._destinations:
            self._send(Owed(edition_id, key))

    def _send(self, owed: Owed) -> bool:
        destination = self._destinations[owed.destination]
        edition = self._archive.edition(owed.edition)
        try:
            steps = destination.steps(edition)
            for place in range(min(owed.parts_sent, len(steps) - 1), len(steps)):
                self._check()
                steps[place]()
                self._ledger.sent(owed, parts=place + 1, done=place + 1 == len(steps))
        except OutputError as error:
            problem = f"Could not deliver {owed.edition} to {destination.label}: {error}"
            self.failures[destination.key] = OutputError(problem, hint="The next run tries again.")
            self._archive.end_run(owed.edition, "finished", [Event("warning", AGENT, problem)])
            return False
        self.handed += [edition] if edition not in self.handed else []
        event = Event("delivery", AGENT, f"Delivered {owed.edition} to {destination.label}")
        self._archive.end_run(owed.edition, "finished", [event])
        self._emit(event)
        return True
