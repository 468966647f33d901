"""Sorts the errors of every provider's client: try again, adapt, or tell the user what to mend."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime

from newsroom.errors import ModelError
from newsroom.models.providers import Provider
from newsroom.text import redact, shorten

_OVERFLOW = re.compile(
    r"context.{0,20}(length|window|size)|prompt is too long|too many tokens", re.IGNORECASE
)
_NO_CREDIT = re.compile(r"insufficient_quota|exceeded your current quota|credit balance", re.IGNORECASE)
_NO_TOOLS = re.compile(r"\btools?\b|tool.choice|function.call", re.IGNORECASE)


class StallError(Exception):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"sent no reply for {seconds:g} s")


def _status(error: Exception) -> int:
    status = getattr(error, "status_code", None)
    return status if isinstance(status, int) else 0


def _out_of_credit(error: Exception) -> bool:
    return _status(error) == 402 or bool(_NO_CREDIT.search(f"{error} {getattr(error, 'code', '')}"))


def _unreachable(error: Exception) -> bool:
    return any("Connect" in kind.__name__ for kind in type(error).__mro__)


def overflowed(error: Exception) -> bool:
    return _status(error) in (0, 400, 413, 422) and bool(_OVERFLOW.search(str(error)))


def rejects_tools(error: Exception) -> bool:
    refused = _status(error) in (400, 404, 422, 500) and _NO_TOOLS.search(str(error))
    return bool(refused) or isinstance(error, NotImplementedError)


def worth_retrying(error: Exception) -> bool:
    """With no status, the connection broke or a 200 held an error; both often pass."""
    status = _status(error)
    return not _out_of_credit(error) and (status in (0, 408, 409, 429) or status >= 500)


def retry_after(error: Exception) -> float | None:
    header = getattr(getattr(error, "response", None), "headers", {}).get("retry-after", "")
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None


def _detail(error: Exception, secrets: Sequence[str]) -> str:
    body = getattr(error, "body", None) or next(iter(error.args), None)
    if isinstance(body, dict):
        inner = body.get("error", body)
        body = inner.get("message") if isinstance(inner, dict) else inner
    return shorten(redact(body if isinstance(body, str) else str(error), secrets), 200).rstrip(".")


def explain(error: Exception, provider: Provider, secrets: Sequence[str]) -> ModelError:
    """Redacted here, because LangGraph writes a failed step's error into the checkpoint."""
    status, name = _status(error), provider.name
    where = f" at {redact(provider.address)}" if provider.address else ""
    if isinstance(error, StallError):
        return ModelError(
            f"The model {name} {error}.", hint="If it is only slow, raise NEWSROOM_MODEL_TIMEOUT."
        )
    if _out_of_credit(error):
        return ModelError(
            f"The account behind {name} has no credit left.", hint="Top it up, or change --model."
        )
    if status in (401, 403):
        # The server's own words are left out: they often quote the key.
        return ModelError(
            f"The server{where} refused the key for {name} (HTTP {status}).",
            hint=f"Check {provider.key_name or 'the key'}.",
        )
    if status == 404:
        hint = "Check the model's name, and that the address ends in /v1 if it should."
        if name.startswith("openai:") and "api.openai.com" not in provider.address:
            hint = (
                "For a server that speaks only Chat Completions, use compatible:NAME and NEWSROOM_BASE_URL."
            )
        return ModelError(f"The server{where} has no model {name}: {_detail(error, secrets)}.", hint=hint)
    if status == 429:
        wait = f" for {seconds:g} s" if (seconds := retry_after(error)) else ""
        return ModelError(f"The model {name} is rate-limited{wait}.", hint="Try again later.")
    if _unreachable(error):
        hint = "Check that its server is running." if provider.local else "Check your network."
        return ModelError(f"Cannot reach the model {name}{where}, or it hung up.", hint=hint)
    if isinstance(error, AttributeError | TypeError | LookupError) or "Unexpected response type" in str(
        error
    ):
        return ModelError(
            f"The server{where} did not answer as a chat model does.", hint="Check its address."
        )
    code = f" (HTTP {status})" if status else ""
    return ModelError(f"The model {name} failed{code}: {_detail(error, secrets)}.", hint="Try again later.")
