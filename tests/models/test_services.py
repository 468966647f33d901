"""The ways in which real services differ from one another."""

import pytest

import newsroom
from tests import harbour
from tests.harbour import TOPIC
from tests.model_server import USUAL, Calls, CutOff, Raw, failure
from tests.model_services import Azure, Claude, Gemini, Groq, OldGateway, Ollama, gemini_failure, gemini_quota


@pytest.fixture(autouse=True)
def stories(news, model, monkeypatch):
    harbour.publish_strike(news)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key-of-anthropic")
    monkeypatch.setenv("ANTHROPIC_BASE_URL", model.root)
    monkeypatch.setenv("OLLAMA_HOST", model.root)
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "32000")


def write(spec):
    if (provider := spec.partition(":")[0]) != "compatible":
        pytest.importorskip(f"langchain_{provider}", reason=f"needs the {provider} extra")
    return newsroom.write(TOPIC, model=spec)


def texts(edition):
    return [sentence.text for story in edition.stories for sentence in story.sentences]


@pytest.mark.parametrize(
    ("spec", "service", "most_wasted"),
    [
        ("anthropic:claude-sonnet-5-6", Claude(), 0),
        ("anthropic:claude-opus-5", Claude(tokens=7_000), 3),
        ("anthropic:an-alias", Claude(), 3),
        ("compatible:gpt-6-luna", Azure(), 2),
        ("compatible:my-deployment", Azure(), 9),
        ("compatible:openai/gpt-5", OldGateway(), 6),
        ("compatible:gemini-3-flash", Gemini(), 0),
        ("compatible:qwen3:8b", Ollama(), 3),
        ("ollama:qwen3:8b", Ollama(), 0),
        ("ollama:gpt-oss:20b", Ollama(), 0),
    ],
)
def test_each_service_gives_the_whole_edition_and_keeps_its_tools(model, spec, service, most_wasted):
    def searching_first(asked):
        looked = "Nothing new that bears on this" in asked.prompt
        return USUAL if looked else Calls(("search", {"query": "container ships"}))

    model.always("editor", searching_first)
    plain, calls = write("compatible:plain"), len(model.requests)
    model.requests.clear()
    model.service = service
    edition = write(spec)
    assert (edition.status, texts(edition)) == ("complete", texts(plain))
    assert model.asked("editor")[-1].tools
    assert len(model.requests) <= calls + most_wasted


def test_claude_is_asked_to_think_little_only_if_it_thinks(model):
    write("anthropic:claude-haiku-4-5")
    assert not any("output_config" in request.body for request in model.requests)
    write("anthropic:claude-haiku-5-5")
    assert model.requests[-1].body["output_config"] == {"effort": "low"}


def test_geminis_thinking_is_counted(model):
    model.service = Gemini()
    usage = write("compatible:gemini-3-flash").usage
    assert usage.tokens_out > 500 * usage.model_calls


def test_a_wordy_reply_gets_twice_the_room_and_none_to_think(model):
    model.script("editor", lambda asked: CutOff("Dockers left the quay [1]. " * (asked.cap // 6)))
    assert write("compatible:wordy").status == "complete"
    first, second = model.asked("editor")
    assert first.cap < second.cap <= 2 * first.cap + 200


@pytest.mark.parametrize(
    "larger_cap", [CutOff("Dock"), failure(400, "max_tokens is too large: at most 1024.")]
)
def test_a_reply_that_stays_cut_off_is_in_the_editions_notes(cli, model, larger_cap):
    model.always("editor", lambda asked: CutOff("Dock") if asked.cap < 1024 else larger_cap)
    result = cli("write", TOPIC)
    assert result.code == 4
    assert "Replies of compatible:stand-in were cut off" in result.out


def test_after_groqs_413_the_cap_is_lowered_to_its_limit(model, clock):
    model.service = Groq(2_500, clock.monotonic)
    edition = write("compatible:openai/gpt-oss-20b")
    assert (edition.status, edition.stories[0].excerpts) == ("complete", False)
    assert model.service.refused[413] in (1, 2)


def test_after_a_413_a_story_is_written_from_less_evidence(model):
    model.script("editor", failure(413, "Request Entity Too Large", "request_too_large"))
    edition = write("compatible:llama")
    refused, accepted = model.asked("editor")
    assert len(accepted.prompt) < len(refused.prompt)
    assert not edition.stories[0].excerpts


@pytest.mark.parametrize(
    ("refusal", "wait"),
    [
        (gemini_quota("Minute"), 11.66),
        (failure(429, "Rate limit reached. Please try again in 250ms."), 0.25),
        (failure(429, "You exceeded the token rate limit. Please retry after 6 seconds."), 6),
    ],
)
def test_a_wait_in_the_body_is_sat_out_as_often_as_a_busy_minute_needs(model, clock, refusal, wait):
    model.script("editor", *[refusal] * 4)
    assert write("compatible:busy").status == "complete"
    assert clock.skipped == pytest.approx(4 * wait, abs=0.9)


@pytest.mark.parametrize(
    ("refusal", "said"),
    [
        (gemini_quota("Day"), "no quota left for it today"),
        (gemini_failure(400, "User location is not supported."), "400): User location is not supported."),
        (gemini_failure(400, "API key not valid. Please pass a valid API key."), "Check NEWSROOM_API_KEY."),
        (failure(400, "Key my-secret-key has no such plan."), "(HTTP 400): Key *** has no such plan."),
        (Raw({"detail": [{"msg": "Field required"}]}, 422), "(HTTP 422): Field required."),
        (Raw("Bad deployment", 400), "(HTTP 400): Bad deployment."),
    ],
)
def test_a_refusal_gives_the_servers_reason_at_once(model, monkeypatch, clock, refusal, said):
    monkeypatch.setenv("NEWSROOM_API_KEY", "my-secret-key")
    model.always("*", refusal)
    with pytest.raises(newsroom.ModelError) as caught:
        write("compatible:any")
    assert said in str(caught.value)
    assert "later" not in str(caught.value)
    assert clock.skipped == 0
