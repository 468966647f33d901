import os
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from newsroom.briefings.definition import KEYS, read_briefing
from newsroom.briefings.schedule import cron_line, only_in_this_shell, write_starter
from newsroom.config import Config, Table, config_path
from newsroom.errors import UsageError
from newsroom.settings import Settings


@pytest.fixture
def path(tmp_path):
    return tmp_path / "config.toml"


def read(path, body, name="morning"):
    path.write_text(f"[briefing.morning]\n{body}", encoding="utf-8")
    return read_briefing(Config.load(path).table("briefing", name), Settings.load(beside=path))


def test_a_briefing_with_sources_searches_only_if_it_says_so(path):
    body = 'topics = ["ports", "tugs"]\nsources = ["feeds.opml", "https://harbour.example/rss"]\n'
    order = read(path, body).order
    assert order.topics == ("ports", "tugs")
    assert order.sources == (str(path.parent / "feeds.opml"), "https://harbour.example/rss")
    assert not order.searches
    assert read(path, body + "search = true").order.searches
    assert read(path, 'topic = "ports"').order.searches
    assert not read(path, body + "search = false").order.searches
    assert not read(path, 'sources = "feeds.opml"').order.searches


def test_the_setting_none_turns_a_briefings_search_off(path, monkeypatch):
    monkeypatch.setenv("NEWSROOM_SEARCH", "none")
    assert not read(path, 'topic = "ports"\nsources = "feeds.opml"\nsearch = true').order.searches
    assert read(path, 'topic = "ports"\nsearch = "tavily"').order.searches


def test_ads_run_only_with_a_sponsor(path):
    assert read(path, 'topic = "ports"').order.ads is False
    assert read(path, 'topic = "ports"\nsponsor = "Rope & Co"').order.ads is True
    assert read(path, 'topic = "ports"\nsponsor = "Rope & Co"\nads = false').order.ads is False


def test_it_prints_only_when_it_goes_nowhere_else_or_is_told_to(path):
    outputs = ("", 'output = "a.md"', 'atom = "a.xml"', 'output = ["a.md", "-"]')
    assert [read(path, f'topic = "x"\n{line}').prints for line in outputs] == [True, False, False, True]


def test_a_file_as_people_save_it_reads_the_same(path):
    clean = read(path, 'topic = "ports"\nmax_tokens = 900\nsince = "2026-01-02"\ndeadline = "90s"')
    messy = '\ufeff[Briefing.morning]\r\nTopic = " ports "\r\nMax-Tokens = "900"\r\n'
    messy += "since = 2026-01-02\r\ndeadline = 90\r\n[desk.travel]\r\n"
    path.write_bytes(messy.encode())
    assert read_briefing(Config.load(path).table("briefing", " MORNING"), Settings()) == clean


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('topik = "ports"', r"\[briefing.morning\].*topik.*Did you mean topic\?"),
        ("stories = 3", "no topic and no sources"),
        ('topic = "a"\nstories = "many"', "stories must be a whole number"),
        ('topic = "a"\nmax_tokens = 0', "max_tokens must be from 1"),
        ('topic = "a"\nsince = "soon"', "'soon' as a time for since"),
        ('topic = "a"\nexclude = [1]', "exclude must be text"),
        ('topic = "a"\nsearch = false', "nothing to read"),
        ('topic = "a"\nsearch = "tavly"', "Did you mean tavily"),
        ('topic = "a"\nads = true', "only with a sponsor"),
        ('topic = "a"\nstyle = "buletin"', "Did you mean bulletin"),
        ('topic = "a"\noutput = "{dat}.md"', r"Did you mean \{date\}"),
        ('topic = "a"\ndeliver = "${HOOK}"', r"\$\{HOOK\}, which is not set.*\.env"),
        ("topic = “ports”", "line 2.*straight quotes"),
        ('topic = "a"\nTopic = "b"', "topic is given twice"),
        ('topic = "a"\n[breifing.x]', "Did you mean briefing"),
        ('topic = "a"\n[briefing.Morning]', "two briefing tables"),
    ],
)
def test_a_mistake_names_its_cause(path, body, message):
    with pytest.raises(UsageError, match=message):
        read(path, body)


def test_an_unknown_name_gets_the_likely_one(path):
    with pytest.raises(UsageError, match="Did you mean morning"):
        read(path, 'topic = "a"', "mornin")


def test_only_the_default_file_may_be_missing(path):
    assert Config.load(missing_ok=True).tables == ()
    with pytest.raises(UsageError, match="--init"):
        Config.load(path, missing_ok=True)


SCALARS = st.text(max_size=8) | st.integers() | st.booleans() | st.floats() | st.dates() | st.times()


