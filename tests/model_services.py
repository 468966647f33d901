"""What real services refuse, how long their models think, and what they add to a reply."""

import json
import math
import threading
import time
from collections import Counter
from dataclasses import dataclass

from tests.model_server import Raw, Service, failure


@dataclass
class Claude(Service):
    """Claude 5 thinks unless told otherwise, and the newest models cannot be told."""

    tokens: int = 400

    def refusal(self, request):
        if request.body.get("thinking", {}).get("type") in ("disabled", "enabled"):
            return self._invalid("thinking.type is not supported for this model.")
        for message in request.messages:
            kinds = [block["type"] for block in message["content"] if isinstance(block, dict)]
            if "tool_use" in kinds and kinds[0] != "thinking":
                return self._invalid("Expected `thinking` or `redacted_thinking`, but found `tool_use`.")
        return None

    def _invalid(self, message):
        return anthropic_failure(400, "invalid_request_error", message)

    def thinking(self, request):
        return self.tokens

    def dressed(self, body, thought):
        body["content"].insert(0, {"type": "thinking", "thinking": "", "signature": "c2lnbmVk"})
        return body


class Azure(Service):
    """GPT-5.6 or 6 on Chat Completions."""

    def refusal(self, request):
        body = request.body
        if "max_tokens" in body:
            said = "Unsupported parameter: 'max_tokens' is not supported with this model."
            return failure(400, f"{said} Use 'max_completion_tokens' instead.", "unsupported_parameter")
        if body.get("temperature", 1) != 1:
            said = f"Unsupported value: 'temperature' does not support {body['temperature']} with this model."
            return failure(400, said, "unsupported_value")
        if request.tools and body.get("reasoning_effort") != "none":
            said = "Function tools with reasoning_effort are not supported in /v1/chat/completions."
            return failure(400, f"{said} Use /v1/responses or set reasoning_effort to 'none'.")
        return None

    def thinking(self, request):
        return 0 if request.body.get("reasoning_effort") == "none" else 300

    def dressed(self, body, thought):
        body["usage"]["completion_tokens_details"] = {"reasoning_tokens": thought}
        return body


class OldGateway(Service):
    """It knows neither of the parameters that came with thinking models."""

    def refusal(self, request):
        unknown = [name for name in ("max_completion_tokens", "reasoning_effort") if name in request.body]
        return failure(400, f"Unrecognized request argument supplied: {unknown[0]}") if unknown else None


def gemini_failure(status, message, name="INVALID_ARGUMENT", details=()):
    return Raw([{"error": {"code": status, "message": message, "status": name, "details": details}}], status)


def gemini_quota(period):
    violation = {"quotaId": f"GenerateRequestsPer{period}PerProjectPerModel-FreeTier"}
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "11s"},
    ]
    said = "You exceeded your current quota, please check your plan and billing details."
    return gemini_failure(429, f"{said}\nPlease retry in 11.66s.", "RESOURCE_EXHAUSTED", details)


class Gemini(Service):
    """Gemini 3 signs the first of a turn's tool calls, and leaves thinking out of `completion_tokens`."""

    def refusal(self, request):
        for call in (message["tool_calls"][0] for message in request.messages if "tool_calls" in message):
            if call.get("extra_content") != self._signature(call):
                return gemini_failure(
                    400, "Function call is missing a thought_signature in functionCall parts."
                )
        return None

    def _signature(self, call):
        return {"google": {"thought_signature": f"signed-{call['id']}"}}

    def thinking(self, request):
        return 500

    def dressed(self, body, thought):
        for call in body["choices"][0]["message"].get("tool_calls", [])[:1]:
            call["extra_content"] = self._signature(call)
        body["usage"]["completion_tokens"] -= thought
        return body

    def streamed(self, pieces, body):
        """Puts running totals on every piece."""
        events, usage = [json.loads(piece.removeprefix("data:")) for piece in pieces[:-1]], body["usage"]
        for done, event in enumerate(events, 1):
            to_come = usage["completion_tokens"] * (len(events) - done) // len(events)
            event["usage"] = usage | {
                name: usage[name] - to_come for name in ("completion_tokens", "total_tokens")
            }
        return [*(f"data: {json.dumps(event)}\n\n" for event in events), pieces[-1]]


