"""Scores `builtin`'s choice of stories as `lab/editions.py` does, in one process and with no server.

    uv run --with aiohttp python benchmarks/choice.py write brief --data DIR [--searches FILE]

It searches with the lab's engine, and hands over each article's text with no page around it.
The scores use the weights in the package: `fit_judgement.py --held-out` gives those of unseen weeks.
"""

import argparse
import json
import pickle
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from functools import lru_cache
from pathlib import Path

from answers import Corpus

from newsroom.passages.excerpts import excerpt_story
from newsroom.records import Article, Dossier, Earlier, Focus, Lead, Query, Story, Told, Window, urls_of
from newsroom.research.lineup import line_up
from newsroom.stories.dossiers import assemble
from newsroom.stories.leads import best_leads, screen_leads
from newsroom.stories.novelty import remember, unseen
from newsroom.stories.relevance import sift

sys.path.append(str(Path(__file__).with_name("lab")))
import editions

CORPORA = ("wide", "news")
RESULTS, PAGES, WORDS = 80, 32, 160
# A briefing's period overlaps the last edition's by three days.
BRIEFING_DAYS = 4
SOONER = (1, 2, 3)


@dataclass(frozen=True)
class Search:
    focus: Focus
    window: Window
    pages: dict[Lead, Article]

    @property
    def day(self) -> str:
        return self.window.end.date().isoformat()

    def read(self) -> tuple[Article, ...]:
        """Returns the articles that an edition would read and keep."""
        fits, _ = screen_leads(list(self.pages), self.focus, self.window)
        chosen = best_leads(fits, self.focus, self.window, limit=PAGES)
        return sift([self.pages[lead] for lead in chosen], self.focus, self.window).articles


@dataclass(frozen=True)
class Topic:
    corpus: str
    case: dict
    """Its line of topics.jsonl."""
    week: Search
    days: tuple[Search, ...]
    """Those of its daily briefing, if it has one."""
    sooner: tuple[Search, ...]
    """The week's search as it was some days before, which gives more to fit on."""


def read_topics(data: Path, kept: Path | None) -> list[Topic]:
    """Returns the labelled topics with their searches, from the file `kept` if an earlier run wrote it."""
    if kept and kept.exists():
        return pickle.loads(kept.read_bytes())
    engine = lru_cache(maxsize=8)(lambda day: Corpus(data, day))

    def search(topic: str, day: date, days: int) -> Search:
        corpus, now = engine(day.isoformat()), datetime.fromisoformat(f"{day}T23:40Z")
        window = Window(now - timedelta(days), now)
        leads = corpus.search(Query(topic, window, limit=RESULTS))
        pages = corpus.read(leads, want=RESULTS, needed=None).articles
        return Search(Focus(topic), window, dict(zip(leads, pages, strict=True)))

    topics = []
    for corpus in CORPORA:
        for case in map(json.loads, (data / corpus / "topics.jsonl").read_text().splitlines()):
            topic, last = case["topic"], date.fromisoformat(case["day"])
            daily = range(7 if case.get("daily") else 0)
            days = (search(topic, last - timedelta(6 - n), min(n + 1, BRIEFING_DAYS)) for n in daily)
            sooner = (search(topic, last - timedelta(back), 7) for back in SOONER)
            topics.append(Topic(corpus, case, search(topic, last, 7), tuple(days), tuple(sooner)))
    if kept:
        kept.write_bytes(pickle.dumps(topics))
    return topics


def key_of(url: str) -> str:
    return url.rpartition("/")[2]


def edition(search: Search, told: list[Told] | None = None) -> list[dict]:
    """Returns the stories as the lab's scorer takes them. A briefing adds them to `told`."""
    ranked = unseen(assemble(search.read(), search.focus, search.window), told or [])
    chosen = line_up(ranked, lambda _: search.focus, most=editions.STORIES, sparing=told is not None)
    stories: dict[Dossier, Story | None] = {
        dossier: excerpt_story(dossier, search.focus, words=WORDS) for dossier in chosen
    }
    if told is not None and chosen:
        passed_over = [dossier for dossier in ranked if urls_of(chosen).isdisjoint(dossier.urls)]
        for dossier in (*chosen, *passed_over):
            earlier = Earlier(search.day, search.window.end, dossier.headline)
            told.append(remember(dossier, stories.get(dossier), earlier))
    return [
        {
            "headline": story.headline,
            "texts": [sentence.text for sentence in story.sentences],
            "cites": [[key_of(one.source.url) for one in sentence.citations] for sentence in story.sentences],
        }
        for story in filter(None, stories.values())
    ]


def score_write(topic: Topic, tally: Counter) -> None:
    case, day = topic.case, topic.case["day"]
    led = editions.read_stories(day, case["topic"], edition(topic.week), set(), tally)
    best, relevant = (editions.standing(editions.events(case, reach), day) for reach in (60, 200))
    most = sum(sorted((editions.WORTH[weight] for weight in best.values()), reverse=True)[: editions.STORIES])
    value = min(1.0, sum(editions.WORTH[relevant[event]] for event in led) / most)
    tally.update(editions=1, value=value)
    missed = [event for event, weight in best.items() if weight == 3 and event not in led]
    print(f"{day} {case['topic']}: value {value:.2f}; left out: {missed}")


def score_brief(topic: Topic, tally: Counter) -> None:
    case, memory, told = topic.case, [], set()
    for search in topic.days:
        editions.read_stories(search.day, case["topic"], edition(search, memory), told, tally)
    if topic.days:
        major = [event for event, weight in editions.events(case, 60).items() if weight == 3]
        missed = [event for event in major if told.isdisjoint(editions.steps(event, case["day"]))]
        tally.update(major=len(major), found=len(major) - len(missed))
        print(f"week to {case['day']} {case['topic']}: missed {missed}")


TASKS = {"write": score_write, "brief": score_brief}
Tallies = dict[tuple[str, str], Counter]


def score(data: Path, topics: Sequence[Topic], tasks: Sequence[str], tallies: Tallies) -> None:
    """Adds the topics' counts to the tally of each corpus and task."""
    for corpus in dict.fromkeys(topic.corpus for topic in topics):
        editions.load(data / corpus)
        for task in tasks:
            for topic in topics:
                if topic.corpus == corpus:
                    TASKS[task](topic, tallies.setdefault((corpus, task), Counter()))


def report(tallies: Tallies) -> None:
    for (corpus, task), tally in tallies.items():
        name, part, whole = ("value", "value", "editions") if task == "write" else ("major", "found", "major")
        print(
            corpus, task, json.dumps({name: round(tally[part] / tally[whole], 3), **editions.shares(tally)})
        )


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds news/ and wide/")
    parser.add_argument("--searches", type=Path, help="a file that keeps what was found, for the next run")
    return parser


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("tasks", nargs="+", choices=TASKS)
    given = parser.parse_args()
    tallies: Tallies = {}
    score(given.data, read_topics(given.data, given.searches), given.tasks, tallies)
    report(tallies)


if __name__ == "__main__":
    # Imported by name, so that the searches which it keeps open in the other scripts too.
    import choice

    choice.main()