@given(st.dictionaries(st.sampled_from(KEYS), SCALARS | st.lists(SCALARS, max_size=2), max_size=3))
def test_any_value_is_read_or_explained(values):
    with suppress(UsageError):
        table = Table(config_path(), "briefing", "morning", {"topic": "ports"} | values)
        assert read_briefing(table, Settings()).order.workflow == "write"


def test_secrets_come_from_the_env_file_beside_it(path):
    path.with_name(".env").write_text("HOOK_TOKEN=hunter2\n")
    briefing = read(path, 'topic = "a"\ndeliver = "json://127.0.0.1/${HOOK_TOKEN}"')
    assert briefing.deliver == ("json://127.0.0.1/hunter2",)
    assert "hunter2" not in repr(briefing)


def test_the_starter_names_the_model_and_never_overwrites(path, monkeypatch):
    monkeypatch.setenv("NEWSROOM_MODEL", "compatible:small")
    write_starter(path)
    assert (
        read_briefing(Config.load(path).table("briefing", "morning"), Settings()).order.model
        == "compatible:small"
    )
    path.write_text("mine")
    with pytest.raises(UsageError, match="exists already"):
        write_starter(path)
    assert path.read_text() == "mine"


def test_every_key_that_the_starter_suggests_works(path):
    write_starter(path)
    lines = [
        line.removeprefix("# ") if " = " in line[:20] else line for line in path.read_text().splitlines()
    ]
    path.write_text("\n".join(lines))
    briefing = read_briefing(Config.load(path).tables[0], Settings({"MAIL_PASSWORD": "pw"}))
    assert briefing.all_clear
    assert briefing.deliver[0].startswith("mailtos://me:pw@")


def test_the_cron_line_survives_cron_and_the_shell(tmp_path, monkeypatch):
    fake = tmp_path / "it's 100% python"
    fake.write_text('#!/bin/sh\nprintf "%s\\n" "$XDG_DATA_HOME" "$@"\n')
    fake.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(fake))
    monkeypatch.setenv("XDG_DATA_HOME", "/data/50% $full")
    line = cron_line(Config(tmp_path / "my news.toml"), ["a; b"])
    command = line.split(" ", 5)[5]
    assert "%" not in command.replace(r"\%", "")
    said = subprocess.check_output(["/bin/sh", "-c", command.replace(r"\%", "%")], env={}, text=True)
    assert said.splitlines() == [
        *("/data/50% $full", "-P", "-m", "newsroom", "brief"),
        *("--config", str(tmp_path / "my news.toml"), "a; b"),
    ]


def test_it_knows_which_settings_cron_will_lack(path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-in-this-shell")

    def lacking(body):
        read(path, body)
        config = Config.load(path)
        return only_in_this_shell(config, config.tables)

    assert lacking('topic = "a"') == ["OPENAI_API_KEY"]
    assert lacking('topic = "a"\nmodel = "builtin"') == []
    path.with_name(".env").write_text(f"OPENAI_API_KEY={os.environ['OPENAI_API_KEY']}")
    assert lacking('topic = "a"') == []


@pytest.mark.parametrize(
    ("model", "name"), [("anthropic:m", "ANTHROPIC_BASE_URL"), ("huggingface:m", "HF_BASE_URL")]
)
def test_cron_will_lack_a_providers_address_too(path, monkeypatch, model, name):
    monkeypatch.setenv(name, "http://127.0.0.1:8950")
    read(path, f'topic = "a"\nmodel = "{model}"')
    config = Config.load(path)
    assert only_in_this_shell(config, config.tables) == [name]


@pytest.mark.parametrize(
    ("path", "cause"), [("~nobody-at-all/config.toml", "no config file"), ("/dev/zero", "too large")]
)
def test_an_odd_config_path_is_named(cli, path, cause):
    result = cli("brief", "--all", "--config", path)
    assert (result.code, cause in result.err) == (2, True)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [({"output": "today.md"}, 'output = "./x/../today.md"'), ({"atom": "today.xml"}, 'atom = "today.xml"')],
)
def test_two_briefings_may_not_replace_one_file(cli, configure, ours, theirs):
    configure(f'[briefing.evening]\ntopic = "Marlow"\n{theirs}', **ours)
    result = cli("brief", "morning")
    assert result.code == 2 and "today." in result.err and "[briefing.evening]" in result.err


def test_an_output_in_a_format_that_is_not_ours_is_a_mistake(cli, configure):
    configure(output="{date}.csv")
    result = cli("brief", "morning")
    assert result.code == 2 and "no .csv format" in result.err
