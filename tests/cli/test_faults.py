"""Each fault ends in a sound edition, or in one clear message with the right exit code."""

import errno
import gzip
import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from newsroom.budget import Budget
from tests import acting, harbour
from tests.harbour import TOPIC, sentences
from tests.model_server import STALL, USUAL, Calls, Raw, failure
from tests.news_server import Reply, article_page

KEY = "sk-a-very-secret-key"
BOMB = gzip.compress(b" " * 60_000_000, 1)
NOW = datetime.now(UTC)
ACCENTED = harbour.MUSEUM.replace("maritime museum", "maritime café")


def museum_page(title="Kestrel Harbour museum reopens", text=harbour.MUSEUM, **options):
    return article_page(
        title, text, **{"outlet": "Arts Weekly", "published": NOW - timedelta(hours=1)} | options
    )


def drip(news):
    while not news.closing.wait(0.05):
        yield b"<p>a</p>"


def assert_sound(result, code=0):
    assert result.code == code, result.err
    assert any("300 dockers" in text.replace(" duly", "") for text in sentences(result.json))
    for story in result.json["stories"]:
        assert all(s["verdict"] == "supported" and s["citations"] for s in story["sentences"])
    assert "\x1b" not in result.out + result.err


def assert_one_message(result, code, says):
    assert (result.code, result.out) == (code, "")
    assert result.err.count("newsroom: ") == 1
    assert says in result.err.partition("newsroom: ")[2]
    assert "Traceback" not in result.err
    assert KEY not in result.err


@dataclass
class PageFault:
    reply: object
    skipped: str = ""
    printed: str = ""


PAGES = {
    "dripped body": PageFault(lambda news, url: Reply(drip(news)), "too slow"),
    "endless body": PageFault(lambda news, url: Reply(itertools.repeat(b"<p>a</p>" * 9000)), "MB"),
    "compressed bomb": PageFault(
        lambda news, url: Reply(BOMB, headers={"Content-Encoding": "gzip"}),
        "MB",
    ),
    "redirect loop": PageFault(lambda news, url: Reply("", 302, headers={"Location": url}), "redirect"),
    "redirect to a file": PageFault(
        lambda news, url: Reply("", 302, headers={"Location": "file:///x"}), "address"
    ),
    "PDF": PageFault(lambda news, url: Reply(b"%PDF-1.7 \x00\x01", content_type="application/pdf"), "PDF"),
    "image": PageFault(lambda news, url: Reply(b"\x89PNG\r\n\x1a\n\x00", content_type="image/png"), "image"),
    "wrong charset": PageFault(
        lambda news, url: Reply(museum_page(text=ACCENTED), content_type="text/html; charset=ascii"),
        printed="café",
    ),
    "missing charset": PageFault(
        lambda news, url: Reply(museum_page(text=ACCENTED), content_type="text/html"), printed="café"
    ),
    "future date": PageFault(
        lambda news, url: museum_page(published=NOW + timedelta(days=400)), printed="museum"
    ),
    "escapes and markup in the title": PageFault(
        lambda news, url: museum_page("\x1b]0;x\x07\x1b[31mKestrel Harbour [bold]museum[/] <b>reopens</b>"),
        printed="museum",
    ),
}


@pytest.mark.parametrize("fault", PAGES.values(), ids=PAGES)
def test_page_faults(cli, news, fault):
    *_, url = harbour.publish_all(news)
    news.route(url, lambda _: fault.reply(news, url))
    result = cli("write", TOPIC, "--format", "json", "--verbose")
    assert_sound(result)
    assert all(
        source["published"][:10] <= f"{NOW + timedelta(days=1):%F}" for source in result.json["sources"]
    )
    if fault.skipped:
        assert fault.skipped in result.err.partition(f"skipped: {url}")[2].partition("\n")[0]
        assert "1 of 3 pages could not be read." in result.json["gaps"]
    else:
        assert fault.printed in " ".join(sentences(result.json))


