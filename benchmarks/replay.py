"""Replays consecutive days of the lab's web through daily briefings, with a moving clock.

    python benchmarks/replay.py --data DIR [--first-day 2020-03-06] [--editions FOLDER] TOPIC...

Events are those that AllSides' editors grouped. A story is "repeated" if it runs as new and its lead
article belongs to an event already told. An event is "major" if two of its headlines name the topic,
and "missed" if no edition lists any of its articles. Each run is also repeated at once, which should
give nothing. `headlines_read` counts how many of the period's headlines that name the topic were read.
The labels cover only some articles, so read the editions too. The last line is JSON.
"""

import gzip
import json
import shutil
from collections import Counter
from datetime import UTC, date, datetime, time, timedelta
from pathlib import Path

from briefing_lab import lab_web, options, scratch_home

from newsroom.briefings.calls import brief
from newsroom.events import Event
from newsroom.records import Source
from newsroom.settings import Settings


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("topics", nargs="+")
    parser.add_argument("--first-day", type=date.fromisoformat, default=date(2020, 3, 6))
    parser.add_argument("--days", type=int, default=7)
    parser.add_argument("--pace", default="instant")
    parser.add_argument("--editions", type=Path, help="keep the editions here, to read")
    given = parser.parse_args()
    with gzip.open(given.data / "news/articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        articles = {row["id"]: row for row in map(json.loads, lines)}

    def event_of(source: Source) -> str | None:
        key = source.url.rpartition("/")[2]
        return (articles.get(key) or articles[key.rpartition("-")[0]])["event_id"]

    days = [given.first_day + timedelta(days=n) for n in range(given.days)]
    told: dict[str, set[str | None]] = {topic: set() for topic in given.topics}
    events: dict[str, list[Event]] = {topic: [] for topic in given.topics}
    tally: Counter[str] = Counter(
        dict.fromkeys(["stories", "updates", "repeated", "not_silent", "missed"], 0)
    )
    with scratch_home(given.port, {topic: {"topic": topic} for topic in given.topics}):
        for day in days:
            now = datetime.combine(day, time(23, 59), UTC)
            # A day has passed for the cache too.
            shutil.rmtree(Settings().cache_dir, ignore_errors=True)
            with lab_web(given, "--day", day.isoformat(), "--now", now.isoformat(), "--pace", given.pace):
                for topic in given.topics:
                    edition = brief(topic, now=now, on_event=events[topic].append)
                    again = brief(topic, now=now + timedelta(minutes=1))
                    for made, mark in ((edition, ""), (again, "again ")):
                        if made and given.editions:
                            made.save(given.editions / f"{topic} {day}{mark and '-again'}.md")
                        for story in made.stories if made else ():
                            lead = event_of(story.sentences[0].citations[0].source)
                            repeated = bool(lead) and lead in told[topic] and not story.follows
                            told[topic].update(map(event_of, story.sources))
                            tally.update(stories=1, updates=bool(story.follows), repeated=repeated)
                            kind = "REPEAT" if repeated else "update" if story.follows else "new"
                            print(f"{topic}\t{day}\t{mark}{kind}\t{story.headline}")
                    tally.update(runs=1, not_silent=again is not None)

    for topic in given.topics:
        dated = [row for row in articles.values() if date.fromisoformat(row["date"]) in days]
        named = [row for row in dated if topic.lower() in row["title"].lower()]
        read = "\n".join(event.text for event in events[topic] if event.kind == "page")
        tally.update(headlines=len(named), headlines_read=sum(row["title"][:25] in read for row in named))
        for event, count in Counter(row["event_id"] for row in named if row["event_id"]).items():
            tally.update(major=count > 1)
            if count > 1 and event not in told[topic]:
                row = next(row for row in named if row["event_id"] == event)
                print(f"{topic}\t{row['date']}\tMISSED\t{row['title']}")
                tally.update(missed=1)
    print(json.dumps(tally))


if __name__ == "__main__":
    main()
