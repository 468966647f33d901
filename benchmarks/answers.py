"""Scores `builtin`'s answers to a set of questions, in one process and with no server.

    uv run --with aiohttp python benchmarks/answers.py --data DIR benchmarks/questions/held_out.jsonl

A question has a `day` or a `folder`, and a pattern that its `answer` matches, or null if its sources have
none. One with a day is searched for with the lab's engine, among that day's articles and the earlier ones.
Right and wrong are counted as `lab/editions.py ask` counts them, and each miss is printed.
"""

import argparse
import asyncio
import gzip
import json
import os
import pickle
import re
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date, datetime
from itertools import groupby
from pathlib import Path

from newsroom.api.run import Run
from newsroom.options import Order
from newsroom.passages.excerpts import excerpt_answer
from newsroom.records import Article, Gathered, Lead, Published, Query, Source
from newsroom.research.questions import Question, first_look

sys.path.append(str(Path(__file__).with_name("lab")))
from corpus import corpus_of, roll, rows
from web import Web

ROOT = Path(__file__).resolve().parent.parent
# The other weeks are kept for scoring, so no search may bring up their articles.
OPEN_PERIODS = [
    ("2016-01-01", "2020-01-31"),
    ("2020-03-01", "2020-03-15"),
    ("2024-11-04", "2024-11-10"),
    ("2025-08-11", "2025-08-17"),
    ("2026-02-23", "2026-03-01"),
    ("2026-07-06", "2026-07-12"),
]


@dataclass(frozen=True)
class Case:
    where: str
    """Its day or its folder."""
    question: Question
    pattern: str | None
    articles: tuple[Article, ...]

    def is_answered_by(self, text: str) -> bool:
        return bool(self.pattern and re.search(self.pattern, text, re.I))


class Corpus:
    """Stands in for the web: it searches as the lab does, and hands over each article's text."""

    def __init__(self, data: Path, day: str) -> None:
        every = rows(data / corpus_of(day) / "articles.jsonl.gz")
        kept = [row for row in every if any(first <= row["date"] <= last for first, last in OPEN_PERIODS)]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, corpus_of(day)).mkdir()
            with gzip.open(Path(folder, corpus_of(day), "articles.jsonl.gz"), "wt", compresslevel=0) as file:
                file.writelines(f"{json.dumps(row)}\n" for row in kept)
            now = datetime.fromisoformat(f"{day}T23:30Z")
            self._web = Web(Path(folder), date.fromisoformat(day), "instant", 80, now)

    def search(self, query: Query) -> list[Lead]:
        days = query.window.start and (query.window.end - query.window.start).days
        period = None if days is None else "day" if days <= 1 else "week" if days <= 7 else "month"
        found = asyncio.run(self._web.find(query.text, period, query.news))[: max(20, query.limit)]
        return [
            Lead(
                row["url"],
                row["title"],
                row["text"][:200],
                published=Published(row["published"]) if roll(row["id"], "dated") < 70 else None,
                rank=rank,
            )
            for rank, row in enumerate(found, 1)
        ]

    def read(self, leads: list[Lead], *, want: int, needed: object) -> Gathered:
        return Gathered(tuple(map(self._article, leads[:want])))

    def _article(self, lead: Lead) -> Article:
        row = self._web.articles[lead.url.rpartition("/")[2]]
        source = Source(lead.url, row["title"], row["domain"], Published(row["published"]))
        text = "\n".join(filter(str.strip, row["text"].splitlines()))
        return Article(source, text, row.get("language", "en"), rank=lead.rank)


def read_cases(data: Path, questions: Path) -> list[Case]:
    """Returns each question with the pages that `ask` reads for it."""
    asked = [json.loads(line) for line in questions.read_text(encoding="utf-8").splitlines()]
    cases = []
    for (day, folder), own in groupby(asked, lambda row: (row.get("day"), row.get("folder"))):
        corpus = Corpus(data, day) if day else None
        sources = [str(ROOT / folder)] if folder else []
        now = datetime.fromisoformat(f"{day or '2027-01-01'}T23:40Z")
        for row in own:
            order = Order.of(workflow="ask", request=row["question"], sources=sources, search="none")
            run = Run(order, now=now, remember=False)
            research = run.context.research
            if corpus:
                research.gatherer.search, research.gatherer.read = corpus.search, corpus.read
                research = replace(research, order=replace(order, search="searxng"))
            with run.supervised():
                _, question, shelf = first_look(research, None).result()
            cases.append(Case(day or folder, question, row["answer"], shelf.articles))
    return cases


def cases_from_options(description: str | None) -> list[Case]:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds news/ and wide/")
    parser.add_argument("--pages", type=Path, help="a file that keeps what was read, for the next run")
    given = parser.parse_args()
    if given.pages and given.pages.exists():
        return [Case(*fields) for fields in pickle.loads(given.pages.read_bytes())]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update({f"XDG_{name}_HOME": home for name in ("CONFIG", "DATA", "CACHE")})
        os.environ.update(NEWSROOM_MODEL="builtin")
        cases = read_cases(given.data, given.questions)
    if given.pages:
        given.pages.write_bytes(pickle.dumps([tuple(vars(case).values()) for case in cases]))
    return cases


def main() -> None:
    tallies = {"searched": Counter(), "folders": Counter()}
    for case in cases_from_options(__doc__):
        story = excerpt_answer(case.question.asked, case.articles, words=120)
        answer = " ".join(sentence.text for sentence in story.sentences[:2]) if story else ""
        right = case.is_answered_by(answer)
        tally = tallies["searched" if case.where[0].isdigit() else "folders"]
        tally.update(asked=1, answerable=bool(case.pattern), right=right, wrong=bool(answer) and not right)
        if not right and (answer or case.pattern):
            print(f"{case.where} {case.question.text} -> {answer[:300] or 'no answer'}")
    for name, tally in [*tallies.items(), ("all", sum(tallies.values(), Counter()))]:
        if tally["asked"]:
            right, wrong = tally["right"] / max(1, tally["answerable"]), tally["wrong"] / tally["asked"]
            print(f"{name}: {tally['asked']} questions, right {right:.3f}, wrong {wrong:.3f}")


if __name__ == "__main__":
    main()
