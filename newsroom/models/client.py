"""What an agent asks of a model: a reply that fits its context, its cap and the run's token budget."""

import json
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from newsroom.budget import Budget
from newsroom.errors import CallError
from newsroom.events import Emit, Event, Kind
from newsroom.models.calls import ModelCall, Tools
from newsroom.models.connection import THINKING_TOKENS, Connection
from newsroom.models.failures import Failure
from newsroom.models.prices import cost_of
from newsroom.models.prompts import Prompts
from newsroom.models.replies import clean, is_cut_off

if TYPE_CHECKING:
    from langchain_core.messages import AIMessage, BaseMessage

ROOMY_CONTEXT = 16_000
LEAST_EXTRA_TOKENS = 200


def estimate_tokens(text: str) -> int:
    """On the high side in every script, and with no vocabulary to download."""
    return len(text.encode(errors="replace")) * 2 // 7 + 1


@dataclass(frozen=True)
class ModelReply:
    text: str = ""
    message: "AIMessage | None" = None
    """None when the prompt did not fit the model."""
    cut_off: bool = False


@dataclass(frozen=True)
class Model:
    """One agent's use of a connection."""

    agent: str
    connection: Connection
    prompts: Prompts
    budget: Budget
    emit: Emit

    @property
    def name(self) -> str:
        return self.connection.provider.name

    @property
    def context_tokens(self) -> int:
        return self.connection.context_tokens

    @property
    def is_roomy(self) -> bool:
        """Otherwise it is a small one, which reads slowly and gets the least that will do."""
        return self.context_tokens >= ROOMY_CONTEXT

    def ask(self, prompt: str, *, max_tokens: int, required: bool = False, **fields: object) -> str:
        messages = self.prompts.prompt(prompt, **fields).messages()
        return self.reply(messages, max_tokens=max_tokens, required=required).text

    def reply(
        self, messages: "Sequence[BaseMessage]", *, max_tokens: int, tools: Tools = (), required: bool = False
    ) -> ModelReply:
        """Returns the reply, which is empty if this call is given up though the model still works.

        The user is warned of that. If the reply is `required`, `CallError` is raised too, with the reason.
        """
        try:
            return self._whole_reply(messages, max_tokens, tools)
        except CallError as error:
            from langchain_core.messages import AIMessage

            self._say("warning", f"The {self.agent}’s call was given up. {error.message}")
            if required:
                raise
            return ModelReply("", AIMessage(""))

    def _whole_reply(self, messages: "Sequence[BaseMessage]", max_tokens: int, tools: Tools) -> ModelReply:
        """Asks again with more room for a reply that is cut off, and reports it if that does not help."""
        connection = self.connection
        size = estimate_tokens("".join(message.text for message in messages) + json.dumps(tools))
        reply, cap, thinking = ModelReply(), 0, 0
        while reply.message is None:
            thinking = connection.first_room_to_think
            earlier, cap = cap, self._cap(size, max_tokens, thinking)
            # A server that refused the size may have named its limit, which a lower cap can meet.
            if cap < max_tokens // 2 or 0 < earlier <= cap:
                return reply
            reply = self._attempt(messages, size, cap, tools)
        longer = max_tokens + max(max_tokens, LEAST_EXTRA_TOKENS)
        while reply.cut_off and not connection.provider.is_callers:
            if estimate_tokens(clean(reply.message.text if reply.message else "")) < cap // 2:
                # Most of the cap went on something that we were not shown.
                connection.quirks.add("thinks")
                thinking = next((room for room in THINKING_TOKENS if room > thinking), thinking)
            earlier, cap = cap, self._cap(size, longer, thinking)
            if cap <= earlier or size + cap > self.budget.tokens_left:
                break
            self._say("work", f"{self.name} was cut off at {earlier:,} tokens. Asking again with {cap:,}.")
            if (again := self._attempt(messages, size, cap, tools, spare=True)).message is None:
                break
            reply, connection.room_to_think = again, max(connection.room_to_think, thinking)
        if reply.cut_off:
            connection.cut_off = True
            self._say("warning", f"A reply of {self.name} was cut off, and only its finished part is used.")
        return reply

    def _say(self, kind: Kind, text: str) -> None:
        self.emit(Event(kind, self.agent, text))

    def _cap(self, size: int, answer: int, thinking: int) -> int:
        cap = min(self.context_tokens - size, answer + thinking)
        left = self.budget.tokens_left - size
        # Room to think is a ceiling, so a small budget lowers it rather than refuse the call.
        return int(min(cap, left)) if left >= answer else cap

    def _attempt(
        self, messages: "Sequence[BaseMessage]", size: int, cap: int, tools: Tools, *, spare: bool = False
    ) -> ModelReply:
        """Makes one call. `spare` says that we hold a shorter reply, which will do if this one fails."""
        connection, say = self.connection, partial(self._say, "work")
        count = partial(self._count, time.monotonic())
        call = ModelCall(connection, self.budget, say, count, messages, cap, tools)
        with self.budget.reserve(size + cap):
            answer = call.persist()
        if not isinstance(answer, Failure):
            cut_off = is_cut_off(answer)
            return ModelReply(clean(answer.text, cut_off=cut_off), answer, cut_off)
        if answer.kind == "too_large":
            connection.context_tokens = min(self.context_tokens, answer.stated_limit or self.context_tokens)
            # A limit by the minute is no fault: the desk goes on with less evidence.
            kind: Kind = "work" if answer.tokens_a_minute else "warning"
            self._say(kind, f"A prompt was too long for {self.name}: {answer.detail}.")
        elif not spare:
            raise call.blame(answer, self.prompts.prompt("doctor")) from answer.error
        return ModelReply()

    def _count(self, started: float, prompt: "Sequence[BaseMessage]", message: "AIMessage") -> None:
        """Books a reply's tokens, by estimate if the server counts none."""
        read, written = estimate_tokens("".join(one.text for one in prompt)), estimate_tokens(message.text)
        if usage := message.usage_metadata:
            # Gemini counts its thinking in the total alone.
            unnamed = usage["total_tokens"] - usage["input_tokens"]
            written = usage["output_tokens"] = max(usage["output_tokens"], unnamed)
            read = usage["input_tokens"] = usage["input_tokens"] or read
            if usage.get("output_token_details", {}).get("reasoning"):
                self.connection.quirks.add("thinks")
                self.connection.room_to_think = self.connection.room_to_think or THINKING_TOKENS[0]
        self.budget.spend(read, written, cost=cost_of(self.connection.provider, message))
        account = f"{self.name}: {read:,} tokens in, {written:,} out, {time.monotonic() - started:.1f} s"
        self.emit(Event("model", self.agent, account, tokens=read + written))
