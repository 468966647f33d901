"""Makes each call's run: the user's options from the start, with the few that a caller may change."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import Any

from newsroom.api.caller import Caller
from newsroom.api.run import MAX_TOKENS, Run
from newsroom.mcp.reach import CallerWeb
from newsroom.mcp.sources import SharedSources
from newsroom.options import Order
from newsroom.settings import Settings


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


@dataclass(frozen=True)
class ToolCall:
    engine: Engine
    caller: Caller

    @contextmanager
    def running(self, given: Mapping[str, Any], *, shared: bool = True, **fixed: Any) -> Iterator[Run]:
        """Where the caller names no sources, it has all of the user's, or with `shared` off none."""
        engine = self.engine
        if "sources" in given:
            sources = engine.shared.chosen(given["sources"])
        else:
            sources = engine.shared.everything() if shared else ()
        options = engine.standing | _without_conflict(given) | {"sources": sources, **fixed}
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


def _without_conflict(given: Mapping[str, Any]) -> dict[str, Any]:
    """A caller's word on the ad replaces all of the user's."""
    if "sponsor" in given:
        return {"ads": None, **given}
    return {"sponsor": "", **given} if given.get("ads") is False else dict(given)
