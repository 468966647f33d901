"""Every test gets an empty home, no keys, and no network beyond loopback."""

import gc
import json
import os
import shutil
import signal
import sqlite3
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
import typer.main
from ddgs.http_client import HttpClient
from hypothesis import settings

from newsroom.cli.main import run
from newsroom.gather import duckduckgo, politeness, search, search_apis
from tests.clock import Clock
from tests.model_server import ModelServer
from tests.news_server import NewsServer
from tests.offline import PYTHONPATH
from tests.search_sites import SearchSites

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")

# The hub's client reads these once, on import. They keep a downloaded model out of the tests.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_CACHE=os.devnull)

# A shell's background job ignores Ctrl-C, and the programs that tests start would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

# As the command does: imports make many objects and little garbage.
gc.set_threshold(50_000)

# A user's process builds the commands once, and so may one that runs hundreds of them.
typer.main.get_command = cache(typer.main.get_command)

# Each worker imports everything, so more would cost memory and gain little.
MOST_WORKERS = 8
OUR_PREFIXES = ("NEWSROOM_", "OPENAI_", "ANTHROPIC_", "TAVILY_", "OLLAMA_", "LANGSMITH_", "LANGCHAIN_")
THE_USERS = {"HF_TOKEN", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"}
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def pytest_xdist_auto_num_workers(config):
    """Named files run in this process, which starts sooner. Otherwise a spare worker covers the waits."""
    if not any(Path(argument).is_dir() for argument in config.args):
        return 0
    return min((os.cpu_count() or 1) + 1, MOST_WORKERS)


def pytest_collection_modifyitems(items):
    """The page's tests go first. At the end they would be shared out, and each worker would start a site."""
    items.sort(key=lambda item: item.path.parent.name != "web")


def pytest_collection_finish():
    """What is loaded by now lives to the end, so no search for garbage need go through it again."""
    gc.freeze()


def pytest_terminal_summary(terminalreporter):
    """Each reason for skipping, once."""
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.most_common():
        terminalreporter.line(f"{reason} ({count})")


def pytest_sessionfinish():
    """Once is enough to find what was left open. Pytest and Python would each search several times more."""
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(OUR_PREFIXES) or name.upper().endswith("_PROXY") or name in THE_USERS:
            monkeypatch.delenv(name)
    monkeypatch.setenv("PYTHONPATH", PYTHONPATH)
    # Or each program that a test starts would compile the whole package again.
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    home = tmp_path / "home"
    (home / "work").mkdir(parents=True)
    monkeypatch.setenv("HOME", str(home))
    for name, folder in {"CONFIG": "config", "DATA": "data", "CACHE": "cache"}.items():
        monkeypatch.setenv(f"XDG_{name}_HOME", str(home / folder))
    # It holds no certificates, so a model's client does not spend its start on reading the world's.
    monkeypatch.setenv("SSL_CERT_DIR", str(home))
    monkeypatch.chdir(home / "work")
    return home


@pytest.fixture(autouse=True)
def no_retry_pauses(monkeypatch):
    monkeypatch.setattr(search_apis, "RETRY_PAUSES", (0, 0))


@pytest.fixture(autouse=True)
def gap_between_requests(monkeypatch):
    monkeypatch.setattr(politeness, "GAP_SECONDS", 0)


@pytest.fixture(autouse=True)
def no_waiting_for_the_disk(monkeypatch):
    """Syncing matters only if the power fails. Locks and journals work as ever."""
    connect = sqlite3.connect

    def keep_unsynced(action, name, *_):
        refused = (action, name) == (sqlite3.SQLITE_PRAGMA, "synchronous")
        return sqlite3.SQLITE_IGNORE if refused else sqlite3.SQLITE_OK

    def connect_unsynced(*args, **kwargs):
        connection = connect(*args, **kwargs)
        # A damaged file is for the caller to find.
        with suppress(sqlite3.DatabaseError):
            connection.execute("PRAGMA synchronous = OFF")
        connection.set_authorizer(keep_unsynced)
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_unsynced)


@pytest.fixture
def news(monkeypatch):
    """A loopback news web, which the settings point at."""
    with NewsServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def sites(monkeypatch):
    """Stand-ins for DuckDuckGo and Yahoo, which may be asked with no pause."""
    stand_in = SearchSites()
    monkeypatch.setattr(HttpClient, "request", stand_in.request)
    monkeypatch.setattr(duckduckgo, "_paces", defaultdict(politeness.Pace))
    monkeypatch.setattr(search, "DUCKDUCKGO", replace(search.DUCKDUCKGO, gap=0.1))
    monkeypatch.setattr(search, "YAHOO", replace(search.YAHOO, gap=0.1))
    return stand_in


@pytest.fixture
def model(monkeypatch):
    """A stand-in model server, which the settings point at."""
    with ModelServer() as server:
        for name, value in server.env.items():
            monkeypatch.setenv(name, value)
        yield server


@pytest.fixture
def clock(monkeypatch):
    """Makes a run's pauses pass at once."""
    return Clock(monkeypatch)


@pytest.fixture
def capable(model, monkeypatch):
    """The stand-in, with the room of a hosted model: it plans, sums up and reviews as well as writes."""
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "100000")
    return model


@pytest.fixture
def cli(capsys):
    """Runs a command in this process."""

    def command(*arguments):
        with pytest.raises(SystemExit) as ending:
            run([str(argument) for argument in arguments])
        return Result(ending.value.code, *capsys.readouterr())

    return command


@pytest.fixture(scope="module")
def browser():
    """Not kept for longer, since Playwright holds this thread's event loop."""
    driver = pytest.importorskip("playwright.sync_api", reason="needs the browser group")
    with driver.sync_playwright() as playwright:
        program = shutil.which("chromium") or playwright.chromium.executable_path
        if not Path(program).exists():
            pytest.skip("needs Chromium")
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
        yield chromium
        chromium.close()


class Result(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)
