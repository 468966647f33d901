"""Fits the weights of news judgement, and writes them into the package.

    uv run --with scikit-learn --with aiohttp python benchmarks/fit_judgement.py --data DIR [--held-out]

It fits on the labels in DIR/news and DIR/wide, and on the further ones in benchmarks/labels. All are
model-labelled but for AllSides' events. With --held-out it writes nothing: each labelled week is scored
as choice.py scores it, with weights that were fitted without that week.
"""

import json
import random
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from itertools import combinations, groupby
from pathlib import Path

import choice
from answers import OPEN_PERIODS
from choice import Search, Topic, editions, key_of
from corpus import rows
from sklearn.linear_model import LogisticRegression

from newsroom.language.genre import abroad_signals, genre, preview_signals, report_signals
from newsroom.language.weights import WEIGHTS_FILE, Signals, weights
from newsroom.records import Published
from newsroom.stories.likeness import SHORT_CHARACTERS, Comparison, Piece
from newsroom.stories.ranking import Ranking
from newsroom.stories.subjects import Subject

OWN_LABELS = Path(__file__).with_name("labels") / "kinds.jsonl"
SNIPPET = 200
WHOLE = 10_000
EVENTS_PER_BATCH = 40
A_DAY = datetime(2020, 1, 1, tzinfo=UTC)
LOOSENESS = {"preview": 3, "same_event": 100, "short_same_event": 100}
HEADER = "# Logistic regressions, written by benchmarks/fit_judgement.py and fit_answers.py.\n"

Example = tuple[str, str, Signals, float]
"""The question, the last day that the example draws on, its signals, and its answer from 0 to 1."""


def fitted(examples: Sequence[tuple[Signals, float]], looseness: float) -> dict[str, float]:
    """Returns a logistic regression's weights. An answer of 0.4 is that much of a yes, and the rest a no."""
    signals, answers = zip(*examples, strict=True)
    values = [list(map(float, one.values())) for one in signals]
    model = LogisticRegression(C=looseness, max_iter=2_000)
    shares = [*map(float, answers), *(1.0 - answer for answer in answers)]
    model.fit(values * 2, [True] * len(values) + [False] * len(values), shares)
    return {"base": model.intercept_[0], **dict(zip(signals[0], model.coef_[0], strict=True))}


def kind_examples(data: Path) -> Iterator[Example]:
    articles = {row["id"]: row for name in choice.CORPORA for row in rows(data / name / "articles.jsonl.gz")}
    labels = [label for name in choice.CORPORA for label in rows(data / name / "labels.jsonl.gz")]
    for label in [*labels, *map(json.loads, OWN_LABELS.read_text(encoding="utf-8").splitlines())]:
        row, kind = articles[label["id"]], label["kind"]
        day, title, text = row["date"], row["title"], row["text"]
        if row.get("language", "en") != "en":
            yield "report_abroad", day, abroad_signals(title, text), kind == "news"
            continue
        if kind != "preview":
            yield "report", day, report_signals(title, text), kind == "news"
            yield "short_report", day, report_signals(title, text[:SNIPPET]), kind == "news"
        if kind in ("news", "preview"):
            yield "preview", day, preview_signals(title, text), kind == "preview"


def pairs(day: str, pieces: list[Piece], events: list[str | None]) -> Iterator[Example]:
    """Yields whether each two neighbours share an event: as whole reports, and cut short."""
    for cut in (WHOLE, SHORT_CHARACTERS - 100, SNIPPET):
        question = "same_event" if cut == WHOLE else "short_same_event"
        comparison = Comparison([replace(piece, text=piece.text[:cut]) for piece in pieces])
        for a, b in combinations(range(len(pieces)), 2):
            if events[a] and events[b] and b in comparison.neighbours[a]:
                yield question, day, comparison.signals(a, b), events[a] == events[b]


def label_of(url: str) -> dict:
    return editions.labels.get(key_of(url), editions.UNLABELLED)


def topic_pairs(topic: Topic, dice: random.Random) -> Iterator[Example]:
    """Yields pairs from what a search might bring: in a week, in a day, and when there is little."""
    week, last = topic.week.read(), topic.week.day
    labels = {article: label_of(article.source.url) for article in week}
    events = {
        article: label["event"] if label["kind"] == "news" else None for article, label in labels.items()
    }
    batches = [week, [one for one in week if one.source.published.day.isoformat() == last]]
    for one in dice.sample(week, 3):
        few = [other for other in week if events[other] == events[one]][:3] + dice.sample(week, 2)
        batches.append(list(dict.fromkeys(few)))
    for batch in filter(None, batches):
        yield from pairs(last, list(map(Piece.of, batch)), [events[article] for article in batch])


