"""Fits the local check's pass mark, and shows how well it carries from one set of claims to the other.

python benchmarks/fit_local.py --data FOLDER [--sample 400]

FOLDER/claims/*.jsonl.gz holds one source to a line: {"source": ..., "claims": [{"text", "supported"}]}.
"""

import argparse
import gzip
import json
import time
from pathlib import Path
from random import Random
from statistics import mean

from newsroom.budget import Budget
from newsroom.checking.checker import Checker
from newsroom.checking.drafts import check_draft
from newsroom.checking.entailment import PASS_MARK, LocalModel
from newsroom.events import ignore
from newsroom.records import Article, Source
from newsroom.settings import Settings

Scores = dict[bool, list[float]]
MARKS = [step / 4 for step in range(-20, 21)]


def scores(file: Path, sample: int | None, model: LocalModel) -> Scores:
    """The lowest score among each claim's sentences, for the true claims and for the false."""
    rules = Checker("rules", settings=Settings())
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        claims = [(claim, row["source"]) for row in map(json.loads, lines) for claim in row["claims"]]
    Random(0).shuffle(claims)
    found: Scores = {True: [], False: []}
    started, cpu, count = time.perf_counter(), time.process_time(), 0
    for claim, source in claims:
        if len(found[claim["supported"]]) == sample:
            continue
        sentences = check_draft(claim["text"], [Article(Source("text:1", "", ""), source)], rules).sentences
        settled = {"supported": 99.0, "unsupported": -99.0}
        found[claim["supported"]].append(min(settled.get(s.verdict) or model.score(s) for s in sentences))
        count += len(sentences)
    wall, cpu = time.perf_counter() - started, time.process_time() - cpu
    print(f"{file.name}: {1000 * wall / count:.0f} ms a sentence ({1000 * cpu / count:.0f} ms of CPU)")
    return found


def balanced(found: Scores, mark: float) -> float:
    return mean(mean((score > mark) == truth for score in found[truth]) for truth in (True, False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--sample", type=int, help="at most this many true, and false, claims from each set")
    options = parser.parse_args()
    model = LocalModel(Settings.load(), ignore, Budget())
    model.load()
    files = sorted((options.data / "claims").glob("*.jsonl.gz"))
    sets = {file.name.split(".")[0]: scores(file, options.sample, model) for file in files}
    marks = {"shipped": PASS_MARK}
    marks["fitted on all"] = max(MARKS, key=lambda mark: mean(balanced(one, mark) for one in sets.values()))
    for name, found in sets.items():
        marks[f"fitted on {name}"] = max((balanced(found, mark), mark) for mark in MARKS)[1]
    for label, mark in marks.items():
        print(f"{label} ({mark:+.2f}):", *(f"{name} {balanced(one, mark):.3f}" for name, one in sets.items()))


if __name__ == "__main__":
    main()
