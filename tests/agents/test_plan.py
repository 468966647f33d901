"""A capable correspondent plans from every result, and the word rules plan when it cannot."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from tests import acting, harbour
from tests.agents.test_write import write
from tests.harbour import TOPIC, sentences
from tests.model_server import Calls
from tests.news_server import Reply

CHESS = """\
A team of sea pilots won the county chess league on Saturday, beating the schoolteachers.
Their captain sacrificed a rook in the deciding game, which lasted more than five hours.
The pilots said that they practise openings on pocket boards between one job and the next.
Next season's fixtures will be played in village halls, the library and at Kestrel Harbour."""
ENDED = """\
Dockers at Kestrel Harbour ended their strike on Friday after managers withdrew the night rota.
The union said that 280 of its members had voted for the deal, and that work would resume on Saturday.
The port authority expects the queue of ships outside the breakwater to clear within four days.
Union leader Maren Oakes called the outcome a victory for every family on the waterfront."""


def planning(*stories, briefs=(), also=()):
    """A reply in which words from their headlines stand for the results' numbers."""

    def reply(request):
        def numbered(given):
            if isinstance(given, list | tuple):
                return list(map(numbered, given))
            return next(number for number, title, _ in acting.results_in(request.prompt) if given in title)

        chosen = [{"lead": story} if isinstance(story, str) else story for story in stories]
        places = ("lead", "more", "earlier")
        plan = [{key: numbered(v) if key in places else v for key, v in story.items()} for story in chosen]
        return json.dumps({"stories": plan, "briefs": numbered(briefs), "also": numbered(also)})

    return reply


def publish_inquiry(news):
    return news.publish(
        "Regulator opens Kestrel Harbour crane inquiry", harbour.REGULATOR, outlet="Safety Post"
    )


def publish_end(news):
    just_now = datetime.now(UTC).replace(microsecond=0) - timedelta(minutes=1)
    return news.publish(
        "Kestrel Harbour dockers go back to work", ENDED, outlet="Quay News", published=just_now
    )


def leads(edition):
    titles = {source["id"]: source["title"] for source in edition["sources"]}
    return [titles[story["sentences"][0]["citations"][0]["source"]] for story in edition["stories"]]


def test_the_word_rules_hide_nothing_from_the_correspondent(cli, news, capable):
    harbour.publish_all(news)
    news.publish("Pilots win chess league", CHESS, outlet="Pilot")
    assert "Pilots win chess league" not in leads(write(cli, "--model", "builtin").json)
    capable.script("correspondent", planning("Pilots", "museum"))
    edition = write(cli).json
    listed = acting.results_in(capable.asked("correspondent")[0].prompt)
    assert {title for _, title, _ in listed} == {item.title for item in news.items}
    assert all(opening for _, _, opening in listed)
    assert leads(edition) == ["Pilots win chess league", "Kestrel Harbour museum reopens"]


def test_the_users_filters_still_bind(cli, news, capable):
    harbour.publish_all(news)
    capable.always("correspondent", '{"stories": [{"lead": 1}, {"lead": 2}, {"lead": 3}]}')
    assert "museum" not in write(cli, "--exclude", "harpoon").out


def test_earlier_steps_are_background_and_never_stories(cli, news, capable):
    harbour.publish_strike(news)
    publish_end(news)
    story = {"now": "The strike is over", "lead": "go back", "earlier": ["Dockers strike"]}
    capable.script("correspondent", planning(story))
    edition = write(cli).json
    (prompt,) = (request.prompt for request in capable.asked("editor"))
    assert leads(edition) == ["Kestrel Harbour dockers go back to work"]
    assert prompt.index("Headline: Kestrel Harbour dockers go") < prompt.index(
        f"Headline: {harbour.HEADLINE}"
    )
    assert "The strike is over" in prompt


def test_it_searches_twice_opens_a_result_and_keeps_what_it_had(cli, news, capable):
    harbour.publish_museum(news)

    def searching(publish, query):
        return lambda _: publish(news) and Calls(("search_news", {"query": query}))

    capable.script(
        "correspondent",
        searching(publish_inquiry, "regulator inquiry"),
        searching(publish_end, "dockers work"),
        Calls(("open_result", {"number": 3}), ("open_result", {"number": 9})),
        planning("go back", "Regulator", "museum"),
    )
    edition = write(cli).json
    last = capable.asked("correspondent")[-1].prompt
    assert [number for number, _, _ in acting.results_in(last)] == [1, 2, 3]
    assert ("a victory for every family" in last, "numbered from 1 to 3" in last) == (True, True)
    assert [title.split()[-1] for title in leads(edition)] == ["work", "inquiry", "reopens"]


@pytest.mark.parametrize("reply", ["All of them.", "{}", '{"stories": []}', '{"stories": [{"lead": 99}]}'])
def test_a_useless_reply_gets_the_word_rules_plan(cli, news, capable, reply):
    harbour.publish_all(news)
    capable.script("correspondent", reply)
    result = write(cli)
    assert (result.code, len(result.json["stories"])) == (0, 2)


