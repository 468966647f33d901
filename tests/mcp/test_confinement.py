"""A caller is not the user. The `news` fixture turns NEWSROOM_ALLOW_PRIVATE on, as a user may have."""

from pathlib import Path

import pytest

pytest.importorskip("mcp", reason="needs the mcp extra")


from tests.harbour import HEADLINE, MUSEUM, STRIKE, TOPIC, publish_all
from tests.mcp.clients import EXAMPLES, error_of, in_process
from tests.model_server import Calls
from tests.news_server import Reply, article_page

pytestmark = pytest.mark.anyio
SECRET = "The Kestrel Harbour safe opens with the number 48213, the harbour master said on Monday."


@pytest.fixture
def shared():
    Path("shared/more").mkdir(parents=True)
    Path("shared/strike.md").write_text(f"# {HEADLINE}\n\n{STRIKE}")
    Path("shared/more/museum.md").write_text(f"# Museum reopens\n\n{MUSEUM}")
    Path("shared-not").mkdir()
    for name in ("secret.md", "shared/.hidden.md", "shared-not/secret.md"):
        Path(name).write_text(f"# Kestrel Harbour safe\n\n{SECRET}")
    Path("shared/link.md").symlink_to("../secret.md")
    Path("shared/out").symlink_to("../shared-not")
    return Path("shared").absolute()


@pytest.fixture
def inside(news):
    """A private page that nothing may ask for."""
    yield news.route("/inside", article_page("Kestrel Harbour safe", f"{SECRET}\n{STRIKE}"))
    assert not [hit for hit in news.hits if "/inside" in hit.partition("?")[0]]


def feed_of(*links):
    items = "".join(f"<item><title>{HEADLINE}</title><link>{link}</link></item>" for link in links)
    return f"<rss><channel>{items}</channel></rss>"


def list_of(*feeds):
    outlines = "".join(f'<outline xmlUrl="{feed}"/>' for feed in feeds)
    return f"<opml><body>{outlines}</body></opml>"


async def test_no_other_file_can_be_named_or_told_from_a_missing_one(shared, inside):
    secret = Path("secret.md").absolute()
    names = [
        *("secret.md", "missing.md", str(secret), secret.as_uri(), f"FILE:{secret}", f"'{secret}'"),
        *("~/work/secret.md", "../secret.md", "shared/../secret.md", f"{shared.as_uri()}/%2e%2e/secret.md"),
        *("shared-not", "shared/link.md", "shared/out/secret.md", "shared/.hidden.md"),
        *("..", "", "-", "a\0b", inside.replace("http", "feed"), inside.removeprefix("http://")),
    ]
    async with in_process(sources=shared) as client:
        for name in names:
            for tool, more in (("read", {}), ("write", {}), ("check", {"draft": "It is 1."})):
                error = error_of(await client.call_tool(tool, {"sources": [name], **more}))
                assert error["kind"] == "usage" and "not among the server's sources" in error["message"], name


async def test_shared_files_can_be_named_in_any_usual_way(shared):
    museum = shared / "more/museum.md"
    async with in_process(sources="shared") as client:
        for name in (str(museum), museum.as_uri(), "more/museum.md", "shared/more/", "more"):
            result = await client.call_tool("read", {"sources": [name]})
            assert [article["url"] for article in result.structured_content["articles"]] == [museum.as_uri()]
        for arguments in ({}, {"sources": ["shared"]}):
            result = await client.call_tool("read", arguments)
            assert len(result.structured_content["articles"]) == 2


async def test_a_path_in_a_request_or_a_draft_is_only_text(shared):
    secret = Path("secret.md").absolute()
    calls = [
        ("write", {"request": f"{TOPIC} {secret.as_uri()}"}),
        ("ask", {"question": f"What number opens the safe in {secret}?"}),
        ("check", {"draft": str(secret)}),
        ("check", {"draft": f"The safe opens with a number [1]({secret.as_uri()})."}),
        ("check", {"draft": "The safe opens with a number.", "texts": [str(secret)]}),
    ]
    for options in ({"sources": shared}, {"search": "none"}):
        async with in_process(**options) as client:
            for tool, arguments in calls:
                assert "48213" not in (await client.call_tool(tool, arguments)).model_dump_json()


async def test_a_private_address_cannot_be_named(news, inside, public):
    hosts = ("127.0.0.1", "localhost", "inside.example", "public.example@127.0.0.1")
    async with in_process(sources=news.feed_url) as client:
        for host in hosts:
            result = await client.call_tool("read", {"sources": [inside.replace("127.0.0.1", host)]})
            assert "a caller may not open" in error_of(result)["message"], host


async def test_a_drafts_links_reach_only_public_pages(news, inside, public):
    page = news.route(f"{public}/strike", article_page(HEADLINE, STRIKE))
    draft = f"{STRIKE.splitlines()[0]} [One]({page}), [two]({inside})."
    async with in_process() as client:
        checked = (await client.call_tool("check", {"draft": draft})).structured_content
    assert [source["url"] for source in checked["sources"]] == [page]
    assert "a caller may not open" in checked["gaps"][0]


