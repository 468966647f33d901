from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.language.asking import take_apart
from newsroom.passages.direct_answers import closest_reports
from newsroom.passages.excerpts import excerpt_answer
from newsroom.records import Published
from tests.samples.reports import GAZETTE, HERALD, report


def answer(question, *articles):
    story = excerpt_answer(take_apart(question), articles, words=120)
    return [sentence.text for sentence in story.sentences] if story else []


@pytest.mark.parametrize(
    ("question", "right", "decoy"),
    [
        (
            "Who won the Skerry election?",
            "Edda Varnum won the Skerry election on Tuesday by a wide margin.",
            "Ola Brink won the Skerry election in 2016 after a recount.",
        ),
        (
            "Who won the Skerry election?",
            "Edda Varnum claimed victory in the Skerry election on Tuesday.",
            "Ola Brink hopes to win the Skerry election on Tuesday.",
        ),
        (
            "Who won in Skerry?",
            "Edda Varnum won in Skerry by a wide margin on Tuesday.",
            "Ola Brink won in Wickholm but was beaten badly by his rivals around Skerry.",
        ),
        (
            "Whom did Varnum endorse?",
            "Edda Varnum endorsed Ola Brink for mayor on Tuesday.",
            "Ivo Brandt endorsed Edda Varnum for mayor on Tuesday.",
        ),
        (
            "Did Varnum test positive?",
            "Edda Varnum tested negative for the virus, her doctor said.",
            "Ola Brink dined with Edda Varnum and later tested positive for the virus.",
        ),
        (
            "Has Varnum resigned?",
            "Edda Varnum resigned as transport minister on Friday.",
            "If Varnum resigned, the coalition would lose its majority in parliament.",
        ),
        (
            "What is the death toll in Italy?",
            "The death toll in Italy rose to 1,016 on Thursday, officials said.",
            "As Italy closed its schools, France said that its death toll had reached 61.",
        ),
        (
            "How long did the strike last?",
            "Dockers voted on Tuesday to end their nine-day strike.",
            "Boat trips carried 18,000 visitors last summer, before the strike.",
        ),
        (
            "When will the inquiry open?",
            "The inquiry will open on March 20 at the town hall.",
            "The inquiry will open in the town hall, the minister said on Monday.",
        ),
        (
            "Why did the ferry sink?",
            "The ferry sank because its bow door had been left open.",
            "After a long career, the ferry sank on Thursday.",
        ),
        (
            "Why did the ferry sink?",
            "The ferry sank after its bow door was left open.",
            "It is the first ferry that sank since 1994.",
        ),
        (
            "When was Wickholm founded?",
            "Wickholm was founded by herring fishers in 1821.",
            "A census in Wickholm on Sunday found 2,140 nesting pairs.",
        ),
        (
            "Who is building the sea wall?",
            "Brandt Marine is building the sea wall with local stone.",
            "Engineer Ola Brink said a study of the sea wall would come before any building contract.",
        ),
        (
            "How tall is the sea wall?",
            "The sea wall will be 4 metres high along the quay.",
            "The sea wall will run for 2.4 kilometres along the quay.",
        ),
        (
            "Who is the mayor of Wickholm?",
            "The bridge was opened by Edda Varnum, the mayor of Wickholm.",
            "The bridge was opened by former Wickholm mayor Ola Brink.",
        ),
        (
            "Who won the Skerry Cup?",
            "Wickholm Rovers won the Skerry Cup on penalties.",
            "Brandt Town won the Northern Cup at Skerry on penalties.",
        ),
        (
            "Who voted for the sea wall?",
            "Councillor Edda Varnum voted for the sea wall on Monday.",
            "Councillor Ola Brink voted against the sea wall on Monday.",
        ),
        (
            "How did the captain die?",
            "The captain died in a fall from the bridge on Monday.",
            "The captain died on Monday, the company said.",
        ),
        (
            "Which storm flooded Wickholm?",
            "Storm Ida flooded Wickholm on Monday night.",
            "The storm flooded Wickholm on Monday night.",
        ),
        (
            "Who is presiding over the inquiry?",
            "Judge Edda Varnum is presiding over the inquiry.",
            "Union leader Ola Brink attacked the president of the inquiry.",
        ),
        (
            "Who is Kenya's transport minister?",
            "Kenyan Transport Minister Edda Varnum ordered an inquiry.",
            "Danish Transport Minister Ola Brink flew to Kenya on Monday.",
        ),
        (
            "How many sailors died?",
            "Three U.S. sailors died when the ferry sank on Monday.",
            "Three U.S. ships searched for the sailors who died.",
        ),
        (
            "Which senator resigned?",
            "Senator Edda Varnum resigned on Friday over the affair.",
            "The club's coach Ola Brink resigned on Friday over the affair.",
        ),
        (
            "How many jobs did the port add in February?",
            "The port added 340 jobs last month, its owner said.",
            "The port added 120 jobs in January, its owner said.",
        ),
        (
            "How much did the council pay for the ferry?",
            "The council paid $4 million for the ferry last week.",
            "The council said the ferry had earned $2 million in fares.",
        ),
    ],
)
def test_the_answer_is_told_from_a_sentence_with_the_same_words(question, right, decoy):
    near = report("Gazette", decoy, title="Local news")
    assert answer(question, near, report("Herald", right, title="Local news")) == [right]
    assert answer(question, near) == []


