"""Change one figure, name or quoted word of a true sentence, and the rules must notice."""

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from newsroom.checking.rules import check_headline, check_rules, copied_run
from newsroom.checking.translations import figures_differ
from tests.samples.cited import citing, ruled

PASSAGE = "“{quote},” {person} said in {place} on Monday, after {figure} crates were held at the quay."
REWORDINGS = st.sampled_from(
    [
        "{person} said “{quote}” after officials held {figure} crates in {place}.",
        "{place} held {figure} crates, and {person} said: “{quote}.”",
        "With {figure} crates held in {place}, “{quote}”, said {person}.",
    ]
)
PEOPLE = [
    "Quill",
    "Varga",
    "Okonkwo",
    "Jones",
    "Sanders",
    "Kelly",
    "Müller",
    "O'Dowd",
    "Li",
    "Fleming",
    "Baker",
    "Rogers",
]
PLACES = ["Elmsworth", "Austria", "Australia", "Niger", "Nigeria", "Beijing", "Iran", "Iraq", "Łódź", "Italy"]
QUOTED = ["we", "want", "fair", "pay", "now", "never", "not", "more", "less", "a", "the", "they"]
SMALL = ["one", "two", "three", "seven", "twelve", "twenty", "forty-five", "ninety"]
FIGURES = (
    st.integers(100, 10**7).map("{:,}".format)
    | st.sampled_from(SMALL)
    | st.builds(
        "{}.{} {}".format, st.integers(11, 99), st.integers(1, 9), st.sampled_from(["million", "billion"])
    )
)
FACTS = st.fixed_dictionaries(
    {
        "person": st.sampled_from(PEOPLE),
        "place": st.sampled_from(PLACES),
        "figure": FIGURES,
        "quote": st.lists(st.sampled_from(QUOTED), min_size=2, max_size=6).map(" ".join),
    }
)
many = settings(max_examples=300)


def verdict(wording, facts, **changed):
    checked = ruled(wording.format(**facts | changed), PASSAGE.format(**facts))
    return "doubted" if checked.doubts else checked.verdict


@many
@given(REWORDINGS, FACTS)
def test_the_true_sentence_is_kept(wording, facts):
    assert verdict(wording, facts) == "no_mismatch"


@many
@given(REWORDINGS, FACTS, FIGURES)
def test_a_changed_figure_is_caught(wording, facts, figure):
    assume(figure != facts["figure"])
    assert verdict(wording, facts, figure=figure) == ("doubted" if figure in SMALL else "unsupported")


@many
@given(REWORDINGS, FACTS, st.sampled_from(["person", "place"]), st.sampled_from(PEOPLE + PLACES))
def test_a_changed_name_is_doubted(wording, facts, slot, name):
    assume(name not in facts.values())
    assert verdict(wording, facts, **{slot: name}) == "doubted"


@many
@given(REWORDINGS, FACTS, st.sampled_from(QUOTED), st.integers(0, 5))
def test_a_changed_quoted_word_is_caught(wording, facts, word, place):
    quote = facts["quote"].split()
    assume(word not in quote)
    quote[place % len(quote)] = word
    assert verdict(wording, facts, quote=" ".join(quote)) == "unsupported"


PIECES = [
    *"“”\"'.,-…İſ3 ",
    "May ",
    "Monday",
    "31",
    "Feb ",
    "said ",
    "Ana ",
    "not ",
    "2月",
    "9999",
    "der ",
    "Today",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=20).map("".join) | st.text()


@many
@given(TEXTS, TEXTS)
def test_any_text_gets_a_verdict_and_a_failure_a_reason(text, passage):
    sentence = citing(text, passage)
    for checked in (check_rules(sentence), check_headline(text, sentence.citations)):
        assert bool(checked.reason) == (checked.verdict != "no_mismatch")
    assert not figures_differ(text, text)
    assert not copied_run(sentence, [])


@many
@given(st.integers(101, 10**7).filter(lambda count: count % 10), st.sampled_from(["", "At least "]))
def test_a_bound_passes_only_on_its_true_side(count, hedge):
    step = 10 ** (len(str(count)) - 2)
    below, above = count // step * step, count // step * step + step

    def passes(words, figure):
        return ruled(f"{words} {figure:,} left.", f"{hedge}{count:,} walked out.").verdict != "unsupported"

    assert passes("More than", below) and passes("Nearly", above)
    assert not passes("More than", above) and not passes("Nearly", below)
