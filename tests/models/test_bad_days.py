"""What one call does when its server filters, breaks, limits, queues or stalls."""

import json
import re
import subprocess
import sys
import threading
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.messages import HumanMessage

from newsroom.background import in_background, side_by_side
from newsroom.errors import CallError, ModelError
from newsroom.models.failures import Failure, ServerError
from newsroom.models.providers import Provider
from tests.model_server import STALL, Broken, Calls, Ended, Raw, Service, failure
from tests.model_services import (
    AZURE_FILTER,
    CLAUDE_FILTER,
    GEMINI_FILTER,
    OPENAI_FILTER,
    OVERLOADED,
    TOOL_USE_FAILED,
    Gemini,
    Groq,
    OneAtATime,
    Outage,
    anthropic_failure,
    openrouter_limit,
)

PROVIDERS = ["compatible", "openai", "anthropic", "ollama"]
WHOLE = "Dockers walked out on Monday [1]. Talks resume on Friday [2]."
PART = "Dockers walked out on Monday [1]. Tal"
TOOLS = [{"type": "function", "function": {"name": "search", "parameters": {"type": "object"}}}]
UNAVAILABLE = failure(503, "The model is overloaded. Please try again later.")
# The stand-in knows no such prompt, so it is scripted as "unknown".
STORY = "unknown"


@pytest.fixture(autouse=True)
def writes(model):
    model.always(STORY, WHOLE)


def story(writer, prompt="Tell of the strike.", **options):
    return writer.reply([HumanMessage(prompt)], max_tokens=300, required=True, **options)


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("compatible", AZURE_FILTER),
        ("compatible", GEMINI_FILTER),
        ("compatible", Ended(PART, "content_filter")),
        ("compatible", Broken(PART, AZURE_FILTER)),
        ("compatible", failure(403, 'This model requires moderation. Your input was flagged for "violence"')),
        ("openai", OPENAI_FILTER),
        ("openai", Broken(PART, OPENAI_FILTER)),
        ("openai", Ended(PART, "content_filter")),
        ("anthropic", CLAUDE_FILTER),
        ("anthropic", Broken(PART, CLAUDE_FILTER)),
        ("anthropic", Ended(PART, "refusal")),
    ],
)
def test_a_filter_costs_only_its_call_and_is_not_asked_twice(model, connect, events, provider, reply):
    model.script(STORY, reply)
    writer = connect(provider)
    with pytest.raises(CallError) as caught:
        story(writer)
    assert caught.value.reason == "the model's provider refused the content"
    (warning,) = (event.text for event in events if event.kind == "warning")
    assert caught.value.message in warning
    assert (story(writer).text, len(model.requests)) == (WHOLE, 2)


@pytest.mark.parametrize("reply", [TOOL_USE_FAILED, Broken("", TOOL_USE_FAILED)])
def test_a_rejected_tool_call_is_tried_again_and_then_without_tools(model, connect, reply):
    model.script(STORY, reply, reply, WHOLE, WHOLE, reply, reply, reply)
    writer = connect()
    assert story(writer, tools=TOOLS).text == story(writer, tools=TOOLS).text == WHOLE
    assert [bool(request.tools) for request in model.requests] == [True, True, False, True]
    with pytest.raises(CallError, match="Failed to call a function"):
        story(writer, tools=TOOLS)


@pytest.mark.parametrize(
    ("provider", "reply"),
    [
        ("anthropic", Broken(PART, OVERLOADED)),
        ("anthropic", Broken(PART, anthropic_failure(500, "api_error", "Internal server error"))),
        ("openai", Broken(PART, failure(500, "The server had an error.", "server_error"))),
        ("ollama", Broken(PART, failure(500, "model runner has unexpectedly stopped"))),
        ("compatible", Broken(PART, Raw({"error": {"code": 502, "message": "Provider disconnected"}}, 502))),
        ("compatible", Ended(PART, "error")),
    ],
)
def test_a_fault_inside_a_stream_is_tried_again_and_its_part_is_not_used(
    model, connect, clock, provider, reply
):
    model.script(STORY, reply, reply)
    assert story(connect(provider)).text == WHOLE
    assert clock.skipped > 1