@pytest.mark.parametrize("named", [False, True])
def test_the_newest_figure_runs_though_more_reports_have_the_old_one(named):
    old = "The fire killed 12 people in Wickholm, the police said."
    new = "The fire killed 17 people in Wickholm, according to the mayor."
    articles = [report(outlet, old, title="Wickholm fire", day=11) for outlet in ("Post", "Times")]
    articles.append(report("Herald", new, title="Wickholm mourns", day=12))
    articles = [replace(article, named=named) for article in articles]
    assert answer("How many people did the Wickholm fire kill?", *articles) == [new]


def test_a_running_count_is_not_given_once_newer_reports_have_moved_on():
    old = report("Post", "There are 12 measles cases in Wickholm, doctors said.", title="Measles", day=3)
    new = report("Herald", "Measles cases in Wickholm have doubled again this week.", title="Measles", day=12)
    question = "How many measles cases are there in Wickholm?"
    assert answer(question, old) == [old.text]
    assert answer(question, old, new) == []


def test_the_evenings_count_runs_before_the_mornings():
    morning = report("Post", "The fire killed 12 people in Wickholm, the police said.", title="Fire")
    evening = report("Herald", "The fire killed 17 people in Wickholm, the mayor said.", title="Fire")
    at = Published(evening.source.published.at + timedelta(hours=10))
    evening = replace(evening, source=replace(evening.source, published=at))
    assert answer("How many people died in the Wickholm fire?", morning, evening)[0] == evening.text


def test_a_headline_shows_which_reworded_sentence_is_the_answer():
    line = "The gale claimed the lives of 12 sailors off Wickholm on Tuesday."
    question = "How many sailors drowned off Wickholm?"
    assert answer(question, report("Herald", line, title="12 Sailors Drown Off Wickholm")) == [line]
    assert answer(question, report("Herald", line, title="Gale Batters Wickholm")) == []


@pytest.mark.parametrize("typed", [str, str.lower, str.upper, str.title])
def test_capitals_make_no_difference(typed):
    lines = ["Port Wickholm has a new bridge.", "It was opened by Mayor Edda Varnum on Friday."]
    assert answer(typed("Who is the mayor of Port Wickholm?"), report("Herald", *lines)) == lines


def test_a_columnists_reason_is_no_answer():
    line = "The ferry sank because ministers starved the line of money."
    column = report("Post", line, title="Opinion: A disaster made in the capital")
    assert answer("Why did the ferry sink?", column) == []
    assert answer("Why did the ferry sink?", replace(column, named=True)) == [line]


def test_a_year_in_the_question_picks_that_year():
    lines = ["The trust counted 2,140 puffins this summer.", "The trust counted 1,150 puffins in 2023."]
    assert answer("How many puffins did the trust count in 2023?", report("Herald", *lines)) == lines[1:]


@pytest.mark.parametrize(
    "question",
    [
        "How many passengers died?",
        "How old is Edda Varnum?",
        "Who is the captain of the ferry?",
        "How much will the salvage cost?",
        "Wer ist der Kapitän der Fähre von Skerry Point?",
        "¿Cuántos pasajeros llegaron a Wickholm?",
    ],
)
def test_what_the_reports_do_not_say_is_not_answered(question):
    assert answer(question, HERALD, GAZETTE) == []


def test_a_question_is_answered_in_the_language_of_its_reports():
    line = "Bei dem Unglück wurden 140 Passagiere von der Fähre gerettet, sagte die Polizei."
    assert answer("Wie viele Passagiere wurden gerettet?", report("Bote", line, language="de")) == [line]


def test_the_closest_reports_come_first():
    other = report("Post", "The museum reopened on Sunday after three years.", title="Museum reopens", day=13)
    assert closest_reports(take_apart("Who owns the ferry?"), [other, HERALD])[0] == HERALD


PIECES = st.sampled_from(
    [
        "Who",
        "How many",
        "When",
        "Why",
        "Did",
        "Which",
        "is",
        "ferry",
        "Varnum",
        "won",
        "140",
        "US",
        "東京",
        ",",
    ]
)
TEXTS = st.lists(PIECES | st.text(max_size=5), max_size=10).map(" ".join)


@given(TEXTS, TEXTS, st.integers(0, 60))
def test_any_answer_is_verbatim_and_within_its_length(question, text, words):
    articles = [HERALD, report("Post", f"{text}.", title=text)]
    story = excerpt_answer(take_apart(question), articles, words=words)
    sentences = [sentence.text for sentence in story.sentences] if story else []
    assert all(any(sentence in article.text for article in articles) for sentence in sentences)
    assert sum(sum(any(map(str.isalnum, word)) for word in one.split()) for one in sentences) <= words


def test_an_independents_party_tag_is_not_the_writers_own_i():
    line = "Sen. Edda Varnum (I-Vt.) endorsed Ola Brink for mayor on Tuesday."
    assert answer("Whom did Varnum endorse?", report("Herald", line)) == [line]
