"""Which model works each desk of a run."""

from typing import TYPE_CHECKING

from newsroom.budget import Budget
from newsroom.errors import UsageError
from newsroom.events import Emit
from newsroom.gaps import Gap
from newsroom.models.client import Model
from newsroom.models.connection import Connection
from newsroom.models.prompts import Prompts
from newsroom.models.providers import Provider, provider_for, provider_of
from newsroom.settings import ROLES, Settings

if TYPE_CHECKING:
    from langchain_core.language_models import BaseChatModel


def providers_by_role(model: "str | BaseChatModel | None", settings: Settings) -> dict[str, Provider]:
    """The desks that have a model. Asking for `builtin` by name overrules each desk's own setting."""
    if model is None or isinstance(model, str):
        usual = provider_for(model or settings.model, settings)
    else:
        usual = provider_of(model)
    if model and usual is None:
        return {}
    own = {role: settings.get(f"NEWSROOM_{role.upper()}_MODEL") for role in ROLES}
    found = {role: provider_for(spec, settings) if spec else usual for role, spec in own.items()}
    return {role: provider for role, provider in found.items() if provider}


class Models:
    def __init__(self, providers: dict[str, Provider], settings: Settings, budget: Budget, emit: Emit):
        self._providers, self._settings, self._budget, self._emit = providers, settings, budget, emit
        self._connections = {each.name: Connection(each, settings) for each in providers.values()}
        self.prompts = Prompts(settings.prompts_dir)

    @property
    def writer(self) -> str:
        return self._providers["editor"].name if "editor" in self._providers else "builtin"

    @property
    def gaps(self) -> list[Gap]:
        """What the edition may lack because a model could not finish a reply."""
        return [
            Gap("limit", f"Replies of {name} were cut off at the token limit, so text may be missing.")
            for name, connection in list(self._connections.items())
            if connection.cut_off
        ]

    def model(self, role: str) -> Model | None:
        """None where the built-in desk does that role's work."""
        provider = self._providers.get(role)
        return self._model(role.replace("_", " "), provider) if provider else None

    def require(self, role: str, *, purpose: str) -> Model:
        if (model := self.model(role)) is None:
            raise UsageError(
                f"{purpose} needs a model, and builtin only picks excerpts.",
                hint="Set OPENAI_API_KEY, or run one on this machine and pass --model ollama:NAME.",
            )
        return model

    def for_agent(self, agent: str, spec: str) -> Model | None:
        """A model for a desk that the user added."""
        provider = provider_for(spec, self._settings)
        return self._model(agent, provider) if provider else None

    def warm(self) -> None:
        """Start loading the clients, to overlap their imports with the first search."""
        for connection in self._connections.values():
            _ = connection.chat

    def _model(self, agent: str, provider: Provider) -> Model:
        connection = self._connections.setdefault(provider.name, Connection(provider, self._settings))
        return Model(agent, connection, self.prompts, self._budget, self._emit)
