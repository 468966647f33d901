import json
import re
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.agents.feature.chart_team import MOST_TURNS
from newsroom.agents.feature.points import read_chart
from newsroom.agents.feature.replies import ChartReply
from newsroom.agents.feature.series import figures_in, series_in
from newsroom.checking.points import check_point
from newsroom.records import Article, Passage, Point, Published, Source
from tests.acting import passages_in
from tests.acting_feature import chart_for
from tests.agents.feature.conftest import ARTICLES, ROOMY, SMALL, charts, texts

COUNTS = {"2021": 640, "2022": 820, "2023": 1150, "2024": 1480, "2025": 1790, "2026": 2140}
SOURCE = Source("https://example.org/a", "Harbour report", "Harbour Post")


def values(chart):
    return {point["label"]: point["value"] for point in chart["points"]}


def altered(change):
    def reply(request):
        chart = chart_for(request.prompt)
        change(chart)
        return json.dumps(chart)

    return reply


def test_a_series_is_charted_in_its_own_section(feature):
    edition = feature().json
    (home,) = [story for story in edition["stories"] if story.get("chart")]
    assert values(home["chart"]) == COUNTS
    assert "puffins" in texts(home)[0].lower()


def test_the_chart_is_drawn_beside_markdown(cli, model, home):
    pytest.importorskip("matplotlib", reason="needs the charts extra")
    assert cli("feature", "Port Avalon", "--source", ARTICLES, "-o", home / "piece.md").code == 0
    (picture,) = home.glob("*.png")
    assert picture.name in (home / "piece.md").read_text()


MARKETS = """Shares on the Norn exchange ended a wild week on Friday as traders weighed the port strike.
The Norn index fell 7.8% on Monday, 5.9% on Wednesday and 2.1% on Friday.
Brokers said that they had never handled so many orders in a single week."""
DEEP = "The Norn index fell 6.4% on Thursday."


def chart_of_falls(request):
    points = [
        {"label": day, "value": value, "passage": number}
        for number, _, text in passages_in(request.prompt)
        for value, day in re.findall(r"([\d.]+)% on (\w+day)", text)
    ]
    return json.dumps({"title": "The Norn index fell", "unit": "%", "points": points})


@pytest.mark.parametrize(("context", "turns"), [(ROOMY, 1), (SMALL, 2)])
def test_the_second_largest_fall_is_charted_from_deep_in_a_lesser_article(
    cli, model, news, monkeypatch, context, turns
):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", context)
    clubs = "The savings club of the island's teachers met again to talk over its plans for the spring."
    lesser = ["Pensioners who hold shares on the Norn exchange met their advisers on Saturday."]
    news.publish("Norn exchange ends a wild week", MARKETS)
    news.publish(
        "Norn exchange pensioners seek advice", "\n".join([*lesser, *[clubs] * 120, DEEP]), outlet="Post"
    )
    model.always("feature_chart", chart_of_falls)
    (chart,) = charts(cli("feature", "Norn exchange", "--format", "json").json)
    assert values(chart) == {"Monday": 7.8, "Wednesday": 5.9, "Thursday": 6.4, "Friday": 2.1}
    assert len(model.asked("feature_chart")) == turns


@pytest.mark.parametrize("context", [SMALL, ROOMY])
def test_no_series_means_no_call_for_a_chart(cli, model, monkeypatch, context):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", context)
    result = cli("feature", "sea wall", "--source", ARTICLES / "seawall-avalon-courier.md")
    assert result.code == 0
    assert not model.asked("feature_chart")


def test_an_invented_figure_goes_back_and_is_never_drawn(feature, model):
    model.always("feature_chart", altered(lambda chart: chart["points"][2].update(value=1234)))
    result = feature()
    assert values(charts(result.json)[0]) == {year: n for year, n in COUNTS.items() if year != "2023"}
    assert "does not give 1,234" in model.asked("feature_chart")[1].prompt
    assert len(model.asked("feature_chart")) == MOST_TURNS


@pytest.mark.parametrize(
    "change",
    [
        lambda chart: chart.update(points=chart["points"][:2]),
        lambda chart: chart.update(unit="%"),
        lambda chart: chart.update(unit="dead puffins"),
        lambda chart: chart.update(title="Puffins on Gannet Rock"),
        lambda chart: chart.update(title="Puffins desert Lantern Island"),
    ],
)
def test_too_few_points_or_a_false_title_or_unit_means_no_chart(feature, model, change):
    model.always("feature_chart", altered(change))
    result = feature()
    assert (result.code, charts(result.json)) == (0, [])


def test_a_point_without_its_passage_is_looked_up(feature, model):
    model.script("feature_chart", altered(lambda chart: [point.pop("passage") for point in chart["points"]]))
    assert values(charts(feature().json)[0]) == COUNTS
    assert len(model.asked("feature_chart")) == 1


def test_the_chart_maker_can_ask_the_researcher_for_more(feature, model):
    model.script("feature_chart", json.dumps({"ask": "boat trips visitors"}))
    assert charts(feature().json)
    first, second = (asked.prompt for asked in model.asked("feature_chart"))
    assert "18,000 visitors" not in first
    assert "18,000 visitors" in second