async def test_a_callers_page_feed_or_list_cannot_lead_inside(news, shared, inside, public):
    """Not even to the site of the user's own feed, in a call that reads that feed too."""
    publish_all(news)
    theirs = [
        news.route(f"{public}/moved", Reply(status=302, headers={"Location": inside})),
        news.route(f"{public}/feed", feed_of(inside, Path("secret.md").absolute().as_uri())),
        news.route(f"{public}/list", list_of(inside)),
        news.route(f"{public}/home", f'<link rel="alternate" type="application/rss+xml" href="{inside}">'),
    ]
    async with in_process(sources=news.feed_url) as client:
        result = await client.call_tool("write", {"request": TOPIC, "sources": [news.feed_url, *theirs]})
    assert len(result.structured_content["stories"]) == 2
    assert {f"{public}/{name}" for name in ("moved", "feed", "list", "home")} <= set(news.hits)
    assert "ALLOW_PRIVATE" not in result.model_dump_json()


async def test_a_public_feed_in_the_users_list_cannot_lead_inside(news, inside, public):
    page = news.route(f"{public}/strike", article_page(HEADLINE, STRIKE))
    Path("feeds.opml").write_text(list_of(news.route(f"{public}/feed", feed_of(inside, page))))
    async with in_process(sources="feeds.opml") as client:
        await client.call_tool("wire", {})
    assert page in news.hits


async def test_a_model_cannot_be_sent_to_an_address_in_the_request(news, model, inside):
    publish_all(news)
    model.script("editor", Calls(("scrape", {"url": inside})))
    async with in_process(sources=news.feed_url) as client:
        result = await client.call_tool("write", {"request": f"{TOPIC}. Also use {inside}"})
    assert not result.is_error
    assert any("Not read: a private address" in request.prompt for request in model.asked("editor"))


async def test_a_search_result_may_be_private_only_openly_and_by_the_users_setting(
    news, inside, public, monkeypatch
):
    own = news.publish(HEADLINE, STRIKE, outlet="Intranet")
    moved = news.route(f"{public}/moved", Reply(status=302, headers={"Location": inside}))
    found = [own, moved, inside.replace("127.0.0.1", "inside.example")]
    news.route("/search", {"results": [{"url": url, "title": HEADLINE} for url in found]})
    async with in_process() as client:
        result = await client.call_tool("wire", {"topic": TOPIC})
        assert [source["url"] for source in result.structured_content["sources"]] == [own]
        assert error_of(await client.call_tool("read", {"sources": [own]}))["kind"] == "usage"
    monkeypatch.delenv("NEWSROOM_ALLOW_PRIVATE")
    async with in_process() as client:
        assert error_of(await client.call_tool("wire", {"topic": TOPIC}))["kind"] == "source"


async def test_a_search_that_echoes_an_address_vouches_for_nothing(news, inside):
    news.route("/search", {"results": [{"url": inside, "title": f"{TOPIC} {inside}"}]})
    async with in_process() as client:
        for address in (inside, inside.replace("127.0.0.1", "127.0.0.%31")):
            result = await client.call_tool("wire", {"topic": TOPIC, "require": [address]})
            assert "a caller may not open" in error_of(result)["message"]


async def test_the_users_own_feeds_work_as_on_the_command_line(news, monkeypatch):
    url = news.publish(HEADLINE, STRIKE, outlet="Intranet")
    feed = news.site("Intranet") + "/own.xml"
    news.route("/own.xml", feed_of(url))
    Path("feeds.opml").write_text(list_of(feed))

    async def text_read(source):
        news.requests.clear()
        async with in_process(sources=source) as client:
            result = await client.call_tool("write", {})
            assert "hunter2secret" not in result.model_dump_json() + client.instructions
        return result

    assert STRIKE.splitlines()[-1] in (await text_read("feeds.opml")).content[0].text
    monkeypatch.delenv("NEWSROOM_ALLOW_PRIVATE")
    assert STRIKE.splitlines()[-1] in (await text_read(f"{feed}?token=hunter2secret")).content[0].text
    assert (await text_read("feeds.opml")).is_error and not news.hits


async def test_show_opens_only_editions_of_what_the_server_shares(cli, news):
    publish_all(news)
    ids = {
        "files": cli("write", "--source", EXAMPLES, "--format", "json").json["id"],
        "feed": cli("write", "--source", news.feed_url, "--format", "json").json["id"],
        "search": cli("write", TOPIC, "--format", "json").json["id"],
    }
    servers = {"files": {"sources": EXAMPLES}, "feed": {"sources": news.feed_url}, "search": {}}
    for served, options in servers.items():
        async with in_process(**options) as client:
            for made, edition_id in ids.items():
                result = await client.call_tool("show", {"id": edition_id})
                if made == served:
                    assert result.structured_content["stories"]
                else:
                    assert "does not share" in error_of(result)["message"], (made, served)
