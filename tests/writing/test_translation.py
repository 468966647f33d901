"""A translated edition reads as one language, and says which quotations are translations."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from newsroom.checking.checker import Checker
from newsroom.checking.drafts import check_draft
from newsroom.publish.as_json import edition_data
from newsroom.publish.formats import render
from newsroom.records import (
    AlsoSeen,
    Article,
    Correction,
    Earlier,
    Edition,
    Passage,
    Published,
    Sentence,
    Source,
    Story,
    Window,
)
from newsroom.settings import Settings
from newsroom.writing.translation import translate

NOW = datetime(2031, 3, 10, 12, tzinfo=UTC)
SOURCE = Source("https://post.example/strike", "Dockers walk out", "Harbour Post", Published(NOW))
LEAD = "About 300 dockers walked out on Monday in a dispute over their night pay."
SAID = "“We will not go back without an offer,” the union's leader, Ada Voss, said."
SHIPS = "Several ships were waiting outside the harbour wall by the evening."
WAS = "The port said that it would be closed for the whole of the week."
FRENCH = {
    LEAD: "Environ 300 dockers ont cessé le travail lundi dans un conflit sur leur salaire de nuit.",
    SAID: "« Nous ne reviendrons pas sans une offre », a déclaré la dirigeante du syndicat, Ada Voss.",
    SHIPS: "Plusieurs navires attendaient devant la digue du port dans la soirée.",
    WAS: "Le port a annoncé qu'il serait fermé pendant toute la semaine.",
    "Dockers walk out": "Les dockers cessent le travail",
    "The union threatens a strike at the port": "Le syndicat menace le port d'une grève",
    "The city opens a new fish market": "La ville ouvre un nouveau marché aux poissons",
    "The ships are waiting": "Les navires attendent",
    "Port": "Port",
}


def cited(text, **fields):
    return Sentence(text, (Passage(SOURCE, text),), "supported", **fields)


STORY = Story("Dockers walk out", (cited(LEAD), cited(SAID), cited(SHIPS, excerpt=True)), (SOURCE,))
EDITION = Edition("1", "port", "Dockers walk out", Window(None, NOW), (STORY,), writer="m", language="fr")


def translated(edition, dictionary=FRENCH):
    """Returns the edition as a model with this dictionary translates it, and the lines of each call."""
    calls = []

    def ask(prompt, *, lines, **_):
        calls.append(re.findall(r"^\d+\. (.*)", lines, re.MULTILINE))
        return "\n".join(f"{n}. {dictionary.get(line, '')}" for n, line in enumerate(calls[-1], 1))

    model = SimpleNamespace(ask=ask, is_roomy=True)
    context = SimpleNamespace(
        models=SimpleNamespace(require=lambda *_, **__: model), say=lambda *_: None, checker=by_rules()
    )
    return translate(context, edition, [True] * len(edition.pieces)), calls


def by_rules():
    return Checker("rules", settings=Settings({}))


def test_quotations_and_excerpts_are_translated_marked_and_cited_in_their_own_words():
    edition, _ = translated(EDITION)
    sentences = edition_data(edition)["stories"][0]["sentences"]
    assert [one["text"] for one in sentences] == [FRENCH[LEAD], FRENCH[SAID], FRENCH[SHIPS]]
    assert [one["original"] for one in sentences] == [LEAD, SAID, SHIPS]
    assert [one["citations"][0]["passage"] for one in sentences] == [LEAD, SAID, SHIPS]
    assert [one["translated_quotation"] for one in sentences] == [False, True, True]
    assert edition_data(edition)["checks"]["rules_only"] == 3
    for form in ("markdown", "text", "html"):
        assert " ".join(render(edition, form).split()).count("(citation traduite)") == 2


def test_a_quotation_that_was_left_as_it_was_is_not_called_a_translation():
    kept = "“We will not go back without an offer”, a déclaré la dirigeante du syndicat, Ada Voss."
    said = translated(EDITION, FRENCH | {SAID: kept})[0].stories[0].sentences[1]
    assert (said.text, said.translated_quotation) == (kept, False)


def test_a_translation_cannot_make_a_quotation():
    edition, _ = translated(EDITION, FRENCH | {LEAD: FRENCH[LEAD].replace("un conflit", "« un conflit »")})
    assert (edition.stories[0].sentences[0].text, edition.status) == (LEAD, "partial")


def test_the_opening_the_briefs_and_listed_headlines_share_one_call():
    threat, market = "The union threatens a strike at the port", "The city opens a new fish market"
    french = "Le maire de la ville demande aux deux parties de reprendre les négociations"
    report = replace(SOURCE, url="https://post.example/threat", title=threat)
    story = replace(
        STORY,
        sentences=STORY.sentences[:1],
        follows=Earlier("0", NOW, threat),
        background=(report,),
        other_headlines=(report,),
    )
    edition, calls = translated(
        replace(
            EDITION,
            stories=(story,),
            opening=(cited(SAID),),
            briefs=(Story("The ships are waiting", (cited(SHIPS),)),),
            also=(AlsoSeen(SOURCE, market), AlsoSeen(SOURCE, french)),
        )
    )
    assert (len(calls), edition.status) == (2, "complete")
    assert french not in calls[0] + calls[1]
    page = render(edition, "markdown").partition("## Sources")[0].replace("\\", "")
    assert all(FRENCH[text] in page and text not in page for text in (SAID, SHIPS, threat, market))


def test_a_correction_reads_in_translation_and_remembers_the_sources_words():
    edition, _ = translated(replace(EDITION, stories=(replace(STORY, correction=Correction((WAS,))),)))
    assert edition.stories[0].correction.was == (WAS,)
    assert FRENCH[WAS] in render(edition, "markdown").replace("\\", "")


def test_translating_back_restores_the_quotations():
    french, _ = translated(EDITION)
    same = {text: text for text in FRENCH} | {FRENCH["Dockers walk out"]: "Dockers walk out"}
    (story,) = translated(replace(french, language="en"), same)[0].stories
    assert [(one.text, one.translated_quotation) for one in story.sentences] == [
        (text, False) for text in (LEAD, SAID, SHIPS)
    ]


@pytest.mark.parametrize("form", ["markdown", "text"])
def test_check_takes_a_translated_quotation_for_no_misquotation_and_still_finds_a_wrong_figure(form):
    page, pages = render(translated(EDITION)[0], form), [Article(SOURCE, "\n".join([LEAD, SAID, SHIPS]))]
    checked = check_draft(page, pages, by_rules())
    assert [(one.text, one.reason) for one in checked.sentences if one.verdict == "unsupported"] == []
    assert any("Nous ne reviendrons" in one.text for one in checked.sentences)
    assert not any("traduite" in one.text for one in checked.sentences)
    assert not check_draft(page.replace("Environ 300", "Environ 900"), pages, by_rules()).passed


def test_the_mark_does_not_excuse_a_misquotation_in_the_sources_language():
    false = replace(cited(SAID), text=SAID.replace("an offer", "a fight"), translated_quotation=True)
    edition = replace(EDITION, language="en", stories=(replace(STORY, sentences=(cited(LEAD), false)),))
    pages = [Article(SOURCE, "\n".join([LEAD, SAID, SHIPS]))]
    assert "(translated quotation)" in render(edition, "markdown")
    (wrong,) = (
        one
        for one in check_draft(render(edition, "markdown"), pages, by_rules()).sentences
        if one.verdict == "unsupported"
    )
    assert "without a fight" in wrong.reason
