"""Reads what the words around each figure say of it: whose it is, and which way it moved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from newsroom.checking.negation import is_negated
from newsroom.language.clauses import split_clauses
from newsroom.language.dates import amounts
from newsroom.language.figures import Figure, any_of
from newsroom.language.lexicon import FINITE_VERBS
from newsroom.language.numerals import HEDGES
from newsroom.language.sentences import split_sentences
from newsroom.language.wordlists import spellings
from newsroom.language.words import terms, words

_WAYS = spellings("mentions_ways")
_WAY, _HEDGE = any_of(_WAYS), any_of(HEDGES)
_WAY_BEFORE = re.compile(
    rf"\b({_WAY})(?: \w+ly)?(?:(?: [\w'’-]+){{0,3}}? (?:by|to|from)| of)?(?: (?:{_HEDGE}))? $", re.IGNORECASE
)
_WAY_AFTER = re.compile(rf" (?:[a-z]+ (?=rise|increase|cut|drop|fall))?({_WAY})\b(?! (?:to|from|by)\b)")
_END_OF_A_MOVE = re.compile(rf"\b(from|to)(?: (?:{_HEDGE}))? $", re.IGNORECASE)
_EMPTY_WORDS = re.compile(rf"\b(?:{_WAY}|{_HEDGE})\b", re.IGNORECASE)
# A clause that opens so has the subject of another.
_BORROWS_A_SUBJECT = re.compile(
    r"\b(?:it|its|they|their|he|his|she|her|we|our|this|that|these|those|which|who)\b"
    r"|^\W*(?:is|are|was|were|has|have|had|will|would|could|then|an?|\w+ed|\w+ing)\b",
    re.IGNORECASE,
)
_HOLDER = re.compile(r"\b(?:in|at|for|from|to) (?:the )?([A-Z][\w'’-]+(?: [A-Z][\w'’-]+){0,3})")
_PLAIN_HOLDER = re.compile(r"(?: [a-z]+)? (?:in|for|from) (?:the )?([a-z]+)\W*$")
_WHAT_MOVED = re.compile(rf" (?:{_WAY}) in ((?:[\w'’-]+ ?){{1,3}})")
_VERB = re.compile(rf"\b(?:[a-z]{{2,}}ed|{any_of(FINITE_VERBS)})\b")
_AGE = re.compile(r"(?<=[a-z]), \d\d,(?= )")
_REACH = 160


@dataclass(frozen=True, slots=True)
class Mention:
    figure: Figure
    written: str
    sentence: str
    subject: frozenset[str]
    """The terms before it in its clause, without verbs, if that has a subject of its own."""
    holder: frozenset[str]
    """The terms of whose it is, as in "300 in Leeds" and "$8 for children"."""
    clause: frozenset[str]
    around: frozenset[str]
    """The terms of its clause and of the neighbouring ones that have no figure."""
    way: str
    """"up", "down" or ""."""
    end: str
    """"from" or "to", if it is where a move starts or stops."""


@lru_cache(maxsize=4096)
def mentions(text: str) -> tuple[Mention, ...]:
    """The amounts, without years, dates, times, ranks and ages."""
    return tuple(found for sentence in split_sentences(text) for found in _mentions(_AGE.sub("", sentence)))


def _mentions(sentence: str) -> Iterator[Mention]:
    found = amounts(sentence)
    edges = [0, *(edge for figure in found for edge in (figure.start, figure.end)), len(sentence)]
    gaps = [sentence[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    subject = way = ""
    for place, (figure, (left, right)) in enumerate(zip(found, pairwise(gaps), strict=True)):
        before, after = split_clauses(left), split_clauses(right)
        # In "sales rose 3% to $2 million", both figures are of sales.
        shares_a_clause = place > 0 and len(before) == 1
        subject = subject if shares_a_clause else before[-1][-_REACH:]
        is_last = place == len(found) - 1
        near = [*before[1 if place else 0 :], *(after if is_last else after[:-1])]
        holder = _HOLDER.search(after[0]) or _PLAIN_HOLDER.match(after[0])
        end, moved = _END_OF_A_MOVE.search(left[-_REACH:]), _WHAT_MOVED.match(after[0])
        own = moved[1] if moved else "" if _BORROWS_A_SUBJECT.search(subject) else _VERB.sub("", subject)
        if not (shares_a_clause and left == " to "):
            way = "down" if figure.value < 0 else _way(before[-1][-_REACH:], after[0], figure)
        yield Mention(
            figure,
            sentence[figure.start : figure.end],
            sentence,
            subject=_label(own),
            holder=_label(holder[1] if holder else ""),
            clause=_label(subject, before[-1], after[0]),
            around=_label(subject, before[-1], after[0], *near),
            way=way,
            end=end[1].lower() if end else "",
        )


def _label(*parts: str) -> frozenset[str]:
    return frozenset(terms(_EMPTY_WORDS.sub(" ", " ".join(parts))))


def _way(before: str, after: str, figure: Figure) -> str:
    if is_negated(words(before)):
        return ""
    # "Up to 5%" is a limit, and in "3 fell ill" or "picked up 3 seats" nothing moved.
    leading = _WAY_BEFORE.search(re.sub(r"\b[Uu]p to $", "", before))
    if leading and (figure.unit or figure.noun == "points" or re.search(r" (?:by|to|from) ", leading[0])):
        return _WAYS.get(leading[1].lower(), "")
    trailing = _WAY_AFTER.match(after) if figure.unit else None
    return _WAYS[trailing[1]] if trailing else ""