@pytest.mark.parametrize(
    ("provider", "error"),
    [
        ("anthropic", OVERLOADED),
        ("anthropic", anthropic_failure(429, "rate_limit_error", "Too many requests")),
        ("anthropic", anthropic_failure(401, "authentication_error", "invalid x-api-key")),
        ("compatible", failure(429, "You exceeded your current quota.", "insufficient_quota")),
        ("compatible", Raw({"error": {"code": 503, "message": "No provider is up"}}, 503)),
        ("openai", failure(429, "You exceeded your current quota.", "insufficient_quota")),
    ],
)
def test_an_error_inside_a_stream_ends_as_its_http_twin_does(model, connect, clock, provider, error):
    def ending(reply):
        model.always("*", reply)
        model.always(STORY, reply)
        with pytest.raises(ModelError) as caught:
            story(connect(provider))
        return type(caught.value), str(caught.value)

    assert ending(Broken(PART, error)) == ending(error)


def test_a_request_that_is_forbidden_costs_only_its_call_if_the_key_works(model, connect):
    model.script(STORY, failure(403, "Request blocked by policy"))
    with pytest.raises(CallError, match="Request blocked by policy"):
        story(connect())


def test_a_refused_key_comes_with_the_servers_reason_and_no_part_of_itself(model, connect):
    model.script(STORY, failure(401, "IP not authorized for sk-ab****wxyz"))
    with pytest.raises(ModelError, match=r"IP not authorized for \*\*\*\."):
        story(connect())


class CountsOnlyItsReply(Service):
    def streamed(self, pieces, body):
        return [re.sub(r'"input_tokens": \d+', '"input_tokens": 0', piece) for piece in pieces]


def test_a_prompt_that_the_server_did_not_count_is_estimated(model, connect):
    model.service = CountsOnlyItsReply()
    story(writer := connect("anthropic"))
    assert writer.budget.usage.tokens_in > 0


def test_running_totals_are_counted_once(model, connect):
    model.service = gemini = Gemini()
    streamed, whole = connect(), connect()
    streamed.reply([HumanMessage("Tell of the strike.")], max_tokens=900)
    gemini.streams = False
    whole.reply([HumanMessage("Tell of the strike.")], max_tokens=900)
    assert streamed.budget.usage.tokens_in == whole.budget.usage.tokens_in < 20
    assert streamed.budget.usage.tokens_out == whole.budget.usage.tokens_out == 500 + len(WHOLE) // 4


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("seconds", [10, 55])
def test_an_outage_of_under_a_minute_is_sat_out(model, connect, clock, provider, seconds):
    model.service = Outage(seconds, clock.monotonic, UNAVAILABLE)
    assert story(connect(provider)).text == WHOLE
    assert len(model.requests) <= 10


def test_a_longer_outage_is_an_error_with_the_servers_reason(model, connect, clock):
    model.service = Outage(600, clock.monotonic, UNAVAILABLE)
    with pytest.raises(ModelError, match=r"\(HTTP 503\): The model is overloaded") as caught:
        story(connect())
    assert not isinstance(caught.value, CallError)
    assert clock.skipped == pytest.approx(60, abs=5)


@pytest.mark.parametrize("reply", [failure(500, "Internal error"), failure(400, "Invalid argument"), STALL])
def test_a_prompt_that_always_fails_is_the_calls_fault_if_the_model_answers_another(
    model, connect, clock, monkeypatch, reply
):
    monkeypatch.setenv("NEWSROOM_MODEL_TIMEOUT", "1")
    model.always(STORY, reply)
    with pytest.raises(CallError):
        story(connect())


def test_a_wait_past_the_deadline_gives_up_only_that_call(model, connect, clock):
    model.script(STORY, WHOLE, failure(429, "Rate limit reached", Retry_After=40))
    writer = connect(seconds=30)
    story(writer)
    with pytest.raises(CallError, match="rate-limited for 40 s"):
        story(writer)


