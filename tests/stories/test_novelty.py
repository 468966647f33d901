from dataclasses import replace
from datetime import timedelta

import pytest

from newsroom.records import Dossier, Earlier, Focus, Story
from newsroom.stories.dossiers import assemble
from newsroom.stories.novelty import remember, unseen
from tests.samples import clippings as c
from tests.samples.clippings import NOW, WEEK, clip

YESTERDAY = Earlier("first", NOW - timedelta(hours=20), "As it was told")


def told(*articles, ran=True, earlier=YESTERDAY):
    return remember(Dossier(articles), Story("Told", ()) if ran else None, earlier)


def news(articles, *memory):
    return unseen(assemble(articles, Focus(), WEEK), memory)


def runnable(dossier):
    lines = (line for article in dossier.articles for line in article.text.splitlines())
    return [line for line in lines if line not in dossier.known]


def test_a_run_repeated_at_once_yields_nothing():
    articles = [clip(c.STRIKE), clip(c.STRIKE_RETOLD, "post"), clip(c.FERRY), clip(c.BAKERY)]
    first, *rest = assemble(articles, Focus(), WEEK)
    memory = [told(*first.articles), *(told(*dossier.articles, ran=False) for dossier in rest)]
    assert news(articles, *memory) == []


@pytest.mark.parametrize(
    "copy",
    [
        c.STRIKE,
        c.STRIKE.replace("About 300", "AVERLY (AP) — About 300").replace("Dockers strike", "Report: strike"),
        c.STRIKE_RETOLD,
        c.STRIKE_COLOUR,
        c.STRIKE_ENDS.replace("Port Averly strike ends as dockers accept", "Opinion: dockers must accept a"),
    ],
    ids=["same text", "reprint", "retelling", "colour", "commentary"],
)
def test_another_outlets_version_is_not_news(copy):
    assert news([clip(copy, "post")], told(clip(c.STRIKE, hours=22))) == []


def test_a_development_runs_as_an_update_without_the_old_facts_or_pages():
    old, new = clip(c.STRIKE, hours=22), clip(c.STRIKE_ENDS, "post")
    [update] = news([old, new], told(old))
    assert update.follows == YESTERDAY
    assert update.articles == (new,)
    assert update.outlets == 1
    assert [line[:18] for line in runnable(update)] == ["Dockers at Port Av", "Marta Quill of the"]


@pytest.mark.parametrize("site", ["herald", "post"], ids=["same address", "other address"])
@pytest.mark.parametrize(("old", "new"), [("killing 12 people", "killing 41 people"), ("41 pass", "44 pass")])
def test_one_changed_figure_is_a_development(site, old, new):
    before = clip(c.FERRY, hours=22)
    [update] = news([clip(c.FERRY.replace(old, new), site)], told(before))
    assert update.follows == YESTERDAY
    [line] = runnable(update)
    assert new in line


def test_a_new_toll_in_other_words_is_a_development_once():
    toll = clip(
        """Skerrow ferry death toll rises to 19
        The death toll from the sinking of the Northern Tern off Skerrow has risen to 19, the coastguard said.
        The ferry went down in a storm on Monday.""",
        "post",
    )
    first = told(clip(c.FERRY, hours=22))
    [update] = news([toll], first)
    assert (update.follows, len(runnable(update))) == (YESTERDAY, 1)
    second = told(toll, earlier=Earlier("second", NOW, "Toll"))
    again = """Nineteen dead in Skerrow ferry disaster
        The coastguard said 19 people died when the Northern Tern ferry sank off Skerrow in Monday's storm."""
    assert news([clip(again, "courier")], first, second) == []
    [third] = news([clip(again.replace("19", "23").replace("Nineteen", "23"), "courier")], first, second)
    assert third.follows.edition == "second"


def test_an_outcome_that_was_only_foreseen_is_a_development():
    preview = """Averly council votes tonight on harbour levy
        The harbour levy would double if the Averly council finally approves it, Mayor Dunn said."""
    outcome = """Averly council approves harbour levy
        The Averly council approved the harbour levy, which will double, Mayor Dunn said."""
    [update] = news([clip(outcome, "post")], told(clip(preview, hours=22)))
    assert (update.follows, len(runnable(update))) == (YESTERDAY, 1)


