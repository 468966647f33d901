"""Score what a reader gets, through the command line, on the lab web with the clock set to its day.

    uv run --with aiohttp --with time-machine python benchmarks/lab/editions.py TASK --data DIR [--corpus wide]

write   A week's edition on each topic of the corpus's topics.jsonl.
        sound   stories that lead on a news report, of an event that no story above has told and no later
                news has overtaken, under that event's headline, with three sentences in four from
                articles on that event or its earlier steps
        clean   editions in which every story is sound
        value   the worth of the events that lead its five stories, over the most that five could be worth.
                An overtaken event is worth nothing, and passes its weight on to its latest step
        second  stories that cite a second outlet, of those whose event two outlets had reported
brief   A daily briefing on each topic, seven days running.
        sound   as above, across days: an event told again is unsound, even as an update
        major   front-page events on the topic that led a story, or whose later step did, of the week's
ask     The questions of DIR/news/questions.jsonl.
        right   answerable questions with the answer in the first two sentences
        wrong   questions given an answer that lacks it, or that the sources cannot answer

Events, kinds, weights and answers are model-labelled, so no tool can reach 1.0: read the failures that
it prints. NEWSROOM_* settings are passed on. The last line printed is JSON.
"""

import argparse
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import chain, groupby
from pathlib import Path

from corpus import rows

WORTH = {3: 1.0, 2: 0.4, 1: 0.1, 0: 0.0}
STORIES = 5
UNLABELLED = {"kind": "other", "event": None, "weight": 0}
LAUNCH = """
import datetime, runpy, sys, time_machine
time_machine.travel(datetime.datetime.fromisoformat(sys.argv.pop(1))).start()
runpy.run_module("newsroom", run_name="__main__")
"""


def load(corpus: Path) -> None:
    """Reads the articles and labels that all the functions below go by."""
    global folder, articles, labels, overtaken, first_reported
    folder = corpus
    articles = {article["id"]: article for article in rows(folder / "articles.jsonl.gz")}
    labels = {label["id"]: label for label in rows(folder / "labels.jsonl.gz")}
    overtaken = json.loads((folder / "overtaken.json").read_text())
    reports = sorted(
        (
            (articles[key]["date"], label["event"])
            for key, label in labels.items()
            if label["kind"] == "news" and label["event"]
        ),
        reverse=True,
    )
    first_reported = {event: day for day, event in reports}


def lines(name: str) -> list[dict]:
    return [json.loads(line) for line in (folder / name).read_text().splitlines()]


@contextmanager
def lab(day: str) -> Iterator[dict[str, str]]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    options = [
        "--data",
        folder.parent,
        "--day",
        day,
        "--now",
        f"{day}T23:30:00+00:00",
        "--pace",
        args.pace,
        "--port",
        str(port),
    ]
    with subprocess.Popen(
        [sys.executable, Path(__file__).with_name("web.py"), *options], stdout=subprocess.PIPE
    ) as web:
        try:
            web.stdout.readline()
            yield {
                "NEWSROOM_SEARCH": "searxng",
                "NEWSROOM_SEARXNG_URL": f"http://127.0.0.1:{port}",
                "NEWSROOM_ALLOW_PRIVATE": "true",
            }
        finally:
            web.kill()


def newsroom(day: str, web: dict[str, str], home: str, *words: str) -> list[dict]:
    """Each story printed, with its sources' article ids in place of their numbers."""
    own = {
        name: value for name, value in os.environ.items() if name.startswith(("NEWSROOM_", "HF_", "PYTHON"))
    }
    env = own | web | {"HOME": home, "PATH": "/usr/bin:/bin", "TZ": "UTC"}
    env.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    command = [sys.executable, "-c", LAUNCH, f"{day}T23:40:00+00:00", *words, "--format", "json"]
    done = subprocess.run(command, env=env, capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 3, 4):
        sys.exit(f"{words} on {day}: exit {done.returncode}: {done.stderr.strip()[-300:]}")
    edition = json.loads(done.stdout or "{}")
    ids = {
        source["id"]: re.sub(r"-\d$", "", source["url"].rpartition("/")[2])
        for source in edition.get("sources", [])
    }
    return [
        {
            "headline": story["headline"],
            "texts": [s["text"] for s in story["sentences"]],
            "cites": [[ids[citation["source"]] for citation in s["citations"]] for s in story["sentences"]],
        }
        for story in edition.get("stories", [])
        if story["sentences"]
    ]


