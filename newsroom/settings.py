"""Settings, resolved once: flag, then environment, `.env`, the user's config folder, default."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values

from newsroom.errors import UsageError

ROLES = ("supervisor", "correspondent", "editor", "ads_writer", "checker", "translator")
DEFAULT_OPENAI_MODEL = "openai:gpt-6-luna"
KNOWN_NAMES = frozenset(
    {
        *(f"NEWSROOM_{role.upper()}_MODEL" for role in ROLES),
        "NEWSROOM_ALLOW_PRIVATE",
        "NEWSROOM_API_KEY",
        "NEWSROOM_BASE_URL",
        "NEWSROOM_CHECKER",
        "NEWSROOM_CONTACT",
        "NEWSROOM_CONTEXT_TOKENS",
        "NEWSROOM_HACKERNEWS_URL",
        "NEWSROOM_LOCAL_MODEL",
        "NEWSROOM_MODEL",
        "NEWSROOM_MODEL_TIMEOUT",
        "NEWSROOM_PROMPTS",
        "NEWSROOM_SEARCH",
        "NEWSROOM_SEARXNG_URL",
        "NEWSROOM_TAVILY_URL",
    }
)
# Other programs' settings that we act on too.
_BORROWED = re.compile(
    r"(?:OPENAI|ANTHROPIC)_(?:API_KEY|BASE_URL)|HF_(?:TOKEN|BASE_URL)|OLLAMA_HOST|TAVILY_API_KEY"
    r"|(?:HTTPS?|ALL|NO|DDGS)_PROXY|(?:REQUESTS|CURL)_CA_BUNDLE|SSL_CERT_FILE"
    r"|LANGSMITH_(?:TRACING|ENDPOINT|API_KEY|PROJECT)"
)
_CONTACT = re.compile(r"(?:(?![()\\])[ -~]){0,200}")
TRACING = "LANGSMITH_TRACING"
_SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
_SWITCHES |= {"false": False, "no": False, "off": False, "0": False, "": False}


def user_folder(variable: str, fallback: str) -> Path:
    base = Path(os.environ.get(variable, ""))
    return (base if base.is_absolute() else Path.home() / fallback) / "newsroom"


def config_folder() -> Path:
    return user_folder("XDG_CONFIG_HOME", ".config")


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
    working_file: Mapping[str, str] = field(default_factory=dict, repr=False)
    """All that the working folder's `.env` sets. It may be another project's, so it is trusted less."""
    from_working_file: frozenset[str] = frozenset()
    """The names whose values that file changed."""

    @classmethod
    def load(cls, *, beside: Path | None = None) -> "Settings":
        """Given a config file, only the `.env` beside it is read, so the working folder does not matter."""
        saved = read_env_file((beside.parent if beside else config_folder()) / ".env")
        working = {} if beside else read_env_file(Path(".env"))
        shell = {name: value.strip() for name, value in os.environ.items() if value.strip()}
        changes = {
            name: value for name, value in working.items() if name not in shell and value != saved.get(name)
        }
        if _SWITCHES.get(changes.get(TRACING, "").lower(), True):
            changes.pop(TRACING, None)
        return cls(saved | changes | shell, working_file=working, from_working_file=frozenset(changes))

    def key_for(self, key_name: str, *address_names: str, default_address: str = "") -> str:
        """The key to send by way of these addresses. One from `./.env` gets only that file's own key."""
        key = self.get(key_name)
        for name in self.from_working_file.intersection(address_names):
            if key and self.get(name).rstrip("/") != default_address:
                if key_name not in self.working_file:
                    raise UsageError(
                        f"{name} comes from the .env in this folder, but {key_name} does not, "
                        "so the key was not sent there.",
                        hint=f"Put both in that file, or move {name} to {self.config_dir / '.env'}.",
                    )
                return self.working_file[key_name]
        return key

    @property
    def working_file_note(self) -> str:
        """What the working folder's `.env` changed, in a sentence, or "" if nothing."""
        used = sorted(
            name for name in self.from_working_file if name in KNOWN_NAMES or _BORROWED.fullmatch(name)
        )
        notes = [f"sets {', '.join(used)}"] if used else []
        if _SWITCHES.get(self.working_file.get(TRACING, "").lower()) and TRACING not in self.values:
            notes.append("cannot turn tracing on")
        return f"{Path('.env').absolute()} {', and '.join(notes)}" if notes else ""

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
    def allow_private(self) -> bool:
        return self.switch("NEWSROOM_ALLOW_PRIVATE")

    @property
    def contact(self) -> str:
        """How a site's owner can reach the user, for the User-Agent."""
        if not _CONTACT.fullmatch(contact := self.get("NEWSROOM_CONTACT")):
            raise UsageError(
                "NEWSROOM_CONTACT cannot be sent in a header.",
                hint="Give a mail or web address in plain ASCII, on one short line and without brackets.",
            )
        return contact

    @property
    def prompts_dir(self) -> Path:
        return Path(self.get("NEWSROOM_PROMPTS") or self.config_dir / "prompts").expanduser()

    @property
    def secrets(self) -> tuple[str, ...]:
        endings = ("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")
        return tuple(
            value
            for name, value in (*self.values.items(), *self.working_file.items())
            if name.endswith(endings)
        )

    @property
    def unknown_names(self) -> tuple[str, ...]:
        return tuple(sorted(n for n in self.values if n.startswith("NEWSROOM_") and n not in KNOWN_NAMES))
