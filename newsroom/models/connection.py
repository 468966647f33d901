"""One model as a run knows it: its client, and what it has shown of itself."""

from concurrent.futures import Future
from functools import cached_property
from typing import TYPE_CHECKING

from newsroom.background import in_background
from newsroom.models.providers import Provider, Quirk
from newsroom.models.traffic import Traffic, traffic_at
from newsroom.settings import Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

# The room to think, and then the room for a model that was seen to need more.
THINKING_TOKENS = (3_000, 12_000)
# A limit by the minute counts the cap, used or not, so the room to think is at most this share of it.
THINKING_SHARE = 0.1
# Seconds of silence to put up with, and the slowest unseen writing, in tokens a second, to wait for on top.
HOSTED_PATIENCE = (45, 60)
LOCAL_PATIENCE = (180, 10)


class Connection:
    """Shared by the agents that use one model."""

    def __init__(self, provider: Provider, settings: Settings) -> None:
        self.provider = provider
        self.context_tokens = settings.number("NEWSROOM_CONTEXT_TOKENS") or provider.context_tokens
        self.timeout = settings.number("NEWSROOM_MODEL_TIMEOUT")
        self.secrets = settings.secrets
        self.quirks: set[Quirk] = {"thinks"} if provider.known_to_think else set()
        self.room_to_think = THINKING_TOKENS[0] if provider.known_to_think else 0
        self.answers = 0
        """How many calls it has answered."""
        self.is_down = False
        """A call has found that the model cannot be used, so the others need not wait to find out."""
        self.explained: set[str] = set()
        """The kinds of failure that the user has been told of."""
        self.cut_off = False
        """Some reply was still unfinished when it had all the room that there was."""
        self._cache_dir = settings.cache_dir
        self._most_thinking = THINKING_TOKENS[-1]

    @cached_property
    def chat(self) -> "Future[BaseChatModel]":
        return in_background(self.provider.load)

    @cached_property
    def traffic(self) -> Traffic:
        provider = self.provider
        return traffic_at(provider.address or provider.name, self._cache_dir if provider.local else None)

    @property
    def first_room_to_think(self) -> int:
        """The room to think in a call's first try. One that is cut off gets more."""
        return min(self.room_to_think, self._most_thinking)

    def allow(self, tokens_a_minute: int | None) -> None:
        """Fits later calls to the account's limit by the minute, if the server has named one."""
        if tokens_a_minute:
            self.context_tokens = min(self.context_tokens, tokens_a_minute)
            self._most_thinking = int(tokens_a_minute * THINKING_SHARE)

    def patience(self, max_tokens: int) -> float:
        seconds, pace = LOCAL_PATIENCE if self.provider.local else HOSTED_PATIENCE
        return self.timeout or seconds + max_tokens // pace
