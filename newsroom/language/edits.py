"""Compares two versions of a sentence, to tell a changed fact from a copy editor's touch."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from newsroom.language.dates import amounts
from newsroom.language.figures import Figure, same_value
from newsroom.language.lexicon import CALENDAR, EVERYDAY, NEGATIONS, SPEECH_VERBS, TITLES
from newsroom.language.wordlists import word_groups
from newsroom.language.words import stem, tokens, words

# The share of their words, in order, from which two sentences are versions of one.
SAME_SENTENCE = 0.6
SAME_SPELLING = 0.75
_OPPOSITES = {frozenset(map(stem, pair)) for pair in word_groups("opposites")}


def later_version(sentence: str, candidates: Iterable[str]) -> str | None:
    """Returns the candidate that is this sentence again, edited or not, or None if it has gone."""
    matcher = SequenceMatcher(b=words(sentence), autojunk=False)

    def likeness(candidate: str) -> float:
        matcher.set_seq1(words(candidate))
        return matcher.ratio() if matcher.quick_ratio() >= SAME_SENTENCE else 0

    closest = max(candidates, key=likeness, default=None)
    return closest if closest and likeness(closest) >= SAME_SENTENCE else None


def changes_a_fact(old: str, new: str) -> bool:
    """Whether the new version denies the old: by a figure, a "not", a day, a name or its one changed word."""
    return bool(changed_figures(old, new)) or changes_a_word(old, new)


def changed_figures(old: str, new: str) -> list[tuple[Figure, Figure]]:
    """Returns each figure that has gone, with the one that came in its place."""
    before, after = amounts(old), amounts(new)
    gone = [one for one in before if not any(same_value(one, other) for other in after)]
    come = [one for one in after if not any(same_value(one, other) for other in before)]
    return list(zip(gone, come, strict=False))


def changes_a_word(old: str, new: str) -> bool:
    """Whether the two differ in meaning, apart from their figures."""
    before, after = tokens(old), tokens(new)
    if _is_negated(before) != _is_negated(after):
        return True
    matcher = SequenceMatcher(a=words(old), b=words(new), autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    return any(
        _swap_matters(
            [word for word in before[a:b] if stem(word) not in map(stem, after)],
            [word for word in after[c:d] if stem(word) not in map(stem, before)],
            alone=len(edits) == 1,
        )
        for _, a, b, c, d in edits
    ) or _swaps_roles(before, after)


def _is_negated(found: list[str]) -> bool:
    return sum(word.lower() in NEGATIONS or word.endswith("n't") for word in found) % 2 == 1


def _swap_matters(gone: list[str], come: list[str], *, alone: bool) -> bool:
    """A sentence that is recast changes many words, so there only days, names and opposites count."""
    pairs = [(one, other) for one in gone for other in come if stem(one) and stem(other)]
    for one, other in pairs:
        if frozenset(map(stem, (one, other))) in _OPPOSITES or {one.lower(), other.lower()} <= CALENDAR:
            return True
        if _is_a_name(one) and _is_a_name(other):
            return True
    telling = [(one, other) for one, other in pairs if not (_is_plain(one) and _is_plain(other))]
    return alone and bool(telling) and not any(_is_respelt(*pair) for pair in pairs)


def _swaps_roles(before: list[str], after: list[str]) -> bool:
    """Whether only two names have changed places, as in "Lee sued Moss"."""
    moved = [one for one, other in zip(before, after, strict=False) if one != other]
    joined = len(moved) == 2 and {"and", "or"} & set(
        before[before.index(moved[0]) : before.index(moved[1])][:2]
    )
    return sorted(before) == sorted(after) and len(moved) == 2 and all(map(_is_a_name, moved)) and not joined


def _is_a_name(word: str) -> bool:
    return word[0].isupper() and word.lower() not in TITLES and stem(word) not in EVERYDAY


def _is_plain(word: str) -> bool:
    return word.lower() in SPEECH_VERBS or stem(word) in EVERYDAY or bool(amounts(word)) or word == "percent"


def _is_respelt(one: str, other: str) -> bool:
    # "Legal" and "illegal" are spelt alike too.
    negates = one.endswith(other) or other.endswith(one)
    return not negates and SequenceMatcher(a=one.lower(), b=other.lower()).ratio() >= SAME_SPELLING
