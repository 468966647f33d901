"""The supervisor graph, through the command line, the real OpenAI client and loopback servers."""

from concurrent.futures import Future
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest
from langgraph.pregel._executor import BackgroundExecutor

from newsroom.agents import runner
from tests import harbour
from tests.harbour import TOPIC, sentences
from tests.model_server import Calls
from tests.news_server import Reply
from tests.search_sites import Hit


def write(cli, *options, request=TOPIC):
    return cli("write", request, "--format", "json", *options)


def test_builtin_cites_a_passage_for_every_sentence(cli, news):
    urls = harbour.publish_all(news)
    result = write(cli)
    edition = result.json
    assert (result.code, edition["status"], edition["writer"]) == (0, "complete", "builtin")
    assert {source["url"] for source in edition["sources"]} == set(urls)
    assert [len(story["sources"]) for story in edition["stories"]] == [2, 1]
    texts = {item.url: item.text for item in news.items}
    for story in edition["stories"]:
        for sentence in story["sentences"]:
            (citation,) = sentence["citations"]
            assert sentence["text"] in citation["passage"]
            assert citation["passage"] in texts[edition["sources"][citation["source"] - 1]["url"]]


def test_the_readme_command_runs_on_default_settings(cli, news, sites, monkeypatch):
    url = news.publish("SpaceX museum reopens", harbour.MUSEUM.replace("Kestrel Harbour", "SpaceX"))
    sites.duckduckgo.hits["SpaceX"] = sites.yahoo.hits["SpaceX"] = [Hit(url, "SpaceX museum reopens")]
    monkeypatch.delenv("NEWSROOM_SEARCH")
    result = cli("write", "SpaceX")
    assert result.code == 0
    assert "maritime museum reopened on Sunday" in result.out
    assert url in result.out


def test_tavily_serves_an_edition(cli, news):
    harbour.publish_all(news)
    assert len(write(cli, "--search", "tavily").json["stories"]) == 2
    assert {request.method for request in news.requests if request.path == "/search"} == {"POST"}


def test_a_model_writes_and_every_agent_is_consulted(cli, news, capable):
    model = capable
    harbour.publish_all(news)
    result = write(cli)
    edition = result.json
    assert (result.code, edition["writer"]) == (0, "compatible:stand-in")
    assert all("duly" in text for text in sentences(edition))
    assert {s["verdict"] for story in edition["stories"] for s in story["sentences"]} == {"supported"}
    tasks = {request.task for request in model.requests}
    assert tasks == {"correspondent", "editor", "summaries", "edition_ad", "fact_check", "supervisor_review"}
    assert edition["usage"]["model_calls"] == len(model.requests)
    assert "Read the whole, and it stands" in result.err


def test_an_openai_key_alone_uses_responses_and_stores_nothing(cli, news, model, monkeypatch):
    harbour.publish_all(news)
    monkeypatch.delenv("NEWSROOM_MODEL")
    monkeypatch.delenv("NEWSROOM_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", "sk-invented-key")
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    model.script("editor", Calls(("search", {"query": "dockers"})))
    edition = write(cli).json
    assert (edition["status"], edition["writer"], len(edition["stories"])) == (
        "complete",
        "openai:gpt-6-luna",
        2,
    )
    for request in model.requests:
        assert (request.path, request.body["store"]) == ("/v1/responses", False)
        assert request.headers["Authorization"] == "Bearer sk-invented-key"
        assert request.body["max_output_tokens"] > 0


@pytest.mark.parametrize("worker", ["editor", "ads_writer"])
def test_each_writer_can_search_and_scrape(cli, news, model, worker):
    url, _ = harbour.publish_strike(news)

    def look_further(_):
        news.publish("Regulator opens Kestrel Harbour crane inquiry", harbour.REGULATOR, outlet="Safety Post")
        return Calls(("search", {"query": "regulator crane inquiry"}), ("scrape", {"url": url}))

    model.script(worker, look_further)
    result = write(cli, "--sponsor", "Try Tidewater Coffee.", "--stories", "1")
    first, second = model.asked(worker)
    assert (result.code, first.tools) == (0, ["search", "scrape"])
    assert "regulator crane inquiry" in news.searches
    assert "opened an inquiry into crane inspections" in second.prompt
    assert f'scrape {{"url": "{url}"}}' in result.err


def test_the_editor_may_cite_what_a_tool_found(cli, news, model):
    harbour.publish_strike(news)

    def search(_):
        news.publish("Regulator opens Kestrel Harbour crane inquiry", harbour.REGULATOR, outlet="Safety Post")
        return Calls(("search", {"query": "chief inspector inquiry"}))

    model.script("editor", search, lambda asked: (
        f"Strike\nSome 300 dockers are on strike [{harbour.number_of(asked, '300')}]. "
        f"Petra Lunde said the inquiry would report within a month [{harbour.number_of(asked, 'Lunde')}]."
    ))  # fmt: skip
    edition = write(cli, "--checker", "rules").json
    assert "Safety Post" in [source["outlet"] for source in edition["sources"]]
    assert [s["verdict"] for s in edition["stories"][0]["sentences"]] == ["no_mismatch"] * 2


