from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.records import Focus, Lead, Published, Window
from newsroom.stories.leads import best_leads, screen_leads
from newsroom.stories.relevance import sift
from tests.samples import clippings as c
from tests.samples.clippings import NOW, WEEK, ago, clip


def keeps(subject, copy, **focus):
    return bool(sift([clip(copy)], Focus(subject, **focus), WEEK).articles)


def chosen(leads, subject="", *, limit=10, ranked=True, **focus):
    leads = [replace(lead, rank=rank * ranked) for rank, lead in enumerate(leads, 1)]
    wanted = Focus(subject, **focus)
    return [lead.url for lead in best_leads(screen_leads(leads, wanted, WEEK)[0], wanted, WEEK, limit=limit)]


@pytest.mark.parametrize(
    ("subject", "copy"),
    [
        ("port averly", c.STRIKE),
        ("latest news on the dockers' strikes", c.STRIKE),
        ("Averly crisis", c.STRIKE),
        ("volcanoes, ferries", c.FERRY),
        ("volcanoes or ferries", c.FERRY),
        ("", c.BAKERY),
        ("Marta Quill", "Quill to step down\nUnion leader Marta Quill will leave in June, she said."),
        ("Astrolift's launches", "Astrolift lofts relay\nAstrolift launched a relay, its ninth launch."),
        ("stock market", "Shares slide\nStocks fell on Wall Street on Monday. Bank stocks led the way."),
        ("oil prices", "Oil slumps\nThe price of crude oil fell by a tenth."),
        ("Heron 737 Max", "Heron halts Max output\nHeron stopped building the 737 Max on Monday."),
        ("EU AI regulation", "AI Act passes\nThe European Union adopted rules on artificial intelligence."),
        ("Fed interest rates", "Federal Reserve cuts rates\nThe Federal Reserve cut its main rate."),
        ("HWU", "Harbour Workers Union votes\nThe Harbour Workers Union held a ballot."),
        ("US economy", "Economy shrinks\nThe economy shrank. " + "Shops shut. " * 20 + "U.S. sales fell."),
        ("2031 elections", "Election called\nThe election is set for June."),
        ("5g", "5G masts approved\nThe council approved 5G masts."),
        ("US tariffs", "U.S. raises tariffs\nThe U.S. doubled its tariffs on tin."),
        ("WHO", "W.H.O. issues advice\nThe WHO advised travellers to boil water."),
        ("Sao Tome", "São Tomé votes\nSÃO TOMÉ went to the polls."),
        ("Iran", "Iranian port reopens\nAn Iranian port reopened on Monday."),
        ("Climat", "Loi sur le climat\nLe Sénat a voté la loi sur le climat."),
        ("地震", c.QUAKE_JA),
        ("北浜市の地震", c.QUAKE_JA),
        ("震", c.QUAKE_JA),
        ("북해전자", "북해전자가 공장을 짓는다\n북해전자는 새 공장을 발표했다."),
    ],
    ids=lambda value: value[:24],
)
def test_keeps_what_an_editor_would(subject, copy):
    assert keeps(subject, copy)


@pytest.mark.parametrize(
    ("subject", "copy"),
    [
        ("zxqvbl", c.STRIKE),
        ("zxqvbl port", c.STRIKE),
        ("zxqvbl Port Averly strike", c.STRIKE),
        ("Anton Quill", "Quill to step down\nUnion leader Marta Quill will leave in June, Quill said."),
        ("oil prices", "Bread prices rise\nThe price of bread rose again. Prices may fall in June."),
        ("AI", "Aid said to arrive\nAir crews again said that aid had arrived."),
        ("US", "Tell us more\nThey told us that it was up to us."),
        ("WHO", "The man who ran\nA man who ran home met a woman who walked."),
        ("地震", c.BUDGET_JA),
    ],
    ids=lambda value: value[:24],
)
def test_drops_what_an_editor_would(subject, copy):
    assert not keeps(subject, copy)


