from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.gather.outlets import page_key
from newsroom.records import Focus
from newsroom.stories.dossiers import assemble
from tests.samples import clippings as c
from tests.samples.clippings import WEEK, clip

PORT = [
    clip(c.STRIKE),
    clip(c.STRIKE_RETOLD, "post"),
    clip(c.STRIKE_COLOUR, "courier"),
    clip(c.PORT_FIRE),
    clip(c.PORT_FIRE_RETOLD, "post"),
    clip(c.PORT_CHIEF, "courier"),
]


def stories(*articles, subject=""):
    return assemble(articles, Focus(subject), WEEK)


def events(articles):
    return {frozenset(dossier.articles) for dossier in stories(*articles)}


@given(st.permutations(PORT))
def test_one_topic_is_grouped_by_event_in_any_order(articles):
    assert events(articles) == {frozenset(PORT[:3]), frozenset(PORT[3:5]), frozenset(PORT[5:])}


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        (c.STRIKE, c.STRIKE_RETOLD, 1),
        (c.PORT_FIRE, c.PORT_FIRE_RETOLD, 1),
        (c.STRIKE, c.PORT_FIRE, 2),
        (c.PORT_FIRE, c.PORT_CHIEF, 2),
        (c.FERRY, c.BAKERY, 2),
        (c.QUAKE_JA, c.QUAKE_JA_RETOLD, 1),
        (c.QUAKE_JA, c.BUDGET_JA, 2),
    ],
    ids=lambda value: str(value)[:20],
)
def test_two_articles_alone(one, other, count):
    assert len(stories(clip(one), clip(other, "post"))) == count


def test_a_topics_main_event_stays_one_story():
    leads = [
        "Tidemark's cranes were silent as dockers struck over pay, the union said.",
        "A pay strike by dockers has closed the container terminal, according to Tidemark.",
        "The union called its dockers out on strike after pay talks with Tidemark failed.",
        "Shippers diverted containers as the dockers' strike over pay began, the union said.",
    ]
    more = [clip(f"Port Averly dockers on strike\n{lead}", f"site{n}") for n, lead in enumerate(leads)]
    assert [len(dossier.articles) for dossier in stories(*PORT, *more)] == [7, 2, 1]


def test_more_independent_outlets_rank_higher():
    assert [dossier.outlets for dossier in stories(*PORT)] == [3, 2, 1]


def test_two_articles_of_one_outlet_are_one_outlet():
    sister = clip(c.STRIKE_RETOLD, url="https://business.herald.example/b", outlet="Herald Business")
    [story] = stories(clip(c.STRIKE), sister)
    assert (len(story.articles), story.outlets) == (2, 1)


def test_files_count_by_the_outlet_that_they_name():
    def file(copy, name, outlet):
        return clip(copy, url=f"file:///cuttings/{name}.html", outlet=outlet, hours=None, named=True)

    assert stories(file(c.STRIKE, "a", "Herald"), file(c.STRIKE_RETOLD, "b", "Post"))[0].outlets == 2
    assert stories(file(c.STRIKE, "a", ""), file(c.STRIKE_RETOLD, "b", ""))[0].outlets == 1


def test_a_shortened_reprint_under_another_headline_is_one_source():
    original = clip(c.STRIKE, hours=5)
    copy = clip("\n".join(["Port shut by walkout", *c.STRIKE.splitlines()[1:4]]), "post")
    [story] = stories(copy, original)
    assert (story.articles, story.outlets) == ((original,), 1)
    assert [(a.source.url, a.source.credit) for a in story.reprints] == [(copy.source.url, "Herald")]


@pytest.mark.parametrize(
    ("copy", "fields", "credit"),
    [
        (c.STRIKE.replace("About", "AVERLY (AP) — About"), {}, "Associated Press"),
        (c.STRIKE.replace("About", "AVERLY, May 12 (Reuters) - About"), {}, "Reuters"),
        (c.STRIKE, {"byline": "By Jo Marsh, The Associated Press"}, "Associated Press"),
        (c.STRIKE, {"canonical": "https://www.gazette.example/port"}, "gazette.example"),
        (c.STRIKE + "\nA docker told Reuters that morale was high.", {}, ""),
        (c.STRIKE, {"byline": "Jo Knapp"}, ""),
    ],
    ids=["AP", "Reuters", "byline", "canonical", "only quoted", "own byline"],
)
def test_agency_copy_is_credited(copy, fields, credit):
    assert stories(clip(copy, **fields))[0].articles[0].source.credit == credit


