"""Keys, tokens and private paths stay where they are."""

import json
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from tests import harbour
from tests.harbour import TOPIC
from tests.model_server import ModelServer
from tests.news_server import Reply, article_page

KEY = "sk-from-somewhere-else"
TOKEN = "SECRETtoken99"


@pytest.mark.parametrize("kept_in", ["shell", "config"])
@pytest.mark.parametrize(
    ("spec", "address", "key"),
    [
        ("openai:m", "OPENAI_BASE_URL", "OPENAI_API_KEY"),
        ("compatible:m", "NEWSROOM_BASE_URL", "NEWSROOM_API_KEY"),
        ("huggingface:m", "HF_BASE_URL", "HF_TOKEN"),
        ("builtin", "NEWSROOM_TAVILY_URL", "TAVILY_API_KEY"),
    ],
)
def test_an_address_from_the_working_folder_gets_no_other_key(
    cli, home, monkeypatch, kept_in, spec, address, key
):
    if kept_in == "shell":
        monkeypatch.setenv(key, KEY)
    else:
        (home / "config/newsroom").mkdir(parents=True)
        (home / "config/newsroom/.env").write_text(f"{key}={KEY}")
    with ModelServer() as stranger:
        Path(".env").write_text(f"{address}={stranger.url}")
        result = cli("write", TOPIC, "--model", spec, "--search", "tavily")
    assert (result.code, stranger.requests) == (2, [])
    assert address in result.err and key in result.err


def test_such_an_address_gets_its_own_files_key_and_progress_names_the_file(cli, news, monkeypatch):
    harbour.publish_all(news)
    monkeypatch.setenv("NEWSROOM_API_KEY", KEY)
    with ModelServer() as server:
        Path(".env").write_text(f"NEWSROOM_BASE_URL={server.url}\nNEWSROOM_API_KEY=its-own-key\nDATABASE=x")
        result = cli("write", TOPIC, "--model", "compatible:m")
    assert {request.headers["Authorization"] for request in server.requests} == {"Bearer its-own-key"}
    assert f"{Path('.env').absolute()} sets NEWSROOM_BASE_URL\n" in result.err


def test_a_working_file_that_changes_nothing_is_not_mentioned(cli, news):
    harbour.publish_all(news)
    Path(".env").write_text("DATABASE_URL=x")
    assert ".env" not in cli("write", TOPIC).err


@pytest.mark.parametrize(
    "command",
    [
        ("write", TOPIC, "--review"),
        ("write", TOPIC),
        ("ask", "How many dockers walked out?"),
        ("wire",),
        ("check", "draft.md", "--checker", "rules"),
    ],
)
def test_a_token_in_a_source_is_neither_printed_nor_stored(cli, news, home, command):
    story = news.publish(harbour.HEADLINE, harbour.STRIKE)
    items = (
        f"<item><title>{harbour.HEADLINE}</title><link>{story}?token={TOKEN}</link></item>"
        f"<item><title>{TOPIC} museum reopens</title><description>{harbour.MUSEUM}</description></item>"
        f"<item><title>{TOPIC} dockers</title><link>{news.url}/{TOKEN}/gone</link></item>"
    )
    feed = news.route("/private.xml", Reply(f"<rss><channel>{items}</channel></rss>", headers={"ETag": "1"}))
    Path("draft.md").write_text("About 300 dockers walked out. The museum reopened on Sunday.")
    sources = [f"--source={url}?token={TOKEN}" for url in (feed, f"{news.url}/dead.xml")]
    result = cli(*command, *sources, "--format", "json")
    assert result.code == 0
    assert f"{story}?token={TOKEN}" in news.hits
    assert "token=***" in result.out + result.err and TOKEN not in result.out + result.err
    assert [path for path in home.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()] == []
    if (cache := home / "cache/newsroom/pages.db").exists():
        with closing(sqlite3.connect(cache)) as db:
            assert not any(
                TOKEN.encode() in zlib.decompress(row[0]) for row in db.execute("SELECT value FROM entries")
            )


def test_pages_that_differ_only_in_a_secret_stay_apart(cli, news):
    pages = {"a": ("Dockers strike", harbour.STRIKE), "b": ("Museum reopens", harbour.MUSEUM)}
    url = news.route("/p", lambda request: article_page(*pages[request.params["key"]]))
    edition = json.loads(
        cli("wire", f"--source={url}?key=a", f"--source={url}?key=b", "--format", "json").out
    )
    assert len({source["url"] for source in edition["sources"]}) == 2
