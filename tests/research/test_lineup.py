from dataclasses import replace
from datetime import UTC, datetime, timedelta

from newsroom.checking.quantities import figure_fault
from newsroom.language.references import leans_back
from newsroom.passages.excerpts import excerpt_story
from newsroom.records import Article, Dossier, Focus, Published, Source, Window
from newsroom.research.lineup import in_brief, line_up
from newsroom.stories.dossiers import assemble

NOW = datetime(2026, 3, 6, tzinfo=UTC)


def article(title, text, days_old=0):
    return Article(
        Source(f"https://{len(title)}.example", title, title[:9], Published(NOW - timedelta(days_old))), text
    )


VERDICT = article(
    "Jury convicts ferry captain",
    "A jury convicted the ferry captain of negligence on Thursday, the court said.",
)
EVE = article(
    "Ferry jury set to retire", "The jury in the ferry trial will retire on Tuesday, the judge said.", 3
)
FARES = article("Island fares rise", "Fares to the island rose by a tenth on Wednesday, the operator said.")


def headlines(*articles):
    return [dossier.headline for dossier in line_up(ranked(*articles), lambda _: Focus(), most=5)]


def ranked(*articles):
    return assemble(articles, Focus(), Window(None, NOW))


def test_a_preview_gives_way_to_its_result_unless_the_user_named_it():
    assert set(headlines(VERDICT, EVE, FARES)) == {VERDICT.source.title, FARES.source.title}
    assert headlines(EVE) == []
    assert EVE.source.title in headlines(replace(EVE, named=True), FARES)


def test_a_doubtful_story_runs_only_at_the_top_or_if_the_user_named_it():
    def run(*dossiers):
        return len(line_up(dossiers, lambda _: Focus(), most=5))

    assert run(Dossier((VERDICT,)), Dossier((FARES,), doubt=0.8)) == 1
    assert run(Dossier((VERDICT,)), Dossier((replace(FARES, named=True),), doubt=0.8)) == 2
    assert run(Dossier((FARES,), doubt=0.8)) == 1


def test_two_dossiers_with_one_lead_run_once():
    again = article(
        "Ferry captain guilty", "The ferry captain was convicted of negligence by a jury on Thursday."
    )
    assert line_up([Dossier((VERDICT,)), Dossier((again,))], lambda _: Focus(), most=5) == [
        Dossier((VERDICT,))
    ]


def test_what_happened_leads_and_what_was_expected_does_not_run():
    story = excerpt_story(Dossier((VERDICT, EVE)), Focus(), words=100)
    assert (story.headline, [s.text for s in story.sentences]) == (VERDICT.source.title, [VERDICT.text])


def test_an_ordinary_first_word_is_nobody_for_a_pronoun_to_mean():
    assert leans_back("Like the others, he endorsed the plan.")
    assert not leans_back("Okafor said he endorsed the plan.")


def test_a_figure_in_a_series_keeps_its_year():
    series = ["There were 1,480 pairs in 2024 and 1,790 in 2025."]
    assert "another figure than 1,790" in figure_fault("There were 1,790 pairs in 2024.", series)
    assert not figure_fault("The count was 1,790 in 2025.", series)


def test_like_leads_about_different_places_stay_two_stories():
    text = "A fire destroyed a furniture warehouse in {} on Thursday night, the fire brigade said."
    fires = [article(f"Fire guts warehouse in {town}", text.format(town)) for town in ("Leeds", "Gdansk")]
    assert len(headlines(*fires)) == 2


def test_news_with_no_sentence_to_open_it_is_in_brief():
    untold = Dossier((article("Harbour master resigns", "He said so too."),))
    stories = [Dossier((VERDICT,)), untold, replace(untold, kind="comment"), Dossier((FARES,))]
    chosen = line_up(stories, lambda _: Focus(), most=1)
    assert in_brief(stories, chosen, lambda _: Focus()) == [untold]
