"""The small protocols by which one room uses another without importing it."""

from collections.abc import Sequence
from typing import Protocol

from newsroom.records import Lead, Query


class NewsSearch(Protocol):
    def find(self, query: Query) -> Sequence[Lead]:
        """The results, best first. Empty means no news; a failure raises `SearchError`."""


class Cache(Protocol):
    """Forgetful storage. It never raises: an entry that cannot be read or kept is a miss."""

    def get(self, key: str) -> bytes | None: ...

    def put(self, key: str, value: bytes, *, seconds: float) -> None: ...


class Judge(Protocol):
    def ask(self, prompt: str, *, max_tokens: int, required: bool = False, **fields: str) -> str:
        """Fill the named file of `prompts/` and return the model's reply, without fences or thinking.

        A refusal, or a prompt too long for the model, gives "". A reply that was cut off loses its
        unfinished last line. If the reply is `required`, a call that is given up raises `CallError`.
        """
