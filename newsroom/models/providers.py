"""From `provider:name` to a LangChain chat model. Each provider gets its own key and no other."""

import re
from collections.abc import Callable, Set
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from newsroom.errors import ModelError, UsageError
from newsroom.extras import missing_extra
from newsroom.language.links import is_local
from newsroom.settings import Settings
from newsroom.text import likely

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel

HOSTED_CONTEXT = 100_000
COMPATIBLE_CONTEXT = 32_000
# Ollama's default, past which it silently drops the start of the prompt.
LOCAL_CONTEXT = 4_096
OLLAMA_CONTEXT = 8_192
# At their servers' defaults, small models invent details. Hosted ones may refuse any temperature.
LOCAL_TEMPERATURE = 0.2
# Only a backstop for abandoned calls: `Model` decides when one has stalled.
SOCKET_SECONDS = 3_600.0
# Gateways and clouds put their own words before a model's name. Models not named here are seen to think.
_OPENAI_THINKERS = re.compile(r"(?<![a-z\d])(?:gpt-[5-9]|o[134](?![a-z\d]))", re.I)
_OTHER_THINKERS = re.compile(r"claude-(?:[a-z]+-[5-9]|mythos)|gemini-(?:2\.5|[3-9])|gpt-oss", re.I)

Quirk: TypeAlias = Literal[
    "thinks",  # before it answers, at the cost of the reply's tokens
    "other_cap_name",  # max_completion_tokens for max_tokens, or the reverse
    "no_temperature",
    "no_effort",  # it cannot be told how hard to think
    "no_thinking_with_tools",
    "no_tools",
    "no_stream",
]


@dataclass(frozen=True)
class Provider:
    """How to reach one model. Making one is instant; `load` does the heavy imports."""

    name: str
    load: Callable[[], "BaseChatModel"]
    arguments: Callable[[int, Set[Quirk]], dict[str, Any]]
    """The call arguments that limit a reply to so many tokens, for a model with these quirks."""
    context_tokens: int
    address: str = ""
    key_name: str = ""
    is_callers: bool = False
    """A Python caller brought the model."""

    @property
    def local(self) -> bool:
        return is_local(self.address)

    @property
    def known_to_think(self) -> bool:
        return _known_to_think(self.name)


def _known_to_think(model: str) -> bool:
    return bool(_OPENAI_THINKERS.search(model) or _OTHER_THINKERS.search(model))


def _takes_effort(quirks: Set[Quirk]) -> bool:
    return "thinks" in quirks and "no_effort" not in quirks


def _access(settings: Settings, spec: str, key_name: str, address_name: str, usual: str) -> tuple[str, str]:
    """A hosted provider's address and key."""
    if not (key := settings.key_for(key_name, address_name, default_address=usual)):
        raise ModelError(
            f"The model {spec} needs {key_name}, which is not set.",
            hint="Put it in .env, or use --model builtin.",
        )
    return settings.address(address_name, usual), _sendable(key, key_name)


