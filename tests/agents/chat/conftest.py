import io
import json

import pytest

STRIKE = """\
About 300 dockers walked out at the port of Eastmere on Monday in a dispute over night pay.
The dockers' union wants a rise of 8 percent for every night shift worked at the port.
The port regulator said that it would fine the port operator if the dispute lasted beyond March.
Twelve cargo ships were waiting outside the Eastmere harbour wall by Monday evening.
The port operator, Calder Quays, has offered the dockers a rise of 3 percent.
Farmers in the region warned that fruit bound for export would rot in its containers."""
CRANE = """\
The port of Eastmere unveiled an electric crane on Tuesday that can lift 90 tonnes at once.
The crane cost 14 million euros and was built over two years by engineers in Tornby.
Harbour master Ilse Varga said the machine would halve the time needed to unload a ship.
Two older diesel cranes will be scrapped when the new machine enters service in June."""


@pytest.fixture
def port(news):
    news.publish("Dockers strike at Eastmere port", STRIKE)
    news.publish("Eastmere port unveils electric crane", CRANE, outlet="Coast Courier")
    return news


@pytest.fixture
def edition(port, model, cli):
    written = cli("write", "Eastmere port", "--format", "json", "-q").json
    assert len(written["stories"]) == 2
    model.requests.clear()
    port.searches.clear()
    return written


@pytest.fixture
def chat(cli, monkeypatch):
    """Pipes messages to `chat`, and gives its result and each turn."""

    def talk(*messages, options=()):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(messages)))
        result = cli("chat", *options, "--format", "json")
        return result, [json.loads(line) for line in result.out.splitlines()]

    return talk


def text_of(edition):
    return " ".join(sentence["text"] for story in edition["stories"] for sentence in story["sentences"])