def test_a_redirect_to_a_private_address_is_refused(cli, news, monkeypatch):
    monkeypatch.delenv("NEWSROOM_ALLOW_PRIVATE")
    typed, _, private = harbour.publish_all(news)
    moved = news.route("/moved", Reply("", 302, headers={"Location": private}))
    result = cli("write", TOPIC, "--source", typed, "--source", moved, "--format", "json")
    assert_sound(result)
    assert "private" in result.json["gaps"][0]
    assert private not in news.hits


SEARCHES = {
    "429": (Reply("Slow down", 429), 1, "429"),
    "500": (Reply("Oops", 500), 1, "500"),
    "HTML in place of JSON": (Reply("<html>Log in</html>"), 1, "JSON"),
    "missing fields": ({"answer": None}, 1, "results"),
    "empty body": (Reply(""), 1, "empty reply"),
}


@pytest.mark.parametrize("service", ["searxng", "tavily"])
@pytest.mark.parametrize(("reply", "code", "says"), SEARCHES.values(), ids=SEARCHES)
def test_search_faults(cli, news, service, reply, code, says):
    news.route("/search", reply)
    assert_one_message(cli("write", TOPIC, "--search", service), code, says)


def test_an_empty_reply_is_no_news_but_a_blocked_search_is_a_failure(cli, news):
    harbour.publish_all(news)
    assert_one_message(cli("write", "xqzzy"), 3, "no news")
    assert_one_message(cli("write", TOPIC, "--search", "duckduckgo"), 1, "--search tavily")


OVERFLOW = failure(400, "This model's maximum context length is 8 tokens.", "context_length_exceeded")
MODELS = {
    "401": (failure(401, f"Incorrect API key provided: {KEY}"), 1, "Check NEWSROOM_API_KEY"),
    "404": (failure(404, "model not found"), 1, "has no model"),
    "429": (failure(429, "Rate limit", Retry_After="0"), 1, "rate-limited"),
    "429 for an hour": (failure(429, "Rate limit", Retry_After="3600"), 1, "rate-limited for 3600 s"),
    "exhausted quota": (failure(429, "You exceeded your quota.", "insufficient_quota"), 1, "no credit"),
    "an error inside a 200": (
        Raw({"error": {"message": f"Upstream died {KEY}", "code": 502}}),
        1,
        "Upstream died",
    ),
    "HTML inside a 200": (
        Raw("<html>Hello</html>", headers={"Content-Type": "text/html"}),
        1,
        "Check its address",
    ),
    "other JSON inside a 200": (Raw({"hello": "world"}), 1, "Check its address"),
    "a stall": (STALL, 1, "no reply for 1 s"),
    "a cut stream": (Raw('{"choices": [{"mess', short_by=500), 1, "hung up"),
    "context overflow": (OVERFLOW, 4, ""),
    "invented citations": ("Strike\nAbout 300 dockers have walked out at Kestrel Harbour [77].", 4, ""),
    "an agent that never stops": (Calls(("search", {"query": "dockers"})), 4, ""),
}


@pytest.fixture
def impatient(monkeypatch, clock):
    monkeypatch.setenv("NEWSROOM_API_KEY", KEY)


@pytest.mark.parametrize(("reply", "code", "says"), MODELS.values(), ids=MODELS)
def test_model_faults(cli, news, model, home, impatient, clock, monkeypatch, reply, code, says):
    harbour.publish_strike(news)
    model.always("*", reply)
    if reply is STALL:
        monkeypatch.setenv("NEWSROOM_MODEL_TIMEOUT", "1")
    # With no ad beside the story, the tries and the waiting are those of one caller.
    result = cli("write", TOPIC, "--format", "json", "--no-ads")
    if code == 4:
        assert_sound(result, 4)
        assert "as excerpts" in result.json["gaps"][0]
    else:
        assert_one_message(result, code, says)
    assert len(model.requests) <= 14
    assert clock.skipped < 90
    assert not any(KEY.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file())


PASSING = {
    name: MODELS[name][0] for name in ("429", "an error inside a 200", "a cut stream", "context overflow")
}


@pytest.mark.parametrize("reply", PASSING.values(), ids=PASSING)
def test_a_model_fault_that_passes_costs_nothing(cli, news, model, impatient, reply):
    harbour.publish_strike(news)
    model.script("editor", reply, USUAL)
    result = cli("write", TOPIC, "--format", "json")
    assert_sound(result)
    assert acting.WOVEN in sentences(result.json)[0]


