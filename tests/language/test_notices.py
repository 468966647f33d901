import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.language.edits import changes_a_fact, later_version
from newsroom.language.notices import notice_in

TITLE = "Tern to open a factory"


@pytest.mark.parametrize(
    "form",
    [
        "CORRECTION: {}",
        "CORRECTED-{}",
        "Re: Correction – {}",
        "[Correction] {}",
        "{} (corrected)",
        "CORRECTING and REPLACING {}",
        "/C O R R E C T I O N -- {}/",
        "Korrektur: {}",
        "【訂正】{}",
    ],
)
def test_a_label_is_found_and_taken_off(form):
    notice = notice_in(form.format(TITLE), "")
    assert (notice.title, notice.labelled, notice.withdraws) == (TITLE, True, False)


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Correction officers strike in Albany", "Corrections staff walked out on Monday."),
        ("Stocks enter a correction", "The index fell 10 percent, a correction."),
        ("Paper retracts study", "“This article has been retracted,” the journal wrote on Monday."),
        ("Bill withdrawn after protests", "The bill has been withdrawn, the minister said."),
    ],
)
def test_news_of_a_correction_is_no_notice(title, text):
    assert notice_in(title, text) is None


def test_a_correction_that_asks_to_ignore_its_original_still_stands():
    text = "Please disregard our earlier email.\n" + "Tern will hire 40 workers at its new factory. " * 3
    assert not notice_in(f"CORRECTION: {TITLE}", text).withdraws


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("Lee sued Moss over the site.", "Moss sued Lee over the site.", True),
        ("Lee and Moss met at the site.", "Moss and Lee met at the site.", False),
        ("The sale was legal, the judge said.", "The sale was illegal, the judge said.", True),
        ("The sale was legal, the judge said.", "The judge said that the sale was legal.", False),
    ],
)
def test_a_changed_fact_is_told_from_a_recast_sentence(old, new, changed):
    assert changes_a_fact(old, new) == changed


@given(st.text(max_size=200), st.text(max_size=200))
def test_any_text_is_read_and_never_corrects_itself(title, text):
    notice = notice_in(title, text)
    assert notice is None or all(note in text for note in notice.notes)
    assert not changes_a_fact(text, text)
    assert later_version(text, [text]) in (text, None)
