import asyncio
import json
import signal
import subprocess
import sys
import threading

import pytest

from newsroom.extras import install_command

pytest.importorskip("mcp", reason="needs the mcp extra")


from newsroom.archive.store import Archive
from newsroom.settings import Settings
from tests.harbour import HEADLINE, TOPIC, publish_all
from tests.mcp.clients import EXAMPLES, error_of, over_stdio
from tests.model_server import STALL

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_every_tool_gives_json_beside_text(mode, cli):
    """The client holds each result to its tool's output schema."""
    async with over_stdio("--source", EXAMPLES, mode=mode) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == ["write", "wire", "ask", "check", "read", "history", "show"]
        assert str(EXAMPLES) in client.instructions
        steps = []

        async def note(progress, total, message):
            steps.append((progress, message))

        written = await client.call_tool(
            "write", {"request": "Port Avalon", "stories": 2}, progress_callback=note
        )
        edition, text = written.structured_content, written.content[0].text
        whole = cli("show", edition["id"], "--format", "json").json
        assert edition.keys() == whole.keys()
        assert [one["url"] for one in edition["sources"]] == [one["url"] for one in whole["sources"]]
        shown = (await client.call_tool("show", {"id": edition["id"], "passages": True})).structured_content
        ours, full, theirs = (each["stories"][0]["sentences"][0] for each in (edition, shown, whole))
        assert (ours["text"], ours["citations"]) == (theirs["text"], [{"source": 1}])
        assert full["citations"] == theirs["citations"]
        assert len(edition["stories"]) == 2
        assert all(sentence["text"] in text for sentence in edition["stories"][0]["sentences"])
        assert edition["sources"][0]["url"] in text and "At a glance" not in text
        assert [number for number, _ in steps] == list(range(1, len(steps) + 1))
        assert {"correspondent", "supervisor", "editor"} <= {line.partition(":")[0] for _, line in steps}

        assert len((await client.call_tool("wire", {})).structured_content["stories"]) == 3
        answer = await client.call_tool("ask", {"question": "How much will the sea wall cost?"})
        assert "$86 million" in answer.content[0].text
        draft = {"draft": "About 3,000 dockers walked out.", "texts": ["About 300 dockers walked out."]}
        checked = await client.call_tool("check", draft)
        assert not checked.is_error and checked.structured_content["summary"]["unsupported"] == 1
        assert "Not passed." in checked.content[0].text
        read = await client.call_tool("read", {"sources": ["strike-avalon-courier.md"]})
        assert [article["outlet"] for article in read.structured_content["articles"]] == ["Avalon Courier"]
        past = await client.call_tool("history", {"query": "dockers"})
        assert [each["id"] for each in past.structured_content["editions"]] == [edition["id"]]

        nothing = await client.call_tool("write", {"request": "zeppelins"})
        assert error_of(nothing)["kind"] == "no_news"
        await client.session.validate_tool_result("write", nothing)


async def test_cancelling_stops_the_run_and_the_server_goes_on(news, model):
    publish_all(news)
    writing = threading.Event()
    model.always("editor", lambda _: writing.set() or STALL)
    async with over_stdio() as client:
        call = asyncio.create_task(client.call_tool("write", {"request": TOPIC}))
        assert await asyncio.to_thread(writing.wait, 60)
        assert not (await client.call_tool("history", {})).is_error
        call.cancel()
        async with asyncio.timeout(30):
            while (run := Archive(Settings().data_dir).run("last")).status == "running":
                await asyncio.sleep(0.05)
        assert (run.status, run.error) == ("failed", "Stopped.")
        assert HEADLINE in (await client.call_tool("wire", {"topic": TOPIC})).content[0].text


@pytest.mark.parametrize("ending", ["close", signal.SIGTERM])
def test_stdout_is_all_protocol_and_the_end_stops_the_work(ending, news, model, monkeypatch):
    publish_all(news)
    monkeypatch.setenv("NEWSROOM_MISSPELT", "1")
    writing = threading.Event()
    model.always("editor", lambda _: writing.set() or STALL)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    call = {"name": "write", "arguments": {"request": TOPIC}, "_meta": {"progressToken": 1}}
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "newsroom", "mcp"], text=True, **pipes) as server:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)

        try:
            send(id=1, method="initialize", params=hello)
            assert json.loads(server.stdout.readline())["result"]["serverInfo"]["name"] == "newsroom"
            send(method="notifications/initialized")
            send(id=2, method="tools/call", params=call)
            assert writing.wait(60)
            server.stdin.close() if ending == "close" else server.send_signal(ending)
            assert server.wait(30) == (0 if ending == "close" else 130)
        finally:
            server.kill()
        assert {json.loads(line)["jsonrpc"] for line in server.stdout} == {"2.0"}
        said = server.stderr.read()
        assert "NEWSROOM_MISSPELT" in said and "Traceback" not in said
    assert Archive(Settings().data_dir).run("last").status == "failed"


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--source", "missing.md"], "no such file"),
        (["--source", "-"], "stdin carries the protocol"),
        (["--model", "nonsense"], "as a model"),
        (["--search", "nonsense"], "no search service"),
    ],
)
def test_a_bad_start_is_refused_at_once(options, said, cli):
    result = cli("mcp", *options)
    assert (result.code, result.out) == (2, "") and said in result.err


def test_without_the_extra_it_says_what_to_install(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)
    result = cli("mcp")
    assert (result.code, result.out) == (2, "") and install_command("mcp") in result.err
