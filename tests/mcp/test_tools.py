import asyncio
import threading
import time
from pathlib import Path

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")

from jsonschema import Draft202012Validator
from mcp import MCPError

from newsroom.api.caller import Caller
from newsroom.api.run import MAX_TOKENS, Run
from newsroom.archive.store import Archive
from newsroom.checking.source_index import SourceIndex
from newsroom.events import ignore
from newsroom.mcp import engine, server, tools
from newsroom.options import OPTIONS, Order
from newsroom.settings import Settings
from tests.harbour import STRIKE, TOPIC, publish_all
from tests.mcp.clients import EXAMPLES, error_of, in_process
from tests.model_server import USUAL, failure
from tests.news_server import Reply

pytestmark = pytest.mark.anyio
THE_USERS = {"model", "search", "checker", "deadline", "max_tokens", "recursion_limit", "review"}


async def test_the_arguments_are_the_schemas_less_the_users_own():
    async with in_process(search="none") as client:
        listed = {tool.name: tool for tool in (await client.list_tools()).tools}
    for tool in listed.values():
        for schema in (tool.input_schema, tool.output_schema):
            Draft202012Validator.check_schema(schema)
            assert schema["type"] == "object"
        assert all(each["description"] for each in tool.input_schema["properties"].values())
        assert not THE_USERS & tool.input_schema["properties"].keys()
    write = listed["write"].input_schema["properties"]
    assert write.keys() == OPTIONS.keys() - THE_USERS | {"request"}
    assert (write["words"]["minimum"], write["words"]["maximum"]) == OPTIONS["words"].bounds


@pytest.mark.parametrize(
    ("tool", "arguments", "said"),
    [
        *(("write", {"request": "x", name: "1"}, f"cannot set {name}") for name in sorted(THE_USERS)),
        ("write", {"request": "x", "output": "news.md"}, "no argument called output"),
        ("write", {"request": "x", "storys": 2}, "Did you mean stories?"),
        ("write", {"request": "x", "stories": "many"}, "`stories`"),
        ("write", {"request": "x", "stories": 0}, ">= 1"),
        ("write", {"request": "x" * 2_001}, "2000"),
        ("write", {"request": "x", "since": "lately"}, "for `since`"),
        ("write", {"request": "x", "style": str(EXAMPLES / "strike-avalon-courier.md")}, "`style`"),
        ("write", {}, 'Try "SpaceX"'),
        ("ask", {}, "`question`"),
        ("check", {"draft": " "}, "empty"),
        ("check", {"draft": "x", "texts": ["x" * 5_000_000]}, "in parts"),
        ("read", {}, "nothing to read"),
        ("show", {}, "`id`"),
        ("show", {"id": "1999"}, "1999"),
        ("history", {"limit": -1}, "`limit`"),
    ],
)
async def test_bad_arguments_are_named(tool, arguments, said):
    async with in_process(search="none") as client:
        result = await client.call_tool(tool, arguments)
    assert error_of(result)["kind"] == "usage" and said in result.content[0].text
    assert not list(Path().iterdir())


async def test_an_unknown_tool_is_a_protocol_error():
    async with in_process(search="none") as client:
        with pytest.raises(MCPError, match="Did you mean write"):
            await client.call_tool("wrte", {})


async def test_null_an_empty_list_and_a_lone_item_are_understood():
    async with in_process(sources=EXAMPLES) as client:
        result = await client.call_tool("wire", {"since": None, "sources": [], "exclude": "puffins"})
    assert len(result.structured_content["stories"]) == 2


async def test_no_news_a_failed_search_and_a_failed_model_differ(news, model):
    publish_all(news)
    model.always("editor", failure(401, "Bad key."))
    async with in_process() as client:
        nothing = await client.call_tool("write", {"request": "zeppelins"})
        refused = error_of(await client.call_tool("write", {"request": TOPIC}))
        news.route("/search", Reply("No", 403))
        blocked = error_of(await client.call_tool("wire", {"topic": "airships"}))
    assert [error_of(nothing)["kind"], refused["kind"], blocked["kind"]] == ["no_news", "model", "search"]
    assert nothing.content[0].text.startswith("Nothing failed") and "`since`" in error_of(nothing)["hint"]
    assert refused["hint"].startswith("Only the user")