def test_an_unreachable_model_is_an_error_and_never_builtin(cli, news, impatient, monkeypatch):
    harbour.publish_strike(news)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEWSROOM_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        assert_one_message(cli("write", TOPIC, "--model", "compatible:x"), 1, "its server is running")


def test_a_deadline_ends_a_stall_in_a_partial_edition(cli, news, model, monkeypatch):
    harbour.publish_strike(news)
    model.always("editor", lambda _: monkeypatch.setattr(Budget, "elapsed", 100) or STALL)
    result = cli("write", TOPIC, "--deadline", "100s", "--format", "json")
    assert_sound(result, 4)
    assert "The deadline of 100 s passed." in result.json["gaps"]


USAGE = {
    "empty topic": (["write", "  "], 2, "no topic"),
    "instructions alone": (["write", "keep it short, no ads"], 2, "no topic"),
    "huge request": (["write", "a " * 5000], 2, "2,000 characters"),
    "since": (["write", TOPIC, "--since", "soon"], 2, "24h"),
    "future since": (["write", TOPIC, "--since", "2999-01-01"], 2, "not in the past"),
    "stories": (["write", TOPIC, "--stories", "0"], 2, "--stories"),
    "format": (["write", TOPIC, "--format", "jsn"], 2, "json"),
    "provider": (["write", TOPIC, "--model", "opnai:x"], 2, "Did you mean openai?"),
    "no key": (["write", TOPIC, "--model", "openai:x"], 1, "OPENAI_API_KEY"),
    "search": (["write", TOPIC, "--search", "tavly"], 2, "Did you mean tavily?"),
    "style": (["write", TOPIC, "--style", "bulletn"], 2, "Did you mean bulletin?"),
    "language": (["write", TOPIC, "--lang", "Frensh"], 2, "Did you mean French?"),
    "unwritable file": (["write", TOPIC, "-o", "/dev/null/report.md"], 1, "/dev/null"),
    "missing source": (["write", TOPIC, "--source", "./absent.html"], 1, "absent.html"),
    "missing draft": (["check", "absent.md"], 2, "absent.md"),
}


@pytest.mark.parametrize(("arguments", "code", "says"), USAGE.values(), ids=USAGE)
def test_mistakes_are_named_before_anything_is_spent(cli, news, model, arguments, code, says):
    assert_one_message(cli(*arguments), code, says)
    assert (news.hits, model.requests) == ([], [])


