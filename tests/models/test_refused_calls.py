"""No single call that is filtered or refused costs the reader the rest."""

from pathlib import Path

import pytest

from tests import acting, harbour
from tests.model_services import AZURE_FILTER

REASON = "the model's provider refused the content"


@pytest.fixture(autouse=True)
def capable(monkeypatch):
    monkeypatch.setenv("NEWSROOM_CONTEXT_TOKENS", "100000")


def test_a_filtered_check_of_a_draft_passes_nothing_and_says_why(cli, news, model):
    url, _ = harbour.publish_strike(news)
    Path("draft.md").write_text(acting.reword(harbour.STRIKE.splitlines()[0]))
    model.always("fact_check", AZURE_FILTER)
    result = cli("check", "draft.md", "--source", url, "--format", "json")
    assert result.code == 4
    assert REASON in result.json["gaps"][0]


def test_doctor_gives_a_filters_own_words(cli, news, model):
    harbour.publish_all(news)
    model.always("doctor", AZURE_FILTER)
    result = cli("doctor")
    assert result.code == 1
    assert "content management policy" in " ".join(result.out.split())
