"""Scores a briefing's memory on articles that AllSides' editors grouped by event.

    python benchmarks/novelty.py --data DIR [--part tuning] [--sentences 3] [--failures]

Each event is met with a memory of the events before it: the latest on any topic, and the latest that
share a name with it. `repeats`: the event is told too, and one more outlet's article on it is dated 2, 30
or 96 hours after that edition, or two outlets' are. `distinct`: the event is not told and shares a name
with one that was; it comes on its own date as one article or as all of them. `running_story` is the part
of `one_article` whose namesake is at most three days old. In `distinct_2h` and the like, the whole memory
is moved to that long before the article, so that only words can tell it from a repeat.

The labels are rough: one event's articles may report different steps, and two events may be one story.
The rules were tuned on events before June 2019.
The last line printed is JSON, in per cent.
"""

import argparse
import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cached_property
from pathlib import Path

from newsroom.language.sentences import split_sentences
from newsroom.records import Article, Dossier, Earlier, Published, Source, Story, Told
from newsroom.stories.novelty import remember, unseen

HELD_OUT_FROM = datetime(2019, 6, 1, tzinfo=UTC)
LATEST = 12
NAMESAKES = 8
HOURS_AFTER = (2, 30, 96)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)


@dataclass(frozen=True)
class Event:
    id: str
    at: datetime
    articles: tuple[Article, ...]

    @cached_property
    def names(self) -> set[str]:
        """Words of its headlines that its texts always capitalise."""
        said = set(re.findall(r"\w+", " ".join(article.text for article in self.articles)))
        headlined = re.findall(r"\b[A-Z]\w{2,}", " ".join(article.source.title for article in self.articles))
        return {word for word in headlined if word in said and word.lower() not in said}

    @cached_property
    def told(self) -> Told:
        dossier = Dossier(dated(self.articles, self.at - HOUR))
        return remember(dossier, Story(dossier.headline, ()), Earlier(self.id, self.at, dossier.headline))


def dated(articles: tuple[Article, ...], at: datetime) -> tuple[Article, ...]:
    return tuple(replace(one, source=replace(one.source, published=Published(at))) for one in articles)


def read_events(data: Path, sentences: int | None = None) -> list[Event]:
    with gzip.open(data / "news/articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        rows = sorted(map(json.loads, lines), key=lambda row: (row["date"], row["id"]))
    articles = defaultdict(list)
    noon: dict[str, datetime] = {}
    for row in rows:
        if key := row["event_id"]:
            source = Source(f"https://{row['domain']}/{row['id']}", row["title"], row["domain"], None)
            text = "\n".join(split_sentences(row["text"])[:sentences]) if sentences else row["text"]
            articles[key].append(Article(source, text))
            noon.setdefault(key, datetime.fromisoformat(f"{row['date']}T12:00Z"))
    return [Event(key, noon[key], tuple(found)) for key, found in articles.items()]


def trials(event: Event, events: list[Event]) -> Iterator[tuple[str, tuple[Article, ...], list[Told]]]:
    """The name of each trial, the coverage that arrives, and the memory that it meets."""
    before = [other for other in events if other.at < event.at]
    namesakes = [other for other in before if other.names & event.names][-NAMESAKES:]
    memory = list(dict.fromkeys(other.told for other in (*namesakes, *before[-LATEST:])))
    first, last = event.articles[:-1], event.articles[-1:]
    told = replace(event, articles=first).told
    for hours in HOURS_AFTER:
        yield f"repeats_{hours}h", dated(last, event.at + hours * HOUR), [*memory, told]
    if len(event.articles) > 2:
        told = replace(event, articles=event.articles[:1]).told
        yield "repeats_two_outlets", dated(event.articles[1:], event.at + 2 * HOUR), [*memory, told]
    if not namesakes:
        return
    yield "distinct_one_article", dated(last, event.at), memory
    yield "distinct_all_articles", dated(event.articles, event.at), memory
    for hours in HOURS_AFTER:
        at = event.at - hours * HOUR
        moved = [replace(told, earlier=replace(told.earlier, at=at)) for told in memory]
        yield f"distinct_{hours}h", dated(last, event.at), moved
    if event.at - namesakes[-1].at <= 3 * DAY:
        yield "distinct_running_story", dated(last, event.at), memory


def score(part: list[Event], events: list[Event], *, failures: bool) -> dict[str, dict[str, float]]:
    tallies: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for event in part:
        for trial, articles, memory in trials(event, events):
            news = unseen([Dossier(articles)], memory)
            result = "silent" if not news else "as_update" if news[0].follows else "as_new"
            tallies[trial][result] += 1
            if failures and trial.startswith("repeats") == bool(news):
                print(trial, result, event.id, articles[0].source.title, sep="\t")
    return {
        trial: {"trials": tally.total()}
        | {key: round(100 * tally[key] / tally.total(), 1) for key in ("as_new", "as_update", "silent")}
        for trial, tally in sorted(tallies.items())
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds news/")
    parser.add_argument("--part", choices=["tuning", "held_out"], help="only this part")
    parser.add_argument("--sentences", type=int, help="cut every article to this many")
    parser.add_argument("--failures", action="store_true", help="list them first")
    given = parser.parse_args()
    events = read_events(given.data, given.sentences)
    parts = {
        "tuning": [event for event in events if event.at < HELD_OUT_FROM],
        "held_out": [event for event in events if event.at >= HELD_OUT_FROM],
    }
    chosen = [given.part] if given.part else parts
    print(json.dumps({name: score(parts[name], events, failures=given.failures) for name in chosen}))


if __name__ == "__main__":
    main()
