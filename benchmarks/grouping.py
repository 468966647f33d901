"""Scores grouping by event on articles that AllSides' editors grouped, and times it.

    python benchmarks/grouping.py --data DIR

DIR/news/articles.jsonl.gz has one article to a line: id, event_id, domain, title, date and text.
All articles get one date, so only their words tell events apart. The weights were fitted on the even
batches; the odd ones were seen too, but not fitted. The last line printed is JSON.
"""

import argparse
import gzip
import json
import time
from collections import defaultdict
from datetime import UTC, datetime
from itertools import combinations
from pathlib import Path

from newsroom.records import Article, Focus, Published, Source, Window
from newsroom.stories.dossiers import assemble

NOW = datetime.now(UTC)
EVENTS_PER_BATCH = 40


def article(row: dict[str, str]) -> Article:
    url = f"https://{row['domain']}/{row['id']}"
    return Article(Source(url, row["title"], row["domain"], Published(NOW)), row["text"])


def pairs(groups: list[list[Article]]) -> set[tuple[str, ...]]:
    return {pair for group in groups for pair in combinations(sorted(a.source.url for a in group), 2)}


def pair_scores(batches: list[list[list[Article]]]) -> dict[str, float]:
    found, true = set(), set()
    for events in batches:
        dossiers = assemble([a for event in events for a in event], Focus(), Window(None, NOW))
        found |= pairs([[*dossier.articles, *dossier.reprints] for dossier in dossiers])
        true |= pairs(events)
    right = len(found & true)
    scores = {
        "f1": 2 * right / (len(found) + len(true)),
        "precision": right / len(found),
        "recall": right / len(true),
    }
    return {name: round(score, 3) for name, score in scores.items()}


def cpu_seconds(articles: list[Article]) -> float:
    started = time.process_time()
    assemble(articles, Focus(), Window(None, NOW))
    return round(time.process_time() - started, 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    with gzip.open(parser.parse_args().data / "news/articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = sorted(map(json.loads, lines), key=lambda row: (row["date"], row["id"]))
    by_event = defaultdict(list)
    for row in rows:
        if row["event_id"]:
            by_event[row["event_id"]].append(article(row))
    events = list(by_event.values())

    def batches(size: int) -> list[list[list[Article]]]:
        return [events[start : start + size] for start in range(0, len(events), size)]

    scores = {
        "cpu_seconds": {size: cpu_seconds([article(row) for row in rows[-size:]]) for size in (200, 2_000)},
        "fitted": pair_scores(batches(EVENTS_PER_BATCH)[::2]),
        "held_out": pair_scores(batches(EVENTS_PER_BATCH)[1::2]),
        "two_events_at_a_time": pair_scores(batches(2)),
    }
    print(json.dumps(scores))


if __name__ == "__main__":
    main()
