"""Dates and times are on the reader's clock, and JSON keeps its zones."""

import json
import time
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from newsroom.options import window_start
from newsroom.publish.formats import render
from newsroom.records import Published, Window
from tests.publish.samples import edition

EVENING = datetime(2031, 3, 1, 2, 30, tzinfo=UTC)


@pytest.fixture(autouse=True)
def in_los_angeles():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "PST8PDT")
        time.tzset()
        yield
    time.tzset()


def test_the_masthead_has_the_readers_day_and_json_keeps_its_zone():
    late = replace(edition(), window=Window(None, EVENING))
    assert "28 February 2031, 18:30 PST" in render(late, "text")
    assert json.loads(render(late, "json"))["date"] == "2031-03-01T02:30:00+00:00"


def test_a_bare_date_stays_the_day_that_it_names():
    assert Published(EVENING).local_day == date(2031, 2, 28)
    assert Published(EVENING.replace(hour=0, minute=0), exact=False).local_day == date(2031, 3, 1)


def test_since_a_day_starts_at_the_readers_midnight():
    assert window_start("2031-02-27", EVENING) == datetime(2031, 2, 27, 8, tzinfo=UTC)
