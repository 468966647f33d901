from datetime import UTC, datetime

import pytest

from newsroom.budget import Budget
from newsroom.gather.gatherer import Gatherer
from newsroom.gather.search import search_service
from newsroom.gather.web import Web
from newsroom.settings import Settings
from tests.news_server import NewsServer

STORY = (
    "About 300 dockers walked out at the northern terminal on Monday, leaving six ships at anchor.\n"
    "The port authority said that talks on night pay would resume on Thursday at the town hall.\n"
    "Hauliers warned that fresh fruit would spoil if the cranes stood idle beyond the weekend."
)


class MemoryCache(dict):
    def put(self, key, value, *, seconds):
        self[key] = value


@pytest.fixture
def news():
    with NewsServer() as server:
        yield server


@pytest.fixture
def events():
    return []


@pytest.fixture
def gather(news, events):
    """Makes a Gatherer on the loopback web. Keywords in capitals are settings."""

    def make(*, web=None, cache=None, budget=None, screen=None, last_run=None, **values):
        settings = Settings(news.env | values)
        search = search_service([settings.get("NEWSROOM_SEARCH")], settings, events.append)
        web = web or Web(settings, cache)
        return Gatherer(
            web,
            search,
            budget or Budget(),
            events.append,
            now=datetime.now(UTC),
            screen=screen,
            last_run=last_run,
        )

    return make


@pytest.fixture(autouse=True)
def gap_between_requests():
    """Politeness is under test here, so the real gap stays."""