def steps(event: str | None, day: str) -> list[str | None]:
    """The event, and the later ones that had overtaken it by that day."""
    later = overtaken.get(event)
    return [event, *steps(later, day)] if later and first_reported[later] <= day else [event]


def standing(weights: dict[str, int], day: str) -> Counter:
    """Each event's weight, given to its latest step."""
    found = Counter()
    for event, weight in weights.items():
        found |= {steps(event, day)[-1]: weight}
    return found


def opening(article: dict, words: int) -> str:
    return (
        article["text"][: 2 * words]
        if article.get("language") == "zh"
        else " ".join(article["text"].split()[:words])
    )


def events(case: dict, reach: int) -> dict[str, int]:
    """The weight of each event with a news report that week whose headline or first words name the topic."""
    first = (date.fromisoformat(case["day"]) - timedelta(days=6)).isoformat()
    return {
        label["event"]: label["weight"]
        for key, label in labels.items()
        if label["kind"] == "news"
        and first <= articles[key]["date"] <= case["day"]
        and articles[key].get("language") == case.get("language", articles[key].get("language"))
        and re.search(case["pattern"], f"{articles[key]['title']} {opening(articles[key], reach)}", re.I)
    }


def judge(story: dict, told: set[str], day: str) -> tuple[str | None, list[str]]:
    """The event that the story's lead reports, if it is news, new and current, and the story's faults."""
    cited = [labels.get(key, UNLABELLED) for key in story["cites"][0]]
    lead = next((label for label in cited if label["kind"] == "news"), cited[0])
    event = lead["event"]
    on_event = [
        any(
            key == story["cites"][0][0]
            or (event and event in steps(labels.get(key, UNLABELLED)["event"], day))
            for key in keys
        )
        for keys in story["cites"]
    ]
    headed = [
        key
        for key in labels
        if len(story["headline"]) > 20 and story["headline"].lower() in articles[key]["title"].lower()
    ]
    faults = {
        "not news": lead["kind"] != "news",
        "repeat": event in told,
        "stale": lead["kind"] == "news" and len(steps(event, day)) > 1,
        "mixed": sum(on_event) < 0.75 * len(on_event),
        "headline": bool(headed)
        and not any(key in story["cites"][0] or (event and labels[key]["event"] == event) for key in headed),
    }
    fresh = event if not (faults["not news"] or faults["repeat"] or faults["stale"]) else None
    told.update([fresh] if fresh else [])
    return fresh, [fault for fault, found in faults.items() if found]


def outlets(event: str, keys: Iterable[str], day: str) -> int:
    reports = [
        key
        for key in keys
        if key in labels and (labels[key]["event"], labels[key]["kind"]) == (event, "news")
    ]
    return len({articles[key]["domain"] for key in reports if articles[key]["date"] <= day})


def read_stories(day: str, topic: str, stories: list[dict], told: set[str], tally: Counter) -> list[str]:
    led, unsound = [], tally["stories"] - tally["sound"]
    for story in stories:
        event, faults = judge(story, told, day)
        led += [event] if event else []
        tally.update(["stories", *(faults or ["sound"])])
        tally.update(words=len(" ".join(story["texts"]).split()))
        if event and outlets(event, labels, day) > 1:
            tally.update(shared=1, second=outlets(event, chain(*story["cites"]), day) > 1)
        if faults:
            print(f"{day} {topic}: {', '.join(faults)}: {story['headline']}")
    tally.update(clean=bool(stories) and unsound == tally["stories"] - tally["sound"])
    return led