def test_a_chart_maker_who_only_asks_is_stopped(feature, model):
    model.always("feature_chart", json.dumps({"ask": "more please"}))
    result = feature()
    assert (result.code, charts(result.json)) == (0, [])
    assert len(model.asked("feature_chart")) == MOST_TURNS


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("The port handled 40 ships in 2020, 55 in 2021 and 61 in 2022.", True),
        ("Lee has 41% of the vote, Park has 33% and Diaz has 12%.", True),
        (
            "Sales were $4m in 2020.\nSales rose to $6m in 2021.\nSales hit $9m in 2022.",
            True,
        ),
        ("The fire killed 3 people, burned 40 homes and closed 12 roads.", False),
        ("The port opened in 1990, grew in 2005 and closed in 2020.", False),
        ("The state had 700 new flu cases, 38 new flu patients and 6 new flu deaths.", False),
        ("The victims were aged 19, 24 and 31.", False),
        ("The port handled 40 ships in 2020 and 55 in 2021.", False),
    ],
)
def test_what_counts_as_a_series(text, found):
    assert bool(series_in([Article(SOURCE, text)])) == found


def chart_of(text, unit, *points, kind="line"):
    listed = [{"label": label, "value": value, "passage": 1} for label, value in points]
    said = {"title": "The port", "unit": unit, "kind": kind, "points": listed}
    return read_chart(ChartReply.model_validate(said), [Passage(SOURCE, text)])[0]


@pytest.mark.parametrize(
    ("text", "unit"),
    [
        ("The port had 40 ships in 2020, 55 cranes in 2021 and 61 ships in 2022.", "ships"),
        ("The port had 40 ships in 2020, 55 cranes in 2021 and 61 ships in 2022.", "ships and cranes"),
        ("The port had 40 flu cases in 2020, 55 flu deaths in 2021 and 61 in 2022.", "flu cases"),
        ("The port had 40 ships in 2020, 55% in 2021 and 61 ships in 2022.", "ships"),
        ("The port earned $40 in 2020, €55 in 2021 and $61 in 2022.", "$"),
        ("The port earned $40 million in 2020, $55 billion in 2021 and $61 million in 2022.", "$ million"),
        ("The port grew 40% in 2020, 55% in 2021 and 61% in 2022.", ""),
        ("The port had 55 ships in 2020, 40 in 2021 and 61 in 2022.", "ships"),
    ],
)
def test_mixed_units_and_swapped_values_give_no_chart(text, unit):
    assert chart_of(text, unit, (2020, 40), (2021, 55), (2022, 61)) is None


def test_years_are_put_in_order_and_uneven_ones_get_bars():
    text = "The port earned $40 million in 2010, $55 million in 2021 and $1.2 billion in 2022."
    chart = chart_of(text, "$ million", (2022, "1,200"), (2010, 40), (2021, 55.0))
    assert [(point.label, point.value) for point in chart.points] == [
        ("2010", 40),
        ("2021", 55),
        ("2022", 1200),
    ]
    assert chart.kind == "bar"


@pytest.mark.parametrize("scale", ["millones", "mil millones"])
def test_a_scale_may_end_in_s_or_be_two_words(scale):
    text = f"The port earned $40 {scale} in 2020, $55 {scale} in 2021 and $61 {scale} in 2022."
    chart = chart_of(text, f"$ {scale}", (2020, 40), (2021, 55), (2022, 61))
    assert [point.value for point in chart.points] == [40, 55, 61]


@pytest.mark.parametrize(
    ("text", "label", "holds"),
    [
        ("The index fell 9.9%.", "Thursday", True),
        ("The index fell 9.9%.", "Wednesday", False),
        ("The index fell 9.9% in 1987.", "Thursday", False),
        ("The index fell 9.9% on Monday.", "Thursday", False),
        ("The index fell 9.9% yesterday.", "Thursday", False),
    ],
)
def test_a_figure_with_no_day_takes_the_one_that_its_report_opens_on(text, label, holds):
    source = replace(SOURCE, published=Published(datetime(2020, 3, 12, 22, tzinfo=UTC)))
    between = "The ban that was announced late on Wednesday sent the index into a tailspin."
    (passage,) = figures_in(
        [Article(source, "\n".join(["Shares tumbled on Thursday.", *[between] * 9, text]))]
    )
    assert (not check_point(Point(label, 9.9, passage), "%")) == holds


SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8)


@given(
    st.lists(
        st.tuples(
            st.sampled_from([2020, "2021", "2022"]) | SCALARS, st.sampled_from([40, 55, "61"]) | SCALARS
        )
    ),
    st.just("ships") | SCALARS,
)
def test_whatever_the_reply_only_true_points_are_charted(points, unit):
    true = [("2020", 40), ("2021", 55), ("2022", 61)]
    chart = chart_of("The port had 40 ships in 2020, 55 in 2021 and 61 in 2022.", unit, *points, *true)
    assert chart or unit != "ships"
    assert chart is None or sorted((point.label, point.value) for point in chart.points) == true
