import re
import tomllib
from importlib.resources import files

import pytest

from newsroom.errors import UsageError
from newsroom.language.codes import language_code, language_name
from newsroom.publish.formats import render
from newsroom.publish.labels import ENGLISH, Labels, has_labels
from tests.publish.samples import edition

LOCALES = sorted(
    (file for file in (files("newsroom.publish") / "locales").iterdir() if file.name != "languages.toml"),
    key=str,
)


def placeholders(labels):
    return {key: sorted(re.findall(r"\{\w+\}", text)) for key, text in labels.items()}


@pytest.mark.parametrize("file", LOCALES, ids=lambda file: file.name)
def test_each_language_is_complete(file):
    code = file.name.removesuffix(".toml")
    locale = tomllib.loads(file.read_text(encoding="utf-8"))
    assert has_labels(code)
    assert placeholders(locale["labels"]) == placeholders(ENGLISH)
    assert len(set(locale["style"]["months"])) == 12
    assert f"## {locale['labels']['sources']}\n" in render(edition(language=code), "md")


@pytest.mark.parametrize("text", ["French", "fr-CA", "FR", " français ", "fr_FR", '"french"'])
def test_a_language_as_people_write_it(text):
    assert language_code(text) == "fr"


def test_traditional_chinese_is_not_given_simplified_labels():
    assert language_name(language_code("zh-TW")) == "Traditional Chinese"
    assert not has_labels("zh-Hant")
    assert has_labels("zh-CN")


def test_an_unknown_language_gets_a_hint():
    with pytest.raises(UsageError, match="Did you mean French"):
        language_code("frensh")
    with pytest.raises(UsageError, match="such as French"):
        language_code("")


def test_dates_numbers_and_direction_follow_the_language():
    assert "Du 3 mars au 10 mars 2031" in render(edition(language="fr"), "text")
    assert "2031年3月10日" in render(edition(language="ja"), "text")
    assert Labels("de").number(1234.5) == "1.234,5"
    assert '<html lang="he" dir="rtl">' in render(edition(language="he"), "html")


def test_a_model_s_labels_serve_other_languages():
    labels = (("sources", "Bronnen"), ("outlets", "{count} onafhankelijke media"), ("unheard_of", "x"))
    text = render(edition(language="nl", labels=labels), "text")
    assert all(piece in text for piece in ("Bronnen", "2 onafhankelijke media", "2031-03-09"))


@pytest.mark.parametrize(
    "broken",
    [
        "",
        "media",
        "{aantal} media",
        "{count media",
        "{count.real}",
        "{count} {0}",
        "{count} https://a.example",
    ],
)
def test_a_broken_label_gives_way_to_the_english_one(broken):
    assert Labels("nl", [("outlets", broken)]).say("outlets", count=2) == "2 independent outlets"
