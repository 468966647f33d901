"""Writes editions and daily briefings on the lab's web, for a capable model to answer through a relay.

    python benchmarks/capable.py --data DATA --out FOLDER DAY:TOPIC... [--week DAY:TOPIC...]

Each run has a folder under FOLDER. Its calls appear there as N.prompt and wait for N.reply, as lab/relay.py
describes, and it ends with the edition as Markdown and JSON. `--week` runs a briefing on each of the seven
days to DAY. The runs go on side by side. Each prints a line of JSON with its calls, tokens and words.
A week on a labelled topic also prints which of its major events led a story.
"""

import argparse
import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from datetime import date, timedelta
from pathlib import Path

from choice import editions, key_of
from race import HERE, serving

AT_A_SET_TIME = """
import datetime, runpy, sys, time_machine
time_machine.travel(datetime.datetime.fromisoformat(sys.argv.pop(1))).start()
runpy.run_module("newsroom", run_name="__main__")
"""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def lab_web(day: str, port: int) -> AbstractContextManager[None]:
    options = ["--day", day, "--now", f"{day}T23:30:00+00:00", "--pace", "instant", "--port", port]
    return serving(sys.executable, HERE / "lab/web.py", "--data", given.data, *options)


def publish(folder: Path, day: str, relay: int, *words: str) -> None:
    web = free_port()
    settings = {
        "HOME": str(folder / "home"),
        "TZ": "UTC",
        "NEWSROOM_SEARCH": "searxng",
        "NEWSROOM_SEARXNG_URL": f"http://127.0.0.1:{web}",
        "NEWSROOM_ALLOW_PRIVATE": "true",
        "NEWSROOM_MODEL": "compatible:relay",
        "NEWSROOM_BASE_URL": f"http://127.0.0.1:{relay}/v1",
        "NEWSROOM_CONTEXT_TOKENS": "100000",
        "NEWSROOM_MODEL_TIMEOUT": "3600",
    }

    def newsroom(*arguments: str) -> subprocess.CompletedProcess[str]:
        command = [given.python, "-c", AT_A_SET_TIME, f"{day}T23:40:00+00:00", *arguments]
        return subprocess.run(command, env=settings, cwd=folder, capture_output=True, encoding="utf-8")

    with lab_web(day, web):
        done = newsroom(*words, "--format", "json", "--deadline", "2h", "--verbose")
    (folder / f"{day}.log").write_text(done.stderr, encoding="utf-8")
    figures = {"run": folder.name, "day": day, "exit": done.returncode}
    if (edition := json.loads(done.stdout or "{}")).get("id"):
        (folder / f"{day}.json").write_text(done.stdout, encoding="utf-8")
        (folder / f"{day}.md").write_text(newsroom("show", edition["id"]).stdout, encoding="utf-8")
        pieces = [*edition["stories"], *edition.get("briefs", [])]
        sentences = [*edition.get("opening", []), *(one for piece in pieces for one in piece["sentences"])]
        usage = edition["usage"]
        figures |= {"calls": usage["model_calls"], "tokens": usage["tokens_in"] + usage["tokens_out"]}
        figures |= {"words": sum(len(sentence["text"].split()) for sentence in sentences)}
    print(json.dumps(figures), flush=True)


def run(case: str, *, daily: bool) -> None:
    day, _, topic = case.partition(":")
    folder, relay = given.out / f"{day}-{topic}{'-daily' * daily}".replace(" ", "-"), free_port()
    with serving(sys.executable, HERE / "lab/relay.py", folder, "--port", relay):
        if not daily:
            publish(folder, day, relay, "write", topic)
            return
        config = folder / "config.toml"
        config.write_text(f'[briefing.daily]\ntopic = "{topic}"\nsince = "24h"\n', encoding="utf-8")
        for back in range(6, -1, -1):
            today = str(date.fromisoformat(day) - timedelta(days=back))
            publish(folder, today, relay, "brief", "daily", "--config", str(config))
    print(json.dumps({"run": folder.name, "major": major_events_told(folder, day, topic)}))


def major_events_told(folder: Path, day: str, topic: str) -> dict[str, bool]:
    """Returns, for each major event of the week, whether it or a later step of it led a story."""
    editions.load(given.data / ("news" if day < "2021" else "wide"))
    cases = [case | {"day": day} for case in editions.lines("topics.jsonl") if case["topic"] == topic]
    told: set[str] = set()
    for file in sorted(folder.glob("????-??-??.json")):
        edition = json.loads(file.read_text(encoding="utf-8"))
        keys = {source["id"]: key_of(source["url"]) for source in edition["sources"]}
        for story in edition["stories"]:
            cites = [[keys[one["source"]] for one in said["citations"]] for said in story["sentences"]]
            editions.judge({"headline": story["headline"], "cites": cites}, told, file.stem)
    major = [
        event for case in cases[:1] for event, weight in editions.events(case, 60).items() if weight == 3
    ]
    return {event: not told.isdisjoint(editions.steps(event, day)) for event in major}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("editions", nargs="*", metavar="DAY:TOPIC")
    parser.add_argument("--week", nargs="+", default=[], metavar="DAY:TOPIC")
    parser.add_argument("--data", type=lambda text: Path(text).resolve(), required=True)
    parser.add_argument("--out", type=lambda text: Path(text).resolve(), required=True)
    parser.add_argument("--python", default=sys.executable, help="the Python that has the newsroom to run")
    given = parser.parse_args()
    with ThreadPoolExecutor(len(given.editions) + len(given.week)) as pool:
        runs = [pool.submit(run, case, daily=False) for case in given.editions]
        runs += [pool.submit(run, case, daily=True) for case in given.week]
    for finished in runs:
        finished.result()