def shares(tally: Counter) -> dict:
    each = {
        name: round(tally[name] / max(1, tally["stories"]), 3)
        for name in ("sound", "not news", "repeat", "stale", "mixed", "headline", "words")
    }
    return each | {"second": round(tally["second"] / max(1, tally["shared"]), 3), "stories": tally["stories"]}


def score_write() -> dict:
    tally, values = Counter(), []
    for day, cases in groupby(lines("topics.jsonl"), lambda case: case["day"]):
        with lab(day) as web:
            for case in cases:
                with tempfile.TemporaryDirectory() as home:
                    stories = newsroom(
                        day, web, home, "write", case["topic"], "--stories", str(STORIES), "--quiet"
                    )
                led = read_stories(day, case["topic"], stories, set(), tally)
                best, relevant = standing(events(case, 60), day), standing(events(case, 200), day)
                most = sum(sorted((WORTH[weight] for weight in best.values()), reverse=True)[:STORIES])
                values.append(min(1.0, sum(WORTH[relevant.get(event, 0)] for event in led) / most))
                print(
                    f"{day} {case['topic']}: value {values[-1]:.2f}; left out: {[e for e, w in best.items() if w == 3 and e not in led]}"
                )
    return {
        "value": round(sum(values) / len(values), 3),
        "clean": round(tally["clean"] / len(values), 3),
        **shares(tally),
        "editions": len(values),
    }


def score_brief() -> dict:
    tally = Counter()
    weeks = [case for case in lines("topics.jsonl") if case.get("daily")]
    for last, cases in groupby(weeks, lambda case: case["day"]):
        cases = list(cases)
        told: list[set[str]] = [set() for _ in cases]
        with tempfile.TemporaryDirectory() as home:
            config = Path(home, "config.toml")
            config.write_text(
                "".join(
                    f'[briefing.b{n}]\ntopic = "{case["topic"]}"\nsince = "24h"\n'
                    for n, case in enumerate(cases)
                )
            )
            for back in range(6, -1, -1):
                day = (date.fromisoformat(last) - timedelta(days=back)).isoformat()
                with lab(day) as web:
                    for n, case in enumerate(cases):
                        stories = newsroom(day, web, home, "brief", f"b{n}", "--config", str(config))
                        read_stories(day, case["topic"], stories, told[n], tally)
        for case, own in zip(cases, told, strict=True):
            major = {event for event, weight in events(case, 60).items() if weight == 3}
            missed = sorted(event for event in major if own.isdisjoint(steps(event, last)))
            tally.update(major=len(major), found=len(major) - len(missed))
            print(f"week to {last} {case['topic']}: missed {missed}")
    return {"major": round(tally["found"] / tally["major"], 3), **shares(tally)}


def score_ask() -> dict:
    tally = Counter()
    for day, cases in groupby(lines("questions.jsonl"), lambda case: case["day"]):
        with lab(day) as web:
            for case in cases:
                with tempfile.TemporaryDirectory() as home:
                    stories = newsroom(day, web, home, "ask", case["question"], "--quiet")
                answer = " ".join([text for story in stories for text in story["texts"]][:2])
                right = bool(case["answer"] and re.search(case["answer"], answer, re.I))
                tally.update(
                    asked=1, answerable=bool(case["answer"]), right=right, wrong=bool(answer) and not right
                )
                if not right and (answer or case["answer"]):
                    print(f"{day} {case['question']} -> {answer[:200] or 'no answer'}")
    return {
        "right": round(tally["right"] / tally["answerable"], 3),
        "wrong": round(tally["wrong"] / tally["asked"], 3),
        "questions": tally["asked"],
    }


if __name__ == "__main__":
    tasks = {"write": score_write, "brief": score_brief, "ask": score_ask}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("task", choices=tasks)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--corpus", choices=["news", "wide"], default="news")
    parser.add_argument("--pace", default="instant")
    args = parser.parse_args()
    load(args.data / args.corpus)
    print(json.dumps(tasks[args.task]()))
