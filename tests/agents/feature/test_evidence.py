"""What section writers are given, and how a piece reaches its length or says why not."""

import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.agents.feature.evidence import dealt
from newsroom.agents.feature.lengths import MOST_WORDS_PER_EVIDENCE, divide
from newsroom.agents.feature.state import Angle
from newsroom.models.prompts import SHIPPED
from newsroom.records import Article, Published, Source
from tests.acting import headline_for, passages_in, prose
from tests.agents.feature.conftest import ARTICLES, ROOMY, SMALL, body

NOW = datetime(2031, 3, 10, 12, tzinfo=UTC)
LEAD = "The Skerry ferry stopped running on Monday after the council withdrew its subsidy."
FARES = "Taxi fares to the mainland hospital have doubled for the island's dialysis patients."


def page(name):
    return Article(Source(f"https://{name}.example/a", "Ferry", name, Published(NOW - timedelta(1))), LEAD)


def prompt_about(model, brief):
    (prompt,) = (one.prompt for one in model.asked("feature_section") if f"about: {brief}" in one.prompt)
    return prompt


def test_a_capable_writer_gets_whole_reports_under_their_headlines_and_the_editors_rules(
    feature, model, monkeypatch
):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", ROOMY)
    result = feature()
    assert (result.code, len(result.json["stories"])) == (0, 3)
    (prompt,) = (one.prompt for one in model.asked("feature_section") if "Saltings" in one.prompt)
    shown = " ".join(text for _, _, text in passages_in(prompt))
    report = (ARTICLES / "seawall-avalon-courier.md").read_text()
    paragraphs = list(filter(None, report.rpartition("---")[2].splitlines()))
    assert len(paragraphs) > 3
    assert all(paragraph in shown for paragraph in paragraphs)
    assert prompt.count("\nHeadline: ") == 2
    assert (SHIPPED / "editor_rules.md").read_text().strip() in prompt


def test_a_capable_outliner_picks_the_reports_of_a_section(feature, model, monkeypatch):
    def outline(request):
        number = re.search(r"^Report (\d+): .*puffin", request.prompt, re.MULTILINE | re.IGNORECASE)[1]
        return json.dumps({"sections": [{"angles": [1], "brief": "Birds", "reports": [int(number), 99]}]})

    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", ROOMY)
    model.script("feature_outline", outline)
    assert feature().code == 0
    assert "puffin" in prompt_about(model, "Birds")
    assert prompt_about(model, "Birds").count("\nHeadline: ") == 1


@pytest.mark.parametrize("context", [SMALL, ROOMY])
def test_an_angle_finds_its_evidence_deep_in_another_angles_story(cli, model, news, monkeypatch, context):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", context)
    crossings = [f"Crossing {n} carried {100 + n} passengers over the sound that year." for n in range(200)]
    news.publish("Skerry ferry stops running", "\n".join([LEAD, *crossings, FARES]))
    angles = [{"angle": "The closure", "stories": [1]}, {"angle": "Patients", "query": "hospital patients"}]
    model.script("feature_angles", json.dumps({"angles": angles}))
    cli("feature", "Skerry ferry")
    assert FARES in prompt_about(model, "Patients")
    assert LEAD in prompt_about(model, "The closure")


def test_a_report_goes_to_the_angle_that_ranks_it_highest_and_is_shared_only_for_a_question():
    herald, post, radio = map(page, ("herald", "post", "radio"))
    angles = [
        Angle("Closure", reports=(herald, post, radio)),
        Angle("Fares", reports=(post,)),
        Angle("Patients", "patients", reports=(herald,)),
        Angle("Closure again", reports=(herald,)),
    ]
    assert [angle.reports for angle in dealt(angles)] == [(herald, radio), (post,), (herald,), ()]


def test_a_small_budget_shows_a_capable_writer_less_and_still_buys_prose(feature, monkeypatch):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", ROOMY)
    edition = feature("--max-tokens", 8_000).json
    assert "duly" in body(edition)


@given(st.integers(50, 5_000), st.lists(st.integers(1, 3_000), min_size=1, max_size=12))
def test_the_length_is_all_given_out_as_far_as_the_evidence_bears_it(words, evidence):
    sizes = divide(words, evidence)
    assert all(size <= MOST_WORDS_PER_EVIDENCE * own for size, own in zip(sizes, evidence, strict=True))
    assert min(words, MOST_WORDS_PER_EVIDENCE * sum(evidence)) - len(sizes) - 1 <= sum(sizes) <= words


def briefly(request):
    return f"{headline_for(request.prompt)}\n\n{prose(request.prompt, 20)}"


def test_a_piece_that_stays_short_does_not_blame_rich_sources(feature, model):
    model.always("feature_section", briefly)
    result = feature("--words", "300")
    assert result.code == 0
    assert re.fullmatch(
        r"The piece has \d+ of 300 words, because the model wrote no .*", *result.json["gaps"]
    )


def test_writers_get_the_date_and_write_in_the_sources_language(feature, model):
    feature("--lang", "fr")
    for asked in model.asked("feature_section"):
        assert re.search(r"Today is \w+day \d+ \w+ \d{4}\.", asked.prompt)
        assert "words in English" in asked.prompt
    assert "headline in English" in model.asked("feature_edit")[0].prompt
