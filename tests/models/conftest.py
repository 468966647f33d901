import pytest

from newsroom.budget import Budget
from newsroom.models.roles import Models, providers_by_role
from newsroom.settings import Settings


@pytest.fixture
def events():
    return []


@pytest.fixture
def connect(model, events, monkeypatch):
    """Returns the function that gives a new run's `Model`, of any provider, at the stand-in."""
    for name in ("OPENAI", "ANTHROPIC"):
        monkeypatch.setenv(f"{name}_API_KEY", f"key-of-{name}")
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.root)
    monkeypatch.setenv("OLLAMA_HOST", model.root)

    def connected(provider="compatible", **limits):
        if provider in ("anthropic", "ollama"):
            pytest.importorskip(f"langchain_{provider}", reason=f"needs the {provider} extra")
        settings = Settings.load()
        providers = providers_by_role(f"{provider}:some-model", settings)
        return Models(providers, settings, Budget(**limits), events.append).model("editor")

    return connected
