"""Scores `builtin`'s choice of a story's first sentence, and fits the weights behind it.

    uv run python benchmarks/leads.py --data DIR benchmarks/leads/held_out.jsonl
    uv run --with scikit-learn python benchmarks/leads.py --data DIR --fit benchmarks/leads/fitted.jsonl

Each line of the labels names an article of DIR/news or DIR/wide, and gives a character's offset inside each
sentence at its top that could open a story: one that tells the headline's news and stands alone. A caption,
a standfirst's fragment and a line from the middle cannot, so an article may have none.
The labels are model-labelled.
"""

import argparse
import gzip
import json
from datetime import UTC, datetime
from pathlib import Path

from newsroom.passages.candidates import Candidate, candidates_of
from newsroom.passages.openings import lead_of
from newsroom.records import Article, Dossier, Focus, Published, Source

LOOSENESS = 3

Case = tuple[Dossier, list[int]]


def read_cases(data: Path, labels: Path) -> list[Case]:
    """Returns each labelled article as the only one of its story, with the offsets of its leads."""
    offsets = {row["id"]: row["leads"] for row in map(json.loads, labels.read_text().splitlines())}
    cases = []
    for corpus in ("news", "wide"):
        with gzip.open(data / corpus / "articles.jsonl.gz", "rt", encoding="utf-8") as lines:
            for row in (row for row in map(json.loads, lines) if row["id"] in offsets):
                day = Published(datetime.fromisoformat(row["date"]).replace(tzinfo=UTC), exact=False)
                source = Source(f"https://{row['domain']}/{row['id']}", row["title"], row["domain"], day)
                article = Article(source, row["text"], row.get("language", "en"))
                cases.append((Dossier((article,)), offsets[row["id"]]))
    return cases


def is_a_lead(sentence: Candidate, offsets: list[int]) -> bool:
    return any(sentence.start <= offset < sentence.start + len(sentence.text) for offset in offsets)


def fit(cases: list[Case]) -> None:
    from fit_judgement import save
    from sklearn.linear_model import LogisticRegression

    from newsroom.passages.openings import lead_signals

    signals, answers = zip(
        *(
            (own, is_a_lead(sentence, offsets))
            for dossier, offsets in cases
            for sentences in candidates_of(dossier)
            for sentence, own in lead_signals(sentences).items()
        ),
        strict=True,
    )
    model = LogisticRegression(C=LOOSENESS, max_iter=2_000)
    model.fit([list(map(float, own.values())) for own in signals], answers)
    save({"lead": {"base": model.intercept_[0], **dict(zip(signals[0], model.coef_[0], strict=True))}})
    print(f"Fitted on {len(answers)} sentences of {len(cases)} articles.")


def score(cases: list[Case]) -> None:
    led = [(lead, offsets) for dossier, offsets in cases if (lead := lead_of(dossier, Focus()))]
    wrong = [lead for lead, offsets in led if not is_a_lead(lead, offsets)]
    for lead in wrong:
        print(f"{lead.article.source.title}\n    {lead.text[:200]}")
    possible = sum(bool(offsets) for _, offsets in cases)
    counts = {"articles": len(cases), "with a lead": possible, "right": len(led) - len(wrong)}
    print(json.dumps(counts | {"wrong": len(wrong), "declined": len(cases) - len(led)}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--fit", action="store_true", help="write the weights into the package")
    args = parser.parse_args()
    (fit if args.fit else score)(read_cases(args.data, args.labels))
