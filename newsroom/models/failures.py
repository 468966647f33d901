"""Reads the errors of every provider's client in one form, and says what kind of trouble each is."""

import re
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Literal, TypeAlias

from newsroom.errors import CallError, ModelError
from newsroom.models.providers import Provider, Quirk
from newsroom.text import redact, shorten

FailureKind: TypeAlias = Literal[
    "filter",  # a content filter stopped this call, or the model declined it
    "tool_call",  # the server rejected the tool call that its own model wrote
    "too_large",
    "no_credit",
    "no_quota",  # for the rest of the day
    "bad_key",
    "no_model",
    "rate_limit",
    "stall",
    "unreachable",  # or it hung up
    "not_a_model",
    "bad_request",
    "server",  # it failed or is overloaded
]

# Of Azure, Gemini and Anthropic; OpenAI; OpenRouter; Alibaba and DeepSeek.
_FILTER = re.compile(
    r"content.?(?:filter|policy|management policy)|PROHIBITED_CONTENT|“(?:refusal|safety)”"
    r"|usage polic|limited access to this content"
    r"|(?:input|prompt|content) was flagged|data_?inspection_?failed|content exists risk",
    re.IGNORECASE,
)
_BAD_TOOL_CALL = re.compile(r"tool_use_failed|output_parse_failed|malformed_function|parsing tool call", re.I)
_OVERFLOW = re.compile(
    r"context.{0,20}(length|window|size)|prompt is too long|too many tokens|input token count", re.IGNORECASE
)
_STATED_LIMIT = re.compile(r"(?:\bLimit|context length is|Max size:) (\d{4,})")
_TOKENS_A_MINUTE = re.compile(r"\(TPM\): Limit (\d{4,})")
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance", re.IGNORECASE)
_STATED_WAIT = re.compile(
    r"(?:retry in|try again in|retry after|retryDelay\W+) ?(?:(\d+)h)?(?:(\d+)m)?(\d+(?:\.\d+)?) ?(m?)s", re.I
)
# OpenRouter's, in milliseconds since 1970, as a header or copied into the body.
_RESET = re.compile(r"x-ratelimit-reset\W+(\d{13})\b", re.IGNORECASE)
# Gemini names a wait of seconds even when the quota is the day's, or is none at all.
_LASTING_QUOTA = re.compile(r"PerDay|per-day|limit: 0\b")
_BAD_KEY = re.compile(r"API key not valid|valid API key|API key expired|Incorrect API key", re.IGNORECASE)
# LangChain passes on an error in a Responses stream only as its object prints.
_PRINTED_ERROR = re.compile(r"""ResponseError\(.*?\bmessage=(['"])(.*?)\1[,)]""")
_PART_OF_A_KEY = re.compile(r"[\w-]*(?:\*{2,}|\.{3}|…)[\w-]*")
# An error inside a stream has the status 200 or none, and names its kind.
_HTTP_TWINS = {
    r"overloaded_error": 529,
    r"rate_limit|RESOURCE_EXHAUSTED|insufficient_quota": 429,
    r"authentication_error|invalid_api_key": 401,
    r"permission_error": 403,
    r"not_found_error|model_not_found": 404,
    r"request_too_large": 413,
    r"invalid_request_error|invalid_prompt": 400,
    r"\bapi_error|server_error": 500,
}
# In the order to try them: a refusal of thinking with tools also mentions both.
_REFUSALS: dict[Quirk, str] = {
    "other_cap_name": r"(?s)^(?=.*max_\w*tokens).*(?:unsupported|not supported|unrecognized|extra)",
    "no_thinking_with_tools": r"reasoning_effort to \W*none",
    "no_stream": r"\bstream",
    "no_temperature": r"temperature",
    "no_effort": r"reasoning|effort|\bthink|output_config|encrypted content",
    "no_tools": r"\btools?\b|tool.choice|function.call",
}
# These repeat the prompt or the reply, in which any words may stand.
_ECHOES = ("failed_generation", "flagged_input", "input")
MOST_DETAIL_CHARACTERS = 300
MOST_READ_CHARACTERS = 4_000


