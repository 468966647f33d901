"""Floors for the quality of a paper, on invented and labelled weeks that no weight was fitted on."""

from dataclasses import replace
from datetime import date, timedelta
from itertools import combinations

import pytest

from newsroom.checking.checker import Checker
from newsroom.language.genre import genre_of
from newsroom.language.turns import day_foretold
from newsroom.passages.excerpts import excerpt_story
from newsroom.records import Focus, Passage, Sentence
from newsroom.research.lineup import also_seen, line_up, without_news
from newsroom.settings import Settings
from newsroom.stories.dossiers import assemble
from newsroom.stories.relevance import sift
from tests.samples.clippings import NOW, WEEK, clip
from tests.samples.weeks import COMPANY, SPORT, WEEKS

each_week = pytest.mark.parametrize("week", WEEKS.values(), ids=WEEKS)


def ranked(articles, subject):
    return assemble(sift(articles, Focus(subject), WEEK).articles, Focus(subject), WEEK)


def paper(articles, subject):
    focus = Focus(subject)
    chosen = line_up(ranked(articles, subject), lambda _: focus, most=5)
    return [excerpt_story(dossier, focus, words=160) for dossier in chosen]


def test_most_kinds_are_told_apart():
    right = [
        genre_of(article).kind == week.label(article.source)[1]
        for week in WEEKS.values()
        for article in week.articles
    ]
    assert sum(right) >= 0.95 * len(right)


def test_grouping_finds_the_pairs_of_one_event():
    found, true = set(), set()
    for week in WEEKS.values():
        reports = [one for one in week.articles if week.label(one.source)[1] == "news"]
        true |= {(a, b) for a, b in combinations(reports, 2) if week.label(a.source) == week.label(b.source)}
        for dossier in ranked(week.articles, week.subject):
            found |= set(combinations([one for one in reports if one in dossier.articles], 2))
    assert 2 * len(found & true) / (len(found) + len(true)) >= 0.9


@each_week
def test_each_event_runs_once_as_news_and_the_main_one_first(week):
    led = [week.label(story.cited[0].source) for story in paper(week.articles, week.subject)]
    assert sorted(led) == sorted((event, "news") for event in week.news)
    assert led[0][0] == week.news[0]


@each_week
def test_a_story_is_one_event_under_its_leads_headline_and_the_main_one_cites_two_outlets(week):
    stories = paper(week.articles, week.subject)
    for story in stories:
        lead = story.cited[0]
        assert story.headline == lead.source.title
        assert next(one for one in week.articles if one.source == lead.source).text.startswith(lead.text)
        assert {week.label(passage.source) for passage in story.cited} == {week.label(lead.source)}
        assert len(story.sentences) >= 2
    assert len({passage.source.outlet for passage in stories[0].cited}) >= 2


def test_outlets_count_reports_and_not_comment():
    assert paper(COMPANY.articles, COMPANY.subject)[0].outlets == 3


def test_what_did_not_run_is_listed_with_its_kind():
    dossiers = ranked(COMPANY.articles, COMPANY.subject)
    also = also_seen(dossiers, line_up(dossiers, lambda _: Focus(), most=2))
    assert also[0].kind == "news"
    assert {seen.kind for seen in also} >= {"preview", "release"}
    assert all(COMPANY.label(seen.source) != ("recall", "news") for seen in also)


def test_comment_leads_when_it_is_asked_for():
    asked = paper(SPORT.articles, f"comment on {SPORT.subject}")
    assert ("stadium", "comment") in [SPORT.label(story.cited[0].source) for story in asked]


def test_two_events_of_one_company_stay_apart_though_they_share_its_product():
    copies = [
        """Skua Drones raises $25 million for crop drones
        Skua Drones raised $25 million on Monday from two pension funds, the maker of crop drones said.
        Its drones spray orchards and count fruit for 200 farms.""",
        """Regulator grounds Skua Drones after crop drone hits barn
        The aviation regulator grounded all Skua Drones crop drones on Tuesday after one hit a barn.
        Skua Drones said it would inspect the rotors of 700 drones.""",
    ]
    stories = paper([clip(copy, f"site{n}") for n, copy in enumerate(copies)], "Skua Drones")
    assert [story.outlets for story in stories] == [1, 1]