def test_a_passing_mention_is_skipped_with_a_reason():
    article = clip(c.BAKERY + "\nFlour was short during the strike.")
    [skipped] = sift([article], Focus("strike"), WEEK).skipped
    assert (skipped.kind, skipped.reason) == ("off_topic", 'mentions "strike" only in passing')


def test_required_and_excluded_terms_match_whole_words_and_phrases():
    assert keeps("", c.STRIKE, require=("SHIP", "harbour workers"), exclude=("dock", "pay rise"))
    assert not keeps("", c.STRIKE, require=("ship", "planet"))
    assert not keeps("", c.STRIKE, exclude=(" Container ",))
    assert not keeps("", c.QUAKE_JA, exclude=("避難所",))


@pytest.mark.parametrize(
    ("outlet", "matches"),
    [
        ("the daily herald", True),
        ("Daily Herald", True),
        ("herald.example", True),
        ("https://www.Herald.example/", True),
        ("rald.example", False),
        ("herald.test", False),
        ("Daily", False),
    ],
)
def test_outlets_go_by_name_or_domain(outlet, matches):
    articles = [clip(c.STRIKE, url="https://news.herald.example/a", outlet="The Daily Herald")]
    assert bool(sift(articles, Focus(allow_outlets=(outlet,)), WEEK).articles) == matches
    assert bool(sift(articles, Focus(block_outlets=(outlet,)), WEEK).skipped) == matches


def test_a_bare_date_spans_its_day():
    article, day = clip(c.STRIKE), Window(NOW - timedelta(hours=24), NOW)
    midnight = datetime(2031, 5, 14, tzinfo=UTC)
    bare, exact = (
        replace(
            article,
            source=replace(
                article.source, url=f"https://a.example/{exact}", published=Published(midnight, exact)
            ),
        )
        for exact in (False, True)
    )
    gathered = sift([bare, exact], Focus(), day)
    assert gathered.articles == (bare,)
    assert [skipped.kind for skipped in gathered.skipped] == ["out_of_window"]


def test_named_articles_are_dropped_for_age_only_by_a_chosen_window():
    old = [clip(c.STRIKE, hours=9_000, named=True)]
    assert sift(old, Focus(), WEEK).articles
    assert sift(old, Focus(), replace(WEEK, chosen=True)).skipped[0].named


@pytest.mark.parametrize(
    ("subject", "count"),
    [
        ("Summarise these", 3),
        ("Morning briefing", 3),
        ("local news", 3),
        ("transport", 3),
        ("dockers", 1),
        ("helicopters", 1),
        ("ferry problems", 1),
        ("volcano", 0),
        ("zxqvbl ferry", 0),
    ],
)
def test_a_subject_picks_among_named_files_or_only_labels_them(subject, count):
    files = [clip(copy, named=True) for copy in (c.STRIKE, c.FERRY, c.BAKERY)]
    assert len(sift(files, Focus(subject), WEEK).articles) == count


def test_only_clearly_old_results_are_dropped_before_fetching():
    leads = [
        Lead(f"https://a.example/{hours}", "Strike", published=ago(hours), rank=1)
        for hours in (900, 190, None, 2)
    ]
    kept, [skipped] = screen_leads(leads, Focus("strike"), WEEK)
    assert best_leads(kept, Focus("strike"), WEEK, limit=10) == [leads[3], leads[2], leads[1]]
    assert (skipped.url, skipped.kind) == (leads[0].url, "out_of_window")


def test_duplicates_and_blocked_outlets_are_not_fetched():
    urls = ["https://a.example/x", "https://www.a.example/x?utm_medium=rss", "https://b.example/x"]
    assert chosen([Lead(url) for url in urls], block_outlets=("b.example",)) == urls[:1]


def test_a_lead_that_names_no_outlet_may_yet_be_from_an_allowed_one():
    leads = [Lead("https://tdh.example/x"), Lead("https://post.example/x", outlet="Post")]
    assert chosen(leads, allow_outlets=("The Daily Herald",)) == [leads[0].url]
    assert chosen(leads, allow_outlets=("herald.example",)) == []


