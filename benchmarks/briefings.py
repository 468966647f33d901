"""Runs many builtin briefings in one `brief --all` against the calm lab, then again at once.

    python benchmarks/briefings.py --data DIR [--count 200]

The topics are the commonest words in the headlines of the lab's last week, so that most have news.
The last line printed is JSON.
"""

import gzip
import json
import os
import re
import subprocess
import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from briefing_lab import BRIEF, hits, lab_web, options, scratch_home

from newsroom.language.words import terms


def topics(data: Path, day: date, count: int) -> list[str]:
    with gzip.open(data / "news/articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = [
            row for row in map(json.loads, lines) if str(day - timedelta(days=6)) <= row["date"] <= str(day)
        ]
    words = Counter(word for row in rows for word in set(re.findall(r"[a-z]{5,}", row["title"].lower())))
    return sorted(filter(terms, words), key=lambda word: (-words[word], word))[:count]


def measure(port: int) -> dict[str, float]:
    began = time.monotonic()
    with subprocess.Popen([*BRIEF, "--all", "--format", "json"], stdout=subprocess.PIPE) as process:
        editions = [json.loads(line)["id"] for line in process.stdout or ()]
        _, status, used = os.wait4(process.pid, 0)
    seconds = time.monotonic() - began
    pages = Counter(url for url in hits(port) if "/search" not in url)
    return {
        "exit": os.waitstatus_to_exitcode(status),
        "editions": len(editions),
        "seconds": round(seconds, 1),
        "cpu_seconds": round(used.ru_utime + used.ru_stime, 1),
        "peak_mb": used.ru_maxrss // 1024,
        "pages": len(pages),
        "fetched_twice": sum(count > 1 for count in pages.values()),
    }


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--day", type=date.fromisoformat, default=date(2020, 3, 12))
    given = parser.parse_args()
    briefings: dict[str, dict[str, object]] = {
        topic: {"topic": topic} for topic in topics(given.data, given.day, given.count)
    }
    with scratch_home(given.port, briefings), lab_web(given, "--day", str(given.day), "--pace", "calm"):
        print(
            json.dumps(
                {"briefings": len(briefings), "first": measure(given.port), "again": measure(given.port)}
            )
        )


if __name__ == "__main__":
    main()