def test_the_agencys_own_page_is_the_original_and_its_two_stories_are_one_voice():
    wire = c.STRIKE.replace("About", "AVERLY (AP) — About")
    own = clip(wire, url="https://apnews.com/article/1", outlet="AP News")
    second = clip(c.STRIKE_RETOLD, "post", byline="Associated Press")
    [story] = stories(clip(wire + "\nMore follows.", hours=9), own, second)
    assert own in story.articles
    assert story.outlets == 1


def test_a_copy_with_a_revised_figure_is_kept_as_evidence():
    [story] = stories(clip(c.FERRY, hours=9), clip(c.FERRY.replace("12", "19"), "post"))
    assert [article.source.outlet for article in story.articles] == ["Post", "Herald"]


@pytest.mark.parametrize(
    "address",
    [
        "http://www.herald.example/news/port/?utm_source=x&fbclid=1#top",
        "https://amp.herald.example/news/port/amp",
        "https://herald.example/amp/news/port?outputType=amp",
        "https://herald-example.cdn.ampproject.org/c/s/herald.example/news/port.amp",
    ],
)
def test_another_address_makes_no_second_article(address):
    plain = clip(c.STRIKE, url="https://herald.example/news/port")
    assert page_key(address) == page_key(plain.source.url)
    [story] = stories(clip(c.STRIKE, url=address), plain)
    assert (story.articles, story.reprints) == ((plain,), ())


def test_a_canonical_link_makes_no_second_article():
    plain = clip(c.STRIKE)
    [story] = stories(plain, clip(c.STRIKE, url="https://herald.example/?p=7", canonical=plain.source.url))
    assert (len(story.articles), story.reprints) == (1, ())


def test_different_pages_survive_a_shared_canonical_link_or_path():
    front = "https://herald.example/news"
    one, other = clip(c.FERRY, url=f"{front}?id=1"), clip(c.BAKERY, url=f"{front}?id=2")
    assert len(stories(replace(one, canonical=front), replace(other, canonical=front))) == 2


def test_an_undated_page_never_leads_unless_it_was_named():
    undated, dated = clip(c.STRIKE, hours=None), clip(c.STRIKE_RETOLD, "post", hours=100)
    assert stories(undated) == []
    assert stories(undated, dated)[0].articles == (dated, undated)
    assert len(stories(replace(undated, named=True))) == 1


@pytest.mark.parametrize("label", ["Opinion:", "Live updates:", "What to know:"])
def test_straight_news_leads_a_story_and_outranks_the_rest(label):
    assert stories(clip(f"{label} {c.STRIKE}", hours=1), clip(c.STRIKE_RETOLD, "post", hours=9))[
        0
    ].headline.startswith("Walkout")
    assert stories(clip(f"{label} {c.STRIKE}"), clip(c.BAKERY, "post"))[0].headline.startswith("Village")


def test_fresher_and_more_relevant_stories_rank_higher():
    assert stories(clip(c.STRIKE, hours=120), clip(c.BAKERY, "post"))[0].headline.startswith("Village")
    assert stories(clip(c.FERRY), clip(c.STRIKE, "post"), subject="Averly")[0].headline.startswith("Dockers")


def test_one_outlet_does_not_fill_the_page():
    def score_of_the_bakery(site):
        ranked = stories(clip(c.FERRY), clip(c.STRIKE), clip(c.QUAKE_JA, "courier"), clip(c.BAKERY, site))
        return next(dossier.score for dossier in ranked if "bakery" in dossier.headline)

    assert score_of_the_bakery("post") > score_of_the_bakery("herald")


@given(st.lists(st.tuples(st.text(max_size=40), st.text(max_size=80), st.text(max_size=12)), max_size=10))
def test_any_text_and_address_can_be_assembled(pages):
    plain = clip(c.BAKERY)
    articles = [
        replace(
            plain, source=replace(plain.source, title=title, url=f"http://{url}"), text=text, canonical=url
        )
        for title, text, url in pages
    ]
    kept = [article for dossier in stories(*articles) for article in dossier.articles + dossier.reprints]
    assert bool(kept) == bool(articles)
    assert len(kept) == len({article.source.url for article in kept}) <= len(articles)


def test_background_that_repeats_another_headline_does_not_join_two_events_among_a_few():
    raised = """Tarn Cycles raises $12 million to build cargo bikes
    Tarn Cycles announced a $12 million investment led by Quay Capital on Thursday.
    Tarn Cycles has 40 customers in three countries."""
    lost = """Tarn Cycles loses its biggest customer
    Tarn Cycles lost its biggest customer, Parcel Post, on Thursday, in a deal worth $3 million a year.
    Parcel Post said that it would move its cargo to a rival's bikes by April."""
    assert len(stories(clip(raised, "wire"), clip(lost, "post"))) == 2
