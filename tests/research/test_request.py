import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.models.replies import clean
from newsroom.models.schemas import read_reply
from newsroom.records import Passage, Source
from newsroom.research.choices import PlanReply
from newsroom.research.request import ParsedRequest, read_request
from newsroom.writing.citations import read_copy

REQUESTS = {
    "Research SpaceX's launches this week, keep it short, no ads": ParsedRequest(
        "SpaceX's launches", since="168h", words=300, ads=False
    ),
    "Please write a short report on the Fed in the last 3 days without ads.": ParsedRequest(
        "Fed", since="72h", words=300, ads=False
    ),
    "What's new with Boeing today?": ParsedRequest("Boeing", since="24h"),
    "top 3 stories about Brexit in 200 words": ParsedRequest("Brexit", stories=3, words=200),
    "No ads. Tell me about lithium mining since 2026-12-01": ParsedRequest(
        "lithium mining", since="2026-12-01", ads=False
    ),
    "latest news on the U.S. Senate, in French": ParsedRequest("U.S. Senate", lang="fr"),
    "Mercury (company) (no ads)": ParsedRequest("Mercury (company)", ads=False),
    "oil prices as bullet points": ParsedRequest("oil prices", style="bulletin"),
    "Write a funny piece about Tesla in the style of Hemingway": ParsedRequest(
        "Tesla", other=("funny", "in the style of Hemingway")
    ),
    "Apple and keep it short; focus on the iPhone": ParsedRequest(
        "Apple", words=300, other=("focus on the iPhone",)
    ),
    "SpaceX news": ParsedRequest("SpaceX"),
    "Summarise these": ParsedRequest(""),
    '"No Kings, no ads"': ParsedRequest("No Kings, no ads"),
}
PLAIN_TOPICS = [
    "SpaceX", "short selling", "research funding", "cover crops", "Paris, Texas", "oil, gas and coal",
    "elections in French Guiana", "floods in Texas", "USA Today", "fake news", "Fox News",
    "No Kings protests", "Senate report on torture", "long covid", "Dr. Fauci", "St. Louis", "C++",
    "AT&T", "Boeing 737 Max", "political ads", "IT outage", "東京 地震", "Make America Healthy Again",
    "Research in Motion", "Black Friday",
]  # fmt: skip


@pytest.mark.parametrize(("request_", "expected"), REQUESTS.items())
def test_instructions_are_told_from_the_subject(request_, expected):
    assert read_request(request_) == expected


@pytest.mark.parametrize("topic", PLAIN_TOPICS)
def test_a_plain_topic_is_left_alone(topic):
    assert read_request(topic) == ParsedRequest(topic)


@given(
    st.sampled_from(PLAIN_TOPICS),
    st.lists(st.sampled_from(["no ads", "keep it short", "3 stories", "this week", "be witty"]), unique=True),
    st.sampled_from([", ", "; ", " - "]),
)
def test_search_never_gets_the_instructions(topic, instructions, between):
    assert read_request(between.join([topic, *instructions])).subject == topic


@given(
    st.lists(
        st.sampled_from([*"aB .,;'\"()-9", "no ads", "last ", "days", "words", "about ", "Research "])
    ).map("".join)
)
def test_any_request_can_be_read(request_):
    parsed = read_request(request_)
    assert len(parsed.subject) <= 2 * len(request_)
    assert parsed.words is None or parsed.words > 0


PASSAGES = [Passage(Source("https://a.example", "", "A"), f"Fact number {n} is true.") for n in (1, 2)]


@pytest.mark.parametrize(
    "reply",
    [
        "Dr. Ames spoke in the U.S. Senate [1]. Then the vote was held [1][2].",
        "Dr. Ames spoke in the U.S. Senate. [1] Then the vote was held. [1, 2]",
        "From a.example, Monday 2 March 2026: Dr. Ames spoke in the U.S. Senate [1]. "
        "Then the vote was held [1,2].",
        "- Dr. Ames spoke in the U.S. Senate[1]\n- Then the vote was held 【1-2】",
        "1. **Dr. Ames** spoke in the U.S. Senate [Passage 1].\n2. Then the vote was held [1], [2].",
    ],
)
def test_citations_are_read_however_they_are_written(reply):
    headline, sentences = read_copy(f"# Ames speaks\n{reply}", PASSAGES)
    assert headline == "Ames speaks"
    assert [(sentence.text, list(sentence.citations)) for sentence in sentences] == [
        ("Dr. Ames spoke in the U.S. Senate.", PASSAGES[:1]),
        ("Then the vote was held.", PASSAGES),
    ]


PIECES = [
    "[1]",
    "[2]",
    "[7]",
    "[",
    "]",
    ". ",
    "\n",
    "Fact number is true ",
    "<think>",
    "</think>",
    "```",
    '"',
    "{",
    "}",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.booleans())
def test_any_reply_gives_only_real_citations(reply, cut_off):
    text = clean(reply, cut_off=cut_off)
    assert isinstance(read_reply(text, PlanReply), PlanReply | None)
    for sentence in read_copy(text, PASSAGES)[1]:
        assert set(sentence.citations) <= set(PASSAGES)
        assert sentence.citations or sentence.verdict == "unsupported"
        assert not any(mark in sentence.text for mark in ("<think>", "```"))


@pytest.mark.parametrize(
    ("request_", "question"),
    [
        (
            "What does this week's rout mean for savers? Keep it short",
            "What does this week's rout mean for savers?",
        ),
        ("SpaceX. Why did the launch fail?", "Why did the launch fail?"),
        ("why is oil falling", "why is oil falling"),
        ("Can you tell me why oil fell?", "tell me why oil fell?"),
        ("¿Por qué cae el petróleo?", "¿Por qué cae el petróleo?"),
        ("Can you write about the dock strike?", ""),
        ("What's the latest on the dock strike?", ""),
        ("What happened in Iran this week?", ""),
        ("WHO is meeting in Geneva", ""),
        ("SpaceX?", ""),
    ],
)
def test_a_question_is_told_from_a_polite_request(request_, question):
    assert read_request(request_).question == question
