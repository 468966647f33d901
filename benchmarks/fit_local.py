"""Fits the local check's pass mark on half of the articles, and measures both layers on the other half.

python benchmarks/fit_local.py --data FOLDER

FOLDER/claims/*.jsonl.gz holds one source to a line: {"source": ..., "claims": [{"text", "supported"}]}.
"""

import argparse
import gzip
import json
import math
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from statistics import mean

from newsroom.budget import Budget
from newsroom.checking.checker import Checker
from newsroom.checking.controls import twins_of
from newsroom.checking.drafts import check_draft
from newsroom.checking.entailment import PASS_MARK, LocalModel
from newsroom.checking.rules import check_rules
from newsroom.events import ignore
from newsroom.records import Article, Sentence, Source
from newsroom.settings import Settings

MARKS = [step / 2 for step in range(-10, 5)]


@dataclass(frozen=True)
class Claim:
    supported: bool
    held_out: bool
    passes_rules: bool
    scores: tuple[tuple[float, float], ...]
    """For each sentence, its log-odds and the highest of its twins, which have invented names."""

    def passes(self, mark: float) -> bool:
        return all(score > mark >= twin for score, twin in self.scores)


def scores_of(ruled: Sentence, model: LocalModel) -> tuple[float, float]:
    settled = {"supported": math.inf, "unsupported": -math.inf}
    twins = (model.score(twin, cited=False) for twin in twins_of(ruled))
    return settled.get(ruled.verdict) or model.score(ruled, cited=False), max(twins, default=-math.inf)


def read_claims(file: Path, model: LocalModel) -> list[Claim]:
    rules = Checker("rules", settings=Settings())
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        rows = list(map(json.loads, lines))
    claims, started = [], time.perf_counter()
    for row in rows:
        article = Article(Source("text:1", "", "Text 1"), row["source"])
        held_out = zlib.crc32(row["source"].encode()) % 2 == 1
        for claim in row["claims"]:
            checked = check_draft(claim["text"], [article], rules)
            # The rules alone settle their doubts, so they are asked again.
            ruled = [check_rules(one) for one in checked.sentences if one.verdict != "not_a_claim"]
            scores = tuple(scores_of(sentence, model) for sentence in ruled)
            claims.append(Claim(claim["supported"], held_out, checked.passed, scores))
    each = (time.perf_counter() - started) / sum(len(claim.scores) for claim in claims)
    print(f"{file.name}: {1000 * each:.0f} ms a sentence")
    return claims


def rates(claims: Sequence[Claim], passes: Callable[[Claim], bool]) -> tuple[float, float]:
    """The share of true claims that are kept, and of false ones that are caught."""
    return (
        mean(passes(claim) for claim in claims if claim.supported),
        mean(not passes(claim) for claim in claims if not claim.supported),
    )


def balanced(sets: Iterable[Sequence[Claim]], mark: float) -> float:
    return mean(mean(rates(claims, lambda claim: claim.passes(mark))) for claims in sets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    model = LocalModel(Settings.load(), ignore, Budget())
    files = sorted((parser.parse_args().data / "claims").glob("*.jsonl.gz"))
    model.load()
    sets = {file.name.split(".")[0]: read_claims(file, model) for file in files}
    fitting = [[claim for claim in claims if not claim.held_out] for claims in sets.values()]
    fitted = max(MARKS, key=lambda mark: balanced(fitting, mark))
    for label, mark in (("Best", fitted), ("Shipped", PASS_MARK)):
        print(f"{label} mark on the fitted half: {mark}, balanced {balanced(fitting, mark):.3f}")
    layers: dict[str, Callable[[Claim], bool]] = {
        "rules": lambda claim: claim.passes_rules,
        "local": lambda claim: claim.passes(PASS_MARK),
    }
    for held_out, layer, name in product((False, True), layers, sets):
        claims = [claim for claim in sets[name] if claim.held_out == held_out]
        kept, caught = rates(claims, layers[layer])
        print(
            f"{'held out' if held_out else 'fitted'}, {layer}, {name} ({len(claims)}):",
            f"keeps {kept:.3f}, catches {caught:.3f}, balanced {(kept + caught) / 2:.3f}",
        )


if __name__ == "__main__":
    main()
