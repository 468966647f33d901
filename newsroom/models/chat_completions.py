"""A LangChain model for servers that speak Chat Completions.

`ChatOpenAI` serves only OpenAI's own: it drops the thoughts that others want back, and sums running totals.
"""

import json
import os
from collections.abc import AsyncIterator, Sequence
from functools import lru_cache
from typing import Any
from urllib.request import getproxies

import httpx
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessageChunk, BaseMessage, convert_to_openai_messages
from langchain_core.messages.ai import UsageMetadata
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from pydantic import SecretStr

from newsroom.models.failures import NotAModelError, ServerError

CONNECT_SECONDS = 15.0
KEEP_ALIVE_SECONDS = 60.0
# Gemini's signature, OpenRouter's copy of it, and the thinking of DeepSeek and Kimi.
_THOUGHTS = ("extra_content", "reasoning_details", "reasoning_content")


@lru_cache
def _client(_surroundings: object) -> httpx.AsyncClient:
    limits = httpx.Limits(max_connections=None, keepalive_expiry=KEEP_ALIVE_SECONDS)
    # `Model` decides when a call has stalled.
    timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
    return httpx.AsyncClient(limits=limits, timeout=timeout, follow_redirects=True)


def shared_client() -> httpx.AsyncClient:
    """Returns the client whose connections all runs share. A fork, a new proxy or authority gets its own."""
    authorities = os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR")
    return _client((os.getpid(), authorities, *getproxies().items()))