def test_an_engines_match_is_trusted_but_a_feeds_entry_must_name_the_subject():
    other = Lead("https://a.example/1", "Bakery wins", "A village bakery took the national sourdough prize.")
    apt = Lead("https://a.example/2", "Dockers strike", "A strike by dockers shut the port on Monday.")
    assert chosen([other, apt], "strike") == [apt.url, other.url]
    assert chosen([other, apt], "strike", ranked=False) == [apt.url]


def test_leads_are_spread_across_outlets():
    busy = [Lead(f"https://busy.example/{n}", f"Item {n}", published=ago(1)) for n in range(50)]
    quiet = [Lead(f"https://quiet{n}.example/x", "Notice", published=ago(9)) for n in range(3)]
    assert {lead.url for lead in quiet} <= set(chosen(busy + quiet, limit=6, ranked=False))


def test_with_no_subject_what_several_feeds_carry_is_read_first():
    def entry(copy, site, hours):
        article = clip(copy, site)
        return Lead(article.source.url, article.source.title, article.text, published=ago(hours))

    shared = [entry(c.STRIKE, "a", 9), entry(c.STRIKE_RETOLD, "b", 9)]
    alone = [entry(c.BAKERY, "c", 1), entry(c.FERRY, "d", 1)]
    assert set(chosen(alone + shared, limit=2, ranked=False)) == {lead.url for lead in shared}


@given(st.text(max_size=30), st.text(max_size=10))
def test_every_article_is_kept_or_skipped_whatever_is_asked(subject, term):
    focus = Focus(subject, require=(term,), block_outlets=(term,))
    gathered = sift([clip(c.STRIKE), clip(c.QUAKE_JA)], focus, WEEK)
    assert len(gathered.articles) + len(gathered.skipped) == 2


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize(
    ("subject", "kept"),
    [
        ("dock strike and sourdough", [c.STRIKE, c.BAKERY]),
        ("ferries, sourdough and the warehouse fire", [c.PORT_FIRE, c.FERRY, c.BAKERY]),
        ("Port Averly and the dockers", [c.STRIKE]),
        ("Port Averly -dockers", [c.PORT_FIRE]),
        ('Port Averly -"grain warehouse"', [c.STRIKE]),
        ("Port-Averly", [c.STRIKE, c.PORT_FIRE]),
        ("-Averly", [c.BAKERY]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_and_joins_subjects_and_a_minus_excludes(subject, kept, named):
    articles = [clip(copy, named=named) for copy in (c.STRIKE, c.PORT_FIRE, c.FERRY, c.BAKERY)]
    gathered = sift(articles, Focus(subject), WEEK)
    assert gathered.articles == tuple(clip(copy, named=named) for copy in kept)


def test_a_lead_with_a_minus_word_is_not_fetched():
    leads = [Lead("https://a.example/1", "Averly ferry sinks"), Lead("https://a.example/2", "Averly votes")]
    assert chosen(leads, "Averly -ferries") == [leads[1].url]


def test_a_company_ending_is_optional_and_a_class_matches_its_members():
    recall = "Corvane recalls electric buses\nCorvane recalled 90 electric buses on Monday."
    assert keeps("Corvane Ltd.", recall)
    assert keeps("electric vehicles", recall)
    assert not keeps("Tessaly Ltd.", recall)
    assert not keeps("electric vehicles", recall.replace("electric", "diesel"))


@pytest.mark.parametrize(
    "teaser",
    ["Marta QuillMeasles closes schools Measles cases double MORE spoke.", "Related: Measles cases double"],
)
def test_links_to_other_articles_are_no_mention(teaser):
    assert not keeps("measles", "\n".join(["Union elects leader", *[teaser] * 4, c.STRIKE]))


def test_a_subject_missing_from_the_top_needs_more_mentions():
    assert not keeps("measles", c.STRIKE + "\nSome had measles." * 2)
    assert keeps("measles", c.STRIKE + "\nSome had measles." * 6)
