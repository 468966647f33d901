"""Turns measured signals into a chance, by the weights that `benchmarks/fit_judgement.py` fits."""

import tomllib
from collections.abc import Mapping
from functools import cache
from math import tanh
from pathlib import Path
from typing import TypeAlias

Signals: TypeAlias = Mapping[str, float]

WEIGHTS_FILE = Path(__file__).parent / "data/weights.toml"


@cache
def weights() -> dict[str, dict[str, float]]:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def chance(question: str, signals: Signals) -> float:
    """From 0 to 1: a logistic regression."""
    own = weights()[question]
    return (1 + tanh((own["base"] + sum(own[name] * signals[name] for name in signals)) / 2)) / 2