def test_bad_tool_calls_get_corrections(cli, news, model):
    harbour.publish_strike(news)
    secret = news.route("/unlisted", "A page that nobody linked to.")
    calls = [("browse", {}), ("search", {"q": 1}), ("search", "{broken"), ("scrape", {"url": secret})]
    model.script("editor", Calls(*calls))
    assert write(cli).code == 0
    replies = [m["content"] for m in model.asked("editor")[1].messages if m["role"] == "tool"]
    expected = ["no tool 'browse'", '"query"', '"query"', "not an address from the user"]
    assert [part in reply for part, reply in zip(expected, replies, strict=True)] == [True] * 4
    assert secret not in news.hits


def test_sources_alone_are_never_searched(cli, news, model):
    url, _ = harbour.publish_strike(news)
    model.script("editor", Calls(("search", {"query": "dockers"})))
    assert write(cli, "--source", url).code == 0
    assert news.searches == []


def test_instructions_are_followed_and_never_searched(cli, news):
    harbour.publish_all(news)
    news.publish("Kestrel Harbour cranes", harbour.REGULATOR, published=datetime.now(UTC) - timedelta(days=3))
    edition = write(cli, request="Research Kestrel Harbour today, keep it short, no ads, make it rhyme").json
    assert news.searches == [TOPIC]
    assert edition["ads"] == []
    assert not any("crane" in text for text in sentences(edition))
    assert "The builtin desk cannot follow “make it rhyme”; that needs a model." in edition["gaps"]


def test_a_model_reads_what_code_cannot(cli, news, model):
    harbour.publish_all(news)
    model.script("supervisor_request", '{"subject": "Kestrel Harbour", "stories": 1, "no_ads": true}')
    edition = write(cli, request="Kestrel Harbour, only the biggest thing and nothing promotional").json
    assert (len(edition["stories"]), edition["ads"], news.searches) == (1, [], [TOPIC])
    assert "nothing promotional" in model.asked("editor")[0].prompt


def test_a_nonsense_topic_exits_3_and_costs_nothing(cli, news, model):
    harbour.publish_all(news)
    result = write(cli, request="xqzzy harbour")
    assert (result.code, result.out, model.requests) == (3, "", [])
    assert "Found no news about “xqzzy harbour”" in result.err


def test_unreadable_pages_are_a_failure_or_a_gap_never_silence(cli, news):
    urls = harbour.publish_all(news)
    news.route(urls[2], Reply("No", 403))
    assert "1 of 3 pages could not be read." in write(cli).json["gaps"]
    news.route(news.publish("Tanker aground", "A tanker ran aground."), Reply("No", 403))
    result = write(cli, request="tanker")
    assert (result.code, result.out) == (1, "")
    assert "403" in result.err


@pytest.mark.parametrize(("limit", "code"), [(1, 1), (3, 1), (4, 4), (6, 4), (8, 0)])
def test_the_recursion_limit_prints_only_what_is_checked(cli, news, model, limit, code):
    harbour.publish_all(news)
    result = write(cli, "--recursion-limit", limit)
    assert result.code == code
    if code == 1:
        assert (result.out, "recursion limit" in result.err) == ("", True)
    else:
        verdicts = {s["verdict"] for story in result.json["stories"] for s in story["sentences"]}
        assert verdicts == {"supported"}
        assert any("recursion limit" in gap for gap in result.json["gaps"]) == (code == 4)


def test_the_recursion_limit_binds_a_nested_agent(cli, news, capable):
    model = capable
    harbour.publish_strike(news)
    model.always("correspondent", Calls(("search_news", {"query": "dockers"})))
    assert write(cli, "--recursion-limit", 3).code == 1
    assert len(model.asked("correspondent")) == 2


def test_a_step_that_ends_after_its_graph_was_stopped_prints_no_traceback(caplog):
    assert runner.workflow("write")
    with BackgroundExecutor({}) as submit:
        pass
    late = Future()
    late.add_done_callback(partial(submit, print))
    late.add_done_callback(lambda _: 1 / 0)
    late.set_result(None)
    assert [record.exc_info[0] for record in caplog.records] == [ZeroDivisionError]


def test_a_token_budget_ends_in_a_checked_partial_edition(cli, news, model):
    harbour.publish_all(news)
    result = write(cli, "--max-tokens", 2500, "--no-ads")
    usage = result.json["usage"]
    assert (result.code, result.json["status"]) == (4, "partial")
    assert 0 < usage["tokens_in"] + usage["tokens_out"] <= 2500
    assert ["duly" in story["sentences"][0]["text"] for story in result.json["stories"]] == [
        True,
        False,
    ]


def test_a_users_prompt_overrides_ours(cli, news, model, home):
    harbour.publish_strike(news)
    folder = home / "config/newsroom/prompts"
    folder.mkdir(parents=True)
    (folder / "editor.md").write_text("\ufeffWrite one story, $words words, for $5 readers.\r\n$passages")
    assert write(cli).code == 0
    assert "for $5 readers" in model.asked("editor")[0].prompt
    (folder / "editor.md").write_text("$pasages")
    result = write(cli)
    assert (result.code, "$pasages" in result.err) == (2, True)
