"""Makes each call's run: the user's options from the start, with the few that a caller may change."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from newsroom.api.caller import Caller
from newsroom.api.run import MAX_TOKENS, Run
from newsroom.archive.store import Archive
from newsroom.errors import UsageError
from newsroom.gather.addresses import site_of, web_address
from newsroom.language.links import is_local
from newsroom.mcp.reach import CallerWeb
from newsroom.mcp.sources import SharedSources
from newsroom.options import OWN_SEARCH, Order
from newsroom.publish.recipients import for_recipients
from newsroom.records import Edition, Source
from newsroom.settings import Settings

# Some clients end a call after a minute, whatever its progress. The rest is for closing the edition.
DEADLINE_SECONDS = 50


class Engine:
    def __init__(self, standing: Order) -> None:
        """Fails now, as a call would later, if the model, the search or a source cannot be had."""
        # Once only: a caller may be able to write to the working folder's `.env`.
        self.settings = Settings.load()
        self.shared = SharedSources(standing.sources)
        trial = Run(standing, settings=self.settings)
        self.writer, self.searches = trial.context.models.writer, trial.order.searches
        # Left unset, the budget would grow with the words that a caller asks for.
        self.standing = asdict(trial.order) | {"max_tokens": standing.max_tokens or MAX_TOKENS}

    def archived(self, edition_id: str) -> Edition:
        """Returns a past edition, unless it quotes a file or private page that a caller could not read."""
        archive = Archive(self.settings.data_dir)
        edition = archive.edition(edition_id)
        private = filter(_is_private, edition.sources)
        if not all(self._shares(source, archive, edition.id) for source in private):
            raise UsageError(
                f"{edition.id} was made from files or private pages that this server does not share.",
                hint=f"Run `newsroom show {edition.id}`, or start the server with their --source.",
            )
        # Its gaps may name other files of the user's.
        return replace(edition, missing=for_recipients(edition).missing)

    def _shares(self, source: Source, archive: Archive, run_id: str) -> bool:
        try:
            if not web_address(source.url):
                return bool(self.shared.chosen([source.url.partition("#")[0]]))
            if site_of(source.url) in map(site_of, self.shared.addresses):
                return True
            # Otherwise it must have come by way of this server's own lists or search.
            order = archive.run(run_id).order
            same_search = not order.searches or (self.searches and order.search != OWN_SEARCH)
            same_sources = set(order.sources) <= set(self.shared.everything())
            return self.settings.allow_private and same_search and same_sources
        except UsageError:
            return False


@dataclass(frozen=True)
class ToolCall:
    engine: Engine
    caller: Caller
    received: float = field(default_factory=time.monotonic)

    @contextmanager
    def running(self, given: Mapping[str, Any], *, shared: bool = True, **fixed: Any) -> Iterator[Run]:
        """Where the caller names no sources, it has all of the user's, or with `shared` off none."""
        engine = self.engine
        if "sources" in given:
            sources = engine.shared.chosen(given["sources"])
        else:
            sources = engine.shared.everything() if shared else ()
        options = engine.standing | _without_conflict(given) | {"sources": sources, **fixed}
        # The client's minute began before this call's wait for a place.
        left = max(1, round(DEADLINE_SECONDS - (time.monotonic() - self.received)))
        options["deadline"] = options["deadline"] or left
        web = CallerWeb(engine.settings, engine.shared)
        run = Run(
            Order.of(**options),
            settings=engine.settings,
            on_event=self.caller.hear,
            web=web,
            watch_search=web.watching,
        )
        with self.caller.attending(run.stop):
            yield run


def _is_private(source: Source) -> bool:
    return source.private or "***" in source.url or not web_address(source.url) or is_local(source.url)


def _without_conflict(given: Mapping[str, Any]) -> dict[str, Any]:
    """A caller's word on the ad replaces all of the user's."""
    if "sponsor" in given:
        return {"ads": None, **given}
    return {"sponsor": "", **given} if given.get("ads") is False else dict(given)