def test_one_pause_holds_back_the_calls_of_every_run(model, connect, events):
    arrived = []
    model.script(STORY, lambda _: arrived.append(time.monotonic()) or failure(503, "Busy", Retry_After=1))
    model.always(STORY, lambda _: arrived.append(time.monotonic()) or WHOLE)
    one, other = connect(), connect()
    first = in_background(lambda: story(one))
    while not (first.done() or any("Trying again" in event.text for event in events)):
        time.sleep(0.01)
    assert story(other).text == first.result().text == WHOLE
    assert min(arrived[1:]) >= arrived[0] + 1


def test_fewer_calls_go_at_once_after_a_429(model, connect, clock):
    together, lock, running, seen = threading.Barrier(8), threading.Lock(), [], []

    def limited(_):
        together.wait(30)
        return failure(429, "Too many concurrent requests")

    def counted(request):
        with lock:
            running.append(request)
            seen.append(len(running))
        time.sleep(0.1)
        with lock:
            running.pop()
        return WHOLE

    model.script(STORY, *[limited] * 8)
    model.always(STORY, counted)
    writer = connect()
    assert {reply.text for reply in side_by_side(lambda _: story(writer), range(8))} == {WHOLE}
    assert max(seen) <= 4


def test_openrouters_wait_is_read_from_its_reset_time(model, connect, clock):
    model.script(STORY, lambda _: openrouter_limit(time.time() + 40))
    story(connect())
    assert clock.skipped == pytest.approx(40, abs=3)
    model.script(STORY, openrouter_limit(time.time() + 9_000, "day"))
    with pytest.raises(ModelError, match=r"no quota left for it today .*free-models-per-day"):
        story(connect())


def test_groqs_limit_is_learnt_from_its_first_reply_and_many_calls_share_it(
    model, connect, clock, monkeypatch
):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "32000")
    model.service, writer = Groq(now=clock.monotonic), connect()
    story(writer)
    assert (writer.context_tokens, writer.is_roomy) == (8_000, False)
    replies = side_by_side(lambda _: story(writer, "word " * 2_000), range(12))
    assert {reply.text for reply in replies} == {WHOLE}
    assert model.service.refused[429] < 30


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_slow_stream_is_no_stall(model, connect, monkeypatch, provider):
    monkeypatch.setenv("NEWSROOM_MODEL_TIMEOUT", "1")
    model.service.pace = 0.1
    assert (story(connect(provider)).text, len(model.requests)) == (WHOLE, 1)


def test_a_stream_that_falls_silent_is_a_stall(model, connect, monkeypatch):
    monkeypatch.setenv("NEWSROOM_MODEL_TIMEOUT", "1")
    model.service.pace = 60
    with pytest.raises(ModelError, match="no reply for 1 s"):
        story(connect())


def test_runs_that_queue_at_one_server_are_not_stalled(model, connect, monkeypatch):
    monkeypatch.setenv("NEWSROOM_MODEL_TIMEOUT", "1")
    model.service = OneAtATime(pace=0.06)
    replies = side_by_side(story, [connect("ollama") for _ in range(3)])
    assert ({reply.text for reply in replies}, len(model.requests)) == ({WHOLE}, 3)


def test_a_run_that_queues_behind_another_process_is_not_stalled(model, connect, monkeypatch):
    monkeypatch.setenv("NEWSROOM_MODEL_TIMEOUT", "1")
    asked = threading.Event()
    model.service = OneAtATime(pace=0.05)
    model.script("doctor", lambda _: asked.set() or "ready " * 30)
    program = """
from newsroom.budget import Budget
from newsroom.models.roles import Models, providers_by_role
from newsroom.settings import Settings
settings = Settings.load()
Models(providers_by_role(None, settings), settings, Budget(), id).model("editor").ask("doctor", max_tokens=99)
"""
    with subprocess.Popen([sys.executable, "-c", program]):
        assert asked.wait(120)
        time.sleep(0.2)
        assert (story(connect()).text, len(model.asked(STORY))) == (WHOLE, 1)