class ChatCompletions(BaseChatModel):
    """Implements LangChain's interface for custom models. Call arguments go into the request as they are."""

    model: str
    address: str
    key: SecretStr
    client: httpx.AsyncClient

    @property
    def _llm_type(self) -> str:
        return "chat-completions"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[Any, Any]:
        return self.bind(tools=list(tools), **kwargs)

    def _generate(self, *args: Any, **kwargs: Any) -> ChatResult:
        raise NotImplementedError("Only the asynchronous calls can be cancelled, so only they are offered.")

    async def _agenerate(
        self, messages: list[BaseMessage], stop: object = None, run_manager: object = None, **kwargs: Any
    ) -> ChatResult:
        chunks = [chunk async for chunk in self._exchange(messages, kwargs)]
        if "finish_reason" not in chunks[-1].message.response_metadata:
            raise NotAModelError
        return ChatResult(generations=[chunks[0] + chunks[1:]])

    def _astream(
        self, messages: list[BaseMessage], stop: object = None, run_manager: object = None, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        return self._exchange(messages, kwargs | {"stream": True, "stream_options": {"include_usage": True}})

    async def _exchange(
        self, messages: list[BaseMessage], options: dict[str, Any]
    ) -> AsyncIterator[ChatGenerationChunk]:
        """Yields the text of each piece of the reply, and then everything else that it held."""
        body = {"model": self.model, "messages": [*map(_as_sent, messages)], **options}
        headers = {
            "Authorization": f"Bearer {self.key.get_secret_value()}",
            "Content-Type": "application/json",
        }
        base, reply = httpx.URL(self.address), _Completion()
        url = base.copy_with(path=f"{base.path.rstrip('/')}/chat/completions")
        async with self.client.stream("POST", url, content=json.dumps(body), headers=headers) as response:
            async for piece in _pieces(response):
                yield ChatGenerationChunk(message=AIMessageChunk(content=reply.add(piece)))
        yield ChatGenerationChunk(message=reply.remainder(response.headers))


def _as_sent(message: BaseMessage) -> dict[str, Any]:
    """Returns a message as the server takes it. One with tool calls goes back just as it came."""
    sent: dict[str, Any] = convert_to_openai_messages(message)
    if received := message.additional_kwargs.get("received"):
        sent |= received | {"content": sent["content"] or None}
    return sent


async def _pieces(response: httpx.Response) -> AsyncIterator[dict[str, Any]]:
    """Yields a stream's events. Some gateways ignore the request to stream: their reply is one piece."""
    if response.is_error or "json" in response.headers.get("Content-Type", ""):
        await response.aread()
        yield _piece(response.text, response)
        return
    events, others = 0, []
    async for line in _lines(response):
        if not line.startswith("data:"):
            others.append(line)
        elif (data := line.removeprefix("data:").strip()) not in ("", "[DONE]"):
            events += 1
            yield _piece(data, response)
    if not events and "event-stream" not in response.headers.get("Content-Type", ""):
        yield _piece("\n".join(others), response)


async def _lines(response: httpx.Response) -> AsyncIterator[str]:
    """Splits at line feeds alone. httpx also splits at Unicode's separators, which JSON may hold bare."""
    rest = ""
    async for text in response.aiter_text():
        *lines, rest = (rest + text).split("\n")
        for line in lines:
            yield line
    yield rest


def _piece(text: str, response: httpx.Response) -> dict[str, Any]:
    try:
        piece = json.loads(text)
    except ValueError:
        piece = text
    first = piece[0] if isinstance(piece, list) and piece else piece
    if response.is_error or (isinstance(first, dict) and first.get("error")):
        raise ServerError(piece, response)
    if not isinstance(piece, dict):
        raise NotAModelError
    for choice in piece.get("choices") or ():
        if choice.get("error"):
            raise ServerError(choice, response)
    return piece


class _Completion:
    """Puts together all of a reply but its text."""

    def __init__(self) -> None:
        self._thoughts: dict[str, Any] = {}
        self._calls: list[dict[str, Any]] = []
        self._by_index: dict[object, dict[str, Any]] = {}
        self._usage: dict[str, Any] = {}
        self._facts: dict[str, Any] = {}

    def add(self, piece: dict[str, Any]) -> str:
        """Takes in one piece, and returns its text."""
        # Some servers put running totals on every piece, so the last count is the whole.
        self._usage = piece.get("usage") or self._usage
        if not (choices := piece.get("choices")):
            return ""
        choice = choices[0]
        part = choice.get("delta") or choice.get("message") or {}
        if ending := choice.get("finish_reason") or (
            "message" in choice and "delta" not in choice and "stop"
        ):
            self._facts.setdefault("finish_reason", ending)
        if part.get("refusal"):
            self._facts["finish_reason"] = "refusal"
        _add_thoughts(self._thoughts, part)
        for call in part.get("tool_calls") or ():
            self._add_call(call)
        content = part.get("content") or ""
        # Mistral's thinking models send a list of blocks.
        return content if isinstance(content, str) else "".join(block.get("text", "") for block in content)

    def _add_call(self, part: dict[str, Any]) -> None:
        call = self._by_index.get(part.get("index"))
        # Gemini gives all of a turn's calls one index or none, and each comes whole.
        function = part.get("function") or {}
        if call is None or (
            function.get("name") and part.get("id") != call["id"] and call["function"]["name"]
        ):
            call = {"id": part.get("id"), "type": "function", "function": {"name": "", "arguments": ""}}
            self._calls.append(call)
            self._by_index[part.get("index")] = call
        arguments = function.get("arguments") or ""
        call["function"]["name"] = function.get("name") or call["function"]["name"]
        call["function"]["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
        _add_thoughts(call, part)

    def remainder(self, headers: httpx.Headers) -> AIMessageChunk:
        for place, call in enumerate(self._calls):
            call["id"] = call["id"] or f"call_{place}"
        calls = [
            tool_call_chunk(
                id=call["id"], name=call["function"]["name"], args=call["function"]["arguments"], index=place
            )
            for place, call in enumerate(self._calls)
        ]
        if (allowance := headers.get("x-ratelimit-limit-tokens", "")).isdecimal():
            self._facts["tokens_a_minute"] = int(allowance)
        return AIMessageChunk(
            content="",
            tool_call_chunks=calls,
            additional_kwargs={"received": self._thoughts | {"tool_calls": self._calls}} if calls else {},
            usage_metadata=self._counts(),
            response_metadata=self._facts,
        )

    def _counts(self) -> UsageMetadata | None:
        if not (read := self._usage.get("prompt_tokens")):
            return None
        written = self._usage.get("completion_tokens") or 0
        cached = (self._usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
        thought = (self._usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0
        return UsageMetadata(
            input_tokens=read,
            output_tokens=written,
            total_tokens=self._usage.get("total_tokens") or read + written,
            input_token_details={"cache_read": cached},
            output_token_details={"reasoning": thought},
        )


def _add_thoughts(held: dict[str, Any], part: dict[str, Any]) -> None:
    for name in _THOUGHTS:
        if more := part.get(name):
            held[name] = held[name] + more if name in held and isinstance(more, str | list) else more