async def test_a_bug_is_an_error_that_quotes_nothing(monkeypatch):
    def broken(run):
        raise KeyError("a secret")

    monkeypatch.setattr(tools.inspection, "wire", broken)
    async with in_process(sources=EXAMPLES) as client:
        result = await client.call_tool("wire", {})
    assert error_of(result)["kind"] == "failed" and "secret" not in result.model_dump_json()


async def test_neither_words_nor_a_new_env_file_change_the_users_choices():
    async with in_process(sources=EXAMPLES, deadline=90, sponsor="Buy rope") as client:
        Path(".env").write_text("NEWSROOM_MODEL=nonsense")
        result = await client.call_tool("write", {"request": "puffins", "words": 20_000, "ads": False})
    assert (result.structured_content["writer"], result.structured_content["ads"]) == ("builtin", [])
    order = Archive(Settings().data_dir).run("last").order
    assert (order.max_tokens, order.deadline) == (MAX_TOKENS, 90)


async def test_texts_alone_are_the_evidence_where_they_are_given():
    draft = "Members of the Dockworkers' Union backed it by 812 votes to 257."
    async with in_process(sources=EXAMPLES) as client:
        shared = await client.call_tool("check", {"draft": draft})
        own = await client.call_tool("check", {"draft": draft, "texts": "The union met on Monday."})
    assert (shared.structured_content["passed"], own.structured_content["passed"]) == (True, False)


async def test_a_stalled_model_still_gives_an_edition_by_the_default_deadline(news, model, monkeypatch):
    publish_all(news)
    monkeypatch.setattr(engine, "DEADLINE_SECONDS", 6)
    model.always("editor", lambda _: news.closing.wait(60) and USUAL)
    async with in_process() as client:
        edition = (await client.call_tool("write", {"request": TOPIC})).structured_content
    assert edition["status"] == "partial" and edition["stories"]
    assert any("deadline" in gap for gap in edition["gaps"])


def test_the_wait_for_a_place_counts_toward_the_default_deadline():
    standing = engine.Engine(Order.of(sources=EXAMPLES))
    call = engine.ToolCall(standing, Caller(ignore, threading.Event()), received=time.monotonic() - 30)
    with call.running({}) as run:
        assert 0 < run.order.deadline <= 20


async def test_a_silent_model_still_brings_progress(news, model, monkeypatch):
    publish_all(news)
    monkeypatch.setattr(server, "HEARTBEAT_SECONDS", 0.05)
    asked, heard = threading.Event(), threading.Event()
    model.script("editor", lambda _: asked.set() or (heard.wait(30) and USUAL))

    async def note(progress, total, message):
        if asked.is_set() and "Still working" in message:
            heard.set()

    async with in_process() as client:
        result = await client.call_tool("write", {"request": TOPIC}, progress_callback=note)
    assert heard.is_set() and not result.is_error


async def test_cancelling_a_check_stops_its_rules(monkeypatch):
    begun, cancelled, seen = threading.Event(), threading.Event(), []
    usual = SourceIndex.evidence

    def evidence(*arguments):
        seen.append(begun.set())
        cancelled.wait(30)
        return usual(*arguments)

    monkeypatch.setattr(SourceIndex, "evidence", evidence)
    monkeypatch.setattr(Run, "stop", lambda run: run.budget.stop() or cancelled.set())
    monkeypatch.setattr(server, "AT_ONCE", 1)
    async with in_process(search="none") as client:
        call = asyncio.create_task(client.call_tool("check", {"draft": STRIKE, "texts": STRIKE}))
        assert await asyncio.to_thread(begun.wait, 30)
        call.cancel()
        # This waits for the one place.
        await client.call_tool("history", {})
    assert cancelled.is_set() and len(seen) == 1


async def test_more_calls_than_places_all_get_their_own_results():
    topics = ["puffins", "sea wall", "dockers"] * 2
    async with in_process(sources=EXAMPLES) as client:
        results = await asyncio.gather(*(client.call_tool("write", {"request": each}) for each in topics))
    assert [result.structured_content["topic"] for result in results] == topics