def front_page_pairs(data: Path) -> Iterator[Example]:
    """Yields pairs on all subjects at once, as in a day's feeds, from half of AllSides' events."""
    by_event = defaultdict(list)
    for row in sorted(rows(data / "news/articles.jsonl.gz"), key=lambda row: (row["date"], row["id"])):
        if row["event_id"]:
            by_event[row["event_id"]].append(row)
    events, dice = list(by_event.values()), random.Random(1)
    for start in range(0, len(events), 2 * EVENTS_PER_BATCH):
        batch = [
            row
            for event in events[start : start + EVENTS_PER_BATCH]
            for row in event
            if any(first <= row["date"] <= last for first, last in OPEN_PERIODS)
        ]
        hours = (Published(A_DAY + timedelta(hours=dice.randrange(22))) for _ in batch)
        pieces = [Piece(row["title"], row["text"], row["domain"], next(hours)) for row in batch]
        if batch:
            yield from pairs(batch[-1]["date"], pieces, [row["event_id"] for row in batch])


def standing_examples(search: Search) -> Iterator[Example]:
    """Yields whether each report had been overtaken by then and, if it had not, what its event was worth."""
    ranking = Ranking(search.read(), Subject(search.focus.subject), search.window)
    labels = [label_of(article.source.url) for article in ranking.articles]
    worths = editions.standing(
        {one["event"]: one["weight"] for one in labels if one["kind"] == "news"}, search.day
    )
    for place, label in enumerate(labels):
        if label["kind"] == "news":
            overtaken = len(editions.steps(label["event"], search.day)) > 1
            yield "overtaken", search.day, ranking.standing.overtaken_signals(place), overtaken
            if not overtaken:
                worth = editions.WORTH[worths[label["event"]]]
                yield "major", search.day, ranking.standing.major_signals(place), worth


def each_topic(data: Path, topics: Sequence[Topic]) -> Iterator[Topic]:
    """Yields the topics, with the labels of each one's corpus loaded."""
    for corpus, own in groupby(topics, lambda topic: topic.corpus):
        editions.load(data / corpus)
        yield from own


def fit(examples: Iterable[Example]) -> dict[str, dict[str, float]]:
    """Returns the weights for each question, and puts them to use in this process."""
    by_question = defaultdict(list)
    for question, _, signals, answer in examples:
        by_question[question].append((signals, answer))
    tables = {question: fitted(own, LOOSENESS.get(question, 1)) for question, own in by_question.items()}
    weights().update(tables)
    genre.cache_clear()
    return tables


def main() -> None:
    parser = choice.options(__doc__)
    parser.add_argument("--held-out", action="store_true")
    given = parser.parse_args()
    data, topics, dice = given.data, choice.read_topics(given.data, given.searches), random.Random(1)
    examples = [*kind_examples(data), *front_page_pairs(data)]
    examples += [one for topic in each_topic(data, topics) for one in topic_pairs(topic, dice)]
    # The signals of a piece's standing are made of the chances that these give.
    tables = fit(examples)
    searches = (search for topic in each_topic(data, topics) for search in (topic.week, *topic.sooner))
    standings = [one for search in searches for one in standing_examples(search)]
    if not given.held_out:
        save(tables | fit(standings))
        return
    tallies: choice.Tallies = {}
    for day, own in groupby(topics, lambda topic: topic.week.day):
        # A search that ended up to six days before or after it shares some of its week.
        first, last = ((date.fromisoformat(day) + timedelta(days)).isoformat() for days in (-6, 6))
        fit(one for one in (*examples, *standings) if not first <= one[1] <= last)
        choice.score(data, list(own), list(choice.TASKS), tallies)
    choice.report(tallies)


def save(tables: dict[str, dict[str, float]]) -> None:
    """Writes the tables to the file, whose other tables stay as they are."""
    written = (
        f"\n[{question}]\n" + "".join(f"{name} = {weight:.2f}\n" for name, weight in own.items())
        for question, own in (tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")) | tables).items()
    )
    WEIGHTS_FILE.write_text(HEADER + "".join(written), encoding="utf-8")


if __name__ == "__main__":
    main()
