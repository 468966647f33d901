"""What section writers are given, and how a piece reaches its length or says why not."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.agents.feature.evidence import evidence_in
from newsroom.agents.feature.lengths import MOST_WORDS_PER_EVIDENCE, divide
from newsroom.agents.feature.matching import fits
from newsroom.agents.feature.sharing import share_out
from newsroom.agents.feature.state import Angle
from newsroom.records import Article, Dossier, Focus, Published, Source
from tests.acting import headline_for, prose
from tests.acting_feature import add_to_section
from tests.agents.feature.conftest import body

NOW = datetime(2031, 3, 10, 12, tzinfo=UTC)
LEAD = "The Skerry ferry stopped running on Monday after the council withdrew its subsidy."
FARES = "Taxi fares to the mainland hospital have doubled for the island's dialysis patients."


def page(name, *paragraphs, days_old=0):
    source = Source(f"https://{name}.example/a", "Ferry stops", name, Published(NOW - timedelta(days_old)))
    return Article(source, "\n".join(paragraphs), named=True)


def shared(angles, articles, each=500):
    bearing = [fits(angle, articles, Focus("Skerry ferry")) for angle in angles]
    return [
        [passage.text for passage in angle.passages]
        for angle in share_out(angles, bearing, NOW, each=each, total=2_000)
    ]


def story(*articles):
    return Angle("The closure", stories=(Dossier(articles),))


def test_an_angle_finds_its_evidence_deep_in_another_angles_story():
    crossings = [f"Crossing {n} carried {100 + n} passengers over the sound." for n in range(40)]
    report = page("herald", LEAD, *crossings, FARES)
    closure, patients = shared([story(report), Angle("Patients", "hospital patients")], [report])
    assert FARES in patients
    assert LEAD in closure and FARES not in closure


def test_captions_plugs_fragments_and_repeats_are_no_evidence():
    junk = [
        "Yesterday.",
        "The ferry at its berth in Skerry. (Photo: Ida Ross)",
        "Sign up for our newsletter.",
    ]
    pages = [page("herald", LEAD, *junk, FARES), page("post", FARES.replace("doubled", "now doubled"))]
    (passages,) = shared([story(*pages)], pages)
    assert [text.replace("now ", "") for text in passages] == [LEAD, FARES]


def test_a_moving_figure_is_left_out_once_it_is_old():
    midday = "Shares in Norn Lines were down 4% in morning trading on the island exchange."
    for days_old, used in ((0, True), (3, False)):
        report = page("herald", LEAD, midday, days_old=days_old)
        assert (midday in shared([story(report)], [report])[0]) == used


def test_an_old_previews_today_is_left_out():
    preview = "Councillors are expected to vote today on whether to end the Skerry ferry subsidy."
    for days_old, used in ((0, True), (3, False)):
        piece = replace(page("herald", preview, FARES, days_old=days_old), named=False)
        piece = replace(piece, source=replace(piece.source, url="https://herald.example/opinion/ferry"))
        assert (preview in shared([story(piece)], [piece])[0]) == used


def test_a_passage_brings_its_reports_day_and_its_speakers_name():
    named = "Council leader Ada Voss defended the decision at a public meeting in the town hall."
    said = "Voss said hospital patients would get vouchers for the long drive to the mainland."
    report = page(
        "herald", LEAD, named, *["Two school roofs need repairs before the winter storms."] * 6, said
    )
    assert set(shared([Angle("Patients", "vouchers patients")], [report])[0]) == {LEAD, named, said}


def test_little_room_goes_to_several_pages():
    topics = {"herald": "Lobster boats landed", "post": "School buses drove", "radio": "Hotel guests booked"}
    pages = [
        page(name, *(f"{topic} {n} in week {n + 50} on the island, officials said." for n in range(2, 20)))
        for name, topic in topics.items()
    ]
    (passages,) = shared([story(*pages)], pages, each=130)
    assert sum(len(text.split()) for text in passages) <= 130
    assert all(any(text.startswith(topic) for text in passages) for topic in topics.values())


@given(st.lists(st.sampled_from([LEAD, FARES, "But it sank.", "He left.", "“No,” she said.", "\n", "A"])))
def test_no_two_passages_share_a_sentence(pieces):
    report = page("herald", " ".join(pieces))
    starts = [sentence.start for evidence in evidence_in(report) for sentence in evidence.run]
    assert starts == sorted(set(starts))
    assert all(one.passage.text in report.text for one in evidence_in(report) if one.passage)


@given(st.integers(50, 5_000), st.lists(st.integers(1, 3_000), min_size=1, max_size=12))
def test_the_length_is_all_given_out_as_far_as_the_evidence_bears_it(words, evidence):
    sizes = divide(words, evidence)
    assert all(size <= MOST_WORDS_PER_EVIDENCE * own for size, own in zip(sizes, evidence, strict=True))
    assert min(words, MOST_WORDS_PER_EVIDENCE * sum(evidence)) - len(sizes) - 1 <= sum(sizes) <= words


def briefly(request):
    return f"{headline_for(request.prompt)}\n\n{prose(request.prompt, 20)}"


def test_a_short_section_is_added_to_and_the_addition_is_checked(feature, model):
    model.always("feature_section", briefly)
    model.always(
        "feature_more",
        lambda request: f"The mayor duly fled Port Avalon [1]. {add_to_section(request.prompt)}",
    )
    result = feature("--words", "400")
    assert result.code == 0
    assert len(body(result.json).split()) >= 300
    assert "fled" not in result.out
    assert all(s["verdict"] == "supported" for story in result.json["stories"] for s in story["sentences"])


@pytest.mark.parametrize("reply", ["none", "The mayor took $5 million from the harbour fund [1]."])
def test_a_piece_that_stays_short_does_not_blame_rich_sources(feature, model, reply):
    model.always("feature_section", briefly)
    model.always("feature_more", reply)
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
