"""No single call that is filtered or refused costs the reader the rest."""

from pathlib import Path

import pytest

from tests import acting, harbour
from tests.harbour import TOPIC
from tests.model_server import USUAL, Ended, failure
from tests.model_services import AZURE_FILTER, GEMINI_FILTER, TOOL_USE_FAILED, Groq

ARTICLES = Path(__file__).parents[2] / "examples" / "articles"
REASON = "the model's provider refused the content"


@pytest.fixture(autouse=True)
def capable(monkeypatch):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "100000")


@pytest.fixture
def berths(news):
    for number in range(60):
        news.publish(f"Kestrel Harbour opens berth {number}", f"{harbour.STRIKE}\nBerth {number} is open.")


def test_a_filtered_check_of_a_draft_passes_nothing_and_says_why(cli, news, model):
    url, _ = harbour.publish_strike(news)
    Path("draft.md").write_text(acting.reword(harbour.STRIKE.splitlines()[0]))
    model.always("fact_check", AZURE_FILTER)
    result = cli("check", "draft.md", "--source", url, "--format", "json")
    assert result.code == 4
    assert REASON in result.json["gaps"][0]


def test_doctor_gives_a_filters_own_words(cli, news, model):
    harbour.publish_all(news)
    model.always("doctor", AZURE_FILTER)
    result = cli("doctor")
    assert result.code == 1
    assert "content management policy" in " ".join(result.out.split())


@pytest.mark.parametrize("task", ["editor", "fact_check"])
@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (AZURE_FILTER, REASON),
        (GEMINI_FILTER, REASON),
        (TOOL_USE_FAILED, "the model's provider rejected its tool calls"),
        (failure(400, "Request contains an invalid argument."), "the model's provider refused the request"),
        (Ended("Strike\n\nAbout 300 dockers left the quay [1].", "error"), "the model's server kept failing"),
    ],
)
def test_a_story_whose_call_fails_runs_as_excerpts_with_the_reason(
    cli, news, model, clock, task, reply, reason
):
    harbour.publish_all(news)
    model.always(task, lambda asked: reply if "Maren Oakes" in asked.prompt else USUAL)
    result = cli("write", TOPIC, "--no-ads", "--format", "json")
    assert result.code == 4
    assert {"museum" in story["headline"]: story["excerpts"] for story in result.json["stories"]} == {
        True: False,
        False: True,
    }
    assert result.json["gaps"] == [f"1 story runs as excerpts, because {reason}."]


def each_task_filtered(model, run):
    """Yields each kind of call that a run makes, with the result of a run in which that kind is filtered."""
    assert run().code == 0
    for task in sorted({request.task for request in model.requests}):
        model.always(task, AZURE_FILTER)
        yield task, run()
        model.always(task, USUAL)


@pytest.mark.parametrize(
    ("command", "among"),
    [
        (["write", "Port Avalon"], {"correspondent", "summaries", "supervisor_review", "edition_ad"}),
        (["write", "Port Avalon, but be kind", "--sponsor", "Try Tern tea, fresh daily."], {"ads_writer"}),
        (["write", "Port Avalon", "--stories", "1", "--lang", "fr"], {"translator", "translation_check"}),
        (["feature", "Port Avalon"], {"feature_outline", "feature_section", "feature_review"}),
        (["ask", "How many pairs of puffins are on Lantern Island?"], {"answer"}),
    ],
)
def test_no_kind_of_call_costs_the_edition(cli, model, command, among):
    results = dict(each_task_filtered(model, lambda: cli(*command, "--source", ARTICLES, "--format", "json")))
    assert among <= results.keys()
    for task, result in results.items():
        assert result.code in (0, 4) and harbour.sentences(result.json), task
        assert "refused the content" in result.err, task
    for task in results.keys() & {"editor", "fact_check", "feature_section", "answer"}:
        assert REASON in " ".join(results[task].json["gaps"]), task


def test_a_filtered_answer_with_no_excerpts_is_a_failure_and_not_silence(cli, model):
    model.always("answer", AZURE_FILTER)
    result = cli("ask", "Who is the mayor's dentist in Port Avalon?", "--source", ARTICLES)
    assert (result.code, REASON in result.err) == (1, True)


def test_an_edition_finishes_on_groqs_free_tier(cli, model, clock):
    model.service = Groq(now=clock.monotonic)
    options = ["--model", "compatible:openai/gpt-oss-120b", "--deadline", "10m", "--format", "json"]
    result = cli("write", "Port Avalon", "--source", ARTICLES, *options)
    assert result.code == 0 and not any(story["excerpts"] for story in result.json["stories"])
    assert model.service.refused[429] and result.err.count("tokens per minute") == 1


@pytest.mark.parametrize(
    ("refusal", "most"),
    [
        ("Request too large on tokens per minute (TPM): Limit 4000, Requested 9000", 26),
        ("Request Entity Too Large", 30),
    ],
)
def test_a_plan_that_is_too_large_is_asked_for_again_on_fewer_results(cli, berths, model, refusal, most):
    model.script("correspondent", failure(413, refusal))
    result = cli("write", TOPIC, "--no-ads")
    refused, accepted = model.asked("correspondent")
    assert (refused.prompt.count("opens berth"), accepted.prompt.count("opens berth")) == (60, most)
    assert result.code == 0


def test_the_word_rules_plan_after_a_second_refusal(cli, berths, model):
    model.always("correspondent", failure(413, "Request Entity Too Large"))
    result = cli("write", TOPIC, "--no-ads", "--format", "json")
    assert (result.code, len(model.asked("correspondent"))) == (0, 2)
    assert result.json["stories"]
