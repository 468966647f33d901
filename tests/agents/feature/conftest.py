from pathlib import Path

import pytest

from tests.model_server import USUAL

ARTICLES = Path(__file__).parents[3] / "examples" / "articles"
SMALL, ROOMY = "4096", "100000"


@pytest.fixture
def feature(cli, model):
    """Runs `newsroom feature` on the example articles: a strike, a sea wall, and a count of puffins."""

    def command(*options):
        return cli("feature", "Port Avalon", "--source", ARTICLES, "--format", "json", *options)

    return command


def texts(story):
    return [sentence["text"] for sentence in story["sentences"]]


def body(edition):
    return " ".join(text for story in edition["stories"] for text in texts(story))


def charts(edition):
    return [story["chart"] for story in edition["stories"] if story.get("chart")]


def about(word, reply):
    """Gives this reply to the writer whose passages hold the word, and the usual one to the others."""
    return lambda request: reply if word in request.prompt.partition("Leave to other sections")[0] else USUAL