def test_a_server_that_ignores_the_cap_is_cut_off(model, connect, monkeypatch):
    monkeypatch.setattr("newsroom.models.calls.SPARE_PIECES", 0)
    model.always(STORY, f"{WHOLE}\n" * 200)
    reply = story(connect())
    assert reply.cut_off and len(reply.text) < len(WHOLE) * 60


@pytest.mark.parametrize("provider", PROVIDERS)
def test_calls_share_a_connection(model, connect, provider):
    writer = connect(provider)
    for _ in range(3):
        story(writer)
    assert len(model.connections) == 1


class WholeReplies(Service):
    streams = False


class NoStreaming(Service):
    def refusal(self, request):
        unverified = "Your organization must be verified to stream this model."
        return failure(400, unverified, "unsupported_value") if request.body.get("stream") else None


@pytest.mark.parametrize(
    ("provider", "service", "calls"),
    [
        ("compatible", WholeReplies(), 2),
        ("compatible", NoStreaming(), 3),
        ("openai", WholeReplies(), 3),
        ("openai", NoStreaming(), 3),
        ("anthropic", WholeReplies(), 3),
    ],
)
def test_a_server_that_cannot_stream_is_remembered(model, connect, provider, service, calls):
    model.service, writer = service, connect(provider)
    assert (story(writer).text, story(writer).text, len(model.requests)) == (WHOLE, WHOLE, calls)


def test_a_stream_that_breaks_off_is_never_taken_for_the_whole_reply(model, connect):
    piece = {"choices": [{"index": 0, "delta": {"content": PART}}]}
    model.script(STORY, Raw(f"data: {json.dumps(piece)}\n\n", headers={"Content-Type": "text/event-stream"}))
    assert story(connect()).text == WHOLE
    assert [request.body["stream"] for request in model.requests] == [True, True]


class Unnumbered(Service):
    """Gemini sends each tool call whole, and all under one index."""

    def streamed(self, pieces, body):
        calls = [call | {"index": 0} for call in body["choices"][0]["message"]["tool_calls"]]
        choices = [{"delta": {"tool_calls": [call]}} for call in calls] + [{"finish_reason": "stop"}]
        return [f"data: {json.dumps({'choices': [choice]})}\n\n" for choice in choices]


@pytest.mark.parametrize("service", [Service(), Unnumbered()])
def test_tool_calls_in_a_stream_stay_apart(model, connect, service):
    model.service = service
    model.script(STORY, Calls(("search", {"query": "ferry"}), ("search", {"query": "port"})))
    calls = story(connect(), tools=TOOLS).message.tool_calls
    assert [call["args"] for call in calls] == [{"query": "ferry"}, {"query": "port"}]


def test_a_line_separator_in_a_reply_does_not_break_its_stream(model, connect):
    piece = {"choices": [{"delta": {"content": "One\u2028two\x85three"}, "finish_reason": "stop"}]}
    event = f": waiting\r\n\r\ndata: {json.dumps(piece, ensure_ascii=False)}\r\n\r\ndata: [DONE]"
    model.script(STORY, Raw(event, headers={"Content-Type": "text/event-stream"}))
    assert story(connect()).message.text == "One\u2028two\x85three"


KEYS = st.sampled_from(["error", "message", "detail", "code", "status", "type"])
LEAVES = st.none() | st.integers() | st.text() | st.just("my-secret-key, try again in 2s")


@given(st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner)))
def test_any_error_body_gives_one_short_message_with_no_secret(body):
    provider = Provider("compatible:any", None, None, 4_096)
    read = Failure(ServerError(body), provider, ["my-secret-key"])
    message = read.of_the_model().message
    assert len(message) < 450 and "my-secret-key" not in message and "\x1b" not in message
    assert read.stated_wait >= 0
