"""From `provider:name` to a LangChain chat model. Each provider gets its own key and no other."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from ipaddress import ip_address
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from newsroom.errors import ModelError, UsageError
from newsroom.settings import Settings, likely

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
REASONING_MODELS = ("gpt-5", "gpt-6", "o1", "o3", "o4")


@dataclass(frozen=True)
class Provider:
    """How to reach one model. Making one is instant; `load` does the heavy imports."""

    name: str
    load: Callable[[], "BaseChatModel"]
    cap: Callable[[int], dict[str, Any]]
    """The call arguments that limit a reply to so many tokens."""
    context_tokens: int
    address: str = ""
    key_name: str = ""
    thinks: bool = False
    is_callers: bool = False
    """A Python caller brought the model."""

    @property
    def local(self) -> bool:
        return is_local(self.address)


def is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        return not ip_address(host).is_global
    except ValueError:
        return bool(host) and ("." not in host or host.endswith((".local", ".internal", ".lan")))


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
        raise UsageError(
            f"Models of {extra}: need the {extra} extra.",
            hint=f'In the checkout, run: uv sync --extra {extra} (or pip install ".[{extra}]").',
        )


def _chat_openai(model: str, address: str, key: str, **options: Any) -> "BaseChatModel":
    from langchain_openai import ChatOpenAI
    from pydantic import SecretStr

    return ChatOpenAI(
        model=model,
        base_url=address,
        api_key=SecretStr(key),
        timeout=SOCKET_SECONDS,
        max_retries=0,
        **options,
    )


def _openai(spec: str, model: str, settings: Settings) -> Provider:
    address, key = _access(settings, spec, "OPENAI_API_KEY", "OPENAI_BASE_URL", "https://api.openai.com/v1")
    thinks = model.startswith(REASONING_MODELS)
    effort = {"reasoning_effort": "low", "include": ["reasoning.encrypted_content"]} if thinks else {}
    return Provider(
        spec,
        lambda: _chat_openai(model, address, key, use_responses_api=True, store=False, **effort),
        lambda tokens: {"max_tokens": tokens},
        HOSTED_CONTEXT,
        address,
        "OPENAI_API_KEY",
        thinks,
    )


def _chat_completions(spec: str, model: str, address: str, key: str, key_name: str) -> Provider:
    temperature = LOCAL_TEMPERATURE if is_local(address) else None
    return Provider(
        spec,
        lambda: _chat_openai(model, address, key, use_responses_api=False, temperature=temperature),
        # The old name, which is the only one that every such server knows.
        lambda tokens: {"extra_body": {"max_tokens": tokens}},
        LOCAL_CONTEXT if is_local(address) else COMPATIBLE_CONTEXT,
        address,
        key_name,
    )


def _compatible(spec: str, model: str, settings: Settings) -> Provider:
    if not (address := settings.address("NEWSROOM_BASE_URL")):
        raise UsageError(
            f"The model {spec} needs NEWSROOM_BASE_URL, which is not set.",
            hint="For Ollama it is http://localhost:11434/v1.",
        )
    # With no key at all, the client would send OPENAI_API_KEY.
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

        options: dict[str, Any] = {"model": model, "api_key": key, "base_url": address}
        return ChatAnthropic(timeout=SOCKET_SECONDS, max_retries=0, **options)

    return Provider(
        spec, load, lambda tokens: {"max_tokens": tokens}, HOSTED_CONTEXT, address, "ANTHROPIC_API_KEY"
    )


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

    def cap(tokens: int) -> dict[str, Any]:
        return {"options": {"num_predict": tokens, "num_ctx": context, "temperature": LOCAL_TEMPERATURE}}

    return Provider(spec, load, cap, context, address, "OLLAMA_API_KEY")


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
    return Provider(str(name), lambda: chat, lambda tokens: {}, context, is_callers=True)
