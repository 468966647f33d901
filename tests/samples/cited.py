"""Invented passages, and sentences that cite them."""

from datetime import UTC, datetime

from newsroom.checking.rules import check_rules
from newsroom.records import Passage, Published, Sentence, Source

WEDNESDAY = Published(datetime(2031, 3, 12, 9, tzinfo=UTC))
HERALD = Source("https://herald.example/port", "Port shut", "Elmsworth Herald", WEDNESDAY, "Norwire")


def citing(text, *passages):
    return Sentence(text, tuple(Passage(HERALD, passage) for passage in passages))


def ruled(text, *passages):
    return check_rules(citing(text, *passages))