def test_a_rounded_figure_is_not_a_changed_one():
    exact = clip(c.STRIKE.replace("About 300", "In all, 297"), hours=22)
    assert news([clip(c.STRIKE_RETOLD.replace("some 300", "nearly 300"), "post")], told(exact)) == []


def test_an_old_page_with_an_old_figure_is_not_a_development():
    early = clip(c.FERRY.replace("12", "5"), "post", hours=80)
    assert news([early], told(clip(c.FERRY, hours=22))) == []


def test_a_corrected_spelling_is_not_a_development():
    edited = clip(c.FERRY.replace("searched the sound", "combed the sound"))
    assert news([edited], told(clip(c.FERRY, hours=22))) == []


@pytest.mark.parametrize("copy", [c.PORT_FIRE, c.PORT_CHIEF, c.FERRY])
def test_a_new_event_on_the_same_topic_is_a_new_story(copy):
    [story] = news([clip(copy)], told(clip(c.STRIKE, hours=22), clip(c.STRIKE_RETOLD, "post", hours=22)))
    assert (story.follows, story.known) == (None, ())


def test_the_next_event_of_a_series_is_not_suppressed():
    launch = """Astrolift launches {0} relay satellites from {1}
        Astrolift launched {0} relay satellites on a Heron rocket from {1} on {2}, the company said.
        The booster landed on a barge {3} minutes later."""
    first = clip(launch.format(22, "Cape Lorne", "Monday", "eight"), hours=70)
    assert news([clip(launch.format(24, "Vantry Sands", "Thursday", "nine"))], told(first))


def test_a_like_event_elsewhere_is_no_update():
    fine = """Court fines {0} over {1} spill
        A court fined {0} ${2} million on Monday for a chemical spill in the river at {1}.
        The judge said that {3} fish had died near {1} after the leak."""
    first = clip(fine.format("Tarn Dyes", "Averly", 41, 520), hours=26)
    [story] = news([clip(fine.format("Quillon Paints", "Elmsworth", 17, 340))], told(first))
    assert story.follows is None


def test_a_story_passed_over_returns_only_with_fresh_coverage():
    old = clip(c.STRIKE, hours=22)
    memory = told(old, ran=False)
    assert news([old], memory) == []
    assert news([old, clip(c.STRIKE, "post")], memory) == []
    [story] = news([old, clip(c.STRIKE_RETOLD, "post")], memory)
    assert (len(story.articles), story.follows) == (2, None)


def test_a_tracking_parameter_does_not_make_a_page_new():
    old = clip(c.STRIKE, hours=22)
    tracked = replace(old, source=replace(old.source, url=old.source.url + "?utm_source=feed"))
    assert news([tracked], told(old)) == []


def test_languages_without_spaces():
    memory = told(clip(c.QUAKE_JA, hours=22))
    assert news([clip(c.QUAKE_JA_RETOLD, "post")], memory) == []
    assert news([clip(c.BUDGET_JA)], memory)[0].follows is None
    assert news([clip(c.QUAKE_JA.replace("20棟", "35棟"))], memory)[0].follows == YESTERDAY


def test_what_is_remembered_does_not_grow_with_the_articles():
    sentences = "\n".join(f"Crane {{0}}-{n} stood idle all day." for n in range(200))
    memory = told(*(clip("Cranes idle\n" + sentences.format(n), f"site{n}") for n in range(60)))
    assert len(memory.urls) == 60
    assert len(memory.facts) < 100


def test_an_update_keeps_the_sentence_that_tells_its_headline_though_its_words_are_familiar():
    rally = """Reyes rallies in Averly before the primary
    Ida Reyes rallied voters in Averly on Monday, the day before its primary, seeking to beat Tom Kerr.
    If Reyes won the Averly primary on Tuesday, it would be a step toward the nomination.
    Kerr won in Dunmoor last month."""
    result = """Reyes wins Averly primary
    Tom Kerr said on Wednesday that he would stay in the race against Ida Reyes for the nomination.
    Reyes won the Averly primary on Tuesday, a step toward the nomination."""
    [update] = news([clip(result, "post")], told(clip(rally, hours=22)))
    assert update.follows == YESTERDAY
    assert any("Reyes won" in line for line in runnable(update))
