import os
import subprocess
import sys
import threading
from contextvars import ContextVar

import pytest

from newsroom.background import after, in_background, side_by_side
from tests import harbour


def test_jobs_one_after_another_share_threads_but_not_their_context():
    name = ContextVar("name", default="")

    def job():
        seen = name.get()
        name.set("used")
        return seen, threading.current_thread()

    before = set(threading.enumerate())
    seen, threads = zip(*(in_background(job).result() for _ in range(200)), strict=True)
    assert set(seen) == {""}
    assert len(set(threads) - before) < 20


def test_jobs_that_wait_for_one_another_each_get_a_thread():
    together = threading.Barrier(50)
    assert sorted(side_by_side(lambda _: together.wait(30), range(50))) == list(range(50))


def test_timers_share_a_thread_and_only_those_not_called_off_ring():
    rang, last, before = [], threading.Event(), threading.active_count()
    call_offs = [after(600, lambda: rang.append("late")) for _ in range(100)]
    assert threading.active_count() <= before + 1
    after(0.2, lambda: rang.append("called off"))()
    after(0.3, last.set)
    assert last.wait(30)
    for call_off in call_offs:
        call_off()
    assert rang == []


FORKING = """
import os, signal, sys, newsroom

def write():
    edition = newsroom.write(sys.argv[1])
    assert (edition.status, edition.stories[0].excerpts) == ("complete", False)

write()
if os.fork() == 0:
    signal.alarm(60)
    write()
    sys.exit(0)
assert os.wait()[1] == 0
write()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("provider", ["compatible", "openai"])
def test_the_python_api_works_on_both_sides_of_a_fork(news, model, provider):
    harbour.publish_strike(news)
    openai = {"OPENAI_API_KEY": "a-key", "OPENAI_BASE_URL": model.url, "NEWSROOM_MODEL": f"{provider}:any"}
    done = subprocess.run(
        [sys.executable, "-W", "ignore::DeprecationWarning", "-c", FORKING, harbour.TOPIC],
        env=os.environ | openai,
        capture_output=True,
        text=True,
        timeout=180,
    )
    assert (done.returncode, done.stderr) == (0, "")
