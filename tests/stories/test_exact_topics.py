import pytest

from newsroom.stories.subjects import Subject, Text

REPORTS = {
    "C++": "The C++26 standard was approved on Monday.",
    "C#": "Microsoft said that C# would gain union types.",
    "F#": "A compiler for F# was released.",
    ".NET": "An old ASP.NET runtime was dropped.",
    "Go": "The team behind Go said that it would add generic methods.",
    "X": "Regulators fined Musk's X on Monday.",
    "R": "Statisticians who use R got a faster interpreter.",
    "AT&T": "A fibre network was bought by AT&T.",
    "Rust": "The kernel will take more drivers in Rust.",
    "S&P 500": "Futures on the S&P500 slipped.",
    "Vue.js": "A flaw in VueJS was mended.",
    "Node.js": "A flaw in Node.js was mended.",
}
OTHERS = (
    "The price of vitamin C doubled, and Vitamin C is scarce.",
    "Net migration fell, according to example.net, at the last count.",
    "Buses will go electric after Go-Ahead got the go-ahead, and Pokémon Go closed.",
    "An X-ray unit opened, and a Model X crashed into it.",
    "Spending on R&D rose at T-Mobile, and rust closed a node of the grid.",
    "A court heard from R. Kelly, and S&P cut the rating of 500 million in debt.",
)


@pytest.mark.parametrize("topic", REPORTS)
@pytest.mark.parametrize("form", ["{}", "{} news"])
def test_a_name_of_signs_or_a_common_word_matches_only_itself(topic, form):
    subject = Subject(form.format(topic))
    texts = {copy: Text("What happened on Monday", copy) for copy in (*REPORTS.values(), *OTHERS)}
    assert [copy for copy, text in texts.items() if subject.fit(text).score] == [REPORTS[topic]]
    assert [copy for copy, text in texts.items() if text.mentions(topic)] == [REPORTS[topic]]


@pytest.mark.parametrize("typed", ["go", "c++", "x", ".net"])
def test_such_a_name_may_be_typed_in_lower_case(typed):
    matched = [name for name, copy in REPORTS.items() if Subject(typed).fit(Text("", copy)).score]
    assert [name.lower() for name in matched] == [typed]


def test_a_capital_in_a_headline_of_capitals_is_no_name():
    assert not Subject("Go").fit(Text("Buses To Go Electric", OTHERS[2])).score


@pytest.mark.parametrize(
    ("topic", "headline"),
    [
        ("Strompreis", "Die Strompreise in der Region steigen im kommenden Jahr um zwölf Prozent"),
        ("пожар", "Паром остановлен после пожара в машинном отделении, сообщила администрация порта"),
        ("ميناء", "توقفت العبارة عن العمل يوم الأربعاء والميناء مغلق بعد حريق في غرفة المحركات"),
        ("cheval", "Trois chevaux se sont échappés mardi sur une route départementale près du village"),
        ("пожежа", "Пором зупинили після пожежі в машинному відділенні, повідомила адміністрація порту"),
        ("huelga", "Las huelgas de los estibadores paralizaron el puerto durante toda la semana"),
    ],
)
def test_a_topic_matches_its_inflections_in_the_articles_language(topic, headline):
    assert Subject(topic).fit(Text(headline, f"{headline}.")).score > 0.5


@pytest.mark.parametrize(
    ("topic", "headline", "matches"),
    [
        ("New York", "The New York Times sues a chatbot's maker", False),
        ("washington", "Washington Post cuts jobs", False),
        ("New York", "New York raises fares, the New York Times reports", True),
        ("new york times", "The New York Times sues a chatbot's maker", True),
        ("Nvidia", "Nvidia Posts Record Sales", True),
        ("タイ", "冬用タイヤをリコール", False),
        ("インド", "インドネシアで地震", False),
        ("タイ", "タイ政府がビザを免除", True),
    ],
)
def test_a_subject_is_not_found_inside_another_name(topic, headline, matches):
    assert bool(Subject(topic).fit(Text(headline, headline)).score) == matches
