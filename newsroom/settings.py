"""Settings, resolved once: flag, then environment, `.env`, the user's config folder, default."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values

from newsroom.errors import UsageError

SEARCH_SERVICES = ("duckduckgo", "tavily", "searxng")
ROLES = ("supervisor", "correspondent", "editor", "ads_writer", "checker", "translator")
DEFAULT_OPENAI_MODEL = "openai:gpt-6-luna"
KNOWN_NAMES = frozenset(
    {
        *(f"NEWSROOM_{role.upper()}_MODEL" for role in ROLES),
        "NEWSROOM_ALLOW_PRIVATE",
        "NEWSROOM_API_KEY",
        "NEWSROOM_BASE_URL",
        "NEWSROOM_CHECKER",
        "NEWSROOM_CONTEXT_TOKENS",
        "NEWSROOM_LOCAL_MODEL",
        "NEWSROOM_MODEL",
        "NEWSROOM_MODEL_TIMEOUT",
        "NEWSROOM_PROMPTS",
        "NEWSROOM_SEARCH",
        "NEWSROOM_SEARXNG_URL",
        "NEWSROOM_TAVILY_URL",
    }
)
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
_SWITCHES |= {"false": False, "no": False, "off": False, "0": False, "": False}


def user_folder(variable: str, fallback: str) -> Path:
    base = Path(os.environ.get(variable, ""))
    return (base if base.is_absolute() else Path.home() / fallback) / "newsroom"


def config_folder() -> Path:
    return user_folder("XDG_CONFIG_HOME", ".config")


def likely(word: str, choices: "frozenset[str] | tuple[str, ...]") -> str:
    """A hint that names the choice which a mistyped word probably meant."""
    close = get_close_matches(word, sorted(choices), n=1)
    return f"Did you mean {close[0]}?" if close else f"Choose from {', '.join(sorted(choices))}."


def search_services(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    for name in names:
        if name not in SEARCH_SERVICES:
            raise UsageError(f"There is no search service called {name}.", hint=likely(name, SEARCH_SERVICES))
    return names or SEARCH_SERVICES[:1]


def read_env_file(path: Path) -> dict[str, str]:
    """A file's non-empty values. They never enter `os.environ`, where other libraries would act on them."""
    try:
        found = dotenv_values(path, encoding="utf-8-sig", interpolate=False)
    except (OSError, UnicodeError) as error:
        raise UsageError(f"Cannot read {path}: {error}.", hint="Save it as UTF-8 text.") from error
    return {name.upper(): value.strip() for name, value in found.items() if value and value.strip()}


@dataclass(frozen=True)
class Settings:
    values: Mapping[str, str] = field(default_factory=dict, repr=False)
    config_dir: Path = field(default_factory=config_folder)
    data_dir: Path = field(default_factory=lambda: user_folder("XDG_DATA_HOME", ".local/share"))
    cache_dir: Path = field(default_factory=lambda: user_folder("XDG_CACHE_HOME", ".cache"))

    @classmethod
    def load(cls, *, beside: Path | None = None) -> "Settings":
        """Given a config file, only the `.env` beside it is read, so the working folder does not matter."""
        values: dict[str, str] = {}
        for folder in [beside.parent] if beside else [config_folder(), Path()]:
            values |= read_env_file(folder / ".env")
        return cls(values | {name: value.strip() for name, value in os.environ.items() if value.strip()})

    def get(self, name: str, default: str = "") -> str:
        return self.values.get(name, default)

    def switch(self, name: str) -> bool:
        if (value := self.get(name).lower()) not in _SWITCHES:
            raise UsageError(f"{name} is set to {value}.", hint="Set it to true or false.")
        return _SWITCHES[value]

    def number(self, name: str) -> int | None:
        digits = self.get(name).replace(",", "").replace("_", "")
        if digits and not (digits.isdecimal() and int(digits) > 0):
            raise UsageError(f"{name} is set to {self.get(name)}.", hint="Set it to a whole number above 0.")
        return int(digits) if digits else None

    def address(self, name: str, default: str = "") -> str:
        url = self.get(name, default).rstrip("/")
        try:
            parts = urlsplit(url)
            usable = not url or (parts.scheme in ("http", "https") and parts.hostname and parts.port != 0)
        except ValueError:
            usable = False
        if not usable:
            raise UsageError(f"{name} is not a web address.", hint="Write it as http://HOST:PORT/PATH.")
        return url

    @property
    def model(self) -> str:
        return self.get("NEWSROOM_MODEL", DEFAULT_OPENAI_MODEL if self.get("OPENAI_API_KEY") else "builtin")

    @property
    def search(self) -> tuple[str, ...]:
        return search_services(self.get("NEWSROOM_SEARCH"))

    @property
    def allow_private(self) -> bool:
        return self.switch("NEWSROOM_ALLOW_PRIVATE")

    @property
    def prompts_dir(self) -> Path:
        return Path(self.get("NEWSROOM_PROMPTS") or self.config_dir / "prompts").expanduser()

    @property
    def secrets(self) -> tuple[str, ...]:
        endings = ("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")
        return tuple(value for name, value in self.values.items() if name.endswith(endings))

    @property
    def unknown_names(self) -> tuple[str, ...]:
        return tuple(sorted(n for n in self.values if n.startswith("NEWSROOM_") and n not in KNOWN_NAMES))
