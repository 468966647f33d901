import pytest

from tests.briefings.servers import Mailbox, Webhook
from tests.news_server import NewsServer


@pytest.fixture
def news():
    with NewsServer() as server:
        yield server


@pytest.fixture
def apprise(monkeypatch):
    module = pytest.importorskip("apprise", reason="needs the deliver extra")
    monkeypatch.setattr(module.URLBase, "throttle", lambda *_, **__: None)


@pytest.fixture
def mailbox(apprise):
    with Mailbox() as server:
        yield server


@pytest.fixture
def webhook(apprise, news):
    return Webhook(news)