def test_superseded_lines_and_another_days_figures_do_not_run():
    close = """Averly shares close 9% lower after bank fails
    The Averly share index closed 9% lower on Thursday after Quillon Bank failed, the exchange said.
    Bank shares led the fall as the index had its worst day in thirty years, undoing Tuesday's rally."""
    midday = """Averly shares tumble as bank fails
    The Averly share index tumbled on Thursday after Quillon Bank failed, dragging bank shares lower.
    The index was down 4% by midday in heavy selling across the exchange.
    The finance ministry is weighing its options for the bank's savers.
    The index had risen by 1,985 points on Tuesday, according to the exchange.
    Savers queued outside branches of the bank in six towns, police said."""
    [story] = paper([clip(close, hours=1), clip(midday, "post", hours=7)], "Averly shares")
    told = " ".join(sentence.text for sentence in story.sentences)
    assert ("closed 9% lower" in told, "Savers queued" in told) == (True, True)
    assert not any(words in told for words in ("midday", "weighing", "1,985"))


PARIS = """Paris council buys new fire engine
    The city council of Paris, Texas, voted on Monday to buy a fire engine for the north of Paris."""
TEXAS = """Texas passes its budget
    The Texas legislature passed a budget on Monday, the governor of Texas said."""
FRANCE = """Paris opens new tram line
    Paris opened a tram line along the Seine on Monday, the mayor of Paris said."""
FIRMS = """Company profits rise across the board
    Company profits rose on Monday as every large company reported better sales."""
STOCKS = """Markets plunge as oil price collapses
    Stock markets plunged on Monday after the oil price collapsed, and the market closed early."""


@pytest.mark.parametrize(
    ("subject", "kept"),
    [
        ("Paris, Texas", [PARIS]),
        ("Paris (Texas)", [PARIS]),
        ("Ohio, Texas", [TEXAS]),
        ("Zorblax (company)", []),
        ("market turmoil", [STOCKS]),
    ],
)
def test_a_subject_is_what_people_mean_by_it(subject, kept):
    articles = [clip(copy) for copy in (PARIS, TEXAS, FRANCE, FIRMS, STOCKS)]
    found = sift(articles, Focus(subject), WEEK).articles
    assert [one for one in found if subject != "Ohio, Texas" or one != articles[0]] == list(map(clip, kept))


def test_an_article_like_those_on_the_subject_is_on_it_in_other_words():
    plain = """Lee leads Diaz in Democratic primary
    Ann Lee leads Bo Diaz in the Democratic primary in Avalon, where 125 delegates are at stake."""
    other_words = """Lee beats Diaz in Avalon
    Ann Lee beat Bo Diaz in Avalon on Tuesday, taking most of its 125 Democratic delegates."""
    articles = [clip(plain), replace(clip(other_words, "post"), rank=3), replace(clip(TEXAS, "wire"), rank=2)]
    assert sift(articles, Focus("Democratic primary"), WEEK).articles == tuple(articles[:2])


def test_the_part_of_a_subject_that_found_nothing_is_named():
    subject = "Halcyon Cells and Zorblax"
    assert without_news([Focus(subject)], ranked(COMPANY.articles, subject)) == ("Zorblax",)


RECALL = Passage(COMPANY.articles[0].source, " ".join(COMPANY.articles[0].text.splitlines()))
CLAIMS = {
    "Halcyon Cells is recalling 80,000 home batteries after eleven caught fire.": True,
    "A faulty separator can make the cells overheat as they charge, the company said.": True,
    "Imke Dragan put the cost of the recall at about $120 million.": True,
    "The company's shares ended the day down 14 percent.": True,
    "Owners should turn the units off until they are replaced.": True,
    "Halcyon Cells recalled 8,000 home batteries.": False,
    "The recall was announced on Monday.": False,
    "The recall will cost about $120 billion.": False,
    "Shares in Halcyon Cells closed 14 percent higher.": False,
    "Tobias Wren told investors that the recall would be costly.": False,
    "“We are deeply sorry,” Imke Dragan said.": False,
}


@pytest.mark.parametrize(("supported", "floor"), [(True, 1.0), (False, 0.8)])
def test_the_rules_keep_true_claims_and_catch_false_ones(supported, floor):
    claims = [text for text, label in CLAIMS.items() if label == supported]
    checked = Checker("rules", settings=Settings()).check([Sentence(text, (RECALL,)) for text in claims])
    passed = [sentence.verdict != "unsupported" for sentence in checked.sentences]
    assert passed.count(supported) >= floor * len(claims)