def test_a_full_disk_keeps_the_old_file_and_the_new_edition(cli, news, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    harbour.publish_strike(news)
    Path("out.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    result = cli("write", TOPIC, "-o", "out.json")
    assert result.out == ""
    assert_sound(result._replace(out=result.err[result.err.index("{\n") : result.err.rindex("\n}") + 2]), 1)
    assert "no space left" in result.err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.json", "old")]


def test_a_home_that_cannot_be_written_still_gives_an_edition(cli, news, monkeypatch):
    harbour.publish_strike(news)
    for name in ("CONFIG", "DATA", "CACHE"):
        monkeypatch.setenv(f"XDG_{name}_HOME", "/dev/null/home")
    result = cli("write", TOPIC, "--format", "json")
    assert_sound(result)
    assert result.err.count("will not be kept") == 1


def test_a_closed_pipe_ends_quietly_and_the_edition_is_kept(cli, news, spawn):
    harbour.publish_strike(news)
    process = spawn("write", TOPIC, "--quiet")
    process.stdout.close()
    assert process.stderr.read() == b""
    assert_sound(cli("show", "last", "--format", "json"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_stdout_is_one_message(news, spawn):
    harbour.publish_strike(news)
    with Path("/dev/full").open("w") as full:
        process = spawn("write", TOPIC, "--quiet", stdout=full)
    assert (process.communicate()[1], process.returncode) == (
        b"newsroom: Cannot write to stdout: No space left on device.\n",
        1,
    )


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_the_run_and_resume_finishes_it(cli, news, model, spawn, sent):
    harbour.publish_strike(news)
    stalled = threading.Event()
    model.script("fact_check", lambda _: stalled.set() or STALL)
    process = spawn("write", TOPIC, "--no-ads", "--format", "json")
    assert stalled.wait(120)
    assert "still going" in cli("resume").err
    process.send_signal(sent)
    out, err = process.communicate(timeout=60)
    assert out == b""
    if sent != signal.SIGKILL:
        assert (process.returncode, b"newsroom resume" in err, b"Traceback" in err) == (130, True, False)
    assert_sound(cli("resume"))
    assert len(model.asked("editor")) == 1


def test_an_ascii_locale_prints_the_news_whole(news, spawn):
    news.publish("Kestrel Harbour café reopens", ACCENTED)
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    process = spawn("write", "Kestrel café", env=os.environ | ascii_only)
    out, err = process.communicate()
    assert process.returncode == 0, err
    assert "“The Kestrel Harbour maritime café reopened" in out.decode()


# Twenty real processes, which share one round of imports and so also start closer together.
TWENTY_RUNS = """
import gc, os, sys
gc.disable()
import bs4, filelock, trafilatura
import newsroom.agents.graph, newsroom.agents.runner, newsroom.api.run, newsroom.gather.parse
from newsroom.cli.main import main
gc.freeze()
gc.enable()

for number in range(20):
    if os.fork() == 0:
        for descriptor, stream in ((1, "out"), (2, "err")):
            os.dup2(os.open(f"{number}.{stream}", os.O_WRONLY | os.O_CREAT), descriptor)
        main()
sys.exit(any([os.wait()[1] for _ in range(20)]))
"""


def test_twenty_runs_at_once_are_all_kept(cli, news):
    harbour.publish_strike(news)
    done = subprocess.run([sys.executable, "-c", TWENTY_RUNS, "write", TOPIC, "--format", "json"])
    said = "".join(path.read_text() for path in Path().glob("*.err"))
    assert done.returncode == 0 and "warning" not in said, said
    ids = {json.loads(path.read_bytes())["id"] for path in Path().glob("*.out")}
    assert len(ids) == 20
    history = cli("history", "--format", "json").out
    assert all(edition in history for edition in ids)


SAVED = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "stray spaces": lambda text: text.replace("\n", "  \n").replace("=", " = "),
}
ENV_FILES = SAVED | {
    "quotes": lambda text: text.replace("=", '="').replace("\n", '"\n'),
    "export": lambda text: text.replace("NEWSROOM", "export NEWSROOM"),
    "lower case": str.lower,
    "upper case": str.upper,
}


@pytest.mark.parametrize("saved", ENV_FILES.values(), ids=ENV_FILES)
def test_env_files_as_people_save_them(cli, news, monkeypatch, saved):
    harbour.publish_strike(news)
    for name in news.env:
        monkeypatch.delenv(name)
    Path(".env").write_bytes(saved("".join(f"{name}={value}\n" for name, value in news.env.items())).encode())
    assert_sound(cli("write", TOPIC, "--format", "json"))


@pytest.mark.parametrize("saved", SAVED.values(), ids=SAVED)
def test_configs_lists_and_drafts_as_people_save_them(cli, news, saved):
    url, _ = harbour.publish_strike(news)
    files = {
        "news.toml": '[briefing.port]\ntopic="Kestrel Harbour"\nsources=["feeds.opml"]\nsearch=false\n',
        "feeds.opml": f'<opml>\n<body>\n<outline xmlUrl="{news.feed_url}"/>\n</body>\n</opml>\n',
        "draft.md": "About 300 dockers walked out on Monday.\n\nThe strike left 40 ships waiting.\n",
    }
    for name, text in files.items():
        Path(name).write_bytes(saved(text).encode())
    assert_sound(cli("brief", "port", "--config", "news.toml", "--format", "json"))
    checked = cli("check", "draft.md", "--source", url, "--format", "json")
    assert (checked.code, [s["verdict"] for s in checked.json["sentences"]]) == (
        4,
        ["no_mismatch", "unsupported"],
    )
