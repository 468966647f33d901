"""Gets one reply from a server on a bad day: waits its turn, adapts, backs off, and knows when to give up."""

import random
import time
from collections import defaultdict
from collections.abc import Callable, Sequence, Set
from concurrent.futures import wait
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from newsroom.background import cancellable, in_background
from newsroom.budget import POLL_SECONDS, Budget
from newsroom.errors import ModelError
from newsroom.models.connection import Connection
from newsroom.models.failures import BrokenStreamError, Failure, FailureKind, ServerError, StallError
from newsroom.models.prompts import Prompt
from newsroom.models.providers import Quirk
from newsroom.models.replies import bad_ending
from newsroom.models.streaming import streamed

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage, BaseMessage

FIRST_PAUSE_SECONDS = 0.5
FIRST_PAUSE_AT_A_LIMIT_SECONDS = 2.0
LONGEST_BACKOFF_SECONDS = 15.0
PATIENCE_SECONDS = 60.0
# A limit by the minute may ask for all of that minute, and a little more.
LONGEST_STATED_WAIT_SECONDS = 65.0
# The kinds of failure that may pass, with the most tries for each. A server's has only the minute.
TRIES: dict[FailureKind, int] = {
    "server": 20,
    "rate_limit": 8,
    "unreachable": 20,
    "tool_call": 3,
    "not_a_model": 2,
    "stall": 2,
}
# An address that has never answered is more likely wrong than busy.
TRIES_AT_A_NEW_ADDRESS = 3
PROBE_TOKENS = 20
# A piece of a stream holds a token or more, but some hold none.
SPARE_PIECES = 4_000

Tools: TypeAlias = Sequence[dict[str, Any]]


class _Request(NamedTuple):
    arguments: dict[str, Any]
    tools: Tools
    streams: bool