def test_a_small_model_only_writes_and_checks(cli, news, model):
    harbour.publish_all(news)
    assert len(write(cli).json["stories"]) == 2
    assert {request.task for request in model.requests} == {"editor", "edition_ad", "fact_check"}


def test_a_brief_takes_the_place_of_a_story_that_cannot_be_read(cli, news, capable):
    *_, museum = harbour.publish_all(news)
    publish_inquiry(news)
    news.route(museum, Reply("No", 403))
    capable.script("correspondent", planning("museum", "Dockers strike", briefs=["Regulator"]))
    edition = write(cli).json
    assert [title.split()[0] for title in leads(edition)] == ["Dockers", "Regulator"]
    assert "museum" in json.dumps(edition["also"])


def test_one_report_leads_one_story(cli, news, capable):
    harbour.publish_all(news)
    capable.script("correspondent", planning("museum", "museum"))
    assert len(write(cli).json["stories"]) == 1


def test_the_page_has_an_opening_unequal_stories_and_briefs_all_checked(cli, news, capable):
    harbour.publish_all(news)
    publish_inquiry(news)
    strike = {"lead": "Dockers strike", "more": ["halts"], "size": 3}
    capable.script("correspondent", planning(strike, {"lead": "museum", "size": 1}, briefs=["Regulator"]))
    edition = write(cli, "--words", "400", "--stories", "5").json
    (brief,) = edition["briefs"]
    short = [*edition["opening"], *brief["sentences"]]
    asked = sorted(acting.words_asked(request.prompt) for request in capable.asked("editor"))
    assert (len(edition["opening"]), "inquiry" in brief["sentences"][0]["text"]) == (2, True)
    assert {(one["verdict"], bool(one["citations"])) for one in short} == {("supported", True)}
    assert asked[1] > 1.5 * asked[0]
    assert len(capable.asked("fact_check")) == 3, "one for each story, and one for all the short pieces"


def test_a_false_opening_is_cut_and_a_false_brief_keeps_only_its_headline(cli, news, capable):
    harbour.publish_all(news)
    publish_inquiry(news)

    def embroidered(request):
        said = json.loads(acting.sum_up(request.prompt))
        wrong = [
            text.replace(". [", f" {acting.INVENTED}. [", 1) for text in (said["opening"], *said["briefs"])
        ]
        return json.dumps({"opening": wrong[0], "briefs": wrong[1:]})

    capable.script("correspondent", planning("Dockers strike", "museum", briefs=["Regulator"]))
    capable.script("summaries", embroidered)
    result = write(cli)
    assert acting.INVENTED not in result.out
    assert (result.json["opening"], result.json["briefs"][0]["sentences"]) == ([], [])


def test_writers_who_run_over_are_held_to_the_length(cli, news, capable):
    harbour.publish_all(news)
    capable.always("editor", lambda asked: f"News\n\n{acting.prose(asked.prompt, 500)}")
    assert 60 < len(" ".join(sentences(write(cli, "--words", "100", "--stories", "2").json)).split()) <= 100


@pytest.fixture
def morning(cli, home):
    config = home / "config/newsroom/config.toml"
    config.parent.mkdir(parents=True)
    config.write_text(f'[briefing.morning]\ntopic = "{TOPIC}"\nformat = "json"\nads = false\n')
    return lambda: cli("brief", "morning")


def test_a_briefings_model_sees_what_was_told_and_only_the_new_results(news, capable, morning):
    harbour.publish_all(news)
    capable.script(
        "correspondent", planning("Dockers strike"), planning({"lead": "go back", "follows": "T1"})
    )
    told = morning().json["stories"][0]["headline"]
    publish_end(news)
    (update,) = morning().json["stories"]
    prompt = capable.asked("correspondent")[1].prompt
    assert [title for _, title, _ in acting.results_in(prompt)] == ["Kestrel Harbour dockers go back to work"]
    assert (told in prompt, update["follows"]["headline"]) == (True, told)
    assert "The reader has been told: About 300 dockers" in capable.asked("editor")[1].prompt


def test_with_no_unseen_article_no_model_is_called(news, capable, morning):
    harbour.publish_strike(news)
    assert morning().json["stories"]
    calls = len(capable.requests)
    assert (morning().out, len(capable.requests)) == ("", calls)
    harbour.publish_museum(news)
    capable.script("correspondent", '{"stories": []}')
    for _ in range(2):
        quiet = morning()
        assert (quiet.code, quiet.out, len(capable.requests)) == (0, "", calls + 1)


def test_a_briefing_whose_search_fails_is_not_silent(news, capable, morning):
    news.route("/search", Reply("Down", 500))
    assert morning().code == 1


def test_an_editor_may_read_on_in_a_page_that_the_word_rules_would_not_have_chosen(cli, news, capable):
    harbour.publish_strike(news)
    url = news.publish("Pilots win the chess league", CHESS, outlet="Chess News")
    capable.script("correspondent", planning("chess"))
    capable.script("editor", Calls(("scrape", {"url": url})))
    write(cli)
    assert "nothing more than you already have" in capable.asked("editor")[1].messages[-1]["content"]
