import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import newsroom
from tests import harbour
from tests.harbour import TOPIC
from tests.model_server import USUAL, Calls, CutOff, failure

KEYS = {
    "OPENAI_API_KEY": "key-of-openai",
    "ANTHROPIC_API_KEY": "key-of-anthropic",
    "HF_TOKEN": "key-of-hf-hub",
}


@pytest.fixture(autouse=True)
def stories(news):
    harbour.publish_strike(news)


@pytest.mark.parametrize(
    ("provider", "path", "key", "cap"),
    [
        ("compatible", "/v1/chat/completions", None, "max_tokens"),
        ("huggingface", "/v1/chat/completions", "key-of-hf-hub", "max_tokens"),
        ("openai", "/v1/responses", "key-of-openai", "max_output_tokens"),
        ("anthropic", "/v1/messages", "key-of-anthropic", "max_tokens"),
        ("ollama", "/api/chat", None, "num_predict"),
    ],
)
def test_each_provider_writes_calls_tools_and_gets_only_its_own_key(
    model, monkeypatch, provider, path, key, cap
):
    if provider in ("anthropic", "ollama"):
        pytest.importorskip(f"langchain_{provider}", reason=f"needs the {provider} extra")
    addresses = {"OPENAI_BASE_URL": model.url, "HF_BASE_URL": model.url, "ANTHROPIC_BASE_URL": model.root}
    for name, value in (KEYS | addresses | {"OLLAMA_HOST": model.root.removeprefix("http://")}).items():
        monkeypatch.setenv(name, value)
    model.script("editor", Calls(("search", {"query": "container ships"})))
    edition = newsroom.write(TOPIC, model=f"{provider}:some/model:7b")
    assert (edition.status, edition.stories[0].excerpts) == ("complete", False)
    assert "Nothing new that bears on this" in model.asked("editor")[1].prompt
    for request in model.requests:
        assert (request.path, request.body["model"]) == (path, "some/model:7b")
        assert (request.body | request.body.get("options", {}))[cap] < 1000
        assert [known for known in KEYS.values() if known in str(request.headers)] == [key] * bool(key)


def test_each_agent_may_have_its_own_model(model, monkeypatch):
    monkeypatch.setenv("NEWSROOM_CHECKER_MODEL", "compatible:judge")
    monkeypatch.setenv("NEWSROOM_ADS_WRITER_MODEL", "builtin")
    newsroom.write(TOPIC)
    models = {request.task: request.body["model"] for request in model.requests}
    assert (models["editor"], models["fact_check"], "ads_writer" in models) == ("stand-in", "judge", False)
    model.requests.clear()
    assert (newsroom.write(TOPIC, model="builtin").writer, model.requests) == ("builtin", [])


@pytest.mark.parametrize("header", ["7", "date"])
def test_retry_after_is_respected(model, clock, header):
    model.script("editor", lambda _: failure(
        429, "slow down", Retry_After=formatdate(time.time() + 8, usegmt=True) if header == "date" else header
    ))  # fmt: skip
    assert newsroom.write(TOPIC).status == "complete"
    assert clock.skipped == pytest.approx(7, abs=2)


def test_prompts_stay_within_the_context_budget(news, model, monkeypatch):
    filler = "\n".join(
        f"Berth {n} at Kestrel Harbour handled {n * 37} crates of item{n} before the dockers' strike."
        for n in range(300)
    )
    news.publish(harbour.HEADLINE, f"{harbour.STRIKE}\n{filler}", outlet="Long Read")
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "1500")
    newsroom.write(TOPIC, stories=1, words=2000)
    assert model.asked("editor")
    assert all(len(request.prompt) / 4 + request.body["max_tokens"] <= 1500 for request in model.requests)


def test_a_server_that_takes_no_tools_is_asked_without_them(model):
    model.always("*", lambda asked: failure(400, "smol does not support tools") if asked.tools else USUAL)
    assert newsroom.write(TOPIC).status == "complete"
    assert sum(bool(request.tools) for request in model.requests) == 1


def test_a_model_that_thinks_is_given_room_to(model):
    model.always("*", lambda asked: CutOff("<think>Hmm") if asked.body["max_tokens"] < 2000 else USUAL)
    assert newsroom.write(TOPIC).status == "complete"


@pytest.mark.parametrize(
    ("folder", "switch", "traced"),
    [
        ("config/newsroom", "LANGSMITH_TRACING", True),
        ("config/newsroom", "LANGCHAIN_TRACING_V2", False),
        ("work", "LANGSMITH_TRACING", False),
    ],
)
def test_langsmith_sees_a_run_only_when_asked(home, folder, switch, traced):
    posted = []

    class LangSmith(BaseHTTPRequestHandler):
        def do_GET(self):
            posted.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(b"{}")

        do_POST = do_PATCH = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), LangSmith) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        (home / folder).mkdir(parents=True, exist_ok=True)
        (home / folder / ".env").write_text(
            f"{switch}=true\nLANGSMITH_ENDPOINT={address}\nLANGSMITH_API_KEY=x"
        )
        events = []
        newsroom.write(TOPIC, on_event=events.append)
        server.shutdown()
    assert any(posted) == traced == any("Tracing is on" in event.text for event in events)