@dataclass(frozen=True)
class ModelCall:
    connection: Connection
    budget: Budget
    say: Callable[[str], None]
    count: "Callable[[Sequence[BaseMessage], AIMessage], None]"
    """Books the tokens of a reply, even one that cannot be used."""
    messages: "Sequence[BaseMessage]"
    cap: int
    tools: Tools = ()

    def persist(self) -> "AIMessage | Failure":
        """Returns the reply, or the last failure once more tries would not help."""
        connection, tools, began = self.connection, self.tools, time.monotonic()
        self.budget.wait(connection.chat)
        failed_at: defaultdict[FailureKind, list[float]] = defaultdict(list)
        while True:
            with connection.traffic.turn(began, self.budget):
                quirks = frozenset(connection.quirks)
                request = self._request(tools, quirks)
                if not isinstance(failure := self._send(request), Failure):
                    return failure
                connection.allow(failure.tokens_a_minute)
                changes = (one for one in failure.quirks if self._request(tools, quirks | {one}) != request)
                # One stream may break by chance, and without streams a slow server looks dead.
                by_chance = isinstance(failure.error, BrokenStreamError) and not failed_at[failure.kind]
                if not by_chance and (quirk := next(changes, None)):
                    connection.quirks.add(quirk)
                    continue
                failed_at[failure.kind].append(self.budget.elapsed)
                if (pause := self._pause(failure, failed_at[failure.kind])) is None:
                    return failure
                if failure.kind == "rate_limit":
                    connection.traffic.slow_down()
                was_paused = connection.traffic.is_paused
                connection.traffic.pause(pause)
            if len(failed_at["tool_call"]) > 1:
                tools = ()
            if not was_paused:
                self._announce(failure, pause)

    def _announce(self, failure: Failure, pause: float) -> None:
        """Says that the call will be tried again. Each kind of failure is explained once in a run."""
        connection = self.connection
        is_known = failure.kind in connection.explained
        connection.explained.add(failure.kind)
        why = f"Still waiting for {connection.provider.name}." if is_known else failure.of_the_model().message
        self.say(f"{why} Trying again in {pause:.1f} s." if pause else f"{why} Trying again.")

    def _pause(self, failure: Failure, failed_at: Sequence[float]) -> float | None:
        """Returns the seconds to wait before the next try, or None to give up.

        `failed_at` holds the times at which the call has failed in this way.
        """
        kind, wait, tries = failure.kind, failure.stated_wait, len(failed_at)
        is_new = kind == "unreachable" and not self.connection.answers
        most_tries = TRIES_AT_A_NEW_ADDRESS if is_new else TRIES.get(kind, 1)
        if self.connection.is_down or tries >= most_tries:
            return None
        if kind in ("tool_call", "stall"):
            return 0.0
        left = PATIENCE_SECONDS - (failed_at[-1] - failed_at[0])
        # A wait that a rate limit names is no sign of an outage.
        if left <= 0 and not (kind == "rate_limit" and wait):
            return None
        first = FIRST_PAUSE_AT_A_LIMIT_SECONDS if kind == "rate_limit" else FIRST_PAUSE_SECONDS
        pause = wait or min(first * 2 ** (tries - 1) * random.uniform(1, 1.3), LONGEST_BACKOFF_SECONDS, left)
        return pause if pause <= min(LONGEST_STATED_WAIT_SECONDS, self.budget.seconds_left) else None

    def blame(self, failure: Failure, probe: Prompt) -> ModelError:
        """Returns a `CallError` if the model can still serve other calls, and else why it cannot be used.

        Where the failure does not tell, a tiny call does.
        """
        kind, wait, has_answered = failure.kind, failure.stated_wait, self.connection.answers > 0
        if kind in ("filter", "tool_call"):
            works = True
        elif (
            self.connection.is_down
            or kind not in (*TRIES, "bad_request")
            or wait > LONGEST_STATED_WAIT_SECONDS
        ):
            works = False
        elif self.budget.seconds_left < max(wait, LONGEST_BACKOFF_SECONDS):
            # The deadline keeps us from waiting, and what is ready by a deadline is printed.
            works = has_answered
        else:
            works = (has_answered or kind not in ("unreachable", "not_a_model")) and self._answers(probe)
        self.connection.is_down |= not works
        return failure.of_the_call() if works else failure.of_the_model()

    def _answers(self, probe: Prompt) -> bool:
        tiny = replace(self, messages=probe.messages(), cap=PROBE_TOKENS)
        # It goes first, or each call in the queue would spend its own minute before it.
        with self.connection.traffic.turn(0.0, self.budget):
            return not isinstance(tiny._send(tiny._request((), self.connection.quirks)), Failure)

    def _request(self, tools: Tools, quirks: Set[Quirk]) -> _Request:
        provider, offered = self.connection.provider, () if "no_tools" in quirks else tools
        in_force = quirks if offered else quirks - {"no_thinking_with_tools"}
        streams = "no_stream" not in quirks and not provider.is_callers
        return _Request(provider.arguments(self.cap, in_force), offered, streams)

    def _send(self, request: _Request) -> "AIMessage | Failure":
        connection = self.connection
        if isinstance(answer := self._await(request), Exception):
            return Failure(answer, connection.provider, connection.secrets)
        connection.traffic.note_progress()
        connection.allow(answer.response_metadata.get("tokens_a_minute"))
        self.count(self.messages, answer)
        if ending := bad_ending(answer):
            error = ServerError(f"its reply ended with “{ending}”")
            return Failure(error, connection.provider, connection.secrets)
        connection.answers += 1
        connection.is_down = False
        connection.traffic.speed_up()
        return answer

    def _await(self, request: _Request) -> "AIMessage | Exception":
        arguments, tools, streams = request
        connection, messages, heard, begun = self.connection, list(self.messages), time.monotonic(), False
        traffic, patience, chat = connection.traffic, connection.patience(self.cap), connection.chat.result()

        def on_piece() -> None:
            nonlocal heard, begun
            heard, begun = time.monotonic(), True
            traffic.note_progress()

        try:
            bound = chat.bind_tools(tools) if tools else chat
        except Exception as error:
            return error
        # A caller's own model may have no asynchronous client, or one that is tied to the caller's loop.
        if connection.provider.is_callers:
            call = in_background(lambda: bound.invoke(messages, **arguments))
        elif streams:
            most = self.cap + SPARE_PIECES
            call = cancellable(streamed(bound, messages, arguments, on_piece=on_piece, most_pieces=most))
        else:
            call = cancellable(bound.ainvoke(messages, **arguments))
        try:
            while not wait([call], timeout=POLL_SECONDS).done:
                self.budget.check()
                # A call that has not begun may be queued behind others, which is no stall while they move.
                if time.monotonic() - heard > patience and (begun or traffic.silence > patience):
                    return StallError(patience)
        finally:
            # This closes the connection, so that the server can stop writing and charging.
            call.cancel()
        try:
            return call.result()
        except Exception as error:
            return error