class ServerError(Exception):
    """An error as the server sent it: with an HTTP status, inside a 200, or as the way a reply ended."""

    def __init__(self, body: object, response: object = None) -> None:
        super().__init__(body)
        self.body, self.response = body, response
        self.status_code = getattr(response, "status_code", 0)


class NotAModelError(Exception):
    """The reply is not of the API's shape."""


class StallError(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"sent no reply for {seconds:g} s")


class BrokenStreamError(Exception):
    """It ended without saying why, so the reply may not be whole."""


class Failure:
    """One failed request. An error inside a stream has the status that it would have had outside one."""

    def __init__(self, error: Exception, provider: Provider, secrets: Sequence[str]) -> None:
        self.error, self._provider, self._secrets = error, provider, secrets
        self._body = _without_echoes(getattr(error, "body", None) or next(iter(error.args), None))
        self._said = f"{self._body or error} {getattr(error, 'code', None) or ''}"[:MOST_READ_CHARACTERS]
        self.status = self._status()
        self.kind = self._kind()

    def _status(self) -> int:
        if isinstance(status := getattr(self.error, "status_code", None), int) and status >= 400:
            return status
        if stated := re.search(r"'(?:code|status|status_code)': '?([45]\d\d)\b", self._said):
            return int(stated[1])
        return next((status for name, status in _HTTP_TWINS.items() if re.search(name, self._said)), 0)

    def _kind(self) -> FailureKind:
        status, said, error = self.status, self._said, self.error
        # Gemini words a limit by the minute as OpenAI words an empty account.
        over_quota = "exceeded your current quota" in said and "RESOURCE_EXHAUSTED" not in said
        classes = " ".join(kind.__name__ for kind in type(error).__mro__)
        tests: dict[FailureKind, object] = {
            "stall": isinstance(error, StallError),
            "filter": status in (0, 400, 403, 422, 451) and _FILTER.search(said),
            "tool_call": _BAD_TOOL_CALL.search(said),
            # A request over a whole minute's allowance of tokens will never pass, however long we wait.
            "too_large": status == 413
            or (status == 429 and "Request too large" in said)
            or (status in (0, 400, 422) and _OVERFLOW.search(said)),
            "no_credit": status == 402 or over_quota or _NO_CREDIT.search(said),
            "bad_key": status == 401 or (status in (400, 403) and _BAD_KEY.search(said)),
            "no_model": status == 404,
            "no_quota": status == 429 and _LASTING_QUOTA.search(said),
            "rate_limit": status == 429,
            "unreachable": "Connect" in classes or "TransportError" in classes,
            "not_a_model": isinstance(error, NotAModelError | AttributeError | TypeError | LookupError)
            or "Unexpected response type" in said,
            "bad_request": 400 <= status < 500 and status not in (408, 409),
        }
        return next((kind for kind, holds in tests.items() if holds), "server")

    @property
    def quirks(self) -> list[Quirk]:
        """What the server may have refused about the request, likeliest first."""
        if isinstance(self.error, NotImplementedError):
            return ["no_tools"]
        # A server that ignores the request to stream leaves the client with no pieces at all.
        if isinstance(self.error, BrokenStreamError) or "No generation chunks" in self._said:
            return ["no_stream"]
        if self.status not in (400, 404, 422, 500) or self.kind in ("filter", "tool_call", "too_large"):
            return []
        return [quirk for quirk, words in _REFUSALS.items() if re.search(words, self._said, re.IGNORECASE)]

    @property
    def stated_limit(self) -> int | None:
        """How many tokens the server says that a prompt and its reply may have."""
        return int(found[1]) if (found := _STATED_LIMIT.search(self._said)) else None

    @property
    def tokens_a_minute(self) -> int | None:
        return int(found[1]) if (found := _TOKENS_A_MINUTE.search(self._said)) else None

    @property
    def stated_wait(self) -> float:
        """The seconds that the server asks us to wait, or 0."""
        headers: Mapping[str, str] = getattr(getattr(self.error, "response", None), "headers", {})
        with suppress(ValueError):
            return max(0.0, float(headers.get("retry-after", "")))
        with suppress(ValueError):
            return max(0.0, parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time())
        if stated := _STATED_WAIT.search(self._said):
            hours, minutes, seconds, milli = stated.groups("0")
            return 3_600 * int(hours) + 60 * int(minutes) + float(seconds) / (1_000 if milli == "m" else 1)
        reset = _RESET.search(f"{dict(headers)} {self._said}") if self.status == 429 else None
        return max(0.0, int(reset[1]) / 1_000 - time.time()) if reset else 0.0

    @property
    def detail(self) -> str:
        """The server's own reason, from whatever it wrapped that in.

        It is redacted here, because LangGraph writes a failed step's error into the checkpoint.
        """
        body = self._body
        while isinstance(body, dict | list):
            if isinstance(body, list):
                body = next(iter(body), None)
            else:
                body = next(filter(None, map(body.get, ("error", "message", "detail", "msg"))), None)
        said = body if isinstance(body, str) else str(self.error)
        if inner := _PRINTED_ERROR.match(said):
            said = inner[2]
        return shorten(redact(said, self._secrets), MOST_DETAIL_CHARACTERS).rstrip(".") or "it gave no reason"

    def of_the_call(self) -> CallError:
        """Returns the error for a call that is given up while the model goes on."""
        reasons: dict[FailureKind, str] = {
            "filter": "the model's provider refused the content",
            "tool_call": "the model's provider rejected its tool calls",
            "bad_request": "the model's provider refused the request",
            "rate_limit": "the model's rate limit left no time",
            "stall": "the model stopped answering",
        }
        reason = reasons.get(self.kind, "the model's server kept failing")
        return CallError(self.of_the_model().message, reason=reason)

    def of_the_model(self) -> ModelError:
        """Returns the error for a model that cannot be used, with what to mend."""
        provider, name = self._provider, self._provider.name
        server = f"server at {redact(provider.address)}" if provider.address else "server"
        because = f" (HTTP {self.status}): {self.detail}." if self.status else f": {self.detail}."
        match self.kind:
            case "filter":
                said, hint = f"The provider of {name} refused the content{because}", "Try another --model."
            case "tool_call":
                said, hint = f"The provider of {name} rejected its tool call{because}", "Try another --model."
            case "stall":
                said = f"The model {name} {self.error}."
                hint = "If it is only slow, raise NEWSROOM_MODEL_TIMEOUT."
            case "no_credit":
                said = f"The account behind {name} has no credit left{because}"
                hint = "Top it up, or change --model."
            case "bad_key":
                said = f"The {server} refused the key for {name}{_PART_OF_A_KEY.sub('***', because)}"
                hint = f"Check {provider.key_name or 'the key'}."
            case "no_model":
                said = f"The {server} has no model {name}: {self.detail}."
                hint = "Check the model's name, and that the address ends in /v1 if it should."
                if name.startswith("openai:") and "api.openai.com" not in provider.address:
                    hint = "If it speaks only Chat Completions, use compatible:NAME and NEWSROOM_BASE_URL."
            case "no_quota":
                said = f"The account behind {name} has no quota left for it today{because}"
                hint = "Raise the account's limits, or change --model."
            case "rate_limit":
                wait = f" for {round(seconds, 1):g} s" if (seconds := self.stated_wait) else ""
                said, hint = f"The model {name} is rate-limited{wait}{because}", "Try again later."
            case "unreachable":
                said = f"Cannot reach the model {name}{server.removeprefix('server')}, or it hung up."
                hint = "Check that its server is running." if provider.local else "Check your network."
            case "not_a_model":
                said, hint = f"The {server} did not answer as a chat model does.", "Check its address."
            case "bad_request" | "too_large":
                said = f"The {server} refused the request to {name}{because}"
                hint = "Check the model's name and what the key may use, or change --model."
            case "server":
                said, hint = f"The model {name} failed{because}", "Try again later."
        return ModelError(said, hint=hint)


def _without_echoes(body: object) -> object:
    if isinstance(body, dict):
        return {name: _without_echoes(value) for name, value in body.items() if name not in _ECHOES}
    return [*map(_without_echoes, body)] if isinstance(body, list) else body