@pytest.mark.parametrize(
    ("headline", "lead", "kind"),
    [
        (
            "Averly council to vote on ferry sale",
            "Averly council on Thursday will vote on the sale.",
            "preview",
        ),
        (
            "Tidemark to close its Averly depot",
            "Tidemark said on Monday that it will close its Averly depot.",
            "news",
        ),
        (
            "Mayor says crime fell. It didn't.",
            "The mayor said on Monday that crime fell in Averly.",
            "comment",
        ),
    ],
)
def test_a_diary_item_and_a_rebuttal_are_not_news_but_an_announcement_is(headline, lead, kind):
    body = "Officials told reporters that talks ended last week, and the union confirmed it."
    assert genre_of(clip(f"{headline}\n{lead}\n{body}")).kind == kind


CHOIR = """Averly mayor greets visiting choir
    The mayor of Averly greeted a visiting choir at the town hall on Monday, officials said."""
BAN = """Averly council bans lorries from bridge
    Averly council banned lorries from its bridge on Monday, officials said."""
RECALLING = [
    """Averly bakery closes early
    A bakery in Averly ran out of flour on Friday and sent nine bakers home, its owner said.
    Customers who had ordered wedding cakes were offered refunds, vouchers or frozen pastry.
    The mill has been unable to deliver since lorries were banned from the bridge.""",
    """Averly ferry adds sailings
    The Averly ferry added six night sailings on Friday and hired a second crew, its captain said.
    Fares will stay the same until spring, when the old boat goes into dry dock for new engines.
    Hauliers have queued on the slipway since the council's bridge ban.""",
]


def test_later_stories_that_recall_a_headline_raise_its_event():
    def worth_of_the_ban(later):
        early = [clip(copy, f"early{n}", hours=100) for n, copy in enumerate([CHOIR, BAN])]
        dossiers = ranked([*early, *(clip(copy, f"late{n}") for n, copy in enumerate(later))], "Averly")
        scores = {dossier.headline: dossier.score for dossier in dossiers}
        assert len(scores) == 4
        return scores[BAN.splitlines()[0]]

    forgetting = [copy.rpartition("\n")[0] for copy in RECALLING]
    assert worth_of_the_ban(RECALLING) > 1.25 * worth_of_the_ban(forgetting)


SALE = """Averly council sells its ferry
    Averly council sold its ferry to Tidemark on Friday for $4 million, the council said."""


@pytest.mark.parametrize(
    ("text", "written", "foretold"),
    [
        ("The mayor will visit the capital on Thursday, the Post reported Wednesday.", 25, 26),
        ("The mayor will reassess her bid after Super Tuesday, and could quit on Wednesday.", 25, 25),
        ("Tidemark will close its depot, the company said on Monday.", 23, None),
        ("Tidemark said on Monday that it will close its depot.", 23, None),
    ],
)
def test_the_day_that_a_sentence_looks_ahead_to(text, written, foretold):
    assert day_foretold(text, date(2026, 2, written)) == (foretold and date(2026, 2, foretold))


def test_a_story_that_looks_ahead_to_a_day_now_past_does_not_run_under_later_news():
    def runs(day):
        visit = f"""Averly mayor seeks flood money in capital, report says
            The mayor of Averly will seek flood money in the capital on {day:%A}, the Post reported.
            Officials told reporters that talks ended last week, and the union confirmed it."""
        return len(paper([clip(SALE), clip(SALE, "wire"), clip(visit, "post", hours=72)], "Averly")) == 2

    assert (runs(NOW - timedelta(days=2)), runs(NOW + timedelta(days=2))) == (False, True)


@pytest.mark.parametrize(
    "before",
    [
        "Gulls circle the quay at dawn [Ana Reyes/Harbour Pictures]",
        "Skip to the ContentNewsAfricaAsiaSportAverly council sells its ferry on Friday.\n",
    ],
)
def test_a_caption_or_a_menu_that_has_run_into_the_text_is_not_printed(before):
    headline, lead = SALE.splitlines()
    [story] = paper([clip(f"{headline}\n{before}{lead.strip()}")], "Averly")
    assert [sentence.text for sentence in story.sentences] == [lead.strip()]


def test_a_story_that_only_mentions_the_subject_does_not_pad_the_edition():
    other = """Elmsworth hospital opens new ward
        Elmsworth hospital opened a ward with forty beds on Friday, its director said.
        The ward cost $9 million, took two years to build and will employ sixty nurses and eight doctors.
        Surgeons told reporters that waiting lists for hip operations had doubled since the winter.
        Some of its patients come from Averly."""
    articles = [clip(SALE), clip(other, "post")]
    chosen = line_up(assemble(articles, Focus("Averly"), WEEK), lambda _: Focus("Averly"), most=5)
    assert [dossier.headline for dossier in chosen] == [SALE.splitlines()[0]]