class Groq(Service):
    """A minute's tokens come back evenly. A request's cap counts towards them, used or not."""

    def __init__(self, limit=8_000, now=time.monotonic):
        self.limit, self.now = limit, now
        self.left, self.at, self.refused = limit, now(), Counter()

    def headers(self):
        return {"x-ratelimit-limit-tokens": self.limit}

    def refusal(self, request):
        size = len(json.dumps([request.messages, request.body.get("tools")])) // 4 + request.cap
        self.left, self.at = min(self.limit, self.left + (self.now() - self.at) * self.limit / 60), self.now()
        if size <= self.left:
            self.left -= size
            return None
        where = f"for model `{request.body['model']}` on tokens per minute (TPM): Limit {self.limit}"
        self.refused[status := 413 if size > self.limit else 429] += 1
        if status == 413:
            said = f"Request too large {where}, Requested {size}, please reduce your message size."
            return failure(413, said, "rate_limit_exceeded")
        wait = (size - self.left) * 60 / self.limit
        said = f"Rate limit reached {where}, Used {self.limit - self.left:.0f}, Requested {size}."
        said += f" Please try again in {wait:.3f}s."
        return failure(429, said, "rate_limit_exceeded", Retry_After=math.ceil(wait))

    def thinking(self, request):
        return 150 if "gpt-oss" in request.body["model"] else 0


class OneAtATime(Service):
    """Ollama, by default: a request gets not even its headers until those before it are done."""

    def __init__(self, pace):
        self.pace, self.turn = pace, threading.Lock()


class Outage(Service):
    """It refuses everything for so many seconds from the first request."""

    def __init__(self, seconds, now, reply):
        self.seconds, self.now, self.reply, self.ends = seconds, now, reply, None

    def refusal(self, request):
        self.ends = self.ends or self.now() + self.seconds
        return self.reply if self.now() < self.ends else None


def openrouter_limit(resets, period="min"):
    """Its wait is only in the time at which the limit resets, in milliseconds since 1970."""
    headers = {"X-RateLimit-Limit": "20", "X-RateLimit-Reset": str(int(resets * 1_000))}
    said = f"Rate limit exceeded: free-models-per-{period}."
    return Raw({"error": {"message": said, "code": 429, "metadata": {"headers": headers}}}, 429)


def anthropic_failure(status, kind, message):
    return Raw({"type": "error", "error": {"type": kind, "message": message}}, status)


OVERLOADED = anthropic_failure(529, "overloaded_error", "Overloaded")
CLAUDE_FILTER = anthropic_failure(400, "invalid_request_error", "Output blocked by content filtering policy")
AZURE_FILTER = failure(
    400,
    "The response was filtered due to the prompt triggering Azure OpenAI's content management policy.",
    "content_filter",
)
OPENAI_FILTER = failure(
    400,
    "Invalid prompt: your prompt was flagged as potentially violating our usage policy.",
    "invalid_prompt",
)
# It has no `message` at all.
GEMINI_FILTER = Raw({"choices": [{"index": 0, "finish_reason": "content_filter: PROHIBITED_CONTENT"}]})
TOOL_USE_FAILED = Raw(
    {
        "error": {
            "message": "Failed to call a function. Please adjust your prompt.",
            "type": "invalid_request_error",
            "code": "tool_use_failed",
            "failed_generation": '<function=search{"query": "credit balance, context length"}>',
        }
    },
    400,
)


class Ollama(Service):
    """Each of its two APIs has its own switch for thinking, which gpt-oss ignores."""

    def thinking(self, request):
        native = request.path == "/api/chat"
        asked = request.body.get("think" if native else "reasoning_effort")
        if request.body["model"].startswith("gpt-oss"):
            return 100 if asked == "low" else 20_000
        return 0 if asked == (False if native else "none") else 20_000