def _sendable(key: str, key_name: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise ModelError(
            f"{key_name} holds characters that no key has.", hint="Copy it again, without quotes."
        )
    return key


def _require_extra(extra: str) -> None:
    if find_spec(f"langchain_{extra}") is None:
        raise missing_extra(extra, f"A model from {extra.title()}")


def _client_options(model: str, address: str, key: str) -> dict[str, Any]:
    """Returns the options of a maker's client, with its own retries and stall timer off."""
    patience = {"timeout": SOCKET_SECONDS, "max_retries": 0, "stream_chunk_timeout": None}
    return {"model": model, "base_url": address, "api_key": key, **patience}


def _openai(spec: str, model: str, settings: Settings) -> Provider:
    address, key = _access(settings, spec, "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1")

    def load() -> "BaseChatModel":
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(use_responses_api=True, store=False, **_client_options(model, address, key))

    def arguments(tokens: int, quirks: Set[Quirk]) -> dict[str, Any]:
        effort = {"reasoning": {"effort": "low"}, "include": ["reasoning.encrypted_content"]}
        return {"max_tokens": tokens, **(effort if _takes_effort(quirks) else {})}

    return Provider(spec, load, arguments, HOSTED_CONTEXT, address, "OPENAI_API_KEY")


def _chat_completions(spec: str, model: str, address: str, key: str, key_name: str) -> Provider:
    local, is_openais = is_local(address), bool(_OPENAI_THINKERS.search(model))

    def load() -> "BaseChatModel":
        from pydantic import SecretStr

        from newsroom.models.chat_completions import ChatCompletions, shared_client

        return ChatCompletions(model=model, address=address, key=SecretStr(key), client=shared_client())

    def arguments(tokens: int, quirks: Set[Quirk]) -> dict[str, Any]:
        # Every server knows the old name, but OpenAI's thinking models refuse it.
        new_name = is_openais != ("other_cap_name" in quirks)
        body: dict[str, Any] = {"max_completion_tokens" if new_name else "max_tokens": tokens}
        if local and not is_openais and "no_temperature" not in quirks:
            body["temperature"] = LOCAL_TEMPERATURE
        if "no_thinking_with_tools" in quirks:
            body["reasoning_effort"] = "none"
        elif _takes_effort(quirks):
            # A small model on the user's own machine would think for minutes, and can be told not to.
            body["reasoning_effort"] = "none" if local and not _known_to_think(model) else "low"
        return body

    return Provider(spec, load, arguments, LOCAL_CONTEXT if local else COMPATIBLE_CONTEXT, address, key_name)


def _compatible(spec: str, model: str, settings: Settings) -> Provider:
    if not (address := settings.address("NEWSROOM_BASE_URL")):
        raise UsageError(
            f"The model {spec} needs NEWSROOM_BASE_URL, which is not set.",
            hint="For Ollama it is http://localhost:11434/v1.",
        )
    # Some servers want a key, whatever it is.
    key = _sendable(settings.key_for("NEWSROOM_API_KEY", "NEWSROOM_BASE_URL") or "none", "NEWSROOM_API_KEY")
    return _chat_completions(spec, model, address.removesuffix("/chat/completions"), key, "NEWSROOM_API_KEY")


def _huggingface(spec: str, model: str, settings: Settings) -> Provider:
    address, key = _access(settings, spec, "HF_TOKEN", "HF_BASE_URL", "https://router.huggingface.co/v1")
    return _chat_completions(spec, model, address, key, "HF_TOKEN")


def _anthropic(spec: str, model: str, settings: Settings) -> Provider:
    _require_extra("anthropic")
    address, key = _access(
        settings, spec, "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", "https://api.anthropic.com"
    )

    def load() -> "BaseChatModel":
        from langchain_anthropic import ChatAnthropic

        return ChatAnthropic(**_client_options(model, address, key))

    def arguments(tokens: int, quirks: Set[Quirk]) -> dict[str, Any]:
        # Some of Claude's models refuse to have thinking switched off, but all that think take an effort.
        effort = {"output_config": {"effort": "low"}}
        return {"max_tokens": tokens, **(effort if _takes_effort(quirks) else {})}

    return Provider(spec, load, arguments, HOSTED_CONTEXT, address, "ANTHROPIC_API_KEY")


def _ollama(spec: str, model: str, settings: Settings) -> Provider:
    _require_extra("ollama")
    address = settings.get("OLLAMA_HOST", "127.0.0.1")
    if "://" not in address:
        address = f"http://{address}" if ":" in address else f"http://{address}:11434"
    context = settings.number("NEWSROOM_CONTEXT_TOKENS") or OLLAMA_CONTEXT
    # Given no header, its client takes a key from the environment by itself.
    key = _sendable(settings.key_for("OLLAMA_API_KEY", "OLLAMA_HOST"), "OLLAMA_API_KEY")
    client = {"timeout": SOCKET_SECONDS, "headers": {"authorization": f"Bearer {key}"} if key else {}}

    def load() -> "BaseChatModel":
        from langchain_ollama import ChatOllama

        return ChatOllama(model=model, base_url=address, client_kwargs=client)

    def arguments(tokens: int, quirks: Set[Quirk]) -> dict[str, Any]:
        options = {"num_predict": tokens, "num_ctx": context, "temperature": LOCAL_TEMPERATURE}
        # This is sent as `think`. gpt-oss ignores false, and takes a level.
        think = "low" if _known_to_think(model) else False
        return {"options": options, "reasoning": None if "no_effort" in quirks else think}

    return Provider(spec, load, arguments, context, address, "OLLAMA_API_KEY")


PROVIDERS = {
    "openai": _openai,
    "compatible": _compatible,
    "anthropic": _anthropic,
    "ollama": _ollama,
    "huggingface": _huggingface,
}


def provider_for(spec: str, settings: Settings) -> Provider | None:
    """None stands for `builtin`."""
    kind, _, model = (part.strip() for part in spec.partition(":"))
    kind = kind.lower()
    if kind == "builtin" and not model:
        return None
    if kind not in PROVIDERS or not model:
        hint = f"Write it as {kind}:NAME." if kind in PROVIDERS else likely(kind, ("builtin", *PROVIDERS))
        raise UsageError(f"Cannot read {spec!r} as a model: it is builtin or provider:name.", hint=hint)
    return PROVIDERS[kind](f"{kind}:{model}", model, settings)


def provider_of(chat: "BaseChatModel") -> Provider:
    """A caller's own model, which keeps the limits that the caller gave it."""
    name = getattr(chat, "model_name", None) or getattr(chat, "model", None) or type(chat).__name__
    context = (chat.profile or {}).get("max_input_tokens") or COMPATIBLE_CONTEXT
    return Provider(str(name), lambda: chat, lambda tokens, quirks: {}, context, is_callers=True)
