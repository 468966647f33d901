"""Fits the weights by which `builtin` ranks the sentences that may answer a question, and writes them.

    uv run --with aiohttp --with scikit-learn python benchmarks/fit_answers.py --data DIR \\
        benchmarks/questions/fitted.jsonl

`answers.py` describes the questions. This prints how often the best sentence is right and wrong at each pass
mark, with each day or folder judged by weights that were fitted on others.
"""

from dataclasses import dataclass

import numpy as np
from answers import Case, cases_from_options
from fit_judgement import save
from sklearn.linear_model import LogisticRegression

from newsroom.passages.direct_answers import Offer, offers

FOLDS = 5
ROUNDS = 3
SLACK_CHARACTERS = 20


@dataclass
class Sample:
    case: Case
    texts: list[str]
    signals: np.ndarray
    right: np.ndarray


def is_right(offer: Offer, case: Case) -> bool:
    """Where a name or a figure was picked out as the answer, the pattern must match at that place."""
    text, picked = offer.run[-1].text, offer.answer.text
    if picked and picked in text and case.question.asked.kind not in ("reason", "thing", "description"):
        start = text.index(picked)
        text = text[max(0, start - SLACK_CHARACTERS) : start + len(picked) + SLACK_CHARACTERS]
    return case.is_answered_by(text)


def fitted(samples: list[Sample]) -> LogisticRegression:
    """Only a question's best sentences are printed, so each counts by its rank in the round before."""
    signals = np.vstack([sample.signals for sample in samples])
    right, counts = np.concatenate([sample.right for sample in samples]), None
    for _ in range(ROUNDS):
        model = LogisticRegression(max_iter=500).fit(signals, right, counts)
        ranks = (np.argsort(np.argsort(-model.decision_function(one.signals))) for one in samples)
        counts = np.concatenate([(1 + rank) ** -1.5 for rank in ranks])
    return model


def cross_validate(samples: list[Sample], cases: list[Case]) -> None:
    groups, best = sorted({case.where for case in cases}), []
    for fold in range(FOLDS):
        model = fitted([one for one in samples if one.case.where not in groups[fold::FOLDS]])
        for sample in (one for one in samples if one.case.where in groups[fold::FOLDS]):
            chances = model.predict_proba(sample.signals)[:, 1]
            best.append((chances.max(), sample.case.is_answered_by(sample.texts[chances.argmax()])))
    answerable = sum(bool(case.pattern) for case in cases)
    for mark in (0.25, 0.3, 0.35, 0.4, 0.45, 0.5):
        given = [right for chance, right in best if chance >= mark]
        right, wrong = sum(given) / answerable, (len(given) - sum(given)) / len(cases)
        print(f"Pass mark {mark:.2f}: right {right:.3f}, wrong {wrong:.3f}")


def main() -> None:
    cases = cases_from_options(__doc__)
    offered = [(case, own) for case in cases if (own := offers(case.question.asked, case.articles))]
    samples = [
        Sample(
            case,
            [offer.run[-1].text for offer in own],
            np.array([list(offer.signals.values()) for offer in own], float),
            np.array([is_right(offer, case) for offer in own]),
        )
        for case, own in offered
    ]
    cross_validate(samples, cases)
    model, names = fitted(samples), offered[0][1][0].signals
    save({"answer": {"base": model.intercept_[0], **dict(zip(names, model.coef_[0], strict=True))}})
    print(f"Fitted on {len(cases)} questions.")


if __name__ == "__main__":
    main()
